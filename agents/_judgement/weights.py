"""The heuristic's parameters: those of every family, side by side."""

from dominosim._engine.families import family_modules
from dominosim._jit.records import Record

_FAMILY_WEIGHTS = [module.WEIGHTS for module in family_modules(f"{__package__}.{{}}")]


class Weights(Record, *_FAMILY_WEIGHTS):  # type: ignore[misc]
    pass
