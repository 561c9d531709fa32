"""The three networks that ship, and the file that holds them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phylo_core.compare.learned.network import Network
from phylo_resources import MODELS

SHIPPED = MODELS / "phylogeny.npz"


class Model(NamedTuple):
    """`screen` picks the edges worth a thorough look, and `judge` scores those. `kin` gives the
    log odds that two pictures are copies of one photograph, whichever came first."""

    screen: Network
    judge: Network
    kin: Network

    def save(self, path: Path) -> None:
        packed = (network.pack(name) for name, network in self._asdict().items())
        with path.open("wb") as file:
            np.savez(
                file, allow_pickle=False, **{key: a for part in packed for key, a in part.items()}
            )


@cache
def shipped() -> Model:
    with np.load(SHIPPED) as arrays:
        return Model(*(Network.unpack(arrays, name) for name in Model._fields))
