// The report. All data arrive as JSON strings and are never evaluated as markup.

#import "style.typ": *
#import "analyst.typ": log, notes, overrides, signature
#import "forest.typ": drawn-section, legend
#import "method.typ": error-rates, limits, method
#import "pairs.typ": dispute, pair, region
#import "summary.typ": summary

#let facts = json(bytes(sys.inputs.facts))
#let entry-of = gathered(facts)
#let ordered = facts.images.map(entry => entry-of(entry.node))
#let families = facts.sections.filter(section => section.number > 0)
#let omitted = facts.contents.keys().filter(key => not facts.contents.at(key)).map(key => (
  pixels: "pictures", paths: "file names and paths", links: "the changes on each link",
  algorithms: "each algorithm’s answer", notes: "the analyst’s notes", log: "the log",
  signature: "the signature block",
).at(key))

// report/pdf_parts.py asks for a long report a part at a time: what one chapter says of some images.
#let part = facts.at("part", default: (chapter: none, start: 0, end: ordered.len()))
#let has(chapter) = part.chapter in (none, chapter)
#let opening = part.start == 0
#let share = ordered.slice(part.start, calc.min(part.end, ordered.len()))
#let nodes = share.map(entry => (str(entry.node), none)).to-dict()
#let here(node) = str(node) in nodes

#let contents = if "contents" not in part { outline(title: none, depth: 1) } else {
  context for (title, page) in part.contents {
    let dots = box(width: 1fr, repeat(gap: 0.15em)[.])
    block(spacing: 0.5em)[#title #dots #(counter(std.page).final().first() + page)]
  }
}

#let file-row(number, file, remarks) = (
  strong(number),
  table.cell(breakable: false, stack(
    spacing: 1.9mm,
    literal(file.name),
    digest(file.sha256),
    ..(remarks + file.notes).map(note => quiet(note)),
  )),
  quiet[#dimensions(file) \ #file.bytes],
)

#show: report.with(
  "Image phylogeny report", facts,
  case: facts.details.at("Reference", default: facts.details.at("Case", default: "")),
  headed: has("front"), footed: has("footers"),
)

#for _ in range(1, part.at("pages", default: 1)) { pagebreak() }

#if has("front") [
  #pairs((
    ..facts.details.pairs().map(((key, value)) => (key, literal(value))),
    ("Analysed", facts.analysed),
    ("Exported", facts.exported),
    ("Made with", [Phylo #facts.made-with, by the #if facts.method == "paper" [published] else [#facts.method] method]),
    ..if ordered != () {
      (("Integrity", [Every image file was read again at export, and its SHA-256 was unchanged.]),)
    },
    ..if omitted != () { (("Left out", [On request: #omitted.join(", ").]),) },
  ), width: 22mm)

  #summary(facts, entry-of)

  #if ordered.len() > 1 [
    #heading(outlined: false, bookmarked: true)[Contents]
    #block(height: 38mm, breakable: false, columns(2, gutter: 10mm, contents))
  ]
]

#if ordered.len() > 1 and has("forest") [
  #if opening [
    = Forest
    #legend(facts)
    #block(sticky: true, quiet[
      Numbers such as \#1 are the same throughout, and “Files” lists each one.
    ])
  ]
  #for section in facts.sections { drawn-section(section, entry-of, here: here) }
]

#if has("relations") [
  #if facts.findings != () [
    = Other relations
    #intro[
      What a forest cannot say.
      #if facts.regions != () [A region that two images share is outlined in both.]
    ]
    #if facts.relations != () {
      listing((38mm, 1fr), ([Relation], [Finding]), facts.relations.flatten().map(literal))
    }
    #for found in facts.regions { region(found, entry-of) }
  ]

  #overrides(facts)
  #notes(facts, entry-of)
]

