"""Cuts draws into tiles by measured time, since Windows resets a GPU that spends 2 s on one."""

from collections.abc import Iterator

from marchline.render.plan import Region, Size

LONGEST_DRAW = 0.2  # seconds, which leaves room for a draw to be ten times slower than the last
GROUP = 8  # a compute group's side; compute.glsl has the same
# In pixels. A GPU runs the smallest tile all at once, so less would be no quicker. The largest
# bounds the harm when a cut makes a cheap program dear.
SMALLEST, FIRST, LARGEST = 2**12, 2**15, 2**20


class Tiler:
    """One program's tiles. Their size follows the slowest tile of its last draw, and of this one:
    a cheap tile, of sky perhaps, says nothing of the next."""

    def __init__(self) -> None:
        self.cost = LONGEST_DRAW / FIRST  # seconds a pixel
        self._slowest = 0.0

    def tiles(self, size: Size, seconds: float) -> Iterator[Region]:
        """Bands of rows, or parts of the thinnest band. Call `observe` after drawing each."""
        (width, height), left, bottom = size, 0, 0
        self._slowest = 1e-12
        while bottom < height:
            pixels = int(min(max(seconds / self.cost, SMALLEST), LARGEST))
            rows = min(GROUP if left else GROUP * max(pixels // width // GROUP, 1), height - bottom)
            columns = min(pixels // rows // GROUP * GROUP + GROUP, width - left)
            yield left, bottom, columns, rows
            left, bottom = (
                (left + columns, bottom) if left + columns < width else (0, bottom + rows)
            )
        self.cost = self._slowest

    def observe(self, tile: Region, seconds: float) -> None:
        self._slowest = max(self._slowest, seconds / max(tile[2] * tile[3], SMALLEST))
        self.cost = max(self.cost, self._slowest)
