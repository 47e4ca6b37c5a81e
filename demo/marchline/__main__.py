"""The program's entry. It imports little, so that it already guards the first imports."""

import os

from marchline.interrupts import exit_quietly


def main() -> None:
    # numpy's threads gain nothing on matrices as small as ours, and spin on the renderer's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with exit_quietly():
        from marchline import cli

        cli.main()


if __name__ == "__main__":
    main()
