// Pictures side by side: a link's two ends, and a disputed image with its candidate parents.

#import "style.typ": *

#let row = block.with(
  breakable: false, spacing: 0pt, width: 100%, inset: (y: 3mm), stroke: (top: 0.4pt + rule),
)

#let support(entry) = if entry.asserted {
  (([Basis], text(analyst, strong[Set by the analyst])),)
} else {
  if entry.link.undirected { (([Direction], [Unknown: either may have come first]),) }
  if entry.confidence != none { (([Confidence], strong(entry.confidence)),) }
  (([Agreement], [#entry.agreement of the votes]),)
}

#let flags(entry) = text(8pt, disputed, strong(
  (if entry.weak [weak], if entry.dispute != none [disputed]).filter(it => it != none).join[, ],
))

#let framed(entry, outlines, pen) = fitted(entry, 40mm, 28mm, outlines: outlines, pen: pen)
#let solid = 1.1pt + changed

#let two(one, other, pictures, sign, about) = row(grid(
  columns: (40mm, 6mm, 40mm, 5mm, 1fr), row-gutter: 2mm,
  pictures.first(),
  box(height: 28mm, width: 100%, align(center + horizon, sign)),
  pictures.last(),
  [],
  grid.cell(rowspan: 2, about),
  ..(one, other)
    .map(entry => text(7pt, stack(spacing: 1.4mm, titled(entry), text(muted, dimensions(entry)))))
    .intersperse([]),
))

#let close-up(parent, child) = if child.sha256 + " child" in sys.inputs {
  let view(end, entry) = stack(
    spacing: 1.4mm,
    image(bytes(sys.inputs.at(child.sha256 + " " + end)), format: "svg", width: 20mm),
    text(7pt, muted, entry.number),
  )
  (([Close-up], stack(dir: ltr, spacing: 2mm, view("parent", parent), view("child", child))),)
}

#let pair(parent, child) = {
  let sign = if child.link.undirected [—] else [→]
  let kept = framed(parent, child.link.kept, (thickness: 0.8pt, dash: "dashed"))
  two(parent, child, (kept, framed(child, child.link.regions, solid)), sign, {
    block(below: 3mm)[*#parent.number #sign #child.number* #h(1fr) #flags(child)]
    let machine = if child.machine != none { (([Override], literal(child.machine)),) }
    let rows = child.link.changes + support(child) + machine + close-up(parent, child)
    text(8pt, pairs(rows, width: 18.5mm))
  })
}

#let region(found, entry-of) = {
  let ends = found.ends.map(end => end + (entry: entry-of(end.node)))
  let pictures = ends.map(end => framed(end.entry, (end.outline,), solid))
  two(..ends.map(end => end.entry), pictures, text(changed, if found.directed [⇒] else [=]), {
    block(below: 3mm, strong(found.title))
    set text(8pt)
    block(literal(found.sentence))
    pairs(width: 18.5mm, ends.map(end => {
      let (x, y, width, height) = end.box
      ([In #end.entry.number], [#width × #height px; left #x, top #y])
    }))
  })
}

#let dispute(entry, entry-of) = {
  let small(entry) = box(fitted(entry, 20mm, 14mm) + badge(entry))
  row(grid(
    columns: (20mm, 1fr, auto), column-gutter: 4mm,
    small(entry),
    stack(spacing: 2mm, titled(entry), ..entry.dispute.sentences.map(it => text(8pt, literal(it)))),
    stack(dir: ltr, spacing: 1.5mm, ..entry.dispute.parents.map(node => small(entry-of(node)))),
  ))
}
