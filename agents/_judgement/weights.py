"""The heuristic's parameters: those of every family, side by side."""

from dominosim._facade import Record, family_modules

_FAMILY_WEIGHTS = [module.WEIGHTS for module in family_modules(f"{__package__}.{{}}")]


class Weights(Record, *_FAMILY_WEIGHTS):  # type: ignore[misc]
    pass
