"""YAML to a frozen Timeline, and a Timeline to a Frame."""

from marchline.timeline.loading import Draft, load, read_draft
from marchline.timeline.model import Timeline
from marchline.timeline.settings import Setting
from marchline.timeline.shot import Shot
from marchline.timeline.timing import Tempo

__all__ = ["Draft", "Setting", "Shot", "Tempo", "Timeline", "load", "read_draft"]
