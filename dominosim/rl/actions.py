"""Between a view and its moves, and the environments' observations and actions."""

import operator
from typing import Any

import numpy as np

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.pieces import Move
from dominosim._game.bindings.memory import address_of
from dominosim._game.envs.encoding import encoding_for, index_of_action
from dominosim._game.game import View
from dominosim._game.table import record_of, rules_of


def encode(view: View, *, action_points: bool = False) -> dict[str, Any]:
    """The `observation` and `action_mask` that the environment gives for this view."""
    encoding, record = encoding_for(rules_of(view), bool(action_points)), record_of(view)
    return encoding.observe(record, record.hand, view.seat)


def decode(view: View, action: int) -> Move:
    """The move that one of the environment's actions stands for."""
    encoding = encoding_for(rules_of(view), False)
    number = action_number(action, encoding.actions)
    index = index_of_action(address_of(encoding.shape), address_of(record_of(view)), number)
    if index < 0:
        raise masked(action, encode(view)["action_mask"])
    return view.moves[index]


def action_number(action: Any, actions: int) -> int:
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < actions:
        raise InputError(f"An action is a whole number from 0 to {actions - 1}, not {action!r}.")
    return number


def masked(action: object, mask: Any, where: str = "") -> IllegalMoveError:
    allowed = np.flatnonzero(mask).tolist()
    return IllegalMoveError(f"Action {action}{where} is masked out; the mask allows {allowed}.")
