"""A demo as one archive that plays on Windows, Linux or macOS, made on any of them."""

from typing import TypeAlias

Files: TypeAlias = dict[str, bytes]  # by their paths, with forward slashes
