"""What either method of comparing some pictures returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from phylo_core.arrays import Affine, Array, Edge
from phylo_core.table import Table


@dataclass(frozen=True)
class Comparison:
    """Only the learned method measures more than the first two.

    Attributes:
        costs: `costs[parent, child]`, infinite where the pair was ruled out.
        maps: From parent to child pixels, wherever the cost is finite.
        sharpness: For those edges, the factor by which fine detail grew.
        kin: Sets of copies of one photograph, whether or not edges join them.
        scenes: Sets of pictures that can be laid over one another.
        frames: For each picture in a scene, the map onto a frame that the scene shares.
    """

    costs: Table
    maps: dict[Edge, Affine]
    sharpness: dict[Edge, float] = field(default_factory=dict)
    kin: list[list[int]] = field(default_factory=list)
    scenes: list[list[int]] = field(default_factory=list)
    frames: dict[int, Affine] = field(default_factory=dict)

    @classmethod
    def joined(cls, parts: Sequence[tuple[Array, "Comparison"]]) -> "Comparison":
        """From the comparisons of separate sets, each given with its nodes' new numbers."""
        whole = cls(Table.joined(((nodes, part.costs) for nodes, part in parts), np.inf), {})
        for nodes, part in parts:
            new = nodes.tolist()
            whole.maps.update({(new[p], new[c]): value for (p, c), value in part.maps.items()})
            whole.sharpness.update({(new[p], new[c]): v for (p, c), v in part.sharpness.items()})
            whole.kin.extend(nodes[members].tolist() for members in part.kin)
            whole.scenes.extend(nodes[members].tolist() for members in part.scenes)
            whole.frames.update({new[node]: frame for node, frame in part.frames.items()})
        return whole

    def map(self, source: int, target: int) -> Affine | None:
        """The map between any two pictures that were aligned, if only through others."""
        if (source, target) in self.maps:
            return self.maps[source, target]
        if source in self._scene and self._scene[source] == self._scene.get(target):
            return np.asarray(np.linalg.inv(self.frames[target]) @ self.frames[source])
        return None

    @cached_property
    def _scene(self) -> dict[int, int]:
        return {node: number for number, scene in enumerate(self.scenes) for node in scene}
