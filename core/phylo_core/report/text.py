"""Results as text for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Forest
from phylo_core.case.review import Reviewed
from phylo_core.forests.disputes import Dispute, find_disputes
from phylo_core.forests.fusion import Reconstruction
from phylo_core.forests.metrics import METRICS, error_change
from phylo_core.forests.trees import children, trees
from phylo_core.images.files import printable
from phylo_core.report import sentences
from phylo_core.report.layout import Layout
from phylo_core.report.links import Link, links
from phylo_core.report.phrases import counted, percent, tally
from phylo_core.settings import ALGORITHMS


def analysis_text(analysis: Analysis) -> str:
    result, names = Reviewed.of(analysis), sentences.names_of(analysis)
    fused = result.forests["fusion"]

    def caption(link: Link) -> str:
        node = link.node
        parts = [" = ".join([names[node], *(printable(c.name) for c in result.copies[node])])]
        if link.confidence is not None:
            parts.append(f"[{percent(link.confidence)}]")
        if link.decided:
            word = sentences.EXCLUDED if node in result.excluded else sentences.BY_ANALYST
            parts.append(f"[{word.lower()}]")
        if link.undirected:
            parts.append("(direction unknown)")
        if link.changes:
            parts.append(link.changes.summary)
        return "  ".join(parts)

    captions = list(map(caption, links(result)))
    lines = [f"{tally(result)}."]
    if len(names) < 2:
        lines.append("It takes two different images to find which was made from which.")
    if names:
        layout = Layout(result)
        roots = [next(iter(tree)) for group in layout.groups for tree in group.trees]
        confident = result.probabilities is not None and len(result.plain) < len(names)
        lines += [*_heading(fused, confident=confident), *_trees(layout.forest, roots, captions)]
    lines += _disputes(result.disputes, names)
    overrides = [
        f"{made.number}. {sentences.override(result, made, names)} Reason: {made.reason}"
        for made in result.overrides
    ] + [sentences.machine_answer(result, node, names) for node in result.moved]
    for title, rows in {
        "Other relations": [f"{kind}: {it}" for kind, _, it in sentences.relations(result, names)],
        "Overrides": overrides,
        "Skipped": [f"{file.name}: {file.reason}" for file in result.skipped],
    }.items():
        if rows:
            lines += ["", f"{title}:", *(printable(f"  {row}") for row in rows)]
    return "\n".join(lines)


def reconstruction_text(result: Reconstruction, names: Sequence[str]) -> str:
    names = [printable(name) for name in names]
    fused = result.forests["fusion"]
    roots = [tree[0] for tree in trees(fused)]
    forest = [*_heading(fused, confident=False), *_trees(fused, roots, names)]
    disputes = _disputes(find_disputes(result), names)
    return "\n".join([f"{counted(len(names), 'node')}.", *forest, *disputes])


def scores_text(scores: Mapping[str, Mapping[str, float]]) -> str:
    """The metrics of each algorithm, then each one's error against those before it."""
    names = {key: ALGORITHMS.get(key, printable(key)) for key in scores}

    def row(label: str, cells: Sequence[str]) -> str:
        return f"{label:28}" + "".join(f"{cell:>10}" for cell in cells)

    lines = [row("Score", METRICS)]
    lines += [row(names[key], [f"{scores[key][m]:.3f}" for m in METRICS]) for key in scores]
    if len(scores) > 1:
        lines += ["", row("Change in error", METRICS)]
        for position, key in enumerate(scores):
            for other in list(scores)[:position]:
                changes = (error_change(scores[key][m], scores[other][m]) for m in METRICS)
                cells = ["n/a" if change is None else f"{change:+.1%}" for change in changes]
                lines.append(row(f"{names[key]} against {names[other]}", cells))
        lines += ["", "Negative means less error; n/a means that the second made no error."]
    return "\n".join(lines)


def _heading(forest: Forest, *, confident: bool) -> list[str]:
    key = ". In brackets is the confidence in each parent or root" if confident else ""
    return ["", f"The fused forest has {counted(int((forest == ROOT).sum()), 'tree')}{key}:"]


def _trees(forest: Forest, roots: list[int], captions: Sequence[str]) -> Iterator[str]:
    """A root without a caption is a missing ancestor."""
    below = children(forest)
    for place, root in enumerate(roots):
        if not place or below[root] or below[roots[place - 1]]:
            yield ""
        present = root < len(captions)
        yield captions[root] if present else f"({sentences.MISSING_ANCESTOR.lower()})"
        waiting = _branches(below[root], "", "─" if present else "┄")
        while waiting:
            node, branch, indent = waiting.pop()
            yield branch + captions[node]
            waiting += _branches(below[node], indent, "─")


def _branches(nodes: list[int], indent: str, line: str) -> list[tuple[int, str, str]]:
    """Last first: each node, what is drawn before it, and the indent of its children."""
    shapes = (("└", "   ") if node == nodes[-1] else ("├", "│  ") for node in nodes)
    pairs = zip(nodes, shapes, strict=True)
    return [(node, f"{indent}{fork}{line} ", indent + rail) for node, (fork, rail) in pairs][::-1]


def _disputes(disputes: Sequence[Dispute], names: Sequence[str]) -> Iterator[str]:
    if disputes:
        yield from ("", f"The algorithms disagree on {len(disputes):,} of {len(names):,}:")
        yield from (f"  {names[d.child]}: {' '.join(d.explain(names))}" for d in disputes)
    elif len(names) > 1:
        yield from ("", "All algorithms agree.")
