"""Moving the camera on screen: what is written shows that view, and keeps the camera's motion."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marchline.edit import camera
from marchline.edit.adjustment import Adjustment
from marchline.edit.rig import move_camera, steady_camera
from marchline.edit.tuning import write_constants, write_keys
from marchline.timeline import load

HEAD = "defaults: {effect: ball.glsl, duration: 8}\nshots:\n"
ORBIT = """  - camera:
      position: [0, 2, -6]
      orbit:
        angle: {keys: [{at: 0, value: 0}, {at: 4, value: 90}, {at: 8, value: 360}]}
        elevation: 20 + 10 * sin(t)
"""
KEYED = "{keys: [{at: 0, value: [0, 1, 5]}, {at: 8, value: [4, 1, 3]}]}"
PATH = "[[0, 1, 5], [4, 1 + 0.1 * t, 3], [5, 0, -2]]"
RIGS = {
    "still": HEAD + "  - {}\n",
    "orbit": HEAD + ORBIT,
    "speed": HEAD + "  - camera: {orbit: {speed: 30}, dolly: 0.02 * t, vertigo: 1}\n",
    "breathing": HEAD + "  - camera: {orbit: {speed: 9, radius: 5 + sin(t)}}\n",
    "keys": HEAD + f"  - camera: {{position: {KEYED}, shake: {{amount: 0}}}}\n",
    "vector": HEAD + "  - camera:\n      position: vec3(t, 1, 5) if t < 9 else 0 * vec3(t)\n",
    "rising orbit": HEAD + "  - camera: {position: [0, t / 4, 5], orbit: {speed: 20}}\n",
    "path": HEAD + f"  - camera: {{path: {PATH}}}\n",
    "ahead": HEAD + f"  - camera: {{path: {PATH}, ahead: 1}}\n",
    "inherited": HEAD.replace(
        "8}", f"8, camera: {{path: {PATH}, along: progress ^ 2, dolly: t / 50}}}}"
    )
    + "  - {}\n",
    "swaying target": HEAD + ORBIT + "    effect: csg\n",
    "bundled": HEAD + "  - effect: csg\n",
    "plugin": HEAD + "  - effect: mandelbulb_zoom\n",
}


def open_space(point):
    return math.inf


MOVES = {
    "orbit": lambda seen: camera.orbited(seen, 0.4, -0.2),
    "wheel": lambda seen: camera.dollied(seen, -1, open_space),
    "look": lambda seen: camera.turned(seen, 0.2, 0.1),
    "fly": lambda seen: camera.moved(seen, (1, 1, 0), 0.05, open_space),
}


def cameras(timeline):
    return [timeline.at(seconds).scene.camera for seconds in (0, 1.5, 3, 6, 7.9)]


def points(each):
    return np.array([(one.position, one.target) for one in each])


@pytest.mark.parametrize("rig", RIGS)
def test_the_view_is_written_and_the_motion_stays(open_session, rig):
    session = open_session(RIGS[rig])
    for name, move in MOVES.items():
        before = points(cameras(session.timeline))
        session.playhead.seek(3)
        for _ in range(2):
            wanted = move(steady_camera(session))
            move_camera(session, wanted)
        seen = session.frame().scene.camera
        assert math.dist(seen.position, wanted.position) < 0.02, name
        assert seen.position != pytest.approx(before[2, 0]) or seen.target != pytest.approx(
            before[2, 1]
        )
        if rig != "ahead":  # which looks a fixed length along a path that has been scaled
            assert math.dist(seen.target, wanted.target) < 0.02, name
        write_constants(session)
        after = points(cameras(session.timeline))
        assert after[2] == pytest.approx(points([seen])[0], abs=0.02), name
        if (rig, name) not in (("plugin", "look"), ("plugin", "fly")):  # a target has been set
            travel = [np.linalg.norm(np.diff(each[:, 0], axis=0)) for each in (before, after)]
            assert 0.6 * travel[0] <= travel[1] <= 1.7 * travel[0], name


def test_the_wheel_widens_an_orbit_and_leaves_its_keys_and_expression(open_session):
    session = open_session(HEAD + ORBIT)
    move_camera(session, MOVES["wheel"](steady_camera(session)))
    write_constants(session)
    assert session.project.path.read_text() == HEAD + ORBIT + "        radius: 7.589\n"


def test_a_drag_shifts_an_orbits_keys_and_expression(open_session):
    session = open_session(HEAD + ORBIT)
    move_camera(
        session, camera.orbited(steady_camera(session), math.radians(-15), math.radians(-5))
    )
    write_constants(session)
    expected = ORBIT.replace("value: 0", "value: 15").replace("90", "105").replace("360", "375")
    assert session.project.path.read_text() == HEAD + expected.replace("20 +", "25 +")


def test_keys_build_a_flight_through_each_view(open_session):
    session, views = open_session(RIGS["still"]), {}
    for seconds, move in (0, None), (2, "orbit"), (5, "look"), (3, "fly"), (5, "wheel"):
        session.playhead.seek(seconds)
        views[seconds] = MOVES[move](steady_camera(session)) if move else steady_camera(session)
        if move:
            move_camera(session, views[seconds])
            write_keys(session)
    flown = [load(session.project.path).at(seconds).scene.camera for seconds in views]
    assert points(flown) == pytest.approx(points(views.values()), abs=2e-3)


def test_a_key_on_an_orbit_leaves_the_start_of_the_shot(open_session):
    session = open_session(RIGS["speed"])
    views = [steady_camera(session)]
    session.playhead.seek(3)
    move_camera(session, MOVES["wheel"](MOVES["orbit"](steady_camera(session))))
    views.append(steady_camera(session))
    write_keys(session)
    flown = [load(session.project.path).at(seconds).scene.camera for seconds in (0, 3)]
    assert points(flown) == pytest.approx(points(views), abs=2e-3)


def test_aiming_refocuses_a_lens_that_has_a_focus(open_session):
    session = open_session(HEAD + "  - camera: {focus: 9 + t}\n")
    move_camera(session, replace(steady_camera(session), target=(0, 0, 1)), refocus=True)
    write_constants(session)
    assert "(9 + t) * 0.3333" in session.project.path.read_text()


TEXTS = [
    "2",
    "t",
    "-t",
    "1 - t",
    "t - 1",
    "t * 2",
    "t ^ 2",
    "2 ** t",
    "t * -2",
    "t / 2 * 4",
    "t * 2 - 1",
]
TEXTS += [
    "1 + t if t < 9 else 2 + 1",
    "t > 1",
    "max(t, 1) - 1e-1",
    "2 * (t + 1)",
    "t % 2",
    "t ** 2",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(TEXTS),
    st.lists(st.tuples(st.sampled_from([0, -1.5, 0.25]), st.sampled_from([1, 0.5, 3])), max_size=3),
)
def test_an_adjusted_expression_has_the_adjusted_value(text, steps):
    def value(text):
        return eval(text.replace("^", "**"), {"t": 2.5})

    expected = value(text)
    for offset, scale in steps:
        text, expected = Adjustment(offset, scale).written(text), expected * scale + offset
    assert value(text) == pytest.approx(expected)
