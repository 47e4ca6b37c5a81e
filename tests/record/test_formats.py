import av
import numpy as np
import pytest

import marchline
from marchline.record.formats import choose_encoding
from recordings import frames_of, names_in, painted
from sounds import write_wav

COLOURS = [(255, 0, 0), (20, 200, 60), (30, 60, 220), (128, 128, 128)]
BALL = "float sdf(vec3 p) { return length(p) - 1.0; }"


def unit(colour):
    return [channel / 255 for channel in colour]


@pytest.fixture
def swatches(write, tmp_path):
    """Two colours, a cut at 1.1 s, two more, and a click at the cut. It ends in a short piece."""
    click = np.zeros(4 * 44100)
    click[round(1.1 * 44100) :][:20] = 0.9
    write_wav(tmp_path / "click.wav", click, 44100)
    a, b, c, d = map(unit, COLOURS)
    shots = painted(1.1, left=a, right=b) + painted(1.3, left=c, right=d)
    write("demo.yaml", f"title: Swatches\nmusic: click.wav\nshots:\n{shots}")


def click_time(path):
    with av.open(str(path)) as file:
        (video,) = file.streams.video
        start = float((video.start_time or 0) * video.time_base)
        resampler = av.AudioResampler("fltp", "mono")
        for decoded in file.decode(audio=0):
            for frame in resampler.resample(decoded):
                if (loud := np.flatnonzero(frame.to_ndarray()[0] > 0.4)).size:
                    return frame.time + loud[0] / frame.rate - start
    return None


@pytest.mark.parametrize(
    ("name", "options", "codec", "layout", "sound"),
    [
        ("a.mp4", [], "h264", "yuv420p", "aac"),
        ("a.MP4", ["--codec", "HEVC"], "hevc", "yuv420p10le", "aac"),
        ("a.mp4", ["--codec", "av1", "--preset", 10], "av1", "yuv420p10le", "aac"),
        ("a.webm", [], "vp9", "yuv420p", "opus"),
        ("a.mov", [], "prores", "yuv422p10le", "pcm_s16le"),
        (
            "a.mkv",
            ["--codec", "h264", "--bits", 10, "--chroma", 444],
            "h264",
            "yuv444p10le",
            "flac",
        ),
    ],
)
def test_frames_colours_and_sound_are_exact(record, swatches, name, options, codec, layout, sound):
    path = record(name, "--from", 0.33, "--size", "128x72", *options)

    frames = frames_of(path)
    assert len(frames) == 21  # 0.33, 0.43, ... 2.33
    expected = np.array([COLOURS[:2]] * 8 + [COLOURS[2:]] * 13)
    assert np.abs(frames[:, 36, [24, 104]] - expected).max() <= 2
    assert click_time(path) == pytest.approx(1.1 - 0.33, abs=0.002)
    with av.open(str(path)) as file:
        video, audio = file.streams.video[0], file.streams.audio[0]
        context = video.codec_context
        assert (context.codec.canonical_name, context.pix_fmt) == (codec, layout)
        assert (audio.codec_context.codec.canonical_name, audio.rate) == (sound, 48000)
        assert video.average_rate == 10
        frames = list(file.decode(video))
        assert [frame.time for frame in frames] == pytest.approx(np.arange(21) / 10)
        tags = {(f.colorspace, f.color_primaries, f.color_trc, f.color_range) for f in frames}
        assert tags == {(1, 1, 1, 1)}  # BT.709 thrice, and limited range


def test_an_mp4_is_ready_for_upload(record, swatches):
    path = record("a.mp4", "--fps", 29.97, "--size", "36x64")
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    with av.open(str(path)) as file:
        video, audio = file.streams
        assert (video.profile, audio.profile, file.metadata["title"]) == ("High", "LC", "Swatches")
        assert (video.width, video.height, video.frames) == (36, 64, 72)
        assert str(video.average_rate) == "30000/1001"
        assert audio.duration * audio.time_base == pytest.approx(72 / 29.97, abs=0.002)


