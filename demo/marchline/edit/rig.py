"""A move of the camera on screen, as changes to the settings that place it.

Keys, expressions, orbits and paths are shifted as a whole, so the camera keeps its motion.
"""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from marchline.edit.adjustment import Adjustment
from marchline.edit.camera import as_vec3, distance
from marchline.edit.changes import Change
from marchline.edit.session import Session
from marchline.edit.snapshot import Scope, Snapshot, levels
from marchline.edit.space import rotation
from marchline.glsl import Value
from marchline.timeline import Shot
from marchline.timeline.camera import MOVES
from marchline.timeline.curves import Constant
from marchline.timeline.frame import Camera, Vec3
from marchline.timeline.moment import KeyPath

POSITION: KeyPath = ("camera", "position")
TARGET: KeyPath = ("camera", "target")
FOCUS: KeyPath = ("camera", "focus")
ANGLE, ELEVATION, RADIUS = (("camera", "orbit", name) for name in ("angle", "elevation", "radius"))
SPEED, DOLLY = ("camera", "orbit", "speed"), ("camera", "dolly")
AHEAD, SHAKE = ("camera", "ahead"), ("camera", "shake", "amount")
SAME = 1e-9


def steady_camera(session: Session) -> Camera:
    """The camera at the playhead, without its shake."""
    shot = session.shot
    overrides = {shot.index: session.overrides(shot) | {SHAKE: Constant(0.0)}}
    return session.timeline.at(session.playhead.seconds, overrides).scene.camera


def move_camera(session: Session, to: Camera, gap: float = math.inf, refocus: bool = False) -> None:
    """`gap` is the way to the nearest surface, which decides how many digits are written."""
    for path, change in _changes(session, to, gap).items():
        session.change(path, change)
    focus = session.snapshot.settings(session.shot)[FOCUS]
    if refocus and (focus.curve or FOCUS in session.changes.of(session.shot)):
        now = session.shown(focus) or 1.0
        session.changes.add(session.shot, FOCUS, Adjustment(scale=distance(to) / now))


def implied(snapshot: Snapshot, shot: Shot, path: KeyPath) -> float | None:
    """An orbit's angle, elevation or radius that is not given, as it is when the shot starts."""
    settings, start = snapshot.settings(shot), shot.origin.clock[0]
    if path not in (ANGLE, ELEVATION, RADIUS):
        return None
    eye, aim = (
        snapshot.timeline.value(shot, settings[each], start) or 0.0 for each in (POSITION, TARGET)
    )
    return float(f"{_spherical(np.subtract(eye, aim))[path]:.5g}")


def inherited_motion(
    snapshot: Snapshot, shot: Shot, written: Collection[KeyPath], scope: Scope
) -> tuple[KeyPath, list[KeyPath]]:
    """A level that gives a position or a path cancels the orbit and dolly of weaker ones. Returns
    the level that this write makes do so, and the settings that it therefore needs a copy of."""
    placing = [path for path in written if path[:2] in (POSITION, ("camera", "path"))]
    if not placing:
        return (), []
    level = snapshot.level(shot, placing[0], scope)
    holders = levels(shot)[: levels(shot).index(level) + 1]

    def is_weaker(path: KeyPath) -> bool:
        origin = snapshot.origin(shot, path) or ()
        return not any(origin[: len(holder)] == holder for holder in holders)

    moves = (each for name, each in shot.rig.group.settings.items() if name in MOVES)
    paths = (each.path for each in moves if each.position and each.path != POSITION)
    return level, [path for path in paths if is_weaker(path)]


