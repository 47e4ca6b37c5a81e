import time

import pytest

from marchline.audio import open_music
from marchline.play import Transport
from sounds import tone, write_wav


@pytest.fixture
def music(tmp_path):
    return open_music(write_wav(tmp_path / "a.wav", tone(440, 0.2)))


def run_out(transport):
    transport.play()
    moments = []
    while not transport.finished:
        moments.append(transport.now())
        time.sleep(0.005)
    return moments


@pytest.mark.parametrize("driver", ["dummy", "none"])
def test_time_runs_on_to_the_end_when_the_music_is_shorter_or_unheard(
    music, driver, monkeypatch, caplog
):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    with Transport(0, 0.5) as transport:
        transport.load(music)
        moments = run_out(transport)
        transport.seek(0.4)  # past the music's end
        later = run_out(transport)
    assert moments == sorted(moments) and 0.499 < moments[-1] < 0.5
    assert later[0] >= 0.4
    assert ("no sound device" in caplog.text) == (driver == "none")


def test_seeks_stay_in_the_range_and_playing_from_its_end_starts_again():
    transport = Transport(2, 3000)
    transport.seek(-1)
    assert transport.now() == 2
    transport.seek(1e9)
    assert transport.finished and transport.now() < 3000
    transport.toggle()
    assert transport.playing and transport.position == 2
