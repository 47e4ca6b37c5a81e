import pickle
import pickletools
import shutil
from fractions import Fraction
from pathlib import PureWindowsPath

import pytest

import marchline
from marchline import MarchlineError
from marchline.record.formats import choose_encoding
from marchline.record.job import Job
from marchline.record.payload import Payload, relative
from sounds import tone, write_wav

PLUGIN = """
from pathlib import Path
from marchline import Function
size = float(({folder} / "size.txt").read_text())
marchline_functions = lambda: [Function("size", lambda: size)]
"""


@pytest.fixture
def payload(write, tmp_path):
    def payload(data_folder="Path(__file__).parent"):
        far = write("home/far/far.glsl", '#include "part.glsl"')
        write("home/far/part.glsl", "float sdf(vec3 p) { return p.y; }")
        write("home/lib/lone.glsl", "float sdf(vec3 p) { return p.x; }")
        write("home/lib/size.py", PLUGIN.format(folder=data_folder))
        write("home/lib/size.txt", "0.25")
        write("home/lib/unused.py", "PRIVATE = 1")
        write("home/demo/diary.txt", "private")
        write_wav(tmp_path / "home/tune.wav", tone(440, 1))
        sized = "{effect: blobs, params: {radius: size()}}"
        shots = f"[{{effect: '{far}'}}, {{effect: lone}}, {sized}]"
        text = f"music: ..\\tune.wav\ndefaults: {{duration: 1}}\nshots: {shots}"
        plugins = [tmp_path / "home/lib"]
        timeline = marchline.load(write("home/demo/a.yaml", text), plugins)
        job = Job(timeline, choose_encoding(".mp4"), (64, 36), Fraction(10), 0, 3, 1, 180)
        return Payload.of(job, plugins)

    return payload


def test_only_used_files_travel_and_load_with_no_shared_disk(payload, tmp_path):
    sent = pickle.dumps(payload())
    shutil.rmtree(tmp_path / "home")
    assert not [word for _, word, _ in pickletools.genops(sent) if str(word).startswith("pathlib")]
    assert set(pickle.loads(sent).files) == {
        *("a.yaml", "../tune.wav", "../far/far.glsl", "../far/part.glsl"),
        *("../lib/lone.glsl", "../lib/size.py", "../lib/size.txt"),
    }
    job = pickle.loads(sent).unpack(tmp_path / "worker")
    assert [path.name for path in tmp_path.iterdir()] == ["worker"]
    assert job.timeline.at(2.5).scene.layers[0].effect.values["radius"] == 0.25
    assert (job.count, job.timeline.music.duration) == (30, 1)


def test_a_worker_whose_plugin_finds_other_data_is_refused(payload, write, tmp_path):
    sent = payload(f"Path({str(tmp_path / 'home/lib')!r})")
    write("home/lib/size.txt", "0.5")
    with pytest.raises(MarchlineError, match=r"size\.txt differs"):
        sent.unpack(tmp_path / "worker")


def test_a_file_on_another_drive_has_a_place_on_any_system():
    place = relative(PureWindowsPath(r"D:\music\a.ogg"), PureWindowsPath(r"C:\demo"))
    assert place.startswith("../") and place.endswith("/music/a.ogg") and ":" not in place
