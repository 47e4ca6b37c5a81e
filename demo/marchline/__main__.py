"""The program's entry. It imports little, so that it already guards the first imports."""

from marchline.interrupts import exit_quietly


def main() -> None:
    with exit_quietly():
        from marchline import cli

        cli.main()


if __name__ == "__main__":
    main()
