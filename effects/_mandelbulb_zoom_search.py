"""Finds a new dive for mandelbulb_zoom, and prints it as a shot's `params`.

Almost every point of the surface smears into streaks as it is magnified, or sinks out of sight.
So the search zooms a little at a time, casts rays at the middle of the view, and moves the target
to the hits that will look best next. It follows several such leads at once.
"""

import argparse
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from mandelbulb_zoom import (
    DEEPEST,
    ESCAPED,
    FIRST,
    SECOND,
    TO_CAMERA,
    TO_SUN,
    Array,
    Dive,
    iterate,
    unit,
)
from rich.console import Console
from rich.progress import track

STAGE = 0.5  # powers of ten from one choice to the next
LEADS = 6  # how many are followed at once
BRANCHES = 3  # how many each one offers for the next stage
RAYS = 400
REACH = 0.16  # about the furthest that one choice moves the target, in units
TOUCH = 0.002  # a ray this near has hit
STEPS = 12  # of each orbit, after those that the view shares
# The sizes at which a hit's surroundings are judged: larger ones are settled, smaller still open.
SIZES = np.array([1.4, 1.0, 0.7, 0.45, 0.3, 0.2, 0.13, 0.08])
# Beside and behind the target, as the camera sees it.
AROUND = np.array(
    [[1, 0.15, 0], [-1, 0.15, 0], [0.7, 0.15, -0.7], [-0.7, 0.15, -0.7], [0, 0.15, -1]]
)


@dataclass(frozen=True)
class Lead:
    """A target so far, and the sum of the faults on the way to it."""

    place: Array  # of Fractions
    faults: float = 0.0

    @classmethod
    def at(cls, point: Array) -> "Lead":
        return cls(exact(point))

    def params(self) -> dict[str, list[float]]:
        target = self.place.astype(float)
        rest = (self.place - exact(target)).astype(float)
        return {"target": target.tolist(), "target_rest": rest.tolist()}


def exact(point: Array) -> Array:
    return np.array([Fraction(part) for part in point])


def orbits(dive: Dive, depth: float, points: Array) -> Iterator[Array]:
    """The points' states at each step, as the shader finds them but in double precision."""
    p = points.T
    terms = np.vstack([np.ones(len(points)), p, p[FIRST] * p[SECOND]])
    state = dive.series(depth, int(dive.shared_steps(depth, handover=2e-3))) @ terms
    c = dive.target[:, None] + dive.axes(depth) @ p
    for _ in range(STEPS):
        yield state
        state = np.where((state[:3] ** 2).sum(axis=0) < ESCAPED, iterate(state, c), state)


def distances(dive: Dive, depth: float, points: Array) -> Array:
    *_, state = orbits(dive, depth, points)
    radius = np.linalg.norm(state[:3], axis=0)
    return np.asarray(0.5 * radius * np.log(radius) / (state[3] * unit(depth))).clip(min=0)


def hits(dive: Dive, depth: float, random: np.random.Generator) -> Array:
    """Points of the surface near the target that the camera can see."""
    rays = normalized(REACH * normalized(random.normal(size=(RAYS, 3))) - TO_CAMERA)
    points: Array = TO_CAMERA + 0.5 * rays
    for _ in range(28):
        gaps = distances(dive, depth, points)
        points += rays * gaps.clip(max=0.2)[:, None]
    near = np.linalg.norm(points, axis=1) < 1.3 * REACH
    return np.asarray(points[near & (gaps > 0) & (gaps < TOUCH)])


