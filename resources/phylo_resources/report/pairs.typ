// Pictures side by side: a link's two ends, and a disputed image with its candidate parents.

#import "style.typ": *

#let row = block.with(
  breakable: false, spacing: 0pt, width: 100%, inset: (y: 3mm), stroke: (top: 0.4pt + rule),
)

#let support(entry) = {
  if entry.confidence != none { (([Confidence], strong(entry.confidence)),) }
  (([Agreement], [#entry.agreement of the votes]),)
}

#let flags(entry) = text(8pt, disputed, strong(
  (if entry.weak [weak], if entry.dispute != none [disputed]).filter(it => it != none).join[, ],
))

#let pair(parent, child) = row(grid(
  columns: (40mm, 6mm, 40mm, 5mm, 1fr), row-gutter: 2mm,
  fitted(parent, 40mm, 28mm, outlines: child.link.kept, pen: (thickness: 0.8pt, dash: "dashed")),
  box(height: 28mm, width: 100%, align(center + horizon)[→]),
  fitted(child, 40mm, 28mm, outlines: child.link.regions, pen: 1.1pt + changed),
  [],
  grid.cell(rowspan: 2, {
    block(below: 3mm)[*#parent.number → #child.number* #h(1fr) #flags(child)]
    text(8pt, pairs(child.link.changes + support(child), width: 18.5mm))
  }),
  ..(parent, child)
    .map(entry => text(7pt, stack(spacing: 1.4mm, titled(entry), text(muted, dimensions(entry)))))
    .intersperse([]),
))

#let dispute(entry, entries) = {
  let small(entry) = box(fitted(entry, 20mm, 14mm) + badge(entry))
  row(grid(
    columns: (20mm, 1fr, auto), column-gutter: 4mm,
    small(entry),
    stack(spacing: 2mm, titled(entry), ..entry.dispute.sentences.map(it => text(8pt, literal(it)))),
    stack(dir: ltr, spacing: 1.5mm, ..entry.dispute.parents.map(node => small(entries.at(node)))),
  ))
}
