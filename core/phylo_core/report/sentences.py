"""The words for each relation, override and verification, shared by the reports and the window.

`names` holds what to call each node.
"""

from collections.abc import Sequence
from datetime import datetime

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT
from phylo_core.case.records import Override
from phylo_core.case.review import Reviewed
from phylo_core.case.verification import Verification
from phylo_core.compare.donors import Donor
from phylo_core.compare.geometry import Geometry
from phylo_core.images.files import printable
from phylo_core.relations import Anachronism, Overlap

Names = Sequence[str]

MISSING_ANCESTOR = "Missing ancestor"
SPLIT = "Split by the analyst"
CUT = "Split by the settings"
UNJOINED = "More trees than were set"
DIRECTION_UNKNOWN = "Direction unknown"
TOO_PLAIN = "Too plain to compare"
LOOK_ALIKE = "Same scene, another shot"
PASTED = "Pasted in"
SHARED_REGION = "Shares a region"
DATE_CONFLICT = "Date contradicts the forest"
BY_ANALYST = "Set by the analyst"
EXCLUDED = "Excluded by the analyst"
MOST_LISTED = 6
FIELDS = {
    "title": "Case",
    "reference": "Reference",
    "examiner": "Examiner",
    "organisation": "Organisation",
    "description": "Description",
    "text": "Note",
    "url": "URL",
    "account": "Account",
    "seen": "Seen",
}


def names_of(analysis: Analysis) -> list[str]:
    return [printable(image.name) for image in analysis.images]


def roots_of(analysis: Analysis, family: Sequence[int]) -> list[int]:
    return [node for node in family if analysis.forests["fusion"][node] == ROOT]


