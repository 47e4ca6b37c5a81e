"""Decoding and analysing music. PyAV and pygame are imported only when a file must be decoded."""

from marchline.audio.analysis import Analysis
from marchline.audio.music import Music, open_music
from marchline.audio.pcm import RATE

__all__ = ["RATE", "Analysis", "Music", "open_music"]
