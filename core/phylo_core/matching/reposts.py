"""Linking the copies that kept their frame. They are most of any set, and need no keypoints."""

from collections.abc import Sequence

import numpy as np

from phylo_core.arrays import Array, Edge
from phylo_core.images.turns import TURNS
from phylo_core.matching.gists import ALIKE, Gist
from phylo_core.matching.links import Link, Links, link_frames, recalled
from phylo_core.table import spanning
from phylo_core.work import Stage, Work

PAIRING = Stage("Pairing whole frames", 0.17, 0.18)
LINKING = Stage("Aligning whole frames", 0.18, 0.28)
NEAREST = 6
ROUNDS = 2
AT_ONCE = 32


def link_reposts(gists: Sequence[Gist], work: Work) -> Links:
    """Try the forest of the most alike pairs, and then other pairs in place of those that fail."""
    patterns = np.array([gist.pattern for gist in gists])

    def nearest(start: int) -> dict[Edge, float]:
        turned = np.vstack([gist.turned for gist in gists[start : start + AT_ONCE]])
        likeness = (turned @ patterns.T).reshape(-1, len(TURNS), len(gists)).max(axis=1)
        return {
            (min(node, other), max(node, other)): row[other]
            for node, row in enumerate(likeness, start)
            for other in _most_alike(row, node)
        }

    def attempt(pair: Edge) -> Link | None:
        source, target = (gists[node] for node in pair)
        key = f"frames {source.picture.sha256} {target.picture.sha256}"
        return recalled(work.memo, key, lambda: link_frames(source, target))

    found = work.map(PAIRING, nearest, range(0, len(gists), AT_ONCE))
    likeness = {pair: value for some in found for pair, value in some.items()}
    untried, links = dict.fromkeys(sorted(likeness, key=lambda pair: -likeness[pair])), Links()
    for round_ in range(1, ROUNDS + 1):
        wanted = [pair for pair in spanning(len(gists), [*links, *untried]) if pair in untried]
        made = work.map(LINKING.part(round_, ROUNDS), attempt, wanted)
        for pair, one in zip(wanted, made, strict=True):
            del untried[pair]
            if one:
                links[pair] = one
    return links


def _most_alike(likeness: Array, own: int) -> list[int]:
    alike = np.flatnonzero(likeness > ALIKE)
    alike = alike[alike != own]
    return list(alike[np.argsort(-likeness[alike], kind="stable")[:NEAREST]].tolist())
