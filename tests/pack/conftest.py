import sys

import pytest

from sounds import drums, write_wav

TIMELINE = """title: Party
music: ../elsewhere/tune.wav
stems: {voice: voice.wav}
bpm: 120
defaults:
  camera: {position: [0, 0, 4], target: [0, 0, 0]}
  material: {color: black, emission: [0, 4, 0]}
  look: {sky: {zenith: blue, horizon: blue, ground: blue, halo: 0}}
shots:
  - {name: plugin, effect: ball, duration: 0.5, overlays: [{title: Hi, position: [0.5, 0.9]}]}
  - {name: own, effect: own.glsl, duration: 0.5, params: {radius: half(1 + loudness("voice"))}}
  - {name: installed, effect: bead, duration: 0.5}
"""
BALL = """
import json
from pathlib import Path
from marchline import Effect, Function

def animate(clock, params):
    return {"radius": json.loads((Path(__file__).parent / "data" / "size.json").read_text())}

def marchline_effects():
    return [Effect("ball", Path(__file__).with_suffix(".glsl"), animate)]

def marchline_functions():
    return [Function("half", lambda x: x / 2)]
"""
BEADS = """
from pathlib import Path
from marchline import Effect

def animate(clock, params):
    return {"radius": float(Path(__file__).with_name("radius.txt").read_text())}

def marchline_effects():
    return [Effect("bead", Path(__file__).with_name("bead.glsl"), animate)]
"""
SPHERE = "uniform float radius = 0.0;\nfloat sdf(vec3 p) { return length(p) - radius; }"


@pytest.fixture
def project(write, tmp_path, monkeypatch):
    """A green ball on blue, and its plugin folders. They also hold things that it does not need."""
    for name, text in {
        "mine/own.glsl": SPHERE,
        "mine/diary.txt": "private",
        "mine/plugins/ball.py": BALL,
        "mine/plugins/ball.glsl": SPHERE,
        "mine/plugins/data/size.json": "0.75",
        "mine/plugins/data/private.json": "1",
        "mine/plugins/unused.py": "PRIVATE = 1",
        "mine/plugins/unused_too.glsl": "float sdf(vec3 p) { return p.y; }",
        "site/beads/__init__.py": BEADS,
        "site/beads/bead.glsl": SPHERE,
        "site/beads/radius.txt": "0.5",
        "site/beads-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: beads\nVersion: 1\n",
        "site/beads-1.dist-info/entry_points.txt": "[marchline]\nbeads = beads\n",
        "elsewhere/tune.wav": "",
    }.items():
        write(name, text)
    write_wav(tmp_path / "elsewhere/tune.wav", drums(120, 0, 2))
    write_wav(tmp_path / "mine/voice.wav", drums(90, 0, 2))
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield write("mine/demo.yaml", TIMELINE), [tmp_path / "mine/plugins"]
    sys.modules.pop("beads", None)
