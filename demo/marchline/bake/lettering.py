"""Text as one table: the shape of the whole, a list of its letters, and the shape of each letter.

The first row holds the number of letters, a capital's height, the greatest radius and the text's
width. The letters follow, each next to the one before it, in two rows:

    x, y, half width, half height    its box
    shape, index, line, pace         where its shape starts, and its place in the order of reading

The nth letter after it is within n paces.

Each cell of the whole's grid is tagged with a letter close by, where a search can start.
"""

import itertools

import numpy as np

from marchline.bake.arcs import arcs_of
from marchline.bake.contours import Floats, glyph_contours
from marchline.bake.grid import cell_centres, table_of
from marchline.text import Font, Glyph, Layout

MARGIN = 0.6  # letter heights round each shape in which the distance is exact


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

    whole_start = 1 + 2 * len(letters)
    tables, known, starts = [shape(glyphs, middle)], {}, []
    length = whole_start + len(tables[0])
    for (own, _), centre in zip(letters, centres, strict=True):
        key = tuple((each.id, each.x - centre.real, each.y - centre.imag) for each in own)
        if key not in known:
            tables.append(shape(own, centre))
            known[key], length = length, length + len(tables[-1])
        starts.append(known[key])

    # Back and forth along the lines, so that there is no long jump from one to the next.
    order = np.lexsort((places.real * (-1) ** lines, lines))
    rows = np.c_[places.real, places.imag, halves, starts, range(len(lines)), lines]
    rows = np.pad(rows[order], ((0, 0), (0, 1)))
    places, count = places[order], np.arange(len(order))
    later = count - count[:, np.newaxis]
    paces = np.abs(places - places[:, np.newaxis]) / np.where(later > 0, later, np.inf)
    rows[:, 7] = paces.max(axis=1) + 1e-6

    cells = cell_centres(tables[0])
    chunks = np.array_split(cells.astype(np.complex64), len(cells) // 1000 + 1)
    nearest = [np.abs(part[:, np.newaxis] - places).argmin(axis=1) for part in chunks]
    tables[0][2 : 2 + len(cells), 3] = np.concatenate(nearest)
    head = [len(letters), height, np.hypot(*halves.T).max(), (ink.right - ink.left) / unit]
    return np.concatenate([[head], rows.reshape(-1, 4), *tables], dtype=np.float32)
