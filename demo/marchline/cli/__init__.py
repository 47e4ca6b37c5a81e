"""The `marchline` command. Each command imports its machinery when it runs, to keep --help fast."""

import sys

from marchline.cli import (
    authoring,
    diving,
    doctor,
    editing,
    exploring,
    listing,
    packing,
    parts,
    playing,
    recording,
    web,
)
from marchline.cli.app import app
from marchline.cli.common import prepare_console
from marchline.errors import MarchlineError

__all__ = [
    "authoring",
    "diving",
    "doctor",
    "editing",
    "exploring",
    "listing",
    "main",
    "packing",
    "parts",
    "playing",
    "recording",
    "web",
]


def main() -> None:
    prepare_console()
    try:
        app(prog_name="marchline")
    except MarchlineError as error:
        sys.exit(str(error))
    except OSError as error:  # such as a full disk behind the standard output
        sys.exit(f"{error.filename or 'marchline'}: {error.strerror or error}.")
