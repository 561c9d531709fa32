// How the result was reached, and how far it can be trusted.

#import "style.typ": *

#let comparisons = (
  paper: [
    Every pair of images is compared in both directions. Keypoints (SIFT) are matched and an affine
    map is fitted to them. The candidate parent is moved onto the child, given the mean and variance
    of the child’s colours, and compressed with the child’s JPEG tables, if it has any. The mean
    squared error that remains is the cost of that link. A pair that cannot be aligned is never
    linked.
  ],
  learned: [
    The pictures are aligned once, by their frames or keypoints and then by their pixels. Each
    candidate parent is resampled onto small tiles of the child, and fitted to them in tone and
    sharpness. A small neural network, trained on simulated edits, scores how well compression alone
    explains what is left. Where that leaves a doubt, a closer fit and the whole frames are weighed
    too. The score is the cost of that link: the lower the cost, the better the odds of the link
    against the child being a root. Unlikely pairs are ruled out without a full comparison.
  ],
)

#let stops = (
  paper: [the next cost jumps by more than γ],
  learned: [a link is no likelier than a root, or, if γ is set, its cost jumps by more than γ],
)

#let explanations(stop) = (
  aok: [Automatic Oriented Kruskal takes the cheapest links one by one, until #stop.],
  aob: [Automatic Optimum Branching finds the cheapest single tree, and cuts it by the same rule.],
  eaob: [Extended AOB solves each of AOB’s trees again, by itself.],
  likeliest: [The single forest that the costs make most probable.],
  fusion: [
    The voters run again in each round, with a little noise added to the costs. The most voted roots
    and links make the fused forest, which is the one that this report draws.
  ],
)

#let method(facts) = [
  #let stop = if facts.known-trees [the set number of trees is left] else { stops.at(facts.method) }
  = Method
  #comparisons.at(facts.method)

  File names, dates and descriptive metadata play no part. Each algorithm then builds a forest from
  the same costs:

  #pairs(facts.algorithms.map(it => (it.name, explanations(stop).at(it.key))))

  #if facts.confident [
    The costs give odds to every possible forest. The confidence in an image’s parent, or in its
    being a root, is the share of all those odds held by the forests that agree. It is rounded down,
    and never shown above 99%.
  ]

  #quiet[
    AOK, AOB, E-AOB and their fusion follow Costa, Oikawa, Dias, Goldenstein and Rocha, “Image
    phylogeny forests reconstruction”, IEEE Transactions on Information Forensics and Security, 2014.
  ]

  == Settings
  #block(breakable: false, pairs(facts.settings))

  == Software that computed the result
  #block(breakable: false, pairs(facts.provenance.map(((key, value)) => (
    key, if value.len() == 64 { digest(value) } else { value },
  ))))

  == Software that wrote this report
  #block(breakable: false, pairs(facts.software))
]

#let error-rates(facts) = block(breakable: false, above: 9mm)[
  = Measured error rates
  #if facts.error-rates.rows == () [No error rates are supplied for this method.] else [
    How often Phylo gave an image the wrong parent, or wrongly made it a root, on sets whose true
    history is known. Synthetic sets were made by programs that edit photographs, and real files may
    be harder.
    #if not facts.error-rates.same-model [
      *These figures are for the model now installed, which is not the one that computed this result.*
    ]
    #listing(
      (1fr, auto, auto, auto),
      ([Condition], [Data], [Wrong], [Wrong at 95% confidence or more]),
      facts.error-rates.rows.flatten(),
      align: (x, _) => if x < 2 { left } else { right }, inset: (x: 6pt, y: 4.5pt),
    )
  ]
]

#let limits(facts) = block(breakable: false, above: 9mm)[
  = Limits <limits>
  - *A root is only the earliest version in this set.* Earlier versions may exist elsewhere. Nothing
    here shows who made a picture, when, or whether the scene in it is real.
  - *A link names the closest ancestor present.* There may have been steps in between, and two
    copies of a missing ancestor may appear as parent and child, or as separate trees.
  - *Some directions cannot be told from the pixels.* After an edit that loses nothing, such as a
    lossless mirror, either image could be the parent. Where Phylo detects this, it draws no arrow.
  - *Look-alikes can be linked wrongly,* such as shots of one scene or screenshots of one app. Very
    small, plain or heavily edited copies can be missed.
  - *Agreement is not a probability.* The algorithms read the same costs, so they share their errors
    and can all be wrong together.
  - #if facts.confident [
      *Confidence rests on simulated edits,* from which the network learned its odds. Real files may
      be harder, and the figure may then be too high.
    ] else [
      *This method gives no confidence.* Unless the number of trees is set, its stop rule tends to
      split a single tree, and to join images that belong apart when most have no relatives.
    ]
  - *The changes are estimates* of the net difference between two files, not a record of the steps
    taken. A change that is not listed may still have been made. “≈” marks a JPEG quality that is
    only the nearest to the encoder’s own tables.
  - *The pictures here are reduced copies.* Examine the files themselves for any detail. This report
    supports an examiner’s own findings and does not replace them.
]
