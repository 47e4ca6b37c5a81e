"""The camera: placed by position or path, then orbited, dollied and shaken."""

import bisect
import functools
import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from marchline.errors import MarchlineError, Position
from marchline.glsl import Value, Values
from marchline.timeline.curves import Constant, hermite
from marchline.timeline.document import Node
from marchline.timeline.frame import Camera, Vec3
from marchline.timeline.functions import clamp, cross, mix, noise, smoothstep
from marchline.timeline.moment import Moment
from marchline.timeline.reader import Fields, Reader
from marchline.timeline.settings import BOUNDS, Group, Setting, engine_form
from marchline.timeline.timing import Span
from marchline.timeline.values import read_curve

SAMPLES_A_LEG = 48
VERTICAL = 1e-9  # the sine of the tilt below which the renderer takes +x for the camera's right
NEAR_POLE = (0.25, 0.15)  # the sines of the tilts between which the horizon stops being a guide
NO_ROUTE = "a path needs at least two different points."
ORBIT = ("orbit_speed", "orbit_angle", "orbit_elevation", "orbit_radius")
# Whoever gives a position or a path means that place, so weaker defaults for these are dropped.
MOVES = frozenset({"position", "path", "along", "ahead", "dolly", *ORBIT})


@dataclass(frozen=True, slots=True)
class Route:
    """A centripetal Catmull-Rom spline, which never loops between points, measured by length."""

    legs: tuple[tuple[tuple[float, ...], ...], ...]  # for each axis: both ends, and their slopes
    lengths: tuple[float, ...]  # from the start to each sample
    is_closed: bool

    @staticmethod
    @functools.lru_cache(64)
    def through(points: tuple[Vec3, ...]) -> "Route | None":
        """None unless there are two different points."""
        given = np.array(
            [*points[:1], *(b for a, b in pairwise(points) if math.dist(a, b) > 1e-12)]
        )
        if len(given) < 2:
            return None
        is_closed = points[0] == points[-1]
        ends = (given[-2], given[1]) if is_closed else 2 * given[[0, -1]] - given[[1, -2]]
        chords = np.diff([ends[0], *given, ends[1]], axis=0)
        times = np.sqrt(np.linalg.norm(chords, axis=1, keepdims=True))
        speeds = chords / times
        slopes = (speeds[:-1] * times[1:] + speeds[1:] * times[:-1]) / (times[:-1] + times[1:])
        legs = np.stack(
            [given[:-1], given[1:], slopes[:-1] * times[1:-1], slopes[1:] * times[1:-1]], axis=-1
        )
        shares = np.linspace(0, 1, SAMPLES_A_LEG + 1)
        samples = hermite(*np.moveaxis(legs, -1, 0)[..., None], shares)  # type: ignore
        steps = np.linalg.norm(np.diff(samples), axis=1).ravel()
        return Route(
            tuple(tuple(map(tuple, leg)) for leg in legs.tolist()),
            (0.0, *np.cumsum(steps).tolist()),
            is_closed,
        )

    def at(self, distance: float) -> Vec3:
        """The point so far along. An open route goes straight on past its ends."""
        lengths = self.lengths
        if self.is_closed:
            distance %= lengths[-1]
        sample = bisect.bisect_right(lengths, distance, 1, len(lengths) - 1) - 1
        leg, step = divmod(sample, SAMPLES_A_LEG)
        share = (distance - lengths[sample]) / (lengths[sample + 1] - lengths[sample] or 1.0)
        u = (step + share) / SAMPLES_A_LEG
        inside = clamp(u)
        x, y, z = (
            hermite(a, b, slope_a, slope_b, inside) + (u - inside) * (slope_a if u < 0 else slope_b)
            for a, b, slope_a, slope_b in self.legs[leg]
        )
        return x, y, z


@dataclass(frozen=True, slots=True)
class Rig:
    group: Group
    path: tuple[str, ...]  # the names of its points in the group
    position: Position  # where to point for a camera that makes no sense

    def at(self, moment: Moment, defaults: Values | None = None) -> Camera:
        values = self.group.at(moment, defaults)
        position, target = values["position"], values["target"]
        if self.path:
            if not (route := Route.through(tuple([values[name] for name in self.path]))):
                raise moment.failure(NO_ROUTE, self.position)
            along: Value = values.get("along", moment["progress"])
            distance = along * route.lengths[-1]
            position = route.at(distance)
            if "ahead" in values:
                target = route.at(distance + values["ahead"])
        right = None
        if values["orbit_speed"] or not values.keys().isdisjoint(ORBIT[1:]):
            position, right = _orbit(position, target, values, moment["t"])
        fov, roll = values["fov"], values["roll"]
        if values["dolly"]:
            nearer = 10 ** values["dolly"]
            x, y, z = (mix(aim, eye, 1 / nearer) for aim, eye in zip(target, position, strict=True))
            position = x, y, z
            spread = math.tan(math.radians(fov / 2)) * nearer ** clamp(values["vertigo"])
            fov = clamp(2 * math.degrees(math.atan(spread)), *BOUNDS["camera"]["fov"])
        distance = math.dist(position, target)
        if not 1e-30 < distance < 1e30:
            place = "at" if distance < 1 else "too far from"
            raise moment.failure(f"the camera is {place} its own target.", self.position)
        if amount := values["shake_amount"]:
            phase, seed = moment.time * values["shake_speed"], 3 * values["shake_seed"]
            pan, tilt, twist = (amount * noise(phase + axis / 3, seed + axis) for axis in range(3))
            right = right or _level_right(_forward(position, target))
            target, roll = _turned(position, target, right, pan, tilt), roll + twist / 2
        if right:
            roll += _roll_towards(right, _forward(position, target))
        return Camera(
            position, target, fov, roll, values["aperture"], values.get("focus", distance)
        )


