"""`python -m dominosim` is the same as `dominosim`."""

from dominosim._cli.app import main

if __name__ == "__main__":
    main()
