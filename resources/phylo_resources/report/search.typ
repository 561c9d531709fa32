// The report of a copy search. All data arrive as JSON and are never evaluated as markup.

#import "style.typ": *

#let facts = json(bytes(sys.inputs.facts))
#let verified = facts.method == "verified"
#let shown(file, outlines) = fitted(file, 32mm, 24mm, outlines: outlines, pen: 1.2pt + changed)
#let described(file, ..lines) = stack(
  spacing: 1.9mm, literal(file.name), quiet(dimensions(file)), ..lines, digest(size: 7pt, file.sha256),
)
#let hits(query, found) = listing(
  (auto, auto, 1fr, auto),
  ([Query], [Found], [File, and how it differs from the query], [Score]),
  found.map(hit => (
    shown(query, hit.query_region),
    shown(hit, hit.region),
    table.cell(breakable: false, described(
      hit, ..(hit.summary, strong(hit.warning)).filter(line => line not in ("", strong(""))),
    )),
    hit.score,
  )).flatten(),
)

#show: report.with("Copy search report", facts)

#pairs((
  ("Exported", facts.exported),
  ("Library", literal(facts.library)),
  ("Pictures", facts.pictures),
  ("Method", if verified [Hashed keypoints, with each hit aligned and compared] else [
    The #if facts.method == "paper" [published] else [long] hash alone, within #facts.radius bits.
    The hits are not verified.
  ]),
  ("Model", digest(facts.model)),
  ("Integrity", [The file of each hit was read again at export. Unless it is marked, its SHA-256
    was unchanged.]),
), width: 22mm)

= Summary
#listing(
  (1fr, auto), ([Query], [Result]),
  facts.answers.map(answer => (literal(answer.name), answer.verdict)).flatten(),
)
#if verified [
  A copy shows the same photograph as the query, or a part of it; which came first is not claimed.
  A look-alike matches in outline but differs in light, focus or viewpoint, as another shot of the
  scene or a heavy edit would. Two shots from a tripod can pass for copies. The outlines mark what
  both pictures show. The score is how well their detail agrees, and is not a probability.
  #facts.on-thumbnails
]
A search that finds nothing does not prove that the library holds no copy.

#for answer in facts.answers [
  = #literal(answer.name)
  #block(sticky: answer.hits != (), grid(
    columns: 2, column-gutter: 4mm, shown(answer, ()),
    described(answer, strong(answer.verdict), ..if answer.box != none {
      ([Searched by the box at left, top, width, height: #answer.box.map(str).join(", ")],)
    }),
  ))
  #if answer.hits != () { hits(answer, answer.hits) }
  #if answer.related != () [
    == Look-alikes
    #hits(answer, answer.related)
  ]
]

#if facts.skipped != () [
  = Skipped queries
  #listing((1fr, 1fr), ([File], [Reason]), facts.skipped.flatten().map(literal))
]
