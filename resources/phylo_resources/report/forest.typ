// The fused forest, drawn from left to right. report/panels.py limits a panel's columns and rows.

#import "style.typ": *

#let (thumb-height, row-pitch, trunk-gap) = (14mm, 21.5mm, 1.5mm)

// A thumbnail's width and a branch's length. Deep trees give up some of both to stay in one piece.
#let widths(depth) = if depth < 4 { (22mm, 22mm) } else if depth == 4 { (20mm, 16.8mm) } else {
  (16.5mm, 13.4mm)
}

// As much of both ends of a name as fits on one line.
#let elided(name, width) = context {
  let letters = name.clusters()
  let (shown, kept) = (name, calc.min(calc.quo(letters.len(), 2), 14))
  while measure(shown).width > width and kept > 1 {
    shown = (..letters.slice(0, kept), "…", ..letters.slice(-kept)).join()
    kept -= 1
  }
  shown
}

#let pen(is-disputed, weak) = stroke(
  paint: (if is-disputed { disputed } else { ink }).lighten(if weak { 30% } else { 0% }),
  thickness: if weak { 0.45pt } else { 1.3pt },
  dash: if is-disputed { (3pt, 1.8pt) },
)

#let arrow(length, pen) = box(width: length, height: 0pt, {
  set align(top + left)
  place(line(length: length - 1.5mm, stroke: pen))
  place(dx: length - 1.8mm, polygon(fill: pen.paint, (0mm, -0.8mm), (1.8mm, 0mm), (0mm, 0.8mm)))
})

#let thumbnail(entry, note, thumb-width) = box(width: thumb-width, {
  set text(size: 6pt)
  let frame = if entry.link == none { pen(entry.dispute != none, entry.weak) }
  box(stroke: frame, outset: 0.6pt, fitted(entry, thumb-width, thumb-height))
  badge(entry)
  place(top + left, dy: thumb-height + 1mm, box(
    width: 2 * thumb-width, elided(entry.caption, thumb-width + 0.8mm),
  ))
  place(top + left, dy: thumb-height + 3.5mm, box(width: 2 * thumb-width, text(muted, note)))
})

#let branch(entry, branch-length) = {
  set text(size: 6pt)
  set par(leading: 0.4em)
  let label = box.with(width: branch-length - 1mm, height: thumb-height / 2 - 1.1mm)
  place(dx: 0.7mm, dy: -thumb-height / 2, label(align(bottom, entry.link.label.replace("JPEG ", "JPEG\u{a0}"))))
  place(arrow(branch-length, pen(entry.dispute != none, entry.weak)))
  place(dx: 0.7mm, dy: 1.1mm, label(strong(entry.confidence)))
}

// `spots` are (entry, row, column, note), with each parent before its children.
#let panel(spots, title) = {
  let depth = calc.max(..spots.map(spot => spot.at(2)))
  let (thumb-width, branch-length) = widths(depth)
  let column-pitch = thumb-width + trunk-gap + branch-length
  let head = if title == none { 0mm } else { 4.5mm }
  let height = head + (calc.max(..spots.map(spot => spot.at(1))) + 1) * row-pitch
  let width = depth * column-pitch + thumb-width
  // Lowering the baseline by the whole height lines up the tops of panels that share a line.
  box(width: width, height: height, baseline: height, {
    place(top + left, quiet(strong(title)))
    let middles = (:)
    for (entry, row, column, note) in spots {
      let (x, y) = (column * column-pitch, head + row * row-pitch + thumb-height / 2)
      middles.insert(str(entry.node), y)
      if column > 0 {
        let (fork, from) = (x - branch-length, middles.at(str(entry.link.parent)))
        place(curve(
          stroke: 0.6pt + muted,
          curve.move((fork - trunk-gap, from)), curve.line((fork, from)), curve.line((fork, y)),
        ))
        place(dx: fork, dy: y, branch(entry, branch-length))
      }
      place(dx: x, dy: y - thumb-height / 2, thumbnail(entry, note, thumb-width))
    }
  })
}

#let side-by-side(panels, gap) = block({
  set text(costs: (widow: 0%, orphan: 0%))
  par(leading: 3mm, panels.join(h(gap, weak: true)))
})

#let root-note(entry) = if entry.link == none [root #strong(entry.confidence)]

#let drawn-tree(panels, entries) = {
  let (homes, sequels) = ((:), (:))
  for (part, spots) in panels.enumerate(start: 1) {
    for (node, ..) in spots {
      let key = str(node)
      if key in homes { sequels.insert(key, sequels.at(key, default: ()) + (part,)) } else {
        homes.insert(key, part)
      }
    }
  }
  side-by-side(
    for (part, spots) in panels.enumerate(start: 1) {
      let noted = for (node, row, column) in spots {
        let (entry, home) = (entries.at(node), homes.at(str(node)))
        let later = sequels.at(str(node), default: ()).filter(other => other > part)
        let note = if later != () [more in part #later.first()] else if home != part [
          from part #home
        ] else { root-note(entry) }
        ((entry, row, column, note),)
      }
      (panel(noted, if panels.len() > 1 [Part #part of #panels.len()]),)
    },
    12mm,
  )
}

#let legend(confident, weak) = block(fill: wash, inset: 3mm, radius: 2pt, width: 100%, sticky: true, {
  set text(size: 8pt)
  let sample(..style) = arrow(10mm, pen(..style))
  grid(
    columns: (12mm, 1fr, 12mm, 1fr), row-gutter: 2.2mm, align: horizon,
    sample(false, false), [Solid: all algorithms agree],
    sample(false, true), [Thin: weak, with #if confident [confidence] else [agreement] under #weak],
    sample(true, false), [Dashed: the algorithms disagree],
    box(width: 10mm, height: 3mm, stroke: pen(false, false)), [Framed: a root, in the same line styles],
  )
  quiet[
    A root is the earliest version in this set. An arrow runs from the closest ancestor present to
    its child. Above it are the main changes#if confident [, and below it is the confidence].
    Numbers such as \#1 are the same throughout, and “Files” gives each one’s full name.
  ]
})
