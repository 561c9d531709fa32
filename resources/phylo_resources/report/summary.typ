// The result in a few plain sentences.

#import "style.typ": *

#let summary(facts, entry-of) = {
  let linked = facts.sections.filter(it => it.number > 0).map(it => it.trees.map(tree => tree.nodes).join())
  let total = facts.images.len()
  let lone = total - linked.map(array.len).sum(default: 0)
  let disputes = facts.images.filter(entry => entry.dispute != none).len()
  let weak = facts.images.filter(entry => entry.weak).len()
  let compared = facts.images.filter(entry => entry.own != none).len()
  [= Summary]
  [#facts.tally. ]
  if total < 2 [
    It takes two different images to find which was made from which, so this report only lists the
    files.
  ] else if linked == () [
    No image was found to have been made from another.
  ] else [
    The analysis links #(total - lone) of the #total different images into
    #linked.len() #verb(linked.len(), "family", "families"). The images of a family appear to be
    copies of one photograph.
    #if lone > 0 [#counted(lone, "image") #verb(lone, "is", "are") in no family.]
  ]
  if facts.findings != () [
    Also found: #facts.findings.map(((title, count)) => [#lower(title) (#count)]).join[; ].
  ]
  if facts.overrides != () [

    #text(analyst)[*The analyst made #counted(facts.overrides.len(), "override"), and the result
    shown here obeys #verb(facts.overrides.len(), "it", "them").*] Phylo’s own answer is given under
    “The analyst’s overrides”.
  ]
  if total > 1 and compared > 0 [

    #let obeying = if facts.overrides != () [, once they obey the overrides]
    #if disputes == 0 [All algorithms give the same answer for every image#obeying.] else [
      The algorithms disagree about #disputes of the #total images#obeying.
    ]
    #if facts.confident [
      #if weak == 0 [Each of Phylo’s answers has a confidence of #facts.weak or more.] else [
        #weak of the #compared answers #verb(weak, "is", "are") weak, with a confidence under #facts.weak.
      ]
      #if compared < total [An image that is too plain to compare has no confidence, and is not counted.]
    ] else [
      The method used gives no confidence, and agreement among algorithms is not proof.
    ]
    These are inferences from the pixels, to be read with the #if "part" in facts [“Limits”] else { link(<limits>)[“Limits”] } at the end.
  ]
  if linked != () {
    let rows = for (number, nodes) in linked.enumerate(start: 1) {
      let members = for node in nodes { (entry-of(node),) }
      let whole = members.all(entry => entry.above >= 0)
      let (root, roots) = (members.first(), members.filter(entry => entry.link == none).len())
      (
        strong[#number],
        grid(
          columns: 2, column-gutter: 3mm, fitted(root, 16mm, 11mm),
          stack(spacing: 2mm, titled(root), quiet[
            #dimensions(root)#if root.asserted [; set by the analyst] else if facts.confident [;
              confidence #root.confidence]
            #if roots > 1 [\ One of #roots roots, #if whole [whose common ancestor is missing] else if root.cut [
              in a family that the settings split] else [in a family that the analyst split]]
          ]),
        ),
        [#members.len() #quiet[(#root.number–#members.last().number)]],
        [#members.filter(entry => entry.dispute != none).len()],
        [#members.filter(entry => entry.weak).len()],
      )
    }
    listing(
      (auto, 1fr, auto, auto, auto),
      ([Family], [Root: the earliest version in this set], [Images], [Disputed], [Weak]),
      rows,
      align: (x, _) => horizon + if x < 2 { left } else { right },
    )
    quiet[
      Disputed: the algorithms give different answers. Weak:
      #if facts.confident [the confidence is] else [the share of the votes is] under #facts.weak.
    ]
  }
}
