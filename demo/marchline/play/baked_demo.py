"""A demo as an archive holds it: a baked plan, the music, and what times are counted in."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from marchline.baked_plan import BakedPlan, Playback
from marchline.play.demo import Demo, Pictures
from marchline.play.governor import Passage
from marchline.render.gpu import Context, Executor, Framebuffer
from marchline.render.gpu.tuning import Trial, is_compute_faster
from marchline.render.plan import SCREEN, Plan, Size
from marchline.timeline.timing import Pace, Span, Tempo, locate

if TYPE_CHECKING:
    from marchline.timeline import Timeline

PLAN, MUSIC, DETAILS = "plan.gz", "music.flac", "details.json"
OFF_SCREEN = SCREEN._replace(name="off screen")


class Flac(NamedTuple):
    playable: Path
    duration: float


def demo_files(timeline: "Timeline", plan: bytes) -> dict[str, bytes]:
    """The contents of the folder that `BakedDemo` reads."""
    tempo, music = timeline.tempo, timeline.music
    details = {
        "name": timeline.path.stem,
        "music": music.duration if music else None,
        "paces": [astuple(pace) for pace in tempo.paces] if tempo else [],
        "markers": dict(tempo.markers) if tempo else {},
        "names": {name: (span.start, span.end) for name, span in timeline.names.items()},
    }
    files = {PLAN: plan, DETAILS: json.dumps(details).encode()}
    return files | ({MUSIC: music.playable.read_bytes()} if music else {})


class BakedDemo(Demo):
    def __init__(self, folder: Path) -> None:
        self._folder, self._details = folder, json.loads((folder / DETAILS).read_bytes())
        self._baked = baked = BakedPlan((folder / PLAN).read_bytes())
        self.title, self.name = baked.title, self._details["name"]
        self.duration, self.shots = baked.duration, baked.shots
        self.aspect, self.views = baked.size[0] / baked.size[1], ()

    @property
    def files(self) -> Iterable[Path]:
        return self._folder.iterdir()

    def seconds(self, text: str, end: bool = False) -> float:
        paces = tuple(Pace(*pace) for pace in self._details["paces"])
        tempo = Tempo(paces, self._details["markers"]) if paces else None
        names = {name: Span(a, b, tempo) for name, (a, b) in self._details["names"].items()}
        return locate(text, None, end, Span(0.0, self.duration, tempo), names)

    def load_music(self) -> Flac | None:
        duration = self._details["music"]
        return Flac(self._folder / MUSIC, duration) if duration else None

    def open(self, gl: Context, size: Size) -> Pictures:
        return BakedPictures(self._baked, gl, size)


class BakedPictures(Pictures):
    def __init__(self, baked: BakedPlan, gl: Context, size: Size) -> None:
        self._baked, self._gl, self.executor = baked, gl, Executor(gl, size)
        self._playback = Playback(baked, self.executor.forget)
        self._warm_up_plans: defaultdict[Passage, Plan] = defaultdict(list)
        for clip, plan in baked.warm_up_plans():
            self._warm_up_plans[clip.passage] += plan

    def tune(self) -> None:
        compute = is_compute_faster(self._gl, self.executor.size, self._trials)
        self.executor.use(self.executor.driver._replace(compute=compute))

    def key_times(self) -> Iterable[float]:
        starts: dict[Passage, float] = {}
        for clip in self._baked.clips:
            starts.setdefault(clip.passage, clip.start)
        return starts.values()

    def passage(self, seconds: float) -> Passage:
        return self._baked.clip_at(seconds).passage

    def warm_up_plan(self, seconds: float) -> Plan:
        return self._warm_up_plans[self.passage(seconds)]

    def draw(
        self,
        seconds: float,
        target: Framebuffer,
        origin: tuple[int, int],
        scale: float,
        view: str | None,
    ) -> None:
        self.executor.canary.check()
        self.executor.screen = target, origin
        is_full_size = self._baked.clip_at(seconds).is_full_size
        self.executor.run(self._playback.follow(seconds), 1.0 if is_full_size else scale)

    def resize(self, size: Size) -> None:
        self.executor.resize(size)
        self._playback.lose()

    def _trials(self, size: Size) -> Iterator[Trial]:
        """The middle of each shot, the longest first."""
        for shot in sorted(self._baked.shots, key=lambda shot: shot.start - shot.end):
            plan = self._baked.clip_at(middle := (shot.start + shot.end) / 2).at(middle)
            hidden = [d._replace(targets=(OFF_SCREEN,)) if SCREEN in d.targets else d for d in plan]
            yield hidden, OFF_SCREEN
