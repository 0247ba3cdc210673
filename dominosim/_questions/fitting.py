"""Fitting an agent's parameters with CMA-ES, given a way to score candidates."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from dominosim._errors import InputError
from dominosim._lineup import Player
from dominosim._lineup.parameters import Parameter
from dominosim._names import match_name
from dominosim._rules import Rules

_FIRST_STEP = 0.4  # as a share of each parameter's scale
_DIGITS = 3


def parameters_to_fit(player: Player, rules: Rules, asked: Iterable[str] | None) -> list[str]:
    """By default the real-valued ones that matter here: whole numbers are mostly budgets."""
    declared = player.definition.parameters
    numeric = {key: p for key, p in declared.items() if type(p.default) in (int, float)}
    if not numeric:
        raise InputError(
            f"{player.name} has no numeric parameter to fit. Give it arguments with defaults,"
            " as in agent(view, rng, greed=1.0)."
        )
    if asked:
        typed = [asked] if isinstance(asked, str) else asked
        names = (name for item in typed for name in str(item).split(","))
        what = f"numeric parameter of {player.name}:"
        return list(dict.fromkeys(match_name(name, numeric, what) for name in names))
    relevant = [key for key, p in numeric.items() if p.family in (None, rules.family)]
    return [key for key in relevant if isinstance(numeric[key].default, float)] or relevant


def population(dimensions: int) -> int:
    """Twice CMA-ES's usual size, since win rates are noisy."""
    return 2 * (4 + int(3 * math.log(dimensions)))


class Fit:
    """A search in units of each parameter's own scale, so that one step size suits them all."""

    def __init__(self, start: Player, names: Sequence[str], seed: int) -> None:
        import cma  # it imports matplotlib

        self._start, self._names = start, names
        self._means: list[Sequence[float]] = []
        normal = np.random.default_rng(seed).standard_normal
        options = {
            "popsize": population(len(names)),
            "randn": lambda *shape: normal(shape),
            "seed": math.nan,  # or it would reseed NumPy's global generator
            "verbose": -9,
        }
        # CMA-ES needs two dimensions; a spare one does no harm.
        origin = [0.0] * max(len(names), 2)
        self._strategy = cma.CMAEvolutionStrategy(origin, _FIRST_STEP, options)

    def step(self, score: Callable[[list[Player]], Sequence[float]]) -> None:
        """Run one generation. Higher scores are better."""
        points = self._strategy.ask()
        scores = score([self._player(point) for point in points])
        self._strategy.tell(points, [-value for value in scores])
        self._means.append(self._strategy.mean.copy())

    def best(self) -> Player:
        """The average of the latest means: the best candidate seen is mostly the luckiest."""
        return self._player(np.mean(self._means[-max(1, len(self._means) // 3) :], axis=0))

    def _player(self, point: Sequence[float]) -> Player:
        declared, start = self._start.definition.parameters, self._start.params
        return self._start.with_params(
            **{
                name: _value(declared[name], float(start[name]), float(offset))
                for name, offset in zip(self._names, point, strict=False)
            }
        )


def _value(parameter: Parameter, start: float, offset: float) -> float:
    low = -math.inf if parameter.low is None else parameter.low
    high = math.inf if parameter.high is None else parameter.high
    whole = isinstance(parameter.default, int)
    scale = max(abs(start), 3.0) if whole else abs(start) or 1.0
    value = start + offset * min(scale, high - low)
    return min(max(round(value) if whole else float(f"{value:.{_DIGITS}g}"), low), high)
