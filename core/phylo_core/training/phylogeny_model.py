"""Training the networks of the learned method, from a folder of photos."""

from itertools import chain
from pathlib import Path

from phylo_core.compare.learned.model import Model
from phylo_core.compare.learned.network import Network
from phylo_core.errors import PhyloError
from phylo_core.training.descent import Lesson, Recipe, together, train
from phylo_core.training.lessons import Group, groups_of
from phylo_core.training.shots import Sources
from phylo_core.training.simulator import simulate
from phylo_core.work import Stage, Work

SIMULATING = Stage("Simulating cases", 0.0, 0.25)
SCREENING = Stage("Screening pairs", 0.25, 0.5)
EXAMINING = Stage("Fitting likely parents", 0.55, 0.9)
QUICK = Recipe(widths=(64, 32), epochs=12, decay=0.08)
JUDGE = Recipe(widths=(96, 48), epochs=20, decay=0.15)
JUDGES = 6
FOLDS = 4


def train_model(sources: Sources, folder: Path, cases: int, seed: int, work: Work) -> Model:
    """Simulate cases into `folder`, where a later run with the same seed finds them, and learn."""

    def act_out(number: int) -> Path:
        case = folder / f"{seed}-{number:05}"
        if not (case / "truth.json").exists():
            simulate(sources, case, f"{seed}/{number}")
        return case

    simulated = work.map(SIMULATING, act_out, range(cases))
    groups = [group for some in work.map(SCREENING, groups_of, simulated) for group in some]
    if len(groups) < FOLDS:
        raise PhyloError("That is too little to learn from. Ask for more cases")
    screens = _by_fold(list(map(Group.for_screen, groups)), seed, work)
    kins = _by_fold(list(map(Group.for_kin, groups)), seed, work)

    def examine(index: int) -> list[Lesson]:
        """The judge learns from networks that have not seen the group, as in an analysis."""
        return groups[index].for_judge(screens[index % FOLDS], kins[index % FOLDS])

    lessons = list(chain(*work.map(EXAMINING, examine, range(len(groups)))))
    judges = work.map(
        Stage("Training the judge", 0.9, 1.0),
        lambda number: train(lessons, JUDGE, seed + number),
        range(JUDGES),
    )
    return Model(together(screens), together(judges), together(kins))


def _by_fold(lessons: list[Lesson], seed: int, work: Work) -> list[Network]:
    def without(fold: int) -> Network:
        return train(lessons, QUICK, seed + fold, range(fold, len(lessons), FOLDS))

    return work.map(Stage("Training the screen", 0.5, 0.55), without, range(FOLDS))
