"""Plans back from a baked file, for any time. web/page/plan.js does the same in a browser."""

import bisect
import functools
import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marchline.baked_plan import container, tracks
from marchline.baked_plan.container import HELD, RATE, VERTICES, Json
from marchline.glsl import Source, Value
from marchline.render.plan import (
    SCREEN,
    Blend,
    Buffer,
    Draw,
    Format,
    Mask,
    Plan,
    Program,
    Sampled,
    Share,
    Size,
)
from marchline.texture import Texture

SLACK = 1e-6  # of a frame, so that rounding in a time does not lose one
INSTANT = 1e-7  # seconds before a cut that already belong to the next shot, as in a timeline


class Shot(NamedTuple):
    name: str
    start: float
    end: float


class Clip:
    """A run of frames that have the same draws. The pictures' clips span `start` to `end`."""

    def __init__(self, baked: "BakedPlan", entry: Json, data: bytes) -> None:
        self._baked, self.entry = baked, entry
        self.start: float = entry["start"]
        self._rows = tracks.decode(container.load_sparse(data, entry["tracks"]), entry["stepped"])
        self._jumps = frozenset(entry["jumps"])
        # For each table that moves, by its first track: where its tracks go, and which are held.
        self._places = {}
        for value in (each for each in entry["values"] if "kinds" in each):
            kinds = container.load(data, value["kinds"]).ravel()
            self._places[value["track"]] = np.flatnonzero(kinds), kinds[kinds > 0] == HELD

    @property
    def passage(self) -> tuple[int, bool]:
        """Its shot, and whether that is still in its transition."""
        return self.entry["shot"], self.entry["inTransition"]

    @property
    def is_full_size(self) -> bool:
        """Whether it must be drawn at a scale of 1."""
        return bool(self.entry["isFullSize"])

    def at(self, seconds: float, still: bool = False) -> Plan:
        first, end = self.entry["first"], self.entry["end"]
        frame = min(max(math.floor((seconds - first) * RATE + SLACK), 0), len(self._rows) - 1)
        before, after = max(first + frame / RATE, self.start), min(first + (frame + 1) / RATE, end)
        share = min(max((seconds - before) / (after - before), 0), 1) if after > before else 0
        return self.frame(frame, share, still)

    def frame(self, frame: int, share: float = 0.0, still: bool = False) -> Plan:
        """`share` of the way to the next."""
        row = self._rows[frame]
        moved = row + np.float32(share) * tracks.slopes(self._rows, frame, frame in self._jumps)

        @functools.cache
        def named(number: int) -> tuple[str, Value]:
            if (entry := self.entry["values"][number]).keys() & {"track", "offsets"}:
                return entry["name"], self._moving(entry, row, moved, frame + share)
            return entry["name"], self._fixed[number]

        plan = []
        for draw in self.entry["still" if still else "draws"]:
            values = dict(map(named, draw["values"]))
            program, vertices = self._baked.programs[draw["program"]], int(values.pop(VERTICES))
            targets = tuple([self._baked.buffers[number] for number in draw["targets"]])
            blend, mask = Blend[draw["blend"]], Mask[draw["mask"]]
            plan.append(Draw(program, targets, values, blend, mask, vertices))
        return plan

    @functools.cached_property
    def _fixed(self) -> list[Value]:
        """The same objects on every frame, so that the executor need not send them again."""

        def fixed(entry: Json) -> Value:
            if "texture" in entry:
                return self._baked.textures[entry["texture"]]
            if "buffer" in entry:
                buffer, how = self._baked.buffers[entry["buffer"]], entry.get("sampler")
                return Sampled(buffer, how["wrap"], how["filter"], how["isCube"]) if how else buffer
            return _shaped(np.array(entry["numbers"], float), entry) if "numbers" in entry else None

        return list(map(fixed, self.entry["values"]))

    def _moving(self, entry: Json, row: NDArray[Any], moved: NDArray[Any], frame: float) -> Value:
        if "texture" in entry:
            texture, (places, is_held) = (
                self._baked.textures[entry["texture"]],
                self._places[entry["track"]],
            )
            own, pixels = slice(entry["track"], entry["track"] + len(places)), texture.pixels.copy()
            pixels.reshape(-1)[places] = np.where(is_held, row[own], moved[own])
            return replace(texture, pixels=pixels)
        if "track" in entry:
            numbers = (row if entry.get("isHeld") else moved)[entry["track"] :]
            numbers = numbers[: math.prod(entry["shape"])]
        else:
            numbers = np.array(entry["numbers"])
        if offsets := entry.get("offsets"):
            keys = self.entry["keys"]
            numbers = numbers + [np.interp(frame, keys, each) for each in np.transpose(offsets)]
        return _shaped(numbers, entry)


