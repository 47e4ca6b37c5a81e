"""Makes the network that finds drums, from random music. It takes about five minutes of CPU.

    apt install fluid-soundfont-gm musescore-general-soundfont-small sonic-pi-samples
    uv pip install --no-deps tinysoundfont
    python training/drums/train.py /usr/share

The two sound fonts are under the MIT licence and Sonic Pi's samples are CC0. No recorded music is
used. Run this after any change to onset_features.py, and raise VERSION in drums.py.
"""

import sys

import numpy as np
from mixes import mixes
from network import examples, fit
from numpy.typing import NDArray

from marchline.audio import RATE
from marchline.audio.analysis import WINDOW
from marchline.audio.drums import NETWORK
from marchline.audio.onset_features import spectrogram
from sounds import Library, Sound

BANDS, MIXES, EPOCHS = 450, 10, 12


def spectrogram_of(mix: Sound) -> NDArray[np.float16]:
    padded = np.pad(mix, WINDOW)[:, None].repeat(2, axis=1)
    return spectrogram(lambda start, count: padded[WINDOW + start :][:count], len(mix) / RATE)


def main(share: str) -> None:
    library = Library(share)
    pieces = (piece for _ in range(BANDS) for piece in mixes(library, MIXES))
    rows = [row for mix, hits in pieces for row in examples(spectrogram_of(mix), hits)]
    features, delays = map(np.vstack, zip(*rows, strict=True))
    layers = fit(features, delays, EPOCHS)
    np.savez_compressed(NETWORK, *(layer.astype(np.float16) for layer in layers))


if __name__ == "__main__":
    main(*sys.argv[1:])
