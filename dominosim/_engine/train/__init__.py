"""Train games. Train k belongs to seat k, and the shared train comes after them."""

from dominosim._jit.fields import I32


class TrainLayout:
    """What a train game adds to the table's `Layout`. The last three have a bit for each train."""

    engine: I32
    marked: I32
    doubles: I32  # ends in a double that may still be open
    unopened: I32  # its owner's opening chain is not over
