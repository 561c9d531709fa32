// The report. All data arrive as JSON strings and are never evaluated as markup.

#import "style.typ": *
#import "forest.typ": drawn-tree, legend, panel, root-note, side-by-side
#import "method.typ": limits, method
#import "pairs.typ": dispute, pair
#import "summary.typ": summary

#let facts = json(bytes(sys.inputs.facts))
#let pictures = json(bytes(sys.inputs.pictures)).map(svg => image(
  bytes(svg), format: "svg", width: 100%, height: 100%, fit: "stretch",
))
// `ordered` is by number, and `entries` by node.
#let ordered = () + for entry in facts.images { (entry + (picture: pictures.at(entry.node)),) }
#let entries = ordered.sorted(key: entry => entry.node)
#let linked = facts.trees.filter(tree => tree.nodes.len() > 1)
#let lone = facts.trees.filter(tree => tree.nodes.len() == 1)
#let intro = block.with(sticky: true, below: 4mm)

#let file-row(number, file, remarks) = (
  strong(number),
  table.cell(breakable: false, stack(
    spacing: 1.9mm,
    literal(file.name),
    text(font: "DejaVu Sans Mono", size: 8pt, file.sha256),
    ..(remarks + file.notes).map(note => quiet(note)),
  )),
  quiet[#dimensions(file) \ #file.bytes],
)

#show: report.with(facts.version, facts.exported)

#text(size: 22pt, weight: 600)[Image phylogeny report]
#v(-2mm)
#pairs((
  ("Analysed", facts.analysed),
  ("Exported", facts.exported),
  ("Made with", [Phylo #facts.version, by the #if facts.method == "paper" [published] else [#facts.method] method]),
  ..if ordered != () {
    (("Integrity", [Every image file was read again at export, and its SHA-256 was unchanged.]),)
  },
), width: 22mm)

#summary(facts, entries)

#if ordered.len() > 1 [
  #heading(outlined: false, bookmarked: true)[Contents]
  #outline(title: none, depth: 1)

  #pagebreak(weak: true)
  = Forest
  #legend(facts.confident, facts.weak)
  #for (number, tree) in linked.enumerate(start: 1) [
    == Tree #number: #tree.nodes.len() images
    #drawn-tree(tree.panels, entries)
  ]
  #if lone != () [
    == Linked to no other: #counted(lone.len(), "image")
    #side-by-side(
      for tree in lone {
        let entry = entries.at(tree.nodes.first())
        (panel(((entry, 0, 0, root-note(entry)),), none),)
      },
      5mm,
    )
  ]

  = Each algorithm’s answer
  #intro[
    The parent that each algorithm gives to each image. An answer that differs from the fusion’s is
    underlined. Agreement is the share of the fusion’s votes that its answer received.
  ]
  #together(ordered.len(), text(8pt, listing(
    (1fr,) + (14mm,) * facts.algorithms.len() + (19mm,) * if facts.confident { 2 } else { 1 },
    ([Image], ..facts.algorithms.map(it => it.name), [Agreement], ..if facts.confident {
      ([Confidence],)
    }),
    for entry in ordered {
      (titled(entry),)
      for answer in entry.answers {
        let shown = if answer == none { "root" } else { answer }
        if answer == entry.answers.last() { (shown,) } else {
          (table.cell(fill: disputed-wash, text(disputed, strong(underline(shown)))),)
        }
      }
      (entry.agreement,)
      if facts.confident { (entry.confidence,) }
    },
    align: (x, _) => if x == 0 { left } else { center },
    inset: (x: 3pt, y: 3.8pt),
  )))

  = Disagreements
  #let disputes = ordered.filter(entry => entry.dispute != none)
  #if disputes == () [All algorithms agree.] else {
    intro[
      The images to which the algorithms give different parents, with the fusion’s choice first and
      the proposed parents on the right. Each algorithm answers on the costs as measured. The votes
      are cast with noise added, so the fusion can overrule them all.
    ]
    for entry in disputes { dispute(entry, entries) }
  }
]

#if linked != () [
  = What changed on each link
  #intro[
    #let outlined(key) = ordered.any(entry => entry.link != none and entry.link.at(key) != ())
    On the left is the closest ancestor present, and on the right its child.
    #if outlined("kept") [A dashed outline shows the part that a crop kept.]
    #if outlined("regions") [A solid outline shows where the child has something new.]
  ]
  #for (number, tree) in linked.enumerate(start: 1) [
    == Tree #number
    #for node in tree.nodes.slice(1) {
      let child = entries.at(node)
      pair(entries.at(child.link.parent), child)
    }
  ]
]

#if ordered != () [
  = Files
  #intro[
    Each SHA-256 is of the very bytes that were decoded. #if ordered.any(it => it.copies != ()) [
      Files with the same pixels share a number and were analysed as one image.
    ]
  ]
  #listing((auto, 1fr, auto), ([No.], [Name and SHA-256], [Image]), for entry in ordered {
    file-row(entry.number, entry, ())
    for copy in entry.copies {
      let same = if copy.sha256 == entry.sha256 [bytes] else [pixels]
      file-row(entry.number, copy, ([Identical copy: the same #same as #literal(entry.brief)],))
    }
  })
]

= Skipped files
#if facts.skipped == () [No file was skipped.] else {
  listing((1fr, 1fr), ([Name], [Why it was not analysed]), facts.skipped.flatten().map(literal))
}

#method(facts)
#limits(facts)
