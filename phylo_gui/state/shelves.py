"""The ways to pack a forest's trees in rows, worked out before a view's shape is known."""

import math

from PySide6.QtCore import QSizeF

from phylo_core.compare.donors import Donor
from phylo_core.report.layout import APART, Group, Tree

CARD = QSizeF(132, 130)
ROW_GAP, PADDING, TREE_GAP, CAPTION = 34, 12, 14, 30
CAPTION_WIDTH = 220
WIDTHS_TRIED = 24

Pair = tuple[float, float]


class Shelves:
    def __init__(self, groups: list[Group], donors: list[Donor]) -> None:
        self.blocks = _near_their_hosts([block for g in groups for block in _blocks(g)], donors)
        sizes = [block.size for block in self.blocks]
        least, most = max(w for w, _ in sizes), sum(w + TREE_GAP for w, _ in sizes)
        widths = (least * (most / least) ** (i / WIDTHS_TRIED) for i in range(WIDTHS_TRIED + 1))
        self._ways = [_shelve(sizes, width + 1) for width in widths]

    def best(self, view: QSizeF) -> tuple[list[Pair], Pair]:
        """Each block's corner and the size of them all, as close as can be to the view's shape."""
        across, down = view.width(), view.height()
        return min(self._ways, key=lambda way: max(way[1][0] / across, way[1][1] / down))


class Block:
    """One tree, or several in a frame with a caption."""

    def __init__(self, caption: str, trees: list[Tree]) -> None:
        self.caption, self.trees, self.sizes = caption, trees, list(map(_size, trees))
        self.corners, self.size = [(0.0, 0.0)], self.sizes[0]
        if caption:
            area = sum(width * height for width, height in self.sizes)
            corners, (width, height) = _shelve(self.sizes, 2.2 * math.sqrt(area))
            self.size = max(width + 2 * PADDING, CAPTION_WIDTH), height + CAPTION + PADDING
            self.corners = [(x + (self.size[0] - width) / 2, y + CAPTION) for x, y in corners]


def _blocks(group: Group) -> list[Block]:
    if group.caption:
        return [Block(group.caption, group.trees)]
    return [Block("", [tree]) for tree in group.trees]


def _near_their_hosts(blocks: list[Block], donors: list[Donor]) -> list[Block]:
    """A donor follows the picture that it was pasted into, so that their line is short."""
    place = {node: i for i, block in enumerate(blocks) for tree in block.trees for node in tree}
    follows = {place[donor.source]: place[donor.target] for donor in donors}

    def rank(index: int) -> tuple[bool, int]:
        return blocks[index].caption in APART, min(follows.get(index, index), index)

    return [blocks[index] for index in sorted(range(len(blocks)), key=rank)]


def _size(tree: Tree) -> Pair:
    offset, depth = map(max, zip(*tree.values(), strict=True))
    height = (depth + 1) * (CARD.height() + ROW_GAP) - ROW_GAP
    return (offset + 1) * CARD.width() + 2 * PADDING, height + 2 * PADDING


def _shelve(sizes: list[Pair], limit: float) -> tuple[list[Pair], Pair]:
    """The top left corner of each box, and the size of them all."""
    left = top = right = bottom = 0.0
    corners = []
    for width, height in sizes:
        if left and left + width > limit:
            left, top = 0.0, bottom + TREE_GAP
        corners.append((left, top))
        right, bottom = max(right, left + width), max(bottom, top + height)
        left += width + TREE_GAP
    return corners, (right, bottom)
