"""Everything about an analysis that the user may change."""

import math
from dataclasses import dataclass

from phylo_core.errors import PhyloError

METHODS = {"learned": "Phylo's learned comparison", "paper": "Costa et al. 2014, as published"}
ALGORITHMS = {
    "aok": "AOK",
    "aob": "AOB",
    "eaob": "E-AOB",
    "likeliest": "Likeliest",
    "fusion": "Fusion",
}
MAX_ROUNDS = 10_000
MAX_FILES = 50_000
MAX_IN_ONE_MATRIX = 5_000
MAX_IN_PAIRS = 1_000


@dataclass(frozen=True)
class Defaults:
    """A method's own values. `weights` holds its algorithms, and the votes that each casts."""

    gamma: float | None
    noise: float
    weights: dict[str, int]


DEFAULTS = {
    "learned": Defaults(None, 0.015, {"aok": 1, "aob": 1, "eaob": 1, "likeliest": 3}),
    "paper": Defaults(2.0, 0.015, {"aok": 1, "aob": 1, "eaob": 1}),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to analyse. None stands for the method's own value, found in `DEFAULTS`.

    Attributes:
        method: "learned", or "paper" for the published method.
        gamma: AOK and AOB stop at an edge that costs this many standard deviations more than
            the last one taken.
        noise: The fusion's noise reaches this share of the matrix's standard deviation.
        rounds: The number of perturbed matrices that the fusion votes over.
        trees: The number of trees, if it is known. It replaces the stop rule.
        fused: The algorithms that vote in the fusion.
    """

    method: str = "learned"
    gamma: float | None = None
    noise: float | None = None
    rounds: int = 100
    trees: int | None = None
    fused: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise PhyloError(f"The method must be {' or '.join(METHODS)}, not {self.method!r}")
        for name, value in (("Gamma", self.gamma), ("The noise", self.noise)):
            if value is not None and not 0 <= value < math.inf:
                raise PhyloError(f"{name} must be a number from 0 up, not {value}")
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise PhyloError(f"The rounds must be from 1 to {MAX_ROUNDS:,}, not {self.rounds}")
        if self.trees is not None and self.trees < 1:
            raise PhyloError(f"The number of trees must be 1 or more, not {self.trees}")
        known = self.defaults.weights
        if self.fused is not None and not (self.fused and set(self.fused) <= set(known)):
            raise PhyloError(
                f"The {self.method} method fuses one or more of {', '.join(known)}, "
                f"not {', '.join(self.fused) or 'none'}"
            )

    @property
    def defaults(self) -> Defaults:
        return DEFAULTS[self.method]

    @property
    def gamma_used(self) -> float | None:
        return self.defaults.gamma if self.gamma is None else self.gamma

    @property
    def noise_used(self) -> float:
        return self.defaults.noise if self.noise is None else self.noise

    @property
    def separable(self) -> bool:
        """Whether groups can be solved apart. γ and a number of trees look at all edges at once."""
        return not self.trees and self.gamma_used is None

    @property
    def most_files(self) -> int:
        if self.method == "paper":
            return MAX_IN_PAIRS
        return MAX_FILES if self.separable else MAX_IN_ONE_MATRIX

    def admit(self, files: int) -> None:
        """Raise `PhyloError` if an analysis with these settings cannot take so many files."""
        if files <= self.most_files:
            return
        if self.method == "paper":
            what, advice = "The published method, which compares every pair,", "Use the learned one"
        elif self.separable:
            what, advice = "One analysis", "Index them as a library, and search that"
        else:
            what, advice = "An analysis with gamma or a number of trees", "Leave those unset"
        raise PhyloError(
            f"{what} takes at most {self.most_files:,} files, and there are more. "
            f"{advice}, or choose fewer files"
        )

    @property
    def voters(self) -> dict[str, int]:
        """The algorithms that are fused, and the votes that each casts in a round."""
        weights = self.defaults.weights
        return {name: weights[name] for name in weights if name in (self.fused or weights)}
