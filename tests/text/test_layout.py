from pathlib import Path

import pygame.font
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.errors import MarchlineError
from marchline.text import Font, lay_out
from marchline.text.font import default_font

FONT = Font()
CUT_SHORT = default_font().read_bytes()[:3000]


@pytest.fixture(scope="module")
def arabic_font():
    path = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
    if not path.exists():
        pytest.skip("needs fonts-dejavu-core")
    return Font(path.read_bytes())


def glyphs(text, font=FONT):
    return [glyph for word in lay_out(text, font).words for glyph in word]


def seen(text):
    """The letters from left to right."""
    return "".join(text[glyph.letter] for glyph in glyphs(text))


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("ab אבג דה cd", "abהדגבאcd"),
        ("אב ab cd גד", "דגabcdבא"),
        ("abאב", "abבא"),
        ("אב 123 גד!", "!דג123בא"),
        ("אב-12", "12-בא"),
    ],
)
def test_letters_follow_the_bidirectional_algorithm(text, order):
    assert seen(text) == order


def test_brackets_are_mirrored_in_right_to_left_text():
    first, *_, last = glyphs("(אב)")
    assert [first.id, last.id] == [glyph.id for glyph in glyphs("()")]


def test_arabic_joins_even_in_a_word_that_starts_in_latin(arabic_font):
    final, medial, initial = map(arabic_font.shaper.get_nominal_glyph, (0xFE90, 0xFE92, 0xFE91))
    assert [glyph.id for glyph in glyphs("xببب", arabic_font)[1:]] == [final, medial, initial]


@pytest.mark.parametrize("word", ["HELLO", "AVATAR", "Größe", "jiffy", "Привет"])
def test_a_word_is_as_wide_as_freetype_sets_it(word):
    pygame.font.init()
    theirs = pygame.font.Font(None)
    theirs.point_size = 512
    width = lay_out(word, FONT).width / FONT.line_height
    assert width == pytest.approx(theirs.size(word)[0] / theirs.get_linesize(), rel=0.004)


def test_missing_letters_are_listed():
    assert lay_out("Größe 日本\n日", FONT).missing == "日本"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=30))
def test_any_text_is_laid_out_within_its_lines(text):
    layout = lay_out(text, FONT)
    for word in layout.words:
        if ink := FONT.ink(word):
            assert ink.left >= 0 and ink.right <= layout.width


@pytest.mark.parametrize(
    "data", [b"", b"wOF2" + bytes(99), b"not a font" * 20, CUT_SHORT], ids=range(4)
)
def test_what_is_not_a_font_is_refused(data):
    with pytest.raises(MarchlineError, match="Cannot draw text in this font"):
        Font(data)
