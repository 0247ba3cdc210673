"""CMA-ES over an agent's parameters."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from dominosim._base.errors import InputError
from dominosim._base.inputs import match_name
from dominosim._engine.rules import Rules
from dominosim._players.definition import Parameter
from dominosim._players.player import Player

Values = dict[str, float]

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

    def ask(self) -> list[Values]:
        """The candidates of the next generation."""
        self._points = self._strategy.ask()
        return [*map(self._values, self._points)]

    def tell(self, scores: Sequence[float]) -> list[float]:
        """Take their scores, higher for better, and return the search's new mean."""
        self._strategy.tell(self._points, [-value for value in scores])
        return [*map(float, self._strategy.mean)]

    def average(self, means: Sequence[Sequence[float]]) -> Player:
        """Of the latest means: the best candidate seen is mostly the luckiest."""
        return self.player(self._values(np.mean(means[-max(1, len(means) // 3) :], axis=0)))

    def player(self, values: Values) -> Player:
        return self._start.with_params(**values)

    def _values(self, point: Sequence[float]) -> Values:
        declared, start = self._start.definition.parameters, self._start.params
        return {
            name: _value(declared[name], float(start[name]), float(offset))
            for name, offset in zip(self._names, point, strict=False)
        }


def _value(parameter: Parameter, start: float, offset: float) -> float:
    low = -math.inf if parameter.low is None else parameter.low
    high = math.inf if parameter.high is None else parameter.high
    whole = isinstance(parameter.default, int)
    scale = max(abs(start), 3.0) if whole else abs(start) or 1.0
    value = start + offset * min(scale, high - low)
    return min(max(round(value) if whole else float(f"{value:.{_DIGITS}g}"), low), high)