def normalized(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def shape_faults(dive: Dive, depth: float, points: Array) -> Array:
    """How badly the next few steps of each point's orbit would draw its surroundings."""
    nudge = 1e-6
    nudged = points + nudge * np.vstack([[0, 0, 0], np.eye(3)])[:, None]
    states = np.array(list(orbits(dive, depth, nudged.reshape(-1, 3)))).reshape(STEPS, 4, 4, -1)
    slopes = states[:, 3, 0] * unit(depth)
    jacobians = (states[:, :3, 1:] - states[:, :3, :1]).transpose(0, 3, 1, 2) / nudge
    # Stretching by the slope in every direction leaves shapes round and distances true.
    stretch = np.linalg.svd(jacobians, compute_uv=False) / slopes[..., None]
    smear = np.abs(np.log(stretch + 1e-9)).max(axis=2)[1:]
    # A slow step leaves a smooth patch, and a fast one gives float32 too little to start from.
    growth = slopes[1:] / slopes[:-1]
    uneven = np.log(growth / growth.clip(5, 13))
    coming = (slopes[1:] > 0.3) & (slopes[:-1] < 12)
    return np.asarray((8 * smear**2 + 3 * uneven**2).sum(axis=0, where=coming))


def view_faults(dive: Dive, depth: float, points: Array) -> Array:
    """How far each point is from being in plain sight, in the sun, and among other shapes."""
    directions = np.vstack([TO_CAMERA, TO_SUN, AROUND])
    later = np.linalg.solve(dive.axes(depth), [dive.axes(depth - math.log10(s)) for s in SIZES])
    probes = (directions @ later.transpose(0, 2, 1))[:, :, None] + points
    found = distances(dive, depth, probes.reshape(-1, 3)).reshape(probes.shape[:3])
    room = found / SIZES[:, None, None]  # by size, direction and point
    hidden = (1 - room[:, 0] / 0.2).clip(min=0)
    shaded = (1 - room[:, 1] / 0.15).clip(min=0)
    lonely = (room[:, 2:].clip(max=0.3).mean(axis=1) / 0.1 - 1).clip(min=0)
    return np.asarray((12 * hidden**3 + 3 * shaded**2 + 0.5 * lonely**2).mean(axis=0))


def branches(lead: Lead, depth: float, random: np.random.Generator) -> Iterator[Lead]:
    """The best places to go next, well apart from each other."""
    dive = Dive.to(**lead.params())
    points = hits(dive, depth, random)
    faults = shape_faults(dive, depth, points) + view_faults(dive, depth, points)
    for _ in range(BRANCHES):
        if len(points):
            best = faults.argmin()
            yield Lead(
                lead.place + exact(dive.axes(depth) @ points[best]), lead.faults + faults[best]
            )
            apart = np.linalg.norm(points - points[best], axis=1) > 0.05
            points, faults = points[apart], faults[apart]


def search(seed: int, deepest: float = DEEPEST) -> Lead | None:
    """The best dive found near a spot that the seed picks, or None if every lead gave out."""
    random = np.random.default_rng(seed)
    height, angle = random.uniform(-0.8, 0.8), random.uniform(0, math.tau)
    spot = normalized(np.array([math.sin(angle), math.tan(1.3 * height), math.cos(angle)]))
    leads = [Lead.at(radius * spot) for radius in (0.8, 0.9, 1.0)]
    stages = np.arange(STAGE, deepest + 2 * STAGE, STAGE).tolist()
    for depth in track(stages, "Diving", console=Console(stderr=True), transient=True):
        found = [branch for lead in leads for branch in branches(lead, depth, random)]
        leads = sorted(found, key=lambda lead: lead.faults)[:LEADS]
    return leads[0] if leads else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seed", type=int, help="any whole number from 0; each gives another dive")
    parser.add_argument("--depth", type=float, default=DEEPEST, help="how deep it must be good")
    args = parser.parse_args()
    if args.seed < 0 or not 0 <= args.depth <= DEEPEST:
        parser.error(f"the seed cannot be negative, and the depth runs from 0 to {DEEPEST:g}")
    lead = search(args.seed, args.depth)
    if lead is None:
        parser.exit(1, "Every lead from this seed gave out. Try another.\n")
    print(f"params: {json.dumps(lead.params())}  # faults: {lead.faults:.1f}")


if __name__ == "__main__":
    main()
