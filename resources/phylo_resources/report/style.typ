// Colours, page furniture and the small pieces that every section uses.

#let ink = rgb("#1b2430")
#let muted = rgb("#566070")
#let rule = rgb("#c9ced6")
#let wash = rgb("#f2f4f7")
#let disputed = rgb("#b4480a")
#let changed = rgb("#d4145a")
#let analyst = rgb("#1d4f9c")
#let disputed-wash = rgb("#fdeee2")

#let quiet = text.with(fill: muted, size: 8pt)
#let counted(count, noun) = [#count #noun#if count != 1 [s]]
#let verb(count, one, many) = if count == 1 { one } else { many }

// Text from the user's files. A long word moves to the next line whole, and is broken only if it
// is wider than that line. No character is added, so it can still be searched for.
// Each use of the rule takes much memory, so text that cannot need it is passed by.
#let literal(words) = if words.split().all(word => word.len() < 24) { words } else {
  show regex("\S{24,}"): word => box(word.text.clusters().chunks(4).map(array.join).join(box()))
  words
}

// The grid keeps a right-to-left name from changing places with its number.
#let titled(entry) = grid(
  columns: 2, column-gutter: 0.4em, strong(entry.number), literal(entry.brief),
)

#let badge(entry) = place(top + left, box(
  fill: ink, inset: 1.6pt, text(6.5pt, white, strong(entry.number)),
))

#let dimensions(file) = [#file.size.at(0) × #file.size.at(1) px, #file.encoding]

// A picture centred in a cell, with outlines given in shares of its sides. It is an input of
// its own, named by its SHA-256, and is absent if pictures were left out.
#let fitted(entry, width, height, outlines: (), pen: none) = {
  let (across, down) = entry.size
  let scale = calc.min(width / across, height / down)
  let (w, h) = (across * scale, down * scale)
  let svg = sys.inputs.at(entry.sha256, default: none)
  box(width: width, height: height, fill: wash, align(center + horizon, box(
    width: w, height: h, clip: outlines != (), fill: if svg == none { rule }, {
      if svg != none { image(bytes(svg), format: "svg", width: 100%, height: 100%, fit: "stretch") }
      for outline in outlines {
        let corners = outline.map(((x, y)) => (x * w, y * h))
        place(top + left, polygon(stroke: 2.2pt + white, ..corners))
        place(top + left, polygon(stroke: pen, ..corners))
      }
    },
  )))
}

#let listing(columns, titles, cells, ..options) = table(
  columns: columns,
  stroke: (_, y) => (bottom: if y == 0 { 0.7pt + ink } else { 0.4pt + rule }),
  inset: (x: 4pt, y: 4.5pt),
  ..options,
  table.header(..titles.map(strong)),
  ..cells,
)

#let pairs(rows, width: 32mm) = grid(
  columns: (width, 1fr), column-gutter: 2mm, row-gutter: 0.75em,
  ..rows.map(((key, value)) => (text(fill: muted, key), value)).flatten(),
)

// A short table moves to the next page whole, where a long one would leave a gap.
#let together(rows, body) = block(breakable: rows > 20, body)

#let intro = block.with(sticky: true, below: 4mm)
#let digest = text.with(font: "DejaVu Sans Mono", size: 8pt)

// Looks up an image or a missing ancestor by node. Typst would hash an array at every call that
// is given it, but hashes a function once.
#let gathered(facts) = {
  let images = facts.images.sorted(key: entry => entry.node)
  let absent = range(facts.placeholders).map(index => (node: images.len() + index, missing: true))
  let entries = images.map(entry => entry + (missing: false)) + absent
  node => entries.at(node)
}

#let lettered(body) = {
  // Inter would otherwise draw "->" in a name as an arrow, and "1x1" with a times sign.
  set text(font: "Inter", size: 9pt, fill: ink, lang: "en", region: "gb", features: (calt: 0))
  set strong(delta: 200)
  set par(leading: 0.62em, spacing: 1em)
  set list(spacing: 0.85em)
  show heading: set text(weight: 600)
  show heading.where(level: 1): set text(size: 14pt)
  show heading.where(level: 1): set block(above: 9mm, below: 4mm)
  show heading.where(level: 2): set text(size: 10pt)
  show heading.where(level: 2): set block(above: 6mm, below: 3mm)
  body
}

#let report(title, facts, body, case: "", headed: true, footed: true) = {
  let letters = case.replace("\n", " ").clusters()
  let short = if letters.len() > 32 { letters.slice(0, 31).join() + "…" } else { letters.join() }
  let parts = (short, title, [Phylo #facts.version], facts.exported)
  set document(title: title, author: "Phylo " + facts.version, date: none)
  show: lettered
  set page(paper: "a4", margin: (x: 18mm, top: 18mm, bottom: 22mm), footer: if footed { quiet[
    #parts.filter(part => part != none).map(box).join[ · ]
    #h(1fr)
    #context [page #counter(page).display() of #counter(page).final().first()]
  ] })
  if headed {
    text(size: 22pt, weight: 600, title)
    v(-2mm)
  }
  body
}
