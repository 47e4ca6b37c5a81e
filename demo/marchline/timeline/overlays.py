"""Titles, captions, credits, scrollers and logos."""

import contextlib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal, TypeAlias

from marchline.errors import MarchlineError
from marchline.glsl import Values
from marchline.part import Part
from marchline.plugin import Clock
from marchline.timeline.document import Node
from marchline.timeline.frame import Asset, Overlay
from marchline.timeline.functions import clamp, mix, smoothstep
from marchline.timeline.images import read_font, read_logo
from marchline.timeline.moment import PLAYBACK, KeyPath, Moment
from marchline.timeline.reader import Reader, choice, listed
from marchline.timeline.settings import Form, Group, engine_form
from marchline.timeline.timing import INSTANT, Span

MAX_CHARACTERS = 20_000
Align: TypeAlias = Literal["left", "center", "right"]
ALIGNMENTS: tuple[Align, ...] = ("center", "left", "right")
OTHER_KEYS = ("from", "to", "fade", "font", "align")
USUAL_FADE = 0.5  # seconds


def _form(owner: str, **defaults: object) -> Form:
    form = engine_form("overlay")
    changed = {n: replace(form.declarations[n], default=value) for n, value in defaults.items()}
    return Form(owner, {**form.declarations, **changed}, "setting", True, form.bounds)


KINDS = {
    "title": _form("a title", size=0.14),
    "text": _form("a text", position=(0.5, 0.88)),
    "credits": _form("a credit roll", size=0.06),
    "scroller": _form("a scroller", size=0.07, position=(0.5, 0.88), wave_height=0.2, fit=False),
    "logo": _form("a logo", size=0.3, shadow=0.0, fit=False),
}


class _Loudest(Clock):
    """A clock at which every part has just struck a note at full velocity."""

    def part(self, name: str) -> Part:
        return Part([self.time, 1.0, 60.0, 1.0])

    def bands(self) -> tuple[float, ...]:
        return (1.0, 1.0)


@dataclass(frozen=True)
class Caption:
    """An overlay through time."""

    kind: str
    content: str | Asset
    font: Asset | None
    align: Align
    group: Group
    start: float
    end: float
    solid: tuple[float, float]  # from the end of its fade in to the start of its fade out
    lingers: bool  # whether it stays while its shot hands over to the next
    in_silence: Callable[[float], Moment]  # its shot at a time, for measuring

    @property
    def identity(self) -> object:
        """Equal in two shots if the overlay runs on across the cut between them."""
        return self.kind, self.content, self.start, self.end

    def at(self, moment: Moment, strength: float = 1.0) -> Overlay:
        time = moment.time
        if time < self.start - INSTANT or (time >= self.end - INSTANT and not self.lingers):
            return self._hidden
        if self.solid[0] > self.start:
            strength *= smoothstep(self.start, self.solid[0], time)
        if self.solid[1] < self.end:
            strength *= smoothstep(self.end, self.solid[1], time)
        values = self.group.at(moment)
        (x, y), (anchor_x, anchor_y) = values["position"], values["anchor"]
        # Its leading edge enters at one side and its trailing edge leaves at the other.
        travel = values.get("travel", clamp((time - self.start) / (self.end - self.start)))
        if self.kind == "credits":
            y, anchor_y = 1 - travel, travel
        elif self.kind == "scroller":
            x, anchor_x = 1 - travel, travel
        values.update(position=(x, y), anchor=(anchor_x, anchor_y))
        return self._overlay(values, strength, time - self.start)

    def _overlay(self, values: Values, strength: float, seconds: float) -> Overlay:
        return Overlay(
            self.content,
            self.font,
            values["position"],
            values["anchor"],
            values["size"],
            lambda: self._largest if "size" in self.group.animated else values["size"],
            values["color"],
            values["opacity"] * strength,
            values["rotation"],
            self.align,
            values["shadow"],
            (values["wave_height"], values["wave_speed"] * seconds),
            values["fit"],
        )

    @cached_property
    def _hidden(self) -> Overlay:
        return self._overlay(self.group.constants, 0.0, 0.0)

    @cached_property
    def _largest(self) -> float:
        """The greatest size, by sampling in silence and at full loudness."""
        size, sizes = self.group.settings["size"], [0.0]
        for time in (*size.key_times, *(mix(self.start, self.end, n / 31) for n in range(32))):
            for loudness in (0.0, 1.0):
                moment = self.in_silence(clamp(time, self.start, self.end))
                moment.update(dict.fromkeys(("level", "bass", "mid", "treble"), loudness))
                if loudness:
                    moment[PLAYBACK] = _Loudest(time=moment.time)
                with contextlib.suppress(MarchlineError):
                    sizes.append(size.at(moment) or 0.0)
        return max(sizes) or float(self.group.constants["size"])


