import struct
import subprocess
import sys

import av
import numpy as np
import pytest

from marchline import MarchlineError
from marchline.audio import RATE, open_music
from marchline.errors import Position
from sounds import tone, write_wav


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MARCHLINE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "music"


def encode(path, codec, rate, layout, samples):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        planes = np.tile(samples.astype(np.float32), (stream.layout.nb_channels, 1))
        frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode()])
    return path


def pitch(samples):
    return np.argmax(abs(np.fft.rfft(samples[:, 0]))) * RATE / len(samples)


def module():
    """A ProTracker module of one pattern, which holds a 32-byte square wave on C-2."""
    instruments = struct.pack(">22sHBBHH", b"", 16, 0, 64, 0, 16) + bytes(30 * 30)
    pattern = struct.pack(">HH", 428, 0x1000).ljust(1024, b"\0")
    header = bytes(20) + instruments + b"\1\0" + bytes(128) + b"M.K."
    return header + pattern + b"\x60" * 16 + b"\xa0" * 16


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.wav", "pcm_s24le", 96000, "stereo"),
        ("é 曲.FLAC", "flac", 22050, "mono"),
        ("a.ogg", "libopus", 48000, "stereo"),
        ("a.mp3", "libmp3lame", 44100, "stereo"),
        ("a.m4a", "aac", 44100, "mono"),
    ],
)
def test_a_tone_keeps_its_pitch_level_and_moment(tmp_path, name, codec, rate, layout):
    samples = np.concatenate([np.zeros(rate // 2), tone(1000, 1, rate)])
    music = open_music(encode(tmp_path / name, codec, rate, layout, samples))
    middle = music.samples(36000, 24000)
    assert music.duration == pytest.approx(1.5, abs=0.03)
    assert pitch(middle) == 1000
    assert middle.std(axis=0) == pytest.approx(0.5 / np.sqrt(2), rel=0.06)
    assert np.argmax(music.samples(0, RATE)[:, 0] > 0.25) / RATE == pytest.approx(0.5, abs=0.001)


def test_tags_in_an_old_encoding_do_no_harm(tmp_path, write):
    plain = write_wav(tmp_path / "plain.wav", tone(440, 0.5)).read_bytes()
    tags = b"INFOINAM" + struct.pack("<I", 6) + "Déjà!\0".encode("latin-1")
    body = plain[8:36] + b"LIST" + struct.pack("<I", len(tags)) + tags + plain[36:]
    tagged = write("tagged.wav", b"RIFF" + struct.pack("<I", len(body)) + body)
    assert open_music(tagged).duration == 0.5


def test_a_tracker_module_is_rendered_with_no_sound_device(write):
    music = open_music(write("tune.MOD", module()))
    assert music.duration == pytest.approx(
        64 * 6 / 50, abs=0.1
    )  # rows, ticks a row, ticks a second
    assert pitch(music.samples(RATE, RATE)) == pytest.approx(3546895 / 428 / 32, abs=3)


def test_files_joined_end_to_end_can_change_their_rate(tmp_path, write):
    parts = [
        encode(tmp_path / f"{r}.mp3", "libmp3lame", r, "stereo", tone(r / 50, 1, r))
        for r in (44100, 32000)
    ]
    music = open_music(write("both.mp3", b"".join(part.read_bytes() for part in parts)))
    assert pitch(music.samples(12000, 24000)) == pytest.approx(882, abs=2)
    assert pitch(music.samples(60000, 24000)) == pytest.approx(640, abs=2)


def test_samples_are_exact_in_the_flac_too_and_silent_past_the_ends(tmp_path):
    noise = np.random.default_rng(0).integers(-32768, 32768, (70001, 2)) / 32768
    music = open_music(write_wav(tmp_path / "a.wav", noise))
    assert np.array_equal(music.samples(-3, 70008), np.pad(noise, [(3, 4), (0, 0)]))
    assert not music.samples(10**9, 5).any()
    assert np.array_equal(open_music(music.playable).samples(0, 70001), noise)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.ogg", None, "(No such file|not found|cannot find)"),
        ("https://127.0.0.1/a.mp3", None, "URL"),
        (".", None, "not a file"),
        ("a.wav", b"", "empty"),
        ("a.M3U", b"real.wav\n", "playlist"),
        ("a.mp3", b"\xef\xbb\xbf#EXTM3U\nreal.wav\n", "playlist"),
        ("a.wav", b"ffconcat version 1.0\nfile real.wav\n", "playlist"),
        ("a.ogg", b"words " * 100, "damaged, or is not wav"),
        ("a.xm", b"words " * 100, "not a tracker module"),
    ],
)
def test_what_is_not_music_is_refused_where_it_was_named(tmp_path, write, name, content, cause):
    write_wav(tmp_path / "real.wav", tone(440, 0.1))
    path = tmp_path / name if content is None else write(name, content)
    with pytest.raises(MarchlineError, match=f"demo.yaml:2:8: .*{cause}"):
        _ = open_music(path, Position(tmp_path / "demo.yaml", 2, 8)).duration


def test_the_cache_goes_by_content_and_a_warm_one_needs_no_decoder(tmp_path):
    path = write_wav(tmp_path / "a.wav", tone(440, 1))
    assert open_music(path).duration == 1
    assert open_music(write_wav(path, tone(440, 2))).playable.exists()
    check = (
        "import sys; from marchline.audio import open_music; m = open_music(sys.argv[1]);"
        "m.playable, m.analysis; print(m.duration, {'av', 'pygame'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", check, path.rename(tmp_path / "b.wav")])
    assert output.split() == [b"2.0", b"set()"]


def test_a_file_that_changes_midway_does_not_poison_the_cache(tmp_path, cache_folder):
    music = open_music(write_wav(tmp_path / "a.wav", tone(440, 1)))
    assert music.digest
    write_wav(music.path, tone(440, 2))
    with pytest.raises(MarchlineError, match="changed"):
        _ = music.duration
    assert not list(cache_folder.iterdir())


def test_an_unwritable_cache_is_no_failure(tmp_path, write, monkeypatch):
    monkeypatch.setenv("MARCHLINE_CACHE", str(write("a file", "") / "cache"))
    music = open_music(write_wav(tmp_path / "a.wav", tone(431, 1)))
    assert music.playable.read_bytes().startswith(b"fLaC")
