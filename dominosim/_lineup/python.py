"""Calling a plain Python agent from the compiled game loop."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from dominosim._engine import state
from dominosim._rules import Rules
from dominosim._step.memory import from_numpy
from dominosim._step.view import View


def choose_move(
    function: Callable[..., Any],
    params: Mapping[str, object],
    rules: Rules,
    record: state.View,
    entropy: int,
) -> int:
    """The index of the function's move. Raises, saying why, if that is not a legal one."""
    live = from_numpy(state.View, record)
    view = View(rules, live, live.table.turn, live.hand)
    return view._find(function(view, np.random.default_rng(entropy), **params))[0]