def read_captions(
    reader: Reader, node: Node | None, span: Span, time_of: Callable[[Node, bool], float] | None
) -> tuple[Caption, ...]:
    """`time_of(node, is_end)` reads `from` and `to` where they can be more than times in `span`."""
    captions = []
    for index, item in enumerate(node.items() if node else ()):
        with reader.mistakes:
            read_time = time_of or (lambda node, _: span.of(node).time(node))
            path = "overlays", index
            captions.append(_read_caption(reader, item, path, span.of(item), read_time))
    return tuple(captions)


def _read_caption(
    reader: Reader, node: Node, path: KeyPath, span: Span, time_of: Callable[[Node, bool], float]
) -> Caption:
    kinds = [kind for kind in KINDS if node.get(kind)]
    if len(kinds) != 1:
        reader.fields(
            node if node.keys else None,
            [*KINDS, *engine_form("overlay").tree, *OTHER_KEYS],
            "an overlay",
        )
        raise MarchlineError(
            f"An overlay needs exactly one of {listed(KINDS)}, as in {{title: Hello}}.",
            node.position,
        )
    kind, form = kinds[0], KINDS[kinds[0]]
    fields = form.gather(reader, node, [kind, *OTHER_KEYS])
    group = form.read(reader, path, span, fields)
    content: str | Asset = ""
    font, align = None, ALIGNMENTS[0]
    with reader.mistakes:
        content = (
            read_logo(reader, fields[kind]) if kind == "logo" else _read_words(fields[kind], kind)
        )
    with reader.mistakes:
        font = read_font(reader, fields["font"]) if "font" in fields else None
    with reader.mistakes:
        align = choice(fields.get("align"), ALIGNMENTS)

    assert span.end is not None
    start = time_of(fields["from"], False) if "from" in fields else span.start
    end = time_of(fields["to"], True) if "to" in fields else span.end
    if end < start + INSTANT:
        raise MarchlineError(
            f"This overlay is never seen: it starts at {start - span.start:g} s and ends at"
            f" {end - span.start:g} s.",
            node.position,
        )
    # It fades where it comes and goes within its shot, and otherwise cuts with the shot.
    usual = 0.0 if kind in ("credits", "scroller") else min(USUAL_FADE, (end - start) / 3)
    solid = start + usual * ("from" in fields), end - usual * ("to" in fields)
    if "fade" in fields:
        solid = read_fade(reader, fields["fade"], Span(start, end, span.tempo))
    in_silence = partial(Moment, reader.score, start=span.start, end=span.end)
    lingers = "to" not in fields
    return Caption(kind, content, font, align, group, start, end, solid, lingers, in_silence)


def read_fade(reader: Reader, node: Node, span: Span) -> tuple[float, float]:
    """When a fade in is over and when a fade out begins, from one length or `{in, out}`."""
    assert span.end is not None
    is_pair = isinstance(node.value, dict)
    fields = reader.fields(node, ("in", "out"), "a fade") if is_pair else {"in": node, "out": node}
    risen = span.time(fields["in"]) if "in" in fields else span.start
    falling = span.time(fields["out"], backwards=True) if "out" in fields else span.end
    if risen < span.start - INSTANT or falling > span.end + INSTANT:
        raise MarchlineError("A fade cannot be shorter than nothing.", node.position)
    return risen, falling


def _read_words(node: Node, kind: str) -> str:
    lines = ["" if line.value is None else line.text("a line of text") for line in node.items()]
    if sum(map(len, lines)) > MAX_CHARACTERS:
        raise MarchlineError(
            f"A text can have {MAX_CHARACTERS:,} characters at most.", node.position
        )
    text = unicodedata.normalize("NFC", "\n".join(lines).strip("\n"))
    if not text.strip():
        raise node.mismatch("some text (in quotes, if it starts with #)")
    return text.replace("\n", " ") if kind == "scroller" else text
