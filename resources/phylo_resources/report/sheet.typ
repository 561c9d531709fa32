// A whole forest on one sheet, for SVG and PNG.

#import "style.typ": *
#import "forest.typ": drawn-section, legend, widths

#let facts = json(bytes(sys.inputs.facts))
#let entry-of = gathered(facts)
#let spots = facts.sections.map(it => it.trees.map(tree => tree.panels.first()).join())
#let depth = calc.max(0, ..spots.map(some => calc.max(..some.map(array.last))))
#let width = calc.max(178mm, (depth + 1) * (widths(depth).sum() + 1.5mm))
#let rows = spots.map(some => calc.max(..some.map(spot => spot.at(1))) + 1.5)
#let across = calc.max(1, calc.floor(calc.sqrt(rows.sum(default: 0) * 21.5mm / width)))

// Sections go down each column in turn, so that a large forest comes out roughly square.
#let stacks = {
  let (stacks, above) = (((),) * across, 0)
  for (section, height) in facts.sections.zip(rows) {
    stacks.at(calc.floor(across * above / rows.sum())).push(section)
    above += height
  }
  stacks.filter(sections => sections != ())
}

#show: lettered
#set page(width: auto, height: auto, margin: 8mm, fill: white)

= Forest: #facts.algorithm
#legend(facts)
#v(4mm)
#grid(
  columns: (width,) * stacks.len(), column-gutter: 8mm,
  ..stacks.map(sections => for section in sections { drawn-section(section, entry-of) }),
)
