"""Any sequence of edits leaves a file that loads and has its comments, and can be undone."""

import contextlib
import math
import random
import re

import pytest

from edit.tangled import TANGLED
from marchline.edit import adding, arranging, camera, tuning
from marchline.edit.adding import Addition
from marchline.edit.adjustment import Adjustment
from marchline.edit.keys import KeyEdit, KeyId, tracks
from marchline.edit.outline import outline
from marchline.edit.rig import move_camera, steady_camera
from marchline.edit.snapshot import Scope
from marchline.edit.text.document import TANGLED as CANNOT_BE_WRITTEN
from marchline.errors import MarchlineError
from marchline.timeline import load
from marchline.timeline.curves import Constant
from marchline.timeline.easing import Bezier

ANCHORED = """bpm: 120  # fast
scenes:
  # the first scene
  one: &one
    effect: ball.glsl  # its effect
    params: {radius: {keys: [{at: 0, value: 1}, {at: 50%, value: 2}, {at: 3 bars, value: 1}]}}
  two: {<<: *one, scale: 2}
overlays:
  - {text: Hello, from: 1 beat, to: 3}  # over all
shots:
  # the opening
  - &opening
    effect: ball.glsl
    duration: 0:04  # by the clock
    look: &dusk
      exposure: &dim 0.5  # dim
      lights:
        - {intensity: 2}  # a lamp
    overlays:
      - title: |
          Two # lines
          of text
        from: 1 beat
      # under the title

  - {scene: one, duration: 2 bars, transition: {type: wipe, duration: 1 beat}}  # a cut

  - <<: *opening
    name: again  # named
    scale: *dim

  - {cuts: [one, two], every: [3 beats, 1 beat], duration: 2 bars}
  # the end
  - duration: 3500 ms
    effect: ball.glsl
    look: *dusk
# after all
"""
BRACKETED = """defaults: {effect: ball.glsl, duration: 3}  # for all
shots: [
  &a {scale: 2, post: bloom},  # first
  {name: b, overlays: {text: Hi}},  # second
  *a]
"""
ADDITIONS = [
    *[("shot", "ball.glsl"), ("layer", "ball.glsl"), ("filter", "vignette"), ("light", "")],
    *[("transition", "fade"), ("overlay", "title")],
]


def edit_at_random(session, chance):
    shot = chance.choice(session.timeline.shots)

    def moment(late=1.0):
        return shot.start + chance.randint(1, round(11 * late)) / 12 * shot.duration

    session.playhead.seek(moment())
    session.scope = chance.choice([*Scope])
    keyed = [each for each in shot.settings if each.key_times]
    numbers = [s for s in shot.settings if s.declaration.type == "float" and s.curve]
    verb = chance.choice(
        ["tune", "key", "fly", "resize", "move", "duplicate", "delete", "split", "add", "add"]
        + ["remove"]
        + ["drag keys", "remove keys"] * bool(keyed)
        + ["transition"] * bool(shot.entrance)
        + ["overlay"] * bool(shot.captions)
    )
    if verb in ("tune", "key"):
        session.change(chance.choice(numbers).path, Constant(chance.randint(1, 9) / 10))
        (tuning.write_constants if verb == "tune" else tuning.write_keys)(session)
    elif verb == "fly":
        seen = camera.orbited(steady_camera(session), chance.random(), 0.1)
        move_camera(session, camera.dollied(seen, -1, lambda _: math.inf))
        chance.choice([tuning.write_constants, tuning.write_keys])(session)
    elif verb == "resize":
        arranging.resize(session, shot, moment(1.3), rolls=chance.random() < 0.5)
    elif verb == "move":
        arranging.move(session, shot, chance.choice(session.timeline.shots).origin.entry)
    elif verb in ("duplicate", "delete"):
        getattr(arranging, verb)(session, shot)
    elif verb == "split":
        arranging.split(session, shot, moment())
    elif verb == "add":
        adding.add(session, Addition(*chance.choice(ADDITIONS), ""))
    elif verb == "remove":
        items = [each.item for each in outline(session.snapshot, shot).values() if each.item]
        for item in chance.sample(items, bool(items)):
            adding.remove(session, item)
    elif verb == "transition":
        arranging.resize_transition(session, shot, moment())
    elif verb == "overlay":
        start = moment()
        arranging.retime_overlay(session, shot, 0, start, start + 0.25)
    else:
        session.selected = (setting := chance.choice(keyed)).path
        ids = [
            KeyId(t, n) for t, keys in tracks(setting.curve).items() for n in range(len(keys.times))
        ]
        ids = chance.sample(ids, chance.randint(1, len(ids)))
        ease = chance.choice([None, "out_back", Bezier(0.1, 0.2, 0.3, 1)])
        if verb == "remove keys":
            tuning.remove_keys(session, ids)
        else:
            tuning.edit_keys(
                session, {key: KeyEdit(moment(), Adjustment(0.125), ease) for key in ids}
            )


def comments(text):
    return set(re.findall(r"(?:^ *|  )(# [^\r\n]*)", text, re.MULTILINE))


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits(open_session, seed):
    text = (ANCHORED, TANGLED, BRACKETED)[seed % 3].replace("\n", "\r\n" if seed % 2 else "\n")
    session, chance = open_session(text), random.Random(seed)
    path = session.project.path
    for _ in range(14):
        before = path.read_bytes()
        try:
            edit_at_random(session, chance)
        except MarchlineError as refusal:
            assert refusal.message != CANNOT_BE_WRITTEN, before.decode()
            assert path.read_bytes() == before
            session.revert()
        now = path.read_bytes().decode()
        assert comments(now) >= comments(text)
        assert now.count("\r") == now.count("\n") * (seed % 2)
    assert load(path).duration == session.timeline.duration
    assert len(session.project.done) >= 7
    with contextlib.suppress(MarchlineError):
        while True:
            session.undo()
    assert path.read_bytes() == text.encode()