def _changes(session: Session, to: Camera, gap: float) -> dict[KeyPath, Change]:
    shot, settings = session.shot, session.snapshot.settings(session.shot)
    camera = {path: each for path, each in settings.items() if path[0] == "camera"}
    now: dict[KeyPath, Value] = {path: session.shown(each) for path, each in camera.items()}
    seen, points = steady_camera(session), [path for path in camera if path[1] == "path"]
    # The dolly comes last, so the other settings place the camera as it would be without one.
    old, new = (np.subtract(c.position, c.target) * 10 ** now[DOLLY] for c in (seen, to))
    before, after = _spherical(old), _spherical(new)
    shift = np.subtract(to.target, seen.target)
    turn = (after[ANGLE] - before[ANGLE] + 180) % 360 - 180
    tilt, scale = after[ELEVATION] - before[ELEVATION], after[RADIUS] / before[RADIUS]
    detail = min(max(gap, 1e-9), distance(to))
    digits = 3 - math.floor(math.log10(detail))
    angle_digits = 2 + math.floor(math.log10(distance(to) / detail))
    is_upside_down = math.cos(math.radians(now[ELEVATION] or 0)) < 0
    orbit: dict[KeyPath, Adjustment] = {
        ANGLE: Adjustment(turn, digits=angle_digits),
        ELEVATION: Adjustment(-tilt if is_upside_down else tilt, digits=angle_digits),
        RADIUS: Adjustment(scale=scale, digits=digits),
    }
    given = {path for path in orbit if now[path] is not None}
    # A plugin's animate() can place the camera too, and a written position would stop that.
    is_driven = (
        not points
        and not camera[POSITION].position
        and not given
        and not np.allclose(now[POSITION], seen.target + old)
    )
    # Otherwise the coordinates that the orbit does not give follow a motion, and must stay open.
    is_still = not points and isinstance(camera[POSITION].curve, Constant)
    is_still &= bool(given) or isinstance(camera[TARGET].curve, Constant)
    is_orbit, is_shifted = bool(given or now[SPEED] or is_driven), bool(shift.any())

    changes: dict[KeyPath, Change] = {}
    if (is_shifted or not (is_orbit or points)) and now[AHEAD] is None:
        is_plugins = not camera[TARGET].position and not np.allclose(now[TARGET], seen.target)
        changes[TARGET] = (
            Constant(to.target) if is_plugins else Adjustment(as_vec3(shift), 1, digits)
        )
    for path, adjustment in orbit.items():
        has_changed = abs(adjustment(1.0) - 1) > SAME
        if path in given and has_changed:
            changes[path] = adjustment
        elif path not in given and is_orbit and is_still and (has_changed or is_shifted):
            spun = now[SPEED] * (session.playhead.seconds - shot.origin.clock[0])
            start = (after[path] - spun + 180) % 360 - 180 if path == ANGLE else after[path]
            changes[path] = Constant(adjustment.rounded(start))
    if (is_orbit and is_still) or len(given) == len(orbit):
        return changes

    # What the orbit does not take up goes to the position, or to every point of the path.
    if points and not is_orbit and math.dist(to.position, seen.position) < SAME * distance(to):
        if now[AHEAD] is None and not now[DOLLY]:
            return changes  # only looking round
        scale = 1.0
    turn, tilt = turn * (ANGLE not in given), tilt * (ELEVATION not in given)
    matrix = _rotation(old if points else np.subtract(now[POSITION], seen.target), turn, tilt)
    matrix *= 1.0 if RADIUS in given else scale
    pivots = (seen.target, to.target) if is_orbit else (seen.target + old, to.target + new)
    for path in points or [POSITION]:
        offset = pivots[1] + matrix @ np.subtract(now[path], pivots[0]) - now[path]
        changes[path] = Adjustment(as_vec3(offset), 1, digits)
    return changes


def _spherical(offset: Vec3 | NDArray[np.float64]) -> dict[KeyPath, float]:
    """An offset from the target, as an orbit's settings."""
    x, y, z = offset
    return {
        ANGLE: math.degrees(math.atan2(-x, -z)),
        ELEVATION: math.degrees(math.atan2(y, math.hypot(x, z))),
        RADIUS: math.hypot(x, y, z),
    }


def _rotation(offset: NDArray[np.float64], turn: float, tilt: float) -> NDArray[np.float64]:
    """The matrix that adds so many degrees to an offset's angle and elevation."""
    angle = _spherical(offset)[ANGLE]
    return rotation(tilt, angle + turn, 0) @ rotation(0, -angle, 0)
