"""Answering a request for a move, for `engine` and `serve`."""

import json
import math
from importlib.resources import files
from typing import Any

from dominosim._base.inputs import parse_seed
from dominosim._engine.records import ACTIONS
from dominosim._game.memory import address_of
from dominosim._game.steps import action_if_stuck
from dominosim._game.table import record_of
from dominosim._game.view import View, advise

SCHEMAS = json.loads(files(__package__).joinpath("protocol.schema.json").read_bytes())["$defs"]


def answer(request: dict[str, Any], agent: object) -> dict[str, Any]:
    """The reply to a request that fits the schema."""
    seed = parse_seed(request.get("seed", 0))
    view = View.from_history(**{k: v for k, v in request.items() if k not in ("seed", "moves")})
    if not view.moves and view.turn == view.seat:
        return {"move": None, "action": ACTIONS[action_if_stuck(address_of(record_of(view).table))]}
    advice = advise(view, agent, seed)
    values = {str(move): value for move, value in advice.values.items() if math.isfinite(value)}
    return {"move": str(advice.move), "values": values}
