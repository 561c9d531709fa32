"""The whole job: files → images → comparison → forests → what each relation is."""

from dataclasses import replace
from datetime import UTC, datetime

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Edge
from phylo_core.compare import paper
from phylo_core.compare.changes import Changes, describe
from phylo_core.compare.learned import comparer
from phylo_core.forests.solving import solve
from phylo_core.images.files import Paths, find_files
from phylo_core.images.metadata import claimed_dates
from phylo_core.images.store import PixelStore
from phylo_core.matching.views import View, too_plain
from phylo_core.pasting import find_donors
from phylo_core.preparing import preparing
from phylo_core.reading import measured, read_files
from phylo_core.settings import Settings
from phylo_core.table import Table
from phylo_core.work import Stage, Work, single_threaded_libraries

VIEWING = Stage("Finding keypoints", 0.15, 0.3)
DATING = Stage("Reading dates", 0.87, 0.87)
DESCRIBING = Stage("Measuring changes", 0.9, 0.97)


@single_threaded_libraries()
def analyze(paths: Paths, settings: Settings | None = None, work: Work | None = None) -> Analysis:
    """Work out which of the images at or under `paths` was made from which.

    While files are read, each `Progress.result` is a `Picture` or a `Skipped`.
    """
    settings, work, store = settings or Settings(), work or Work(), PixelStore()
    files = find_files(paths)
    with preparing(settings, work):
        groups, skipped = read_files(files, store, work)
    pictures = list(map(measured, groups))
    learned, views = settings.method == "learned", {}
    if learned:
        seen = work.map(
            VIEWING, lambda p: None if too_plain(p) else View.of(p, work.memo), pictures
        )
        views = {node: view for node, view in enumerate(seen) if view}
    comparison = (
        comparer.compare(pictures, views, store, work)
        if learned
        else paper.compare(pictures, store, work)
    )
    dates = work.map(DATING, claimed_dates, [first for first, *_ in groups])
    unsolved = Analysis(
        images=[first for first, *_ in groups],
        copies=[rest for _, *rest in groups],
        skipped=skipped,
        plain=[node for node in range(len(groups)) if learned and node not in views],
        dates={node: claims for node, claims in enumerate(dates) if claims},
        settings=settings,
        comparison=comparison,
    )
    analysis = conclude(unsolved, work, store=store)
    return replace(analysis, donors=find_donors(analysis, views, store, work))


@single_threaded_libraries()
def conclude(
    analysis: Analysis,
    work: Work | None = None,
    *,
    costs: Table | None = None,
    store: PixelStore | None = None,
) -> Analysis:
    """Build the forests of an analysis again, from its settings and its costs or others given.

    Pixels are read only for edges whose changes have not been measured before.
    """
    work, store, comparison = work or Work(), store or PixelStore(), analysis.comparison
    result, probabilities = solve(
        costs or comparison.costs, len(analysis.images), analysis.settings, work
    )

    def measure(edge: Edge) -> Changes:
        parent, child = (analysis.images[node] for node in edge)
        sharpness = comparison.sharpness.get(edge, 1.0)
        return describe(
            parent, child, comparison.maps[edge], sharpness=sharpness, store=store, memo=work.memo
        )

    edges = {(p, c) for forest in result.forests.values() for c, p in enumerate(forest.tolist())}
    new = sorted(edge for edge in edges - set(analysis.changes) if edge[0] != ROOT)
    changes = analysis.changes | dict(zip(new, work.map(DESCRIBING, measure, new), strict=True))
    return replace(
        analysis,
        reconstruction=result,
        probabilities=probabilities,
        changes=changes,
        finished=datetime.now(UTC),
    )