class State(NamedTuple):
    """Buffers that are kept from step to step, and the plan of each step."""

    buffers: tuple[Buffer, ...]
    has_feedback: bool
    end: float  # the last time at which it is needed
    clips: list[Clip]

    def step(self, step: int) -> Plan:
        clip = _find(self.clips, step)
        return clip.frame(step - int(clip.start))


class BakedPlan:
    def __init__(self, file: bytes) -> None:
        header, data = container.read(file)
        self.title: str = header["title"]
        self.duration: float = header["duration"]
        self.size: Size = header["size"][0], header["size"][1]  # only its aspect is binding
        self.shots = [Shot(**each) for each in header["shots"]]
        self.deltas: list[str] = header["deltas"]
        self.counters: list[str] = header["counters"]
        self.programs = list(map(_program, header["programs"]))
        self.buffers = [SCREEN, *(_buffer(*each) for each in enumerate(header["buffers"][1:]))]
        self.textures = [
            Texture(**{**each, "pixels": container.load(data, each["pixels"], is_image=True)})
            for each in header["textures"]
        ]
        self.clips = [Clip(self, each, data) for each in header["clips"]]
        self.states = [
            State(
                tuple(self.buffers[number] for number in each["buffers"]),
                each["hasFeedback"],
                each["end"],
                [Clip(self, clip, data) for clip in each["steps"]],
            )
            for each in header["states"]
        ]
        self._clear: int = header["clear"]

    def clip_at(self, seconds: float) -> Clip:
        return _find(self.clips, seconds + INSTANT)

    def clear(self, state: State) -> Plan:
        """Both halves of each of its buffers."""
        return [Draw(self.programs[self._clear], (each,), {}) for each in state.buffers] * 2

    def warm_up_plans(self) -> Iterator[tuple[Clip, Plan]]:
        """Each clip, with draws of all that it plays with: to be compiled, and not run."""
        for clip in self.clips:
            plan: Plan = []
            for scene in clip.entry["feedback"]:
                for state in (self.states[scene[k]] for k in ("buffers", "memory") if k in scene):
                    plan += self.clear(state)
                for steps in self.states[scene["buffers"]].clips if "buffers" in scene else ():
                    plan += steps.frame(0)
            yield clip, plan + clip.frame(0)


def _find(clips: list[Clip], place: float) -> Clip:
    return clips[bisect.bisect_right(clips, place, 1, key=lambda clip: clip.start) - 1]


def _shaped(numbers: NDArray[Any], entry: Json) -> Value:
    return numbers.reshape(entry["shape"]) if entry["shape"] else float(numbers[0])


def _program(entry: Json) -> Program:
    author = Path(entry["author"]) if entry["author"] else None
    body, *vertex = (Source.of(text, Path(entry["name"])) for text in entry["texts"])
    return Program(entry["name"], body, author, entry["marches"], *vertex)


def _buffer(number: int, entry: Json) -> Buffer:
    size = tuple(entry["size"]) if "size" in entry else Share(entry["block"], entry["scaled"])
    return Buffer(f"#{number}", Format(entry["format"]), size, entry["smooth"], entry["isState"])
