"""The whole job: files → images → comparison → forests → what each relation is."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from phylo_core.analysis import Analysis
from phylo_core.arrays import ROOT, Edge
from phylo_core.compare import paper
from phylo_core.compare.changes import Changes, describe
from phylo_core.compare.comparison import Comparison
from phylo_core.compare.learned import comparer
from phylo_core.errors import LostFileError
from phylo_core.forests.solving import solve
from phylo_core.images.files import Paths, Skipped, find_files
from phylo_core.images.metadata import claimed_dates
from phylo_core.images.reader import Picture
from phylo_core.images.store import PixelStore
from phylo_core.matching.alignment import Alignment
from phylo_core.settings import Settings
from phylo_core.stages.joining import join
from phylo_core.stages.pasting import find_donors
from phylo_core.stages.preparing import preparing
from phylo_core.stages.reading import drop_lost, measured, read_files
from phylo_core.stages.survey import Survey
from phylo_core.table import Table
from phylo_core.work import Progress, Stage, Work, single_threaded_libraries

DATING = Stage("Reading dates", 0.15, 0.15)
COMPARING = Stage("Comparing", 0.45, 0.97)
DESCRIBING = Stage("Measuring changes", 0.9, 0.97)

Finished = dict[tuple[Picture, ...], Analysis]
"""The groups that are done, by their files, which a run that loses a file need not repeat."""


@single_threaded_libraries()
def analyze(paths: Paths, settings: Settings | None = None, work: Work | None = None) -> Analysis:
    """Work out which of the images at or under `paths` was made from which.

    While files are read, each `Progress.result` is a `Picture` or a `Skipped`. With the learned
    method, each group of related pictures then arrives as an `Analysis` of its own.
    """
    settings, work = settings or Settings(), work or Work()
    files = find_files(paths, work.check, most=settings.most_files + 1)
    settings.admit(len(files))
    store, finished = PixelStore(len(files)), Finished()
    with preparing(settings, work):
        groups, skipped = read_files(files, store, work)
    while True:
        try:
            return _analyze(groups, skipped, settings, finished, store, work)
        except LostFileError:
            groups, lost = drop_lost(groups, work)
            if not lost:
                raise
            skipped = sorted(skipped + lost, key=lambda file: file.name)


def _analyze(
    groups: list[list[Picture]],
    skipped: list[Skipped],
    settings: Settings,
    finished: Finished,
    store: PixelStore,
    work: Work,
) -> Analysis:
    images, copies = [first for first, *_ in groups], [rest for _, *rest in groups]
    dates = work.map(DATING, claimed_dates, images)
    unsolved = Analysis(
        images=images,
        copies=copies,
        skipped=skipped,
        plain=[],
        settings=settings,
        comparison=Comparison(Table(np.inf), {}),
        dates={node: claims for node, claims in enumerate(dates) if claims},
    )
    pictures = list(map(measured, groups))
    if settings.method == "learned":
        return _by_groups(unsolved, pictures, finished, store, work)
    comparison = paper.compare(pictures, store, work)
    return _conclude(replace(unsolved, comparison=comparison), store, work)


def _by_groups(
    unsolved: Analysis, pictures: list[Picture], finished: Finished, store: PixelStore, work: Work
) -> Analysis:
    """The learned method. Each group is finished while its pixels are at hand."""
    survey = Survey.of(pictures, work)
    settings = replace(unsolved.settings, trees=None, gamma=None)

    def finish(group: Alignment, own: Work) -> Analysis:
        members = [pictures[node] for node in group.nodes]
        images = [unsolved.images[node] for node in group.nodes]
        copies = [unsolved.copies[node] for node in group.nodes]
        comparison = comparer.compare(members, group, store, own)
        part = _conclude(Analysis(images, copies, [], [], settings, comparison), store, own)
        store.release(members)
        return part

    def files(group: Alignment) -> tuple[Picture, ...]:
        return tuple(f for n in group.nodes for f in (unsolved.images[n], *unsolved.copies[n]))

    def keep(progress: Progress) -> None:
        if isinstance(progress.result, Analysis):
            finished[tuple(progress.result.files)] = progress.result
        work.progress(progress)

    waiting = [group for group in survey.groups if files(group) not in finished]
    sizes = [len(group.nodes) for group in waiting]
    replace(work, progress=keep).share(COMPARING, finish, waiting, sizes)
    parts = [(group.nodes, finished[files(group)]) for group in survey.groups]
    analysis = join(replace(unsolved, plain=survey.plain), parts)
    if not analysis.settings.separable:
        analysis = _conclude(analysis, store, work)
    shots = survey.look_alikes(analysis.families, work)
    donors = find_donors(analysis, survey, store, work)
    return replace(analysis, shots=shots, donors=donors, finished=datetime.now(UTC))


@single_threaded_libraries()
def conclude(
    analysis: Analysis, work: Work | None = None, *, costs: Table | None = None
) -> Analysis:
    """Build the forests of an analysis again, from its settings and its costs or others given.

    Pixels are read only for edges whose changes have not been measured before.
    """
    return _conclude(analysis, PixelStore(), work or Work(), costs)


def _conclude(
    analysis: Analysis, store: PixelStore, work: Work, costs: Table | None = None
) -> Analysis:
    comparison, size = analysis.comparison, len(analysis.images)
    result, probabilities = solve(costs or comparison.costs, size, analysis.settings, work)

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
