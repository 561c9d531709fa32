"""The header of a JPEG XL file. Pillow's plug-in tells nothing until it has decoded it all."""

import struct

from phylo_core.arrays import Size

RATIOS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


class Header:
    """The start of the codestream, as ISO/IEC 18181-1 lays it out."""

    def __init__(self, data: bytes) -> None:
        start = _codestream(data) + 2
        self._bits = int.from_bytes(data[start : start + 32], "little")
        self.size, self.animated = self._size(), False
        if not self._take(1) and self._take(1):  # not all defaults, and there are extra fields
            self._take(3)  # the orientation
            if self._take(1):
                self._size()  # the size to show it at
            has_preview = self._take(1)
            self.animated = not has_preview and bool(self._take(1))

    def _take(self, count: int) -> int:
        self._bits, value = divmod(self._bits, 1 << count)
        return value

    def _size(self) -> Size:
        small = self._take(1)
        height = self._side(small)
        if not (ratio := self._take(3)):
            return self._side(small), height
        across, down = RATIOS[ratio - 1]
        return height * across // down, height

    def _side(self, small: int) -> int:
        return 8 * (1 + self._take(5)) if small else 1 + self._take((9, 13, 18, 30)[self._take(2)])


def _codestream(data: bytes) -> int:
    if data.startswith(b"\xff\x0a"):
        return 0
    start = 0
    while True:
        length, kind, long_length = struct.unpack_from(">I4sQ", data, start)
        length, header = (long_length, 16) if length == 1 else (length, 8)
        if kind in {b"jxlc", b"jxlp"}:
            return start + header + (4 if kind == b"jxlp" else 0)
        start += max(length, header)
