"""The `marchline` command. Each command imports its machinery when it runs, to keep --help fast."""

import logging
import os
import sys

from marchline.cli import authoring, editing, listing, packing, playing, recording
from marchline.cli.app import app
from marchline.errors import MarchlineError

__all__ = ["authoring", "editing", "listing", "main", "packing", "playing", "recording"]


def main() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    log = logging.getLogger("marchline")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        app(prog_name="marchline")
    except MarchlineError as error:
        sys.exit(str(error))
