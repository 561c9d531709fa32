"""Results as text for a terminal, and phrases that every kind of report shares."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Forest
from phylo_core.forests.disputes import Dispute, find_disputes
from phylo_core.forests.fusion import Reconstruction
from phylo_core.forests.metrics import METRICS, error_change
from phylo_core.forests.trees import children, trees
from phylo_core.images.files import printable
from phylo_core.settings import ALGORITHMS


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(probability: float) -> str:
    """A confidence as it is shown. It is rounded down, and never claims certainty."""
    return f"{min(int(probability * 100), 99)}%"


def tally(analysis: Analysis) -> str:
    """Such as "12 files found: 10 analysed, 1 identical, 1 skipped"."""
    distinct, read, skipped = len(analysis.images), len(analysis.files), len(analysis.skipped)
    return (
        f"{counted(read + skipped, 'file')} found: {distinct:,} analysed, "
        f"{read - distinct:,} identical, {skipped:,} skipped"
    )


def analysis_text(analysis: Analysis) -> str:
    names, fused = [printable(image.name) for image in analysis.images], analysis.forests["fusion"]

    def caption(node: int) -> str:
        parent, confidence = int(fused[node]), analysis.confidence(node)
        name = " = ".join([names[node], *(printable(c.name) for c in analysis.copies[node])])
        parts = [name] if confidence is None else [name, f"[{percent(confidence)}]"]
        if parent != ROOT:
            parts.append(analysis.changes[parent, node].summary)
        return "  ".join(parts)

    lines = [f"{tally(analysis)}."]
    if len(names) < 2:
        lines.append("It takes two different images to find which was made from which.")
    if names:
        lines += _forest(fused, caption, analysis.probabilities is not None)
    lines += _disputes(analysis.disputes, names)
    if analysis.skipped:
        lines += ["", "Skipped:"]
        lines += [printable(f"  {file.name}: {file.reason}") for file in analysis.skipped]
    return "\n".join(lines)


def reconstruction_text(result: Reconstruction, names: Sequence[str]) -> str:
    names = [printable(name) for name in names]
    forest = _forest(result.forests["fusion"], names.__getitem__, False)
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


def _forest(forest: Forest, caption: Callable[[int], str], confident: bool) -> Iterator[str]:
    found, below = trees(forest), children(forest)
    yield ""
    yield f"The fused forest has {counted(len(found), 'tree')}" + (
        ". In brackets is the confidence in each parent or root:" if confident else ":"
    )
    for root, *rest in found:
        yield from ("", caption(root))
        indent = {root: ""}
        for node in rest:
            parent = int(forest[node])
            last = node == below[parent][-1]
            indent[node] = indent[parent] + ("   " if last else "│  ")
            yield f"{indent[parent]}{'└' if last else '├'}─ {caption(node)}"


def _disputes(disputes: Sequence[Dispute], names: Sequence[str]) -> Iterator[str]:
    if disputes:
        yield from ("", f"The algorithms disagree on {len(disputes):,} of {len(names):,}:")
        yield from (f"  {names[d.child]}: {' '.join(d.explain(names))}" for d in disputes)
    elif len(names) > 1:
        yield from ("", "All algorithms agree.")
