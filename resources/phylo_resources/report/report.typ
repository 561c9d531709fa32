// The report. All data arrive as JSON strings and are never evaluated as markup.

#import "style.typ": *
#import "forest.typ": drawn-tree, legend, panel, root-note, side-by-side
#import "method.typ": limits, method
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

#let support(entry) = {
  if entry.confidence != none { ((strong[Confidence], strong(entry.confidence)),) }
  let flags = (if entry.weak [weak], if entry.dispute != none [disputed]).filter(it => it != none)
  (([Agreement], [#entry.agreement of the votes #h(1fr) #text(disputed, strong(flags.join[, ]))]),)
}

#let pair(parent, child) = block(
  breakable: false, spacing: 0pt, width: 100%, inset: (y: 3mm), stroke: (top: 0.4pt + rule),
  grid(
    columns: (40mm, 6mm, 40mm, 5mm, 1fr), row-gutter: 2mm,
    fitted(parent, 40mm, 28mm, outlines: child.link.kept, dash: "dashed"),
    box(height: 28mm, width: 100%, align(center + horizon)[→]),
    fitted(child, 40mm, 28mm, outlines: child.link.regions),
    [],
    grid.cell(rowspan: 2, {
      block(below: 3mm, strong[#parent.number → #child.number])
      text(8pt, pairs(child.link.changes + support(child), width: 18.5mm))
    }),
    ..(parent, child)
      .map(entry => text(7pt, stack(spacing: 1.4mm, titled(entry), text(muted, dimensions(entry)))))
      .intersperse([]),
  ),
)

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
  ("Made with", [Phylo #facts.version, #facts.method method]),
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
  #text(8pt, listing(
    (1fr,) + (auto,) * (facts.algorithms.len() + if facts.confident { 2 } else { 1 }),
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
    align: (x, _) => if x == 0 { left } else { right },
    inset: (x: 6pt, y: 3.8pt),
  ))

  = Disagreements
  #let disputes = ordered.filter(entry => entry.dispute != none)
  #if disputes == () [All algorithms agree.] else {
    intro[
      The images to which the algorithms give different parents, with the fusion’s choice first.
      Each algorithm answers on the costs as measured. The votes are cast with noise added, so the
      fusion can overrule them all.
    ]
    for entry in disputes {
      block(breakable: false, below: 4mm, grid(
        columns: (20mm, 1fr), column-gutter: 4mm,
        fitted(entry, 20mm, 14mm),
        stack(spacing: 2mm, titled(entry), ..entry.dispute.map(it => text(8pt, literal(it)))),
      ))
    }
  }
]

#if linked != () [
  = What changed on each link
  #intro[
    On the left is the closest ancestor present; a dashed outline shows the part that a crop kept.
    On the right is its child; a solid outline shows where it was found to have something new.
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
    Each SHA-256 is of the very bytes that were decoded. Files with the same pixels share a number
    and were analysed as one image.
  ]
  #listing((auto, 1fr, auto), ([No.], [Name and SHA-256], [Image]), for entry in ordered {
    file-row(entry.number, entry, ())
    for copy in entry.copies {
      let same = if copy.sha256 == entry.sha256 [bytes] else [pixels, in a different file,]
      file-row(entry.number, copy, ([Identical copy: the same #same as #entry.number],))
    }
  })
]

= Skipped files
#if facts.skipped == () [No file was skipped.] else {
  listing((1fr, 1fr), ([Name], [Why it was not analysed]), facts.skipped.flatten().map(literal))
}

#method(facts)
#limits(facts)
