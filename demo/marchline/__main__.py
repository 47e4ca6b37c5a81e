"""`python -m marchline`."""

from marchline.cli import main

if __name__ == "__main__":
    main()
