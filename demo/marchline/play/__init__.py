"""The window, the audio clock and pacing, and the player that is made of them."""

from marchline.play.governor import Governor
from marchline.play.pacer import Pacer
from marchline.play.player import Options, play
from marchline.play.transport import Transport
from marchline.play.window import Window, fit, is_quit

__all__ = ["Governor", "Options", "Pacer", "Transport", "Window", "fit", "is_quit", "play"]
