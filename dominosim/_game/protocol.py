"""Answering a request for a move, for `engine` and `serve`."""

import json
import math
from functools import lru_cache
from importlib.resources import files
from typing import Any

from dominosim._base.inputs import parse_seed
from dominosim._engine.records import ACTIONS
from dominosim._engine.rulebook import is_rules_file, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._game.beliefs import USUAL_SAMPLES
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import action_if_stuck
from dominosim._game.game import View
from dominosim._game.history.request import follow_history
from dominosim._game.table import record_of
from dominosim._game.view import advise, beliefs_of

SCHEMAS = json.loads(files(__package__).joinpath("protocol.schema.json").read_bytes())["$defs"]


@lru_cache(maxsize=64)
def _preset_rules(arguments: str) -> Rules:
    """To read every option again would take longer than the rest of a request."""
    return resolve_rules(*json.loads(arguments))


def _view_of(request: dict[str, Any]) -> View:
    name, players, options = request["rules"], request.get("players"), request.get("options")
    if is_rules_file(name):
        rules = resolve_rules(name, players, options)
    else:
        rules = _preset_rules(json.dumps([name, players, options]))
    seen, seat = follow_history(
        rules,
        request["seat"],
        request["hand"],
        request.get("history", ()),
        request.get("scores"),
        request.get("round", 0),
        request.get("outs"),
        request.get("start_scores"),
        request.get("forced_lead"),
    )
    return View(rules, seen, seat, seen.hand)


def answer(request: dict[str, Any], agent: object) -> dict[str, Any]:
    """The reply to a request that fits the schema."""
    seed, view = parse_seed(request.get("seed", 0)), _view_of(request)
    reply = _move_for(view, agent, seed)
    if request.get("beliefs"):
        beliefs = beliefs_of(view, True, USUAL_SAMPLES, seed).items()
        reply["beliefs"] = {
            tile: {str(k): v for k, v in owners.items()} for tile, owners in beliefs
        }
    return reply


def _move_for(view: View, agent: object, seed: int) -> dict[str, Any]:
    if not view.moves and view.turn == view.seat:
        return {"move": None, "action": ACTIONS[action_if_stuck(address_of(record_of(view).table))]}
    advice = advise(view, agent, seed)
    values = {str(move): value for move, value in advice.values.items() if math.isfinite(value)}
    return {"move": str(advice.move), "values": values}
