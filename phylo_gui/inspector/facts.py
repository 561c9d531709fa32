"""What the inspector says about one image's place in the forest."""

from collections.abc import Iterator

from phylo_core import ROOT, Override
from phylo_core.case.constraints import LEAST_SUPPORT
from phylo_core.forests.trees import ancestors
from phylo_core.images.files import printable
from phylo_core.report import sentences
from phylo_core.report.links import ALONE, OPEN, Link
from phylo_core.report.phrases import chance, cost_text
from phylo_gui.state.outlook import Outlook
from phylo_gui.widgets.page import Line, Section, Text, fact

RUNNERS_UP, RELATIONS = 3, 4
DOT = Text(" · ", "muted")


def about(outlook: Outlook, algorithm: str, link: Link) -> Iterator[Section]:
    analysis, node = outlook.analysis, link.node
    yield _decisions(outlook, node)
    yield from _relations(outlook, node)
    if node not in outlook.plain and node not in analysis.excluded:
        yield _changes(link)
        yield _support(outlook, link)
    if link.dispute:
        explained = link.dispute.explain(outlook.names)
        yield Section("The algorithms disagree", [Text(words, "disputed") for words in explained])
    yield _copies(outlook, node)
    yield _path(outlook, algorithm, link)
    yield Section("Runner-up parents", list(_runners_up(outlook, algorithm, link)))


def name_of(outlook: Outlook, node: int) -> Text:
    return Text(outlook.names[node], link=("select", node))


def decision(outlook: Outlook, made: Override) -> list[Line]:
    words = sentences.override(outlook.analysis, made, outlook.names)
    reason = [
        Text(f"Reason: {made.reason}", "muted"),
        DOT,
        Text("Undo", link=("undo", made.number)),
    ]
    return [Text(words, "analyst"), reason]


def _decisions(outlook: Outlook, node: int) -> Section:
    analysis, sha256 = outlook.analysis, outlook.analysis.images[node].sha256
    own = [made for made in analysis.overrides if sha256 in (made.image, made.parent)]
    lines = [line for made in own for line in decision(outlook, made)]
    if own or node in analysis.moved:
        lines.append(Text(sentences.machine_answer(analysis, node, outlook.names)))
    return Section("Your decisions" if own else "Moved by a decision on another image", lines)


def _copies(outlook: Outlook, node: int) -> Section:
    lines: list[Line] = []
    for copy in outlook.analysis.copies[node]:
        same = "file" if copy.sha256 == outlook.hashes[node] else "pixels"
        lines.append([Text(printable(copy.name)), Text(f"  The same {same}", "muted")])
    return Section("Identical copies", lines)


def _relations(outlook: Outlook, node: int) -> Iterator[Section]:
    found: dict[str, list[Line]] = {}
    for title, nodes, words in outlook.relations:
        if node in nodes and len(lines := found.setdefault(title, [])) < 2 * RELATIONS:
            lines.append(Text(words, "alarm" if title == sentences.DATE_CONFLICT else "ink"))
            for other in [each for each in nodes if each != node][:1]:
                lines.append([name_of(outlook, other), DOT, _compare(other)])
    return (Section(title, lines) for title, lines in found.items())


def _changes(link: Link) -> Section:
    if not (changes := link.changes):
        words = (
            "No other image in this set was found to be a copy of this one."
            if link.label == ALONE
            else "The earliest version of its tree in this set. It need not be the original."
        )
        return Section("No parent", [] if link.label == OPEN else [Text(words)])
    keys = ["The dashed outline is the part that was kept."] * link.cropped
    keys += ["Yellow outlines show what was added or altered."] * bool(changes.regions)
    return Section(
        "Changes, if this one came later" if link.undirected else "Changes from the parent",
        [
            *(fact(change.kind, change.sentence) for change in changes.items),
            *(Text(key, "muted") for key in keys),
        ],
    )


def _support(outlook: Outlook, link: Link) -> Section:
    lines: list[Line] = []
    if link.confidence is not None:
        claim = "it has no parent here"
        if link.parent != ROOT:
            claim = f"{outlook.names[link.parent]} is the parent"
        lines.append(fact("Confidence", f"{chance(link.confidence)} that {claim}"))
    lines.append(fact("Agreement", f"{link.agreement:.0%} of the algorithms' votes"))
    if link.confidence is None and link.parent != ROOT:
        cost = cost_text(outlook.analysis.costs[link.parent, link.node])
        lines.append(fact("Cost", f"{cost} (lower is likelier)"))
    return Section("Weak support" if link.weak else "Support", [] if link.decided else lines)


def _path(outlook: Outlook, algorithm: str, link: Link) -> Section:
    above = ancestors(outlook.analysis.forests[algorithm], link.node)
    steps = [outlook.links[algorithm][node] for node in reversed([link.node, *above])]
    shown = [*(name_of(outlook, step.node) for step in steps[:-1]), Text("This image")]
    lines = [
        [Text(f"{place}.  ", "muted"), name, Text(f"  {step.label}", "muted")]
        for place, (step, name) in enumerate(zip(steps, shown, strict=True), 1)
    ]
    return Section("Path from the root", lines if above else [])


def _runners_up(outlook: Outlook, algorithm: str, link: Link) -> Iterator[Line]:
    analysis, node = outlook.analysis, link.node
    costs, odds = analysis.costs.column(node), analysis.probabilities
    others = [parent for parent in costs if parent != link.parent]
    others.sort(key=lambda parent: (-odds[parent, node] if odds else 0, costs[parent]))
    for parent in others[:RUNNERS_UP]:
        score = chance(odds[parent, node]) if odds else f"Cost {cost_text(costs[parent])}"
        yield [name_of(outlook, parent), Text(f"  {score}")]
        ways = [_compare(parent)]
        if not (link.decided or parent in analysis.excluded or outlook.provisional):
            ways += [DOT, Text("Make\xa0parent", link=("adopt", parent))]
        yield [Text(f"{_why_it_lost(outlook, algorithm, link, parent)}.\n", "muted"), *ways]


def _why_it_lost(outlook: Outlook, algorithm: str, link: Link, rival: int) -> str:
    analysis, node = outlook.analysis, link.node
    costs, forest = analysis.costs, analysis.forests[algorithm]
    if link.decided or rival in analysis.excluded or (rival, node) in analysis.constraints.rejected:
        return "Your decision rules it out"
    if analysis.undirected(node, rival):
        return "Either of the two may have come first"
    if node in ancestors(forest, rival):
        return "It descends from this image"
    odds = analysis.probabilities
    if costs[node, rival] < costs[rival, node] and (not odds or odds[node, rival] >= LEAST_SUPPORT):
        return "It looks more like a copy of this image"
    if (
        node in analysis.fallbacks
        and costs[rival, node] < 0
        and rival not in ancestors(forest, node)
    ):
        return "A relative, with too little support to be the parent"
    if link.parent == ROOT:
        return "Too poor a fit for a link"
    if costs[rival, node] < costs[link.parent, node]:
        return "A closer fit alone, but not with the rest of the forest"
    if rival in ancestors(forest, node):
        return "An earlier ancestor; the parent lies in between"
    return "It explains these pixels less well than the parent"


def _compare(node: int) -> Text:
    return Text("Compare", link=("compare", node))
