"""The ways to pack a forest's trees in rows, worked out before a view's shape is known."""

import math

from PySide6.QtCore import QSizeF

from phylo_gui.state.plan import Group, Tree

CARD = QSizeF(132, 130)
ROW_GAP, PADDING, TREE_GAP, CAPTION = 34, 12, 14, 30
CAPTION_WIDTH = 220
WIDTHS_TRIED = 24

Pair = tuple[float, float]


class Shelves:
    def __init__(self, groups: list[Group]) -> None:
        self.blocks = list(map(Block, groups))
        sizes = [block.size for block in self.blocks]
        least, most = max(w for w, _ in sizes), sum(w + TREE_GAP for w, _ in sizes)
        widths = (least * (most / least) ** (i / WIDTHS_TRIED) for i in range(WIDTHS_TRIED + 1))
        self._ways = [_shelve(sizes, width + 1) for width in widths]

    def best(self, view: QSizeF) -> tuple[list[Pair], Pair]:
        """Each block's corner and the size of them all, as close as can be to the view's shape."""
        across, down = view.width(), view.height()
        return min(self._ways, key=lambda way: max(way[1][0] / across, way[1][1] / down))


class Block:
    """A group's trees in their own frame."""

    def __init__(self, group: Group) -> None:
        self.group, self.sizes = group, [_size(tree) for tree in group.trees]
        self.corners, self.size = [(0.0, 0.0)], self.sizes[0]
        if group.caption:
            area = sum(width * height for width, height in self.sizes)
            corners, (width, height) = _shelve(self.sizes, 2.2 * math.sqrt(area))
            self.size = max(width + 2 * PADDING, CAPTION_WIDTH), height + CAPTION + PADDING
            self.corners = [(x + (self.size[0] - width) / 2, y + CAPTION) for x, y in corners]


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
