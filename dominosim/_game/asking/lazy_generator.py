"""A random generator that is seeded when it is first used, since many agents never use theirs."""

from typing import Any

import numpy as np


class _SeededGenerator(np.random.Generator):
    _seed: int


class LazyGenerator(_SeededGenerator):
    """`default_rng(seed)`, which costs several times as much as the view that goes with it."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def __getattribute__(self, name: str) -> Any:
        self.__class__ = _SeededGenerator  # type: ignore[assignment]
        np.random.Generator.__init__(self, np.random.PCG64(self._seed))
        return getattr(self, name)