def test_lossless_outputs_hold_the_renderers_pixels(record, write, tmp_path):
    demo = write("demo.yaml", "shots:\n" + painted(1.5, left="[t / 2, 0.3, 0.7]", bar="t / 2"))
    with marchline.Renderer(marchline.load(demo), (33, 17)) as renderer:
        expected = np.array([renderer.frame(frame / 10) for frame in range(15)])
        deep = renderer.pixels(0, 16)[..., :3]
    assert np.array_equal(frames_of(record("a.mkv", "--size", "33x17")), expected)
    assert np.array_equal(frames_of(record("out/%03d.png", "--size", "33x17")), expected)
    assert names_in(tmp_path / "out") == [f"{frame:03}.png" for frame in range(15)]
    for name in ("deep.mkv", "deep%d.png"):
        with av.open(str(record(name, "--size", "33x17", "--bits", 16, "--to", 0.2))) as file:
            assert np.array_equal(next(file.decode(video=0)).to_ndarray(format="rgb48le"), deep)


@pytest.mark.parametrize(
    ("pattern", "second"), [("a_###.png", "a_001.png"), ("a.png", "a00001.png")]
)
def test_frame_numbers_have_other_spellings(record, swatches, tmp_path, pattern, second):
    record(pattern, "--to", 0.2)
    assert (tmp_path / second).is_file()


def test_a_gif_has_its_own_palette_and_loops(record, swatches):
    path = record("a.gif")
    frames = frames_of(path)
    expected = np.array([COLOURS[:2]] * 11 + [COLOURS[2:]] * 13)
    assert np.abs(frames[:, 18, [10, 50]] - expected).max() <= 2
    assert b"NETSCAPE2.0" in path.read_bytes()
    with av.open(str(path)) as file:
        assert file.duration / av.time_base == pytest.approx(2.4)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.gif"])
def test_one_frame_is_a_recording_too(record, swatches, name):
    assert len(frames_of(record(name, "--to", 0.01))) == 1


def test_exr_files_hold_the_light_before_filters_and_the_tone_map(record, write):
    write("ball.glsl", BALL)
    paint = "{color: black, ior: 1, emission: [40, 2, 0.01]}"
    shot = f"effect: ball.glsl, material: {paint}, look: {{exposure: 2}}, post: [grade]"
    write("demo.yaml", f"shots: [{{{shot}, duration: 0.1}}]")
    with av.open(str(record("light/%04d.exr", "--size", "33x33"))) as file:
        light = next(file.decode(video=0)).to_ndarray()
    assert light[16, 16] == pytest.approx([80, 4, 0.02], rel=1e-3)


def test_the_depth_pass_holds_distances(record, write):
    write("ball.glsl", BALL)
    camera = "{position: [0, 0, 5 + 10 * t], target: [0, 0, 0], fov: 40}"
    write("demo.yaml", f"shots: [{{effect: ball.glsl, duration: 0.2, camera: {camera}}}]")
    with av.open(str(record("z/%04d.exr", "--depth", "--size", "65x65"))) as file:
        near, far = (frame.to_ndarray() for frame in file.decode(video=0))
    assert (near[32, 32], far[32, 32]) == pytest.approx((4, 5), rel=0.01)
    assert near[0, 0] == 1e10


@pytest.mark.parametrize(
    ("maker", "codec", "option", "scale"),
    [
        ("nvenc", "h264", "cq", (1, 51)),
        ("nvenc", "av1", "cq", (1, 63)),
        ("qsv", "h265", "global_quality", (1, 51)),
        ("qsv", "av1", "global_quality", (1, 51)),
        ("amf", "h264", "qp_b", (1, 51)),
        ("amf", "av1", "qp_p", (1, 255)),
        ("videotoolbox", "h265", "global_quality", (100 * 118, 0)),
    ],
)
def test_crf_spans_each_hardware_encoders_own_scale(maker, codec, option, scale):
    """The scales are those in libavcodec, where 0 turns constant quality off for nvenc and qsv."""
    ends = (0, 63 if codec == "av1" else 51)
    encodings = [choose_encoding(".mp4", codec=codec, hardware=maker, crf=crf) for crf in ends]
    assert tuple(int(encoding.options[option]) for encoding in encodings) == scale
