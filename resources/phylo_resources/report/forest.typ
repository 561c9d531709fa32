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

#let asserted-pen = stroke(paint: analyst, thickness: 2.4pt)
#let missing-pen = stroke(paint: muted, thickness: 0.9pt, dash: "dotted")
#let pen-of(entry) = if entry.asserted { asserted-pen } else { pen(entry.dispute != none, entry.weak) }
#let belief(entry) = if entry.asserted { text(analyst, strong[analyst]) } else { strong(entry.confidence) }

#let arrow(length, pen, head: true) = box(width: length, height: 0pt, {
  set align(top + left)
  let half = 0.65mm + pen.thickness / 3
  place(line(length: length - if head { 1.5mm } else { 0mm }, stroke: pen))
  if head {
    place(dx: length - 1.8mm, polygon(fill: pen.paint, (0mm, -half), (1.8mm, 0mm), (0mm, half)))
  }
})

#let mark(words) = box(fill: white, stroke: 0.5pt + changed, inset: 1.4pt, text(6pt, changed, strong(words)))

#let thumbnail(entry, note, thumb-width) = box(width: thumb-width, {
  set text(size: 6pt)
  set par(leading: 0.4em)
  if entry.missing {
    box(width: thumb-width, height: thumb-height, stroke: missing-pen, radius: 3pt, align(
      center + horizon, text(7pt, muted)[Missing \ ancestor],
    ))
  } else {
    let frame = if entry.link == none and not entry.apart { pen-of(entry) }
    box(stroke: frame, outset: 0.6pt, fitted(entry, thumb-width, thumb-height))
    badge(entry)
    if entry.marks != () { place(bottom + right, entry.marks.map(mark).join(h(1pt))) }
    place(top + left, dy: thumb-height + 1mm, box(
      width: 2 * thumb-width, elided(entry.caption, thumb-width + 0.8mm),
    ))
  }
  place(top + left, dy: thumb-height + 3.5mm, box(width: 2 * thumb-width, text(muted, note)))
})

#let branch(entry, branch-length) = if entry.link == none {
  place(arrow(branch-length, missing-pen, head: false))
} else {
  set text(size: 6pt)
  set par(leading: 0.4em)
  let label = box.with(width: branch-length - 1mm, height: thumb-height / 2 - 1.1mm)
  let undirected = entry.link.undirected
  place(dx: 0.7mm, dy: -thumb-height / 2, label(align(bottom, entry.link.label.replace("JPEG ", "JPEG\u{a0}"))))
  place(arrow(branch-length, pen-of(entry), head: not undirected))
  place(dx: 0.7mm, dy: 1.1mm, label(if undirected [direction unknown] else { belief(entry) }))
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
        let (fork, from) = (x - branch-length, middles.at(str(entry.above)))
        place(curve(
          stroke: if entry.link == none { missing-pen } else { 0.6pt + muted },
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

#let root-note(entry) = if not (entry.missing or entry.apart or entry.link != none) [
  root #belief(entry)
]

#let drawn-tree(panels, entry-of) = {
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
        let (entry, home) = (entry-of(node), homes.at(str(node)))
        let later = sequels.at(str(node), default: ()).filter(other => other > part)
        let note = (
          if home == part { root-note(entry) },
          if later != () [more in part #later.first()] else if home != part [from part #home],
        ).filter(it => it != none).join(linebreak())
        ((entry, row, column, note),)
      }
      (panel(noted, if panels.len() > 1 [Part #part of #panels.len()]),)
    },
    12mm,
  )
}

// Only nodes that are `here` are drawn, but a family stays with its first.
#let drawn-section(section, entry-of, here: node => true) = {
  let firsts = section.trees.map(tree => tree.nodes.first())
  if here(firsts.first()) {
    heading(level: 2, section.title)
    if section.remark != "" { block(sticky: true, quiet(section.remark)) }
    if section.number > 0 { drawn-tree(section.trees.map(tree => tree.panels).join(), entry-of) }
  }
  if section.number <= 0 and firsts.any(here) {
    let lone = firsts.filter(here).map(node => entry-of(node))
    side-by-side(lone.map(entry => panel(((entry, 0, 0, root-note(entry)),), none)), 5mm)
  }
}

#let legend(facts) = block(fill: wash, inset: 3mm, radius: 2pt, width: 174mm, sticky: true, {
  set text(size: 8pt)
  let sample = arrow.with(10mm)
  let marked(start) = facts.images.any(it => it.marks.any(words => words.starts-with(start)))
  let keys = (
    (true, sample(pen(false, false)), [Solid: all algorithms agree]),
    (true, sample(pen(false, true)), [Thin: weak, with #if facts.confident [confidence] else [agreement] under #facts.weak]),
    (true, sample(pen(true, false)), [Dashed: the algorithms disagree]),
    (true, box(width: 10mm, height: 3mm, stroke: pen(false, false)), [Framed: a root, in the same line styles]),
    (facts.images.any(it => it.link != none and it.link.undirected), sample(pen(false, false), head: false), [No arrow: either image may have come first]),
    (facts.placeholders > 0, sample(missing-pen, head: false), [Dotted: from an ancestor that is not in this set]),
    (facts.images.any(it => it.asserted), sample(asserted-pen), [Thick: set by the analyst, not by Phylo]),
    (marked("+"), mark[\+ \#2], [Holds a region pasted from that image]),
    (marked("date"), mark[date], [Its metadata date contradicts the forest]),
    (marked("×"), mark[×2], [That many files have these same pixels]),
  )
  grid(
    columns: (12mm, 1fr, 12mm, 1fr), row-gutter: 2.2mm, align: horizon,
    ..keys.filter(array.first).map(key => key.slice(1)).flatten(),
  )
  quiet[
    A root is the earliest version in this set. An arrow runs from the closest ancestor present to
    its child. The label above it gives the main changes, where a bare percentage is the scale: “50%”
    is half the width and height.
    #if facts.confident [The bold figure below an arrow or a root is the confidence.]
  ]
})
