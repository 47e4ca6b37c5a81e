"""The program's entry. It imports little, so that it already guards the first imports."""

import gc
import os

from marchline.interrupts import exit_quietly

GC_THRESHOLD = 20_000  # new objects between searches for cycles, which frames and plans do not have


def main() -> None:
    # numpy's threads gain nothing on matrices as small as ours, and spin on the renderer's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with exit_quietly():
        from marchline import cli

        gc.set_threshold(GC_THRESHOLD)
        try:
            cli.main()
        finally:
            gc.freeze()  # a last search for cycles would take a second after a long timeline


if __name__ == "__main__":
    main()
