"""The frozen timeline, and its frame at any time."""

import bisect
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path

from marchline.audio import Music
from marchline.audio.parts import Parts
from marchline.errors import MarchlineError
from marchline.glsl import Value
from marchline.inputs import Inputs
from marchline.timeline.easing import ease
from marchline.timeline.frame import Frame, Handover, Scene
from marchline.timeline.functions import clamp, smoothstep
from marchline.timeline.moment import Moment, Overrides, Score
from marchline.timeline.overlays import Caption
from marchline.timeline.past import Sharers, ShotPast, find_sharers
from marchline.timeline.settings import Setting
from marchline.timeline.shot import Shot
from marchline.timeline.timing import INSTANT, Span, Tempo, locate


@dataclass(frozen=True, repr=False)
class Timeline:
    path: Path
    title: str
    score: Score
    shots: tuple[Shot, ...]
    captions: tuple[Caption, ...]  # those that belong to no shot
    lit: tuple[float, float]  # from the end of the fade in to the start of the fade out
    inputs: Inputs  # every file that it was made from
    names: Mapping[str, Span]  # what each shot's name stands for as a time

    def __repr__(self) -> str:
        return f"<Timeline {self.title!r}: {len(self.shots)} shots, {self.duration:g} s>"

    @property
    def duration(self) -> float:
        return self.shots[-1].end

    @property
    def files(self) -> tuple[Path, ...]:
        return self.inputs.paths

    @property
    def music(self) -> Music | None:
        return self.score.music

    @property
    def tempo(self) -> Tempo | None:
        return self.score.tempo

    @property
    def parts(self) -> Parts:
        return self.score.parts

    @property
    def credits(self) -> tuple[str, ...]:
        """Those of the Shadertoy exports in use, each once."""
        return tuple(dict.fromkeys(each for shot in self.shots for each in shot.passes.credits))

    def shot_at(self, seconds: float) -> Shot:
        after = bisect.bisect_right(self.shots, seconds + INSTANT, 1, key=attrgetter("start"))
        return self.shots[after - 1]

    def at(self, seconds: float, overrides: Mapping[int, Overrides] | None = None) -> Frame:
        """The frame at a time. `overrides` replaces values, by shot index and setting path."""
        if math.isnan(seconds):
            raise MarchlineError("The time is not a number.")
        time = clamp(float(seconds), 0.0, self.duration)
        shot = self.shot_at(time)
        moment = self._moment(shot, time, overrides)
        handover, overlays, share, staying = None, [], 1.0, set()
        if (entrance := shot.entrance) and time < entrance.end - INSTANT:
            cut = shot.since_cut(moment)
            share = clamp(ease(entrance.ease, clamp(cut["t"] / (entrance.end - shot.start))))
            outgoing = self.shots[shot.index - 1]
            overtime = self._moment(outgoing, time, overrides)
            handover = Handover(
                entrance.transition.at(cut)[0], share, self._scene(outgoing, overtime, overrides)
            )
            staying = {c.identity for c in shot.captions} & {c.identity for c in outgoing.captions}
            leaving = (caption for caption in outgoing.captions if caption.identity not in staying)
            overlays = [caption.at(overtime, 1 - share) for caption in leaving]
        overlays += [c.at(moment, 1.0 if c.identity in staying else share) for c in shot.captions]
        if self.captions:
            whole = Moment(self.score, time, 0.0, self.duration)
            overlays += [caption.at(whole) for caption in self.captions]
        return Frame(
            time, self._scene(shot, moment, overrides), handover, tuple(overlays), self._fade(time)
        )

    def value(self, shot: Shot, setting: Setting, seconds: float) -> Value | None:
        """One of a shot's settings at a time in the demo. None if it is optional and not given."""
        moment = self._moment(shot, seconds, None)
        return setting.at(shot.since_cut(moment) if setting.path[0] == "transition" else moment)

    def seconds(self, text: str, end: bool = False) -> float:
        """A time, a marker, a shot's start (or `end`) by name, or `name + 2 bars`."""
        return locate(text, None, end, Span(0.0, self.duration, self.tempo), self.names)

    @cached_property
    def _sharers(self) -> dict[int, tuple[Sharers | None, Sharers | None]]:
        return find_sharers(self.shots)

    def _scene(
        self, shot: Shot, moment: Moment, overrides: Mapping[int, Overrides] | None
    ) -> Scene:
        if not (sharers := self._sharers.get(shot.index)):
            return shot.scene(moment)
        morph = partial(self._morph, overrides=overrides)
        return shot.scene(moment, ShotPast(shot, sharers, self.score, overrides, morph))

    def _morph(self, scene: Scene, overrides: Mapping[int, Overrides] | None) -> Frame | None:
        """Not if the other side has buffers, which a replay of this side's steps does not draw."""
        shot = self.shot_at(scene.clock.time)
        if not (shot.entrance and shot.morphs_in and scene.clock.time < shot.entrance.end):
            return None
        sides = {each.index: each for each in self.shots[shot.index - 1 : shot.index + 1]}
        if not sides.pop(scene.shot, None) or any(each.passes.buffers for each in sides.values()):
            return None
        frame = self.at(scene.clock.time, overrides)
        return frame if frame.handover else None

    def _moment(self, shot: Shot, time: float, overrides: Mapping[int, Overrides] | None) -> Moment:
        own = overrides.get(shot.index) if overrides else None
        return Moment(self.score, time, *shot.origin.clock, own)

    def _fade(self, time: float) -> float:
        risen, falling = self.lit
        rise = smoothstep(0.0, risen, time) if time < risen else 1.0
        fall = smoothstep(self.duration, falling, time) if time > falling else 1.0
        return math.pow(rise * fall, 2.2)  # even to the eye, where light is linear
