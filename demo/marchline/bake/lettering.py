"""Text as one table: its letters, lists of those near each place, and the shapes of all and each.

    letters, widest, whole, width    their number; a half width; where the whole's shape starts
    left, bottom, right, top         the box of a grid
    cells in a unit, columns, rows, tallest

The letters follow, in two rows each, and then each cell's list, nearest letter first:

    x, y, half width, half height    a letter's box
    shape, index, line, height       where its shape starts; its place; a capital's height
    letter, beyond                   the next one's box is that far from the cell's middle
"""

import itertools

import numpy as np

from marchline.bake.arcs import Points, arcs_of
from marchline.bake.contours import Floats, glyph_contours
from marchline.bake.grid import table_of
from marchline.text import Font, Glyph, Layout

MARGIN = 0.6  # letter heights round each shape in which the distance is exact
MAX_CELLS = 4000
LISTED = 64  # as in effects/text.glsl


def lettering(layout: Layout, font: Font) -> Floats:
    """Centred on the origin. From the first line's capitals to the last line's base is one unit."""
    glyphs = sorted(itertools.chain(*layout.words), key=lambda glyph: glyph.letter)
    clusters = (list(own) for _, own in itertools.groupby(glyphs, lambda glyph: glyph.letter))
    letters = [(own, box) for own in clusters if (box := font.ink(own))]
    if not letters or not (ink := font.ink(glyphs)):
        raise ValueError("there is nothing to see in it")
    unit = font.cap_height + (layout.lines - 1) * font.line_height
    height = font.cap_height / unit

    def shape(own: list[Glyph], centre: complex) -> Floats:
        contours = glyph_contours(font, own)
        arcs = arcs_of([(each - [centre.real, centre.imag]) / font.cap_height for each in contours])
        arcs[:, [0, 1, 4, 5]] *= height
        return table_of(arcs, MARGIN * height)

    left, bottom, right, top = np.array([box for _, box in letters]).T
    centres = (left + right) / 2 + 1j * (bottom + top) / 2
    middle = complex(ink.left + ink.right, ink.bottom + ink.top) / 2
    places, halves = (centres - middle) / unit, np.c_[right - left, top - bottom] / (2 * unit)
    halves += 0.01 * height  # smoothing a curve can take it past the font's box
    lines = np.array([layout.line_of(own[0]) for own, _ in letters])

    grid, lists = _lists(places, halves, 0.7 * height)
    whole_start = 3 + 2 * len(letters) + len(lists)
    tables, known, starts = [shape(glyphs, middle)], {}, []
    length = whole_start + len(tables[0])
    for (own, _), centre in zip(letters, centres, strict=True):
        key = tuple((each.id, each.x - centre.real, each.y - centre.imag) for each in own)
        if key not in known:
            tables.append(shape(own, centre))
            known[key], length = length, length + len(tables[-1])
        starts.append(known[key])

    rows = np.c_[
        places.real, places.imag, halves, starts, range(len(lines)), lines, 0 * lines + height
    ]
    widest, grid[1, 3] = halves.max(axis=0)
    head = [len(letters), widest, whole_start, (ink.right - ink.left) / unit]
    return np.concatenate([[head], grid, rows.reshape(-1, 4), lists, *tables], dtype=np.float32)


def _lists(places: Points, halves: Floats, cell: float) -> tuple[Floats, Floats]:
    """The two rows of a grid over the letters' boxes, and its cells' lists."""
    centres = np.c_[places.real, places.imag]
    low, high = (centres - halves).min(axis=0) - cell, (centres + halves).max(axis=0) + cell
    cell = max(cell, np.sqrt(np.prod(high - low) / MAX_CELLS))
    columns, rows = counts = np.ceil((high - low) / cell).astype(int)
    listed = min(len(places), LISTED)
    lists = np.zeros((rows, columns, listed, 4))
    x, y = (low[axis] + cell * (np.arange(counts[axis])[:, np.newaxis] + 0.5) for axis in (0, 1))
    across = np.maximum(abs(x - places.real) - halves[:, 0], 0)
    for own, up in zip(lists, np.maximum(abs(y - places.imag) - halves[:, 1], 0), strict=True):
        distances = np.pad(np.hypot(across, up), ((0, 0), (0, 1)), constant_values=1e9)
        order = distances.argsort(axis=1, kind="stable")[:, : listed + 1]
        own[..., 0] = order[:, :-1]
        own[..., 1] = np.take_along_axis(distances, order[:, 1:], axis=1)
    grid = [[*low, *(low + cell * counts)], [1 / cell, columns, rows, 0]]
    return np.array(grid), lists.reshape(-1, 4)
