"""Parts in expressions, cuts, Python and shaders."""

import json
import math
from fractions import Fraction

import numpy as np
import pygame
import pytest

import marchline
from marchline.audio import drums as detector
from marchline.edit.project import Project
from marchline.pack.sources import source_files
from marchline.record.fingerprint import fingerprint
from marchline.record.formats import choose_encoding
from marchline.record.job import Job
from midis import marker, midi_bytes, name, note
from sounds import drums, tone, write_wav
from waiting import until

LEAD = [name("Lead"), note(200, 50, 60, 127), note(400, 100, 67, 64), marker(400, "drop")]
WHEELS = [[(100, bytes([0xB0, 74, 127])), (300, bytes([0xE0, 0, 0]))]]
BARS = """\
uniform vec4 melody[2];  // [notes]
void mainImage(out vec4 color, vec2 pixel) {
    color = vec4(melody[int(pixel.x)].xyz / vec3(2.0, 100.0, 1.0), 1.0);
}
"""
MIDI = "midi: tune.mid"
PLUGIN = "from marchline import Effect, Function, hookimpl\n"


@pytest.fixture(autouse=True)
def _tune(tmp_path):
    (tmp_path / "tune.mid").write_bytes(midi_bytes(LEAD + WHEELS))


@pytest.mark.parametrize(
    ("expression", "values"),  # at 0, 1, 1.5 and 2.25 s
    [
        ('hit("Lead")', [0, 1, math.exp(-4), 64 / 127 * math.exp(-2)]),
        ('hit("Lead", 2, 60)', [0, 1, math.exp(-1), math.exp(-2.5)]),
        ('hits("Lead")', [0, 1, 1, 2]),
        ('since("Lead")', [1e6, 0, 0.5, 0.25]),
        ('until("Lead")', [1, 1, 0.5, 1e6]),
        ('pitch("Lead")', [60, 60, 60, 67]),
        ('held("Lead")', [0, 1, 0, 1]),
        ('held("Lead", [60, 67])[1]', [0, 0, 0, 1]),
        ('hits("Lead:G4") + 10 * hits("lead:c4")', [0, 10, 10, 11]),
        ('cc("Lead", 74) + 2 * cc("Lead", 11)', [2, 3, 3, 3]),
        ('bend("Lead")', [0, 0, -1, -1]),
    ],
)
def test_expressions_follow_the_notes(param, expression, values):
    radius = param("radius", expression, MIDI)
    assert [radius(seconds) for seconds in (0, 1, 1.5, 2.25)] == pytest.approx(values)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ('hit("Laed")', 'There is no part "Laed". Did you mean "Lead"?'),
        ('hit("Lead:C3")', 'has no note "C3". It has C4 (60), G4 (67). Middle C is C4.'),
        ("hit(Lead)", 'Name the part in quotes, as in hit("kick").'),
        ('cc("Lead")', "Write cc(part, number)."),
        ('hti("Lead")', 'Did you mean "hit"?'),
    ],
)
def test_mistakes_have_their_line(param, refusal, expression, message):
    said = refusal(param, "radius", expression, MIDI)
    assert said.startswith("demo.yaml:5:")
    assert said.endswith(message)


def test_a_users_own_names_win(param, write):
    write(
        "plugins/mine.py",
        PLUGIN
        + "@hookimpl\ndef marchline_functions():\n    return [Function('hit', lambda x: 2 * x)]\n",
    )
    assert param("radius", "hit(pitch)", "variables: {pitch: 21}")() == 42


def test_cuts_fall_on_hits_and_a_chord_is_one(load, tmp_path):
    ticks = [0, 100, 100, 103, 250, 399, 500]
    (tmp_path / "tune.mid").write_bytes(midi_bytes([note(t, 1, 38, channel=10) for t in ticks]))
    timeline = load(f"""
        {MIDI}
        scenes: {{a: {{effect: ball.glsl}}, b: {{effect: ball.glsl, scale: 1 + hit("snare")}}}}
        shots: [{{cuts: [a, b], on: snare, duration: 1 bar}}]
    """)
    assert [(shot.name, shot.end) for shot in timeline.shots] == [
        ("a", 0.5),
        ("b", 1.25),
        ("a_2", 2),
    ]
    assert timeline.at(0.5).scene.layers[0].placement["scale"] == 2


def test_a_stem_has_its_own_onsets_and_loudness_and_travels_analysed(shot, tmp_path):
    gap = np.zeros(24000)
    write_wav(tmp_path / "voice.wav", np.concatenate([gap, tone(440, 0.5), gap, tone(220, 0.5)]))
    write_wav(tmp_path / "tune.wav", tone(5000, 2))
    timeline = shot(
        'position: [hits("voice"), pitch("voice"), loudness("voice")]\n'
        "rotation: [spectrum(0.1), spectrum(log(5000 / 40) / log(350)), 0]",
        "music: tune.wav\nstems: {voice: voice.wav}",
    )
    assert timeline.music.path.name == "tune.wav"
    assert {"voice.wav", "tune.wav"} <= {path.name for path in timeline.files}
    parts = timeline.parts
    assert parts["Voice"].onsets == pytest.approx([0.5, 1.5], abs=0.015)
    placed = [timeline.at(seconds).scene.layers[0].placement for seconds in (0.25, 0.75, 1.75)]
    wanted = np.array([(0, 69, 0), (1, 69, 1), (2, 57, 1)])
    assert [each["position"] for each in placed] == pytest.approx(wanted, abs=0.02)
    assert placed[1]["rotation"][0] < 0.1 < 0.5 < placed[1]["rotation"][1]


