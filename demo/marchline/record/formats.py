"""Which containers and codecs there are, and the encoder's settings for each."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from marchline.errors import MarchlineError, did_you_mean

Choice = TypeVar("Choice")

MAX_SIDE = 8192
MAX_GIF_RATE = 50  # browsers slow any shorter delay to a tenth of a second
X26X_PRESETS = (
    "ultrafast", "superfast", "veryfast", "faster", "fast",
    "medium", "slow", "slower", "veryslow", "placebo",
)  # fmt: skip
SPELLINGS = {"avc": "h264", "x264": "h264", "hevc": "h265", "x265": "h265"}


@dataclass(frozen=True)
class Tuning:
    """How a lossy codec trades time and bytes for quality."""

    presets: tuple[str, ...]
    preset: str
    draft_preset: str
    crf: int
    worst_crf: int
    preset_option: str = "preset"


@dataclass(frozen=True)
class Codec:
    encoder: str
    layouts: Mapping[tuple[int, int], str]  # (bits, chroma): pixel format; the default first
    tuning: Tuning | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    family: str | None = None  # the first half of its hardware encoders' names


def _yuv(bits: tuple[int, ...], chromas: tuple[int, ...]) -> dict[tuple[int, int], str]:
    return {(b, c): f"yuv{c}p{'10le' if b == 10 else ''}" for b in bits for c in chromas}


def _numbers(fastest: int) -> tuple[str, ...]:
    return tuple(map(str, range(fastest + 1)))


CODECS = {
    "h264": Codec(
        "libx264",
        _yuv((8, 10), (420, 422, 444)),
        Tuning(X26X_PRESETS, "medium", "veryfast", 17, 51),
        {"x264-params": "stitchable=1:sync-lookahead=0"},
        "h264",
    ),
    "h265": Codec(
        "libx265",
        _yuv((10, 8), (420, 422, 444)),
        Tuning(X26X_PRESETS, "medium", "ultrafast", 18, 51),
        {"x265-params": "log-level=none:info=0:open-gop=0"},
        "hevc",
    ),
    "av1": Codec(
        "libsvtav1", _yuv((10, 8), (420,)), Tuning(_numbers(13), "6", "10", 20, 63), {}, "av1"
    ),
    "vp9": Codec(
        "libvpx-vp9",
        _yuv((8,), (420, 444)),
        Tuning(_numbers(8), "2", "8", 20, 63, "cpu-used"),
        {"row-mt": "1"},
        "vp9",
    ),
    "prores": Codec("prores_ks", _yuv((10,), (422, 444)), None, {"vendor": "apl0"}),
    "ffv1": Codec(
        "ffv1", {(8, 444): "bgr0", (16, 444): "gbrp16le"}, None, {"level": "3", "g": "1"}
    ),
    "png": Codec(
        "png",
        {(8, 444): "rgb24", (16, 444): "rgb48be"},
        None,
        {"pred": "up", "compression_level": "4"},
    ),
    "exr": Codec("exr", {(32, 444): "gbrpf32le"}, None, {"compression": "zip16"}),
}

DEPTH_LAYOUT = "grayf32le"
HARDWARE = ("nvenc", "qsv", "amf", "videotoolbox")
HARDWARE_LAYOUTS = {"yuv420p": "nv12", "yuv420p10le": "p010le"}


@dataclass(frozen=True)
class Container:
    muxer: str | None  # None writes a file for each frame
    codecs: tuple[str, ...]  # the default first
    sound: str | None = None


CONTAINERS = {
    ".mp4": Container("mp4", ("h264", "h265", "av1"), "aac"),
    ".mov": Container("mov", ("prores", "h264", "h265"), "pcm_s16le"),
    ".mkv": Container("matroska", ("ffv1", "h264", "h265", "av1", "vp9"), "flac"),
    ".webm": Container("webm", ("vp9", "av1"), "libopus"),
    ".gif": Container("gif", ("ffv1",)),  # lossless until the whole palette can be chosen
    ".png": Container(None, ("png",)),
    ".exr": Container(None, ("exr",)),
}


@dataclass(frozen=True)
class Encoding:
    """Everything that decides the bytes of a piece, given its pixels."""

    container: Container
    codec: str
    encoder: str
    pixel_format: str
    bits: int
    chroma: int
    options: Mapping[str, str]
    hardware: bool

    @property
    def is_depth(self) -> bool:
        return self.pixel_format == DEPTH_LAYOUT

    @property
    def is_yuv(self) -> bool:
        return self.pixel_format.startswith(("yuv", "nv12", "p010"))

    @property
    def piece_seconds(self) -> int:
        """Longer where a piece starts with a costly key frame, shorter where all frames are big."""
        return 2 if CODECS[self.codec].tuning else 1

    def check(self, size: tuple[int, int], fps: Fraction) -> None:
        width, height = size
        if max(size) > MAX_SIDE:
            raise MarchlineError(f"A recording can be at most {MAX_SIDE} pixels a side.")
        even = (width + width % 2 * (self.chroma < 444), height + height % 2 * (self.chroma < 422))
        if even != size:
            raise MarchlineError(
                f"{width}x{height} is an odd size, and {self.codec} at {self.chroma} needs an even "
                f"one. Try {even[0]}x{even[1]}."
            )
        if self.container.muxer == "gif" and fps > MAX_GIF_RATE:
            raise MarchlineError(f"A GIF can show at most {MAX_GIF_RATE} frames a second.")


def choose_encoding(
    extension: str,
    *,
    codec: str | None = None,
    bits: int | None = None,
    chroma: int | None = None,
    preset: str | None = None,
    crf: int | None = None,
    hardware: str | None = None,
    depth: bool = False,
    draft: bool = False,
) -> Encoding:
    """What the user asked for, with the rest filled in. Refuses what cannot go together."""
    extension = _pick(extension.lower(), CONTAINERS, "The output's extension")
    container = CONTAINERS[extension]
    if depth and extension != ".exr":
        raise MarchlineError("The depth pass is numbered EXR files: --depth -o depth/%05d.exr")
    if codec:
        codec = codec.lower().replace(".", "").removeprefix("lib")
        codec = SPELLINGS.get(codec, codec)
    name = _pick(codec, container.codecs, f"--codec for {extension}")
    chosen = CODECS[name]
    bits = _pick(bits, dict.fromkeys(b for b, _ in chosen.layouts), f"--bits for {name}")
    chroma = _pick(chroma, dict.fromkeys(c for _, c in chosen.layouts), f"--chroma for {name}")
    encoder, layout, options = chosen.encoder, chosen.layouts[bits, chroma], dict(chosen.options)
    layout = DEPTH_LAYOUT if depth else layout

    tuning = chosen.tuning
    if not tuning:
        if preset or hardware or crf is not None:
            raise MarchlineError(
                f"--preset, --crf and --hardware do not apply to {extension} with {name}. "
                "They are for h264, h265, av1 and vp9."
            )
        if name == "prores":
            options["profile"] = "hq" if chroma == 422 else "4444"
        return Encoding(container, name, encoder, layout, bits, chroma, options, False)

    crf = tuning.crf + 5 * draft if crf is None else crf
    if not 0 <= crf <= tuning.worst_crf:
        raise MarchlineError(f"--crf for {name} runs from 0 (best) to {tuning.worst_crf}.")
    if hardware:
        maker = _pick(hardware.lower(), HARDWARE, "--hardware")
        encoder, layout = f"{chosen.family}_{maker}", HARDWARE_LAYOUTS.get(layout, layout)
        options = _constant_quality(maker, name, crf / tuning.worst_crf)
        options |= {"preset": preset} if preset else {}
    else:
        if name == "h264" and not preset:
            options["rc-lookahead"] = "6"  # medium's own 40 frames hold over 200 MB more at 1080p
        preset = preset.lower() if preset else tuning.draft_preset if draft else tuning.preset
        options[tuning.preset_option] = _pick(preset, tuning.presets, f"--preset for {name}")
        options["crf"] = str(crf)
    return Encoding(container, name, encoder, layout, bits, chroma, options, bool(hardware))


def _constant_quality(maker: str, codec: str, badness: float) -> dict[str, str]:
    """A hardware encoder's options for `badness`, from 0 (best) to 1, on FFmpeg's scale for it."""

    def up_to(worst: int) -> str:
        return str(max(round(badness * worst), 1))  # to nvenc and qsv, 0 means "not set"

    match maker:
        case "nvenc":
            return {"rc": "vbr", "cq": up_to(63 if codec == "av1" else 51)}
        case "qsv":  # which clips every codec's quality to 51
            return {"global_quality": up_to(51)}
        case "amf":
            frames = "ipb" if codec == "h264" else "ip"
            quantiser = up_to(255 if codec == "av1" else 51)
            return {"rc": "cqp", **{f"qp_{frame}": quantiser for frame in frames}}
    # VideoToolbox runs the other way, from 0 to 100, in FFmpeg's units of 1/118.
    return {"flags": "+qscale", "global_quality": str(round(11800 * (1 - badness)))}


def _pick(wanted: Choice | None, known: Collection[Choice], what: str) -> Choice:
    if wanted is None:
        return next(iter(known))
    if wanted not in known:
        names = [str(name) for name in known]
        hint = did_you_mean(wanted, names) if isinstance(wanted, str) else ""
        raise MarchlineError(f'{what} cannot be "{wanted}". It can be: {", ".join(names)}.{hint}')
    return wanted