#if ordered.len() > 1 and facts.contents.algorithms and has("answers") [
  #if opening [
    = Each algorithm’s answer
    #intro[
      The parent that each algorithm gives to each image. An answer that differs from the fusion’s is
      underlined. Agreement is the share of the fusion’s votes that its answer received.
      #if facts.overrides != () [
        These are the algorithms’ own answers, from before the analyst’s overrides. A row is marked
        where the forest in this report does not rest on them.
      ]
    ]
  ]
  #together(ordered.len(), text(8pt, listing(
    (1fr,) + (14mm,) * facts.algorithms.len() + (19mm,) * if facts.confident { 2 } else { 1 },
    ([Image], ..facts.algorithms.map(it => it.name), [Agreement], ..if facts.confident {
      ([Confidence],)
    }),
    for entry in share {
      let overruled = if entry.asserted [Set by the analyst] else if entry.machine != none [
        Moved by an override
      ]
      (stack(spacing: 1.6mm, titled(entry), ..if overruled != none { (text(analyst, overruled),) }),)
      if entry.own == none {
        let span = facts.algorithms.len() + if facts.confident { 2 } else { 1 }
        (table.cell(colspan: span, quiet[Too plain to compare]),)
        continue
      }
      for answer in entry.own.answers {
        let shown = if answer == none { "root" } else { answer }
        if answer == entry.own.answers.last() { (shown,) } else {
          (table.cell(fill: disputed-wash, text(disputed, strong(underline(shown)))),)
        }
      }
      (entry.own.agreement,)
      if facts.confident { (entry.own.confidence,) }
    },
    align: (x, _) => if x == 0 { left } else { center },
    inset: (x: 3pt, y: 3.8pt),
  )))
]

#if ordered.len() > 1 and facts.contents.algorithms and has("disputes") [
  = Disagreements
  #let disputes = ordered.filter(entry => entry.dispute != none)
  #if facts.overrides != () { intro[Here every algorithm is made to obey the overrides.] }
  #if disputes == () [All algorithms agree.] else {
    intro[
      The images to which the algorithms give different parents, with the fusion’s choice first and
      the proposed parents on the right. Each algorithm answers on the costs as measured. The votes
      are cast with noise added, so the fusion can overrule them all.
    ]
    for entry in disputes { dispute(entry, entry-of) }
  }
]

#if ordered.any(entry => entry.link != none) and facts.contents.links and has("links") [
  #if opening [
    = What changed on each link
    #intro[
      #let outlined(key) = ordered.any(entry => entry.link != none and entry.link.at(key) != ())
      On the left is the closest ancestor present, and on the right its child.
      #if outlined("kept") [A dashed outline shows the part that a crop kept.]
      #if outlined("regions") [A solid outline shows where the child has something new.]
    ]
  ]
  #for family in families {
    let members = family.trees.map(tree => tree.nodes).join().map(node => entry-of(node))
    let children = members.filter(entry => entry.link != none)
    for child in children.filter(entry => here(entry.node)) {
      if child.node == children.first().node [== Family #family.number]
      pair(entry-of(child.link.parent), child)
    }
  }
]

#if ordered != () and has("files") [
  #if opening [
    = Files
    #intro[
      Each SHA-256 is of the very bytes that were decoded. #if ordered.any(it => it.copies != ()) [
        Files with the same pixels share a number and were analysed as one image.
      ]
    ]
  ]
  #listing((auto, 1fr, auto), ([No.], [Name and SHA-256], [Image]), for entry in share {
    file-row(entry.number, entry, ())
    for copy in entry.copies {
      let same = if copy.sha256 == entry.sha256 [bytes] else [pixels]
      file-row(entry.number, copy, ([Identical copy: the same #same as #literal(entry.brief)],))
    }
  })
]

#if has("back") [
  = Skipped files
  #if facts.skipped == () [No file was skipped.] else {
    listing((1fr, 1fr), ([Name], [Why it was not analysed]), facts.skipped.flatten().map(literal))
  }

  #method(facts)
  #error-rates(facts)
  #limits(facts)
  #log(facts)
  #if facts.contents.signature { signature(facts) }
]
