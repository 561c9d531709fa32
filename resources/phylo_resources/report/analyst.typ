// What the analyst says and did, kept apart from what the pixels show.

#import "style.typ": *

#let overrides(facts) = if facts.overrides != () [
  = The analyst’s overrides
  #intro[
    These are the analyst’s assertions, not findings of Phylo. The forest in this report was solved
    again to obey them. An asserted answer has no confidence; any other confidence is the one that
    Phylo gave to that answer before the overrides.
  ]
  #listing((auto, 1fr, 1fr, auto), ([No.], [Override], [The analyst’s reason], [Made]), {
    for (number, time, sentence, reason) in facts.overrides {
      (strong[#number], literal(sentence), text(analyst, literal(reason)), quiet(time))
    }
  })
  == Where Phylo’s own answer differs
  #let moved = facts.images.map(entry => entry.machine).filter(it => it != none)
  #if moved == () [The overrides change no image’s parent.] else { list(..moved.map(literal)) }
]

#let notes(facts, entry-of) = if facts.notes != () [
  = The analyst’s notes
  #intro[These were entered by the analyst. Phylo has not checked them, and they steer nothing.]
  #listing((auto, 1fr), ([Image], [Note and source]), for note in facts.notes {
    let entry = entry-of(note.node)
    let fields = note.fields.pairs().map(((key, it)) => (key, text(analyst, literal(it))))
    (
      box(fitted(entry, 20mm, 14mm) + badge(entry)),
      stack(spacing: 2.4mm, strong(literal(note.name)), pairs(fields, width: 15mm)),
    )
  })
]

#let log(facts) = if facts.log != () [
  = Log
  #intro[
    Every run, override and export of this case, up to this report.
    #if not facts.contents.paths [The details are left out, since they hold names and paths.]
  ]
  #text(7.5pt, listing((auto, 30mm, 1fr), ([Time], [Action], [Details]), facts.log.flatten().map(literal)))
]

#let signature(facts) = block(breakable: false, above: 9mm)[
  = Signature
  #let blank(title, given) = stack(
    spacing: 1.6mm,
    box(height: 10mm, align(bottom, literal(given))), line(length: 100%, stroke: 0.5pt + ink), quiet(title),
  )
  #grid(
    columns: (1fr, 1fr), column-gutter: 10mm, row-gutter: 4mm,
    ..("Examiner", "Organisation").map(key => blank(key, facts.details.at(key, default: ""))),
    blank([Signature], ""), blank([Place and date], ""),
  )
]
