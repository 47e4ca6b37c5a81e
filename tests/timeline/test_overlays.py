import numpy as np
import pytest

from pictures import encoded

PIXEL = encoded(np.zeros((1, 1), np.uint8))


def test_a_title_fades_between_from_and_to_and_is_in_every_frame(shot):
    timeline = shot("overlays: {title: No, from: 1 bar, to: 75%, fade: {in: 1, out: 2}}")
    overlays = [timeline.at(t).overlays for t in (0, 2.5, 3.5, 5, 7)]
    assert [(o.content, o.opacity) for (o,) in overlays] == [
        ("No", opacity) for opacity in (0, 0.5, 1, 0.5, 0)
    ]


def test_text_with_no_times_cuts_with_its_shot(shot):
    timeline = shot("overlays: [{text: 1:30}]")
    assert [(o.content, o.opacity) for t in (0, 8) for o in timeline.at(t).overlays] == [
        ("1:30", 1)
    ] * 2


@pytest.mark.parametrize(
    ("kind", "axis", "text"), [("credits", 1, "a\n\nb"), ("scroller", 0, "a  b")]
)
def test_moving_text_starts_and_ends_just_outside_the_picture(shot, kind, axis, text):
    timeline = shot(f"overlays: {{{kind}: [a, '', b], position: [0.3, 0.3]}}")
    (first,), (last,) = timeline.at(0).overlays, timeline.at(8).overlays
    assert (first.position[axis], first.anchor[axis]) == (1, 0)
    assert (last.position[axis], last.anchor[axis]) == (0, 1)
    assert (last.position[1 - axis], last.content) == (0.3, text)


def test_still_text_fits_the_picture_unless_told_not_to(shot):
    timeline = shot("overlays: [{title: a}, {credits: a}, {scroller: a}, {title: a, fit: false}]")
    assert [overlay.fit for overlay in timeline.at(1).overlays] == [True, True, False, False]


def test_the_largest_size_is_known_in_every_frame(shot):
    size = "{keys: [{at: 2, value: 0.1}, {at: 3.1, value: 0.4}, {at: 4, value: 0.1}]}"
    timeline = shot(f"overlays: {{title: Big, from: 2, size: {size}}}")
    assert {timeline.at(t).overlays[0].largest() for t in (0, 3, 7)} == {0.4}


def test_text_follows_a_transition_unless_it_belongs_to_the_demo(load, write):
    write("logo.png", PIXEL)
    timeline = load("""
        defaults: {effect: ball.glsl, duration: 4}
        overlays: {logo: logo.png, from: 1, to: new}
        shots:
          - {overlays: {title: Old}}
          - {name: new, overlays: {title: New}, transition: {type: crossfade, duration: 2}}
          - {}
    """)
    old, new, logo = timeline.at(4.5).overlays
    assert [old.opacity, new.opacity, logo.opacity] == [0.75, 0.25, 1]
    assert (old.content, logo.content.data) == ("Old", PIXEL)
    assert timeline.at(8).overlays[0].opacity == 0