def test_drums_are_found_in_the_music_once_and_only_when_used(param, tmp_path, monkeypatch):
    runs, detect = [], detector.detect_drums
    monkeypatch.setattr(detector, "detect_drums", lambda *a: runs.append(1) or detect(*a))
    write_wav(tmp_path / "tune.wav", drums(120, 0.26, 4))
    top = f"{MIDI}\nmusic: tune.wav"
    param("radius", 'hit("Lead") + bass', top)()
    assert runs == []
    assert param("radius", 'since("kick")', top)(2.46) == pytest.approx(0.2, abs=0.05)
    assert param("radius", 'until("hat")', top)(1) < 0.3
    assert runs == [1]


def test_animate_hears_the_same_parts(load, write, refusal):
    plugin = PLUGIN + (
        "def animate(clock, params):\n"
        "    return {'radius': clock.hit('Lead', 0) + clock.notes('Lead', 2)[1, 1]}\n"
        "@hookimpl\n"
        "def marchline_effects():\n"
        "    return [Effect('heard', '../ball.glsl', animate)]\n"
    )
    text = f"{MIDI}\nshots: [{{effect: heard, duration: 4}}]"
    write("plugins/heard.py", plugin)
    timeline = load(text)
    assert timeline.at(3).scene.layers[0].effect.values["radius"] == 64 / 127 + 60
    assert list(timeline.parts.used) == ["Lead"]
    write("plugins/heard.py", plugin.replace("hit('Lead'", "hit('Leads'"))
    assert 'Did you mean "Lead"?' in refusal(load, text)


def test_a_shader_reads_each_recent_note(load, write, refusal, caplog):
    write("bars.glsl", BARS)
    text = f"{MIDI}\nshots: [{{effect: bars.glsl, duration: 4, params: {{melody: Lead}}}}]"
    with marchline.Renderer(load(text), (2, 1)) as renderer:
        seen = renderer.frame(2.5)[0] / 255 * [2, 100, 1]
    assert seen == pytest.approx(np.array([(0.5, 67, 0.5), (1.5, 60, 1)]), rel=0.03)
    assert refusal(load, text.replace("Lead", "Led")).startswith("demo.yaml:2:")
    unnamed = load(text.replace("melody: Lead", ""))
    assert not unnamed.at(3).scene.image.effect.values["melody"][:, 2].any()
    assert 'until "melody: PART"' in caplog.text


def test_an_overlay_that_swells_with_a_hit_knows_its_greatest_size(shot):
    timeline = shot('overlays:\n  - {title: Hi, size: 0.1 + 0.1 * hit("Lead", 50)}', MIDI)
    assert timeline.at(0).overlays[0].largest() == pytest.approx(0.2)


@pytest.fixture
def band(shot, tmp_path):
    """A timeline that follows a MIDI track, a stem and a drum in the music."""
    write_wav(tmp_path / "tune.wav", drums(120, 0.26, 2))
    write_wav(tmp_path / "voice.wav", tone(440, 0.5))
    follows = 'position: [hit("Lead"), loudness("voice"), since("kick")]'
    return shot(follows, f"{MIDI}\nmusic: tune.wav\nstems: {{voice: voice.wav}}")


def test_an_archive_has_the_notes_but_no_stem(band):
    assert "tune.mid" in source_files(band, [])
    assert not [name for name in source_files(band, []) if name.endswith(".wav")]


@pytest.mark.parametrize("changed", ["tune.mid", "voice.wav"])
def test_a_saved_file_reloads_the_editor_and_changes_a_recordings_fingerprint(band, changed):
    def stamp(timeline):
        return fingerprint(
            Job(timeline, choose_encoding(".mp4"), (16, 16), Fraction(30), 0, 1, 1, 0)
        )

    project, file = Project(band.path), band.path.with_name(changed)
    before = stamp(project.timeline)
    if changed == "tune.mid":
        file.write_bytes(midi_bytes([*LEAD, note(1500, 1, 60)]))
    else:
        write_wav(file, tone(220, 0.6))
    parts = project.timeline.parts
    until(lambda: project.refresh() and project.timeline.parts is not parts)
    heard = project.timeline.parts
    assert (len(heard["Lead"].onsets), heard["voice"].pitches[0]) in [(3, 69), (2, 57)]
    assert stamp(project.timeline) != before


def test_the_command_lists_and_draws_the_parts_in_spite_of_a_mistake(cli, write, tmp_path):
    shots = [{"effect": "blobs", "duration": 4, "scale": '1 + hit("Laed")'}]
    write("demo.yaml", json.dumps({"midi": "tune.mid", "shots": shots}))
    result = cli("parts", "demo.yaml", "-o", "parts.png")
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert rows[1] == "Lead 2 C4 to G4 0:01.00 0:02.00 MIDI track 1 74 bend"
    assert rows[-1] == "drop 0:02.00 1 bars"
    assert (result.returncode, 'Did you mean "Lead"?' in result.stderr) == (1, True)
    lane = pygame.surfarray.array3d(pygame.image.load(tmp_path / "parts.png"))[190:, -70:]
    lit = np.flatnonzero(lane.max(axis=(1, 2)) > 100) / len(lane) * 4
    assert np.unique(lit // 0.05 * 0.05)[[0, -1]] == pytest.approx([1, 2.45], abs=0.051)
    assert not ((lit > 1.3) & (lit < 1.95)).any()
