"""Choosing what a search judges by, and the defaults that go with it."""

from collections.abc import Mapping
from typing import Any

from dominosim._base.errors import InputError
from dominosim._jit.records import Record
from dominosim._network.network import Network
from dominosim._network.pilot import measure
from dominosim._players.definition import Defaults, Seating, Setting
from dominosim._players.networks.files import seat_network
from dominosim._players.user_function import FunctionParameter, UserFunction

from .ply import load_weights
from .weights import Weights

EVALUATORS = ("network", "heuristic", "score")
BY_NETWORK, BY_HEURISTIC, BY_SCORE, BY_FUNCTION = range(4)

# About how far each errs on the difference between two moves, in spreads.
_NETWORK_ERROR, _OTHERS_ERROR = 0.05, 0.15
_LEARNED = {"reads": (True,), "policy": ("learned", "read"), "opponents": ("learned", "read")}


class Judges(Record):
    evaluator: int
    function: int  # the address of a user's
    error: float
    spread: float  # of one round's margin, in points
    network: Network
    weights: Weights  # the heuristic's


def evaluator_parameter() -> Any:
    summary = "what it judges by. With any but network, nothing learned is used"
    return FunctionParameter("network", summary, choices=EVALUATORS)


def defaults_by_evaluator(
    *, score: Mapping[str, Setting], heuristic: Mapping[str, Setting], own: Mapping[str, Setting]
) -> Defaults:
    """Those for a user's `own` function are the textbook's too, but for the ones given."""

    def defaults(given: Mapping[str, Setting]) -> Mapping[str, Setting]:
        evaluator = given.get("evaluator", "network")
        if evaluator == "network":
            return {}
        for key, value in given.items():
            if value in _LEARNED.get(key, ()) or (key == "network" and value):
                raise InputError(
                    f"With evaluator={evaluator} nothing learned is used, so that {key} needs"
                    " evaluator=network."
                )
        return {"score": score, "heuristic": heuristic}.get(str(evaluator), {**score, **own})

    return defaults


def load_judges(record: Any, params: Mapping[str, Setting], seating: Seating) -> object:
    """The set-up of an agent that has a field `judges` and a parameter `network`."""
    judges, evaluator = record.judges, params.get("evaluator", "network")
    load_weights(judges.weights)
    judges.evaluator = (*EVALUATORS, evaluator).index(evaluator)
    if evaluator == "network":
        trained = seat_network(judges.network, params["network"], seating.rules)
        judges.error, judges.spread = _NETWORK_ERROR, judges.network.scales.spread
        return trained
    judges.error, judges.spread = _OTHERS_ERROR, measure(seating.rules).spread
    if isinstance(evaluator, UserFunction):
        judges.function = evaluator.compiled.kernel.address()
    return None
