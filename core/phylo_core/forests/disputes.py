"""Where the algorithms disagree, and who chose what."""

from collections.abc import Sequence
from dataclasses import dataclass

from phylo_core.arrays import ROOT
from phylo_core.forests.fusion import Reconstruction
from phylo_core.settings import ALGORITHMS


@dataclass(frozen=True)
class Choice:
    """A parent, or `ROOT`, the algorithms that chose it, and its share of the fusion's votes."""

    parent: int
    algorithms: tuple[str, ...]
    agreement: float


@dataclass(frozen=True)
class Dispute:
    """An image to which the algorithms give different parents. The fusion's choice is first."""

    child: int
    choices: tuple[Choice, ...]

    def explain(self, names: Sequence[str]) -> list[str]:
        """One sentence for each choice."""
        return [_sentence(choice, names) for choice in self.choices]


def find_disputes(result: Reconstruction) -> list[Dispute]:
    disputes = []
    for child, fused in enumerate(result.forests["fusion"].tolist()):
        backers: dict[int, list[str]] = {fused: []}
        for name, forest in result.forests.items():
            backers.setdefault(int(forest[child]), []).append(name)
        if len(backers) > 1:
            choices = (
                Choice(parent, tuple(names), float(result.agreement[parent, child]))
                for parent, names in backers.items()
            )
            disputes.append(Dispute(child, tuple(choices)))
    return disputes


def _sentence(choice: Choice, names: Sequence[str]) -> str:
    *others, last = (ALGORITHMS[name] for name in choice.algorithms)
    who = f"{', '.join(others)} and {last}" if others else last
    what = "made it a root" if choice.parent == ROOT else f"chose {names[choice.parent]}"
    return f"{who} {what} ({choice.agreement:.0%} of the votes)."
