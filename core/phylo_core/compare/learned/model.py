"""The three networks that ship, and the file that holds them."""

import io
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from phylo_core.compare.learned.network import Network
from phylo_resources import MODELS

SHIPPED = MODELS / "phylogeny.npz"


class Model(NamedTuple):
    """`screen` scores edges from a quick look, and `judge` those in doubt from a thorough one.
    `kin` gives the log odds that two pictures are copies of one photograph, whichever was first."""

    screen: Network
    judge: Network
    kin: Network

    def to_bytes(self) -> bytes:
        packed = (network.pack(name).items() for name, network in self._asdict().items())
        np.savez(saved := io.BytesIO(), allow_pickle=False, **dict(chain.from_iterable(packed)))
        return saved.getvalue()


@cache
def shipped() -> Model:
    with np.load(SHIPPED) as arrays:
        return Model(*(Network.unpack(arrays, name) for name in Model._fields))
