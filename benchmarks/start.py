"""Time the player from its launch to the first note with an empty shader cache, and then with a
full one. Other arguments go to `marchline play`, such as a timeline or `--to 40`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PLAYER = """
import time
from marchline.__main__ import main
from marchline.play.transport import Transport

def play(self, usual=Transport.play):
    print(time.monotonic())
    usual(self)

Transport.play = play
main()
"""


def run(folder: str, arguments: list[str]) -> str:
    stats = Path(folder, "stats.json")
    command = [sys.executable, "-c", PLAYER, "play", "--window", "960x540", "--stats", str(stats)]
    env = os.environ | {"MESA_SHADER_CACHE_DIR": folder, "SDL_AUDIODRIVER": "dummy"}
    begun = time.monotonic()
    first_note = subprocess.check_output([*command, *arguments], env=env).split()[0]
    figures = json.loads(stats.read_text())
    rates = " ".join(f"{shot['fps']:.0f}@{shot['scale']:.2f}" for shot in figures["shots"])
    return (
        f"starts in {float(first_note) - begun:.1f} s; then the longest frame takes "
        f"{figures['longest_frame']:.2f} s, and it waits for {figures['waited']:.1f} s\n  {rates}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        print("Empty cache:", run(cache, sys.argv[1:]))
        print("Full cache:", run(cache, sys.argv[1:]))
