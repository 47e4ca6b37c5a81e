"""Finds a new dive for mandelbulb_zoom.

Almost every point of the surface smears into streaks as it is magnified, or sinks out of sight.
So the search zooms a little at a time, casts rays at the middle of the view, and moves the target
to the hits that will look best next. It follows several such leads at once.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

from marchline.dive.series import (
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

STAGE = 0.5  # powers of ten from one choice to the next
SIDES = 3  # of the bulb, that a seed picks
LEADS = 6  # how many are followed at once
BRANCHES = 3  # how many each one offers for the next stage
RAYS = 400
REACH = 0.16  # about the furthest that one choice moves the target, in units
TOUCH = 0.002  # a ray this near has hit
GRID = 14  # a target moves by whole multiples of about one unit over 2 to this power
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

    def moved(self, offset: Array, depth: float, faults: float = 0.0) -> "Lead":
        """Each stage magnifies the last one's rounding errors, which differ between machines.
        Keeping to a grid drops them, so that a seed gives one dive everywhere."""
        pitch = Fraction(2) ** (math.frexp(unit(depth))[1] - GRID)
        steps = np.array([pitch * round(part / pitch) for part in offset])
        return Lead(self.place + steps, self.faults + faults)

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


def marched(dive: Dive, depth: float, points: Array, rays: Array, steps: int) -> Array:
    """Where rays from some points meet the surface. Those that miss are left out."""
    for _ in range(steps):
        gaps = distances(dive, depth, points)
        points = points + rays * np.where(gaps < TOUCH / 2, 0, gaps.clip(max=0.2))[:, None]
    return np.asarray(points[(gaps > 0) & (gaps < TOUCH)])


def hits(dive: Dive, depth: float, random: Random) -> Array:
    """Points of the surface near the target that the camera can see."""
    height, turn = np.reshape([random.random() for _ in range(2 * RAYS)], (2, RAYS))
    ring, angle = 2 * np.sqrt(height * (1 - height)), math.tau * turn
    around = np.column_stack([ring * np.sin(angle), 2 * height - 1, ring * np.cos(angle)])
    rays = normalized(REACH * around - TO_CAMERA)
    points = marched(dive, depth, TO_CAMERA + 0.5 * rays, rays, 28)
    return np.asarray(points[np.linalg.norm(points, axis=1) < 1.3 * REACH])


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


def branches(lead: Lead, depth: float, random: Random) -> Iterator[Lead]:
    """The best places to go next, well apart from each other."""
    dive = Dive.to(**lead.params())
    points = hits(dive, depth, random)
    faults = shape_faults(dive, depth, points) + view_faults(dive, depth, points)
    for _ in range(BRANCHES):
        if len(points):
            best = faults.argmin()
            yield lead.moved(dive.axes(depth) @ points[best], depth, faults[best])
            apart = np.linalg.norm(points - points[best], axis=1) > 0.05
            points, faults = points[apart], faults[apart]


def leads_anywhere(seed: int) -> list[Lead]:
    """On a few sides of the bulb, away from its poles. Some sides have no good way in."""
    random, leads = Random(f"sides {seed}"), []
    for _ in range(SIDES):
        height, angle = 1.6 * random.random() - 0.8, math.tau * random.random()
        leads += leads_towards(np.array([math.sin(angle), math.tan(1.3 * height), math.cos(angle)]))
    return leads


def leads_towards(direction: Array) -> list[Lead]:
    middle = Lead(exact(np.zeros(3)))
    return [middle.moved(radius * normalized(direction), 0) for radius in (0.8, 0.9, 1.0)]


def leads_along(dive: Dive, depth: float, eye: Array, ray: Array) -> list[Lead]:
    """Where a ray in a dive's view meets the surface, if it does so near enough to branch."""
    with np.errstate(all="ignore"):  # a ray that misses goes far beyond where the series holds
        points = marched(dive, depth, eye[None], ray[None], 200)
    target = Lead(exact(dive.target) + exact(dive.rest))
    return [target.moved(dive.axes(depth) @ p, depth) for p in points if np.linalg.norm(p) < 3]


def search(
    leads: list[Lead], start: float, end: float, seed: int, report: Callable[[float], object]
) -> Lead | None:
    """The best dive from leads that are good at one depth to another, or None if all give out."""
    random = Random(seed)
    for stage in range(math.ceil((end - start) / STAGE) + 1):
        depth = start + (stage + 1) * STAGE
        found = [branch for lead in leads for branch in branches(lead, depth, random)]
        leads = sorted(found, key=lambda lead: lead.faults)[:LEADS]
        report(depth)
    return leads[0] if leads else None