def _orbit(position: Vec3, target: Vec3, values: Values, t: float) -> tuple[Vec3, Vec3]:
    """The camera's position, and the direction of its right, which holds even at the poles."""
    x, y, z = (eye - aim for eye, aim in zip(position, target, strict=True))
    radius = values.get("orbit_radius", math.hypot(x, y, z))
    # One that starts at a pole starts with the picture that it would have without an orbit.
    at_pole = 0.0 if "orbit_elevation" in values else 180.0
    angle = values.get("orbit_angle", math.degrees(math.atan2(-x, -z)) if x or z else at_pole)
    elevation = values.get("orbit_elevation", math.degrees(math.atan2(y, math.hypot(x, z))))
    angle, elevation = math.radians(angle + values["orbit_speed"] * t), math.radians(elevation)
    level = radius * math.cos(elevation)
    position = (
        target[0] - level * math.sin(angle),
        target[1] + radius * math.sin(elevation),
        target[2] - level * math.cos(angle),
    )
    return position, (-math.cos(angle), 0.0, math.sin(angle))


def _forward(position: Vec3, target: Vec3) -> Vec3:
    distance = math.dist(position, target)
    x, y, z = ((aim - eye) / distance for aim, eye in zip(target, position, strict=True))
    return x, y, z


def _level_right(forward: Vec3) -> Vec3:
    """The right of a camera with no roll."""
    level = math.hypot(forward[0], forward[2])
    return (-forward[2] / level, 0.0, forward[0] / level) if level > VERTICAL else (1.0, 0.0, 0.0)


def _roll_towards(right: Vec3, forward: Vec3) -> float:
    """The degrees of roll that keep a camera's right as given, near and past the poles.

    Elsewhere the horizon stays level: upright, or upside down after going over a pole.
    """
    level = _level_right(forward)
    along, above = (
        sum(a * b for a, b in zip(right, axis, strict=True))
        for axis in (level, cross(level, forward))
    )
    exact = math.degrees(math.atan2(-above, along))
    off_pole = smoothstep(*NEAR_POLE, math.hypot(forward[0], forward[2]))
    roll: float = mix(180 * round(exact / 180), exact, off_pole)
    return 180.0 if roll == -180 else roll


def _turned(position: Vec3, target: Vec3, right: Vec3, pan: float, tilt: float) -> Vec3:
    """The target after turning the view by some small angles, in degrees."""
    forward = tuple(aim - eye for aim, eye in zip(target, position, strict=True))
    across, upward = math.radians(pan) * math.hypot(*forward), math.radians(tilt)
    x, y, z = (
        aim + across * sideways + upward * up
        for aim, sideways, up in zip(target, right, cross(right, forward), strict=True)
    )
    return x, y, z


def read_rig(
    reader: Reader, effect: Node | None, timeline: list[Node], span: Span, position: Position
) -> Rig:
    """The camera from an effect's defaults and the timeline's mappings, weakest first."""
    form = engine_form("camera")
    weaker = form.gather(reader, effect, ["path"])
    given: Fields = {}
    is_placed = False
    for node in timeline:
        written = form.gather(reader, node, ["path"])
        if "position" in written and "path" in written:
            reader.mistakes.add('A camera takes "position" or "path", not both.', node.position)
        if "position" in written or "path" in written:
            weaker, given = (
                {n: v for n, v in d.items() if n not in MOVES} for d in (weaker, given)
            )
            is_placed = True
        if "target" in written:
            weaker.pop("ahead", None)
            given.pop("ahead", None)
        given |= written
        position = node.position
    group = form.read(reader, ("camera",), span, given, weaker)
    path, written = Group({}, {}), weaker | given
    with reader.mistakes:
        if "path" in written:
            path = _read_path(reader, written["path"], span)
        elif stray := written.get("along") or written.get("ahead"):
            raise MarchlineError('"along" and "ahead" need a "path".', stray.position)
    group = replace(group, given=group.given | MOVES) if is_placed else group
    return Rig(group.joined(path) if path.settings else group, (*path.settings,), position)


def _read_path(reader: Reader, node: Node, span: Span) -> Group:
    declared = replace(engine_form("camera").declarations["position"], name="path point")
    points = {
        f"path_{index}": Setting(
            ("camera", "path", index),
            declared,
            read_curve(reader, item, declared, span),
            item.position,
        )
        for index, item in enumerate(node.items())
    }
    fixed = {name: p.curve.value for name, p in points.items() if isinstance(p.curve, Constant)}
    if len(fixed) == len(points) and len(set(fixed.values())) < 2:
        raise MarchlineError(NO_ROUTE.capitalize(), node.position)
    return Group(points, fixed, frozenset(points.keys() - fixed.keys()))
