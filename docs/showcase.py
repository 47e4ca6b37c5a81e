"""Writes docs/showcase.webp, the README's animation: a few moments of the showcase."""

from pathlib import Path

import av

import marchline
from marchline.cli.app import showcase

SIZE, SAMPLES, FPS, QUALITY = (736, 414), 4, 15, 62
# Each clip's start, and its length in seconds.
CLIPS = {
    "title + 2 bars": 1.0,
    "nave + 2.5 bars": 0.8,
    "crowd + 1.25 bars": 0.8,
    "burst + 2 beats": 0.8,
    "lotus + 1.5 bars": 0.8,
    "glass + 1 bar": 0.8,
    "dive + 14 bars": 0.8,
    "corona + 3 bars": 0.6,
    "dawn + 5.75 bars": 1.0,
}


def main() -> None:
    timeline = marchline.load(showcase())
    with (
        marchline.Renderer(timeline, SIZE, SAMPLES) as renderer,
        av.open(Path(__file__).with_suffix(".webp"), "w", options={"loop": "0"}) as file,
    ):
        stream = file.add_stream("libwebp_anim", FPS, options={"quality": str(QUALITY)})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = SIZE
        stream.pix_fmt = "bgra"  # so that the encoder, which knows its own matrix, makes the YUV
        for start, length in CLIPS.items():
            for frame in range(round(length * FPS)):
                picture = renderer.frame(timeline.seconds(start) + frame / FPS)
                file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        file.mux(stream.encode())


if __name__ == "__main__":
    main()