def listed(words: Sequence[str]) -> str:
    """Such as "a, b and c", or "a, b, c, d, e and 7 more"."""
    if len(words) > MOST_LISTED:
        words = [*words[: MOST_LISTED - 1], f"{len(words) - MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def missing_ancestor(roots: Sequence[int], names: Names) -> str:
    return (
        f"{listed([names[root] for root in roots])} are copies of one photograph, but none was "
        "found to be made from another. Their common ancestor is not in this set."
    )


def split(roots: Sequence[int], names: Names) -> str:
    return (
        f"{listed([names[root] for root in roots])} are copies of one photograph. "
        "The analyst’s overrides leave them without a common ancestor in this set."
    )


def cut(analysis: Analysis, roots: Sequence[int], names: Names) -> str:
    trees, gamma = analysis.settings.trees, analysis.settings.gamma_used
    setting = f"the number of trees to {trees:,}" if trees else f"γ to {gamma:g}"
    return (
        f"{listed([names[root] for root in roots])} are copies of one photograph. "
        f"Setting {setting} cut a link that Phylo would otherwise make in their family."
    )


def unjoined(result: Reviewed) -> str:
    return (
        f"The number of trees was set to {result.settings.trees:,}, but Phylo’s forest has "
        f"{len(result.unjoined):,}, since it found no link that could join them."
    )


def undirected(parent: int, child: int, names: Names) -> str:
    pair = f"{names[parent]} and {names[child]}"
    return f"{pair} are related, but the pixels do not show which came first."


def plain(node: int, names: Names) -> str:
    return f"{names[node]} is too plain or too small to compare, so it is linked to nothing."


def look_alikes(analysis: Analysis, families: Sequence[int], names: Names) -> str:
    """`families` is one of `analysis.look_alikes`. Each is called by its first root."""
    shots = [names[roots_of(analysis, analysis.families[index])[0]] for index in families]
    return f"{listed(shots)} show one scene, but appear to be different shots and not copies."


def overlap(analysis: Analysis, found: Overlap, names: Names) -> str:
    one, other = found.one, found.other
    sentence = (
        f"{names[one]} and {names[other]} share a region, and each shows much that the other lacks."
    )
    affine, sizes = (
        analysis.comparison.map(one, other),
        (analysis.images[n].size for n in (one, other)),
    )
    turn = "" if affine is None else _turn(Geometry.of(affine, *sizes))
    return f"{sentence} In {names[other]} it is {turn}." if turn else sentence


def donor(found: Donor, names: Names) -> str:
    return f"A region of {names[found.source]} appears to be pasted into {names[found.target]}."


def anachronism(found: Anachronism, names: Names) -> str:
    return (
        f"The metadata of {names[found.node]} claims {_day(found.claimed)}, before the "
        f"{_day(found.ancestor_claimed)} claimed by its ancestor {names[found.ancestor]}. "
        "Dates play no part in the forest."
    )


def relations(analysis: Analysis, names: Names) -> list[tuple[str, list[int], str]]:
    """All that a forest cannot say, each as its title, the nodes it is about, and a sentence."""
    families, edges = analysis.families, enumerate(analysis.forests["fusion"].tolist())
    result, tops = Reviewed.of(analysis), [roots_of(analysis, family) for family in families]
    return [
        *((MISSING_ANCESTOR, r, missing_ancestor(r, names)) for r in result.missing_ancestors),
        *((SPLIT, roots, split(roots, names)) for roots in result.split),
        *((CUT, roots, cut(result, roots, names)) for roots in result.cut),
        *([(UNJOINED, result.unjoined, unjoined(result))] if result.unjoined else []),
        *(
            (DIRECTION_UNKNOWN, [parent, child], undirected(parent, child, names))
            for child, parent in edges
            if parent != ROOT and analysis.undirected(parent, child)
        ),
        *((PASTED, [d.source, d.target], donor(d, names)) for d in analysis.donors),
        *(
            (SHARED_REGION, [o.one, o.other], overlap(analysis, o, names))
            for o in analysis.overlaps
        ),
        *(
            (LOOK_ALIKE, [tops[i][0] for i in alike], look_alikes(analysis, alike, names))
            for alike in analysis.look_alikes
        ),
        *(
            (DATE_CONFLICT, [a.node, a.ancestor], anachronism(a, names))
            for a in analysis.anachronisms
        ),
        *((TOO_PLAIN, [node], plain(node, names)) for node in analysis.plain),
    ]


def override(result: Reviewed, made: Override, names: Names) -> str:
    """What the analyst did, without the reason."""
    groups = zip(result.images, result.copies, names, strict=True)
    known = {file.sha256: name for first, rest, name in groups for file in (first, *rest)}
    image, parent = (known.get(key or "", f"{key!s:.12}…") for key in (made.image, made.parent))
    sentence = {
        "confirm": f"The analyst confirmed {parent} as the parent of {image}.",
        "reject": f"The analyst rejected the link between {parent} and {image}.",
        "reverse": f"The analyst reversed a link, making {image} the parent of {parent}.",
        "root": f"The analyst pinned {image} as a root.",
        "exclude": f"The analyst excluded {image}.",
    }[made.kind]
    dormant = made.number in result.constraints.dormant
    return sentence + (" It does not apply to the present set of images." if dormant else "")


def machine_answer(result: Reviewed, node: int, names: Names) -> str:
    parent = int(result.machine.forests["fusion"][node])
    answer = "a root" if parent == ROOT else f"a child of {names[parent]}"
    sentence = f"Without overrides, Phylo makes {names[node]} {answer}."
    if node not in result.fallbacks or result.probabilities is None:
        return sentence
    now = int(result.forests["fusion"][node])
    fallback = (
        "No other image has enough support to take that place."
        if now == ROOT
        else f"It falls back on {names[now]}, an earlier ancestor that also fits it directly."
    )
    return f"{sentence} {fallback} Its confidence dates from before the override."


def verification(found: Verification) -> list[str]:
    """The verdict, then a line for each file that is at fault."""
    faults = [f"Changed: {file.path}" for file in found.changed]
    faults += [f"Missing: {file.path}" for file in found.missing]
    intact = found.checked - len(faults)
    lines = [f"The SHA-256 is unchanged for {intact:,} of {found.checked:,} files.", *faults]
    if found.differing:
        lines.append("Recomputed from the files, the forests differ from the saved ones.")
        lines += [f"Another parent: {file.name}" for file in found.differing]
    elif found.differing is not None:
        lines.append("Recomputed from the files, the forests are the same.")
    return list(map(printable, lines))


def _turn(geometry: Geometry) -> str:
    words = [f"mirrored {geometry.mirror}"] if geometry.mirror else []
    if angle := round(abs(geometry.rotation)):
        words.append(geometry.rotated_by(angle))
    return " and ".join(words)


def _day(time: datetime) -> str:
    return time.date().isoformat()
