"""An opponent of any strength, and its named levels."""

import json
import math
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.records import Entrant, InfoState
from dominosim._engine.rng import Rng, uniform
from dominosim._engine.rules import Rules
from dominosim._jit.decorators import inline
from dominosim._jit.intrinsics import at_address, call_at
from dominosim._jit.records import Record, allocate_many
from dominosim._players.definition import (
    AgentDefinition,
    Parameter,
    Seating,
    Setting,
    compiled_agent,
    parameter,
)
from dominosim._players.player import resolve_agent

from ._slips import slipping
from .expert import expert
from .neural import neural

RANDOM_SKILL = 0.1  # plays like `random`
CHEAP_SKILL = 0.8  # plays like `heuristic`, and is the highest skill that never searches
LEVELS = ("beginner", "easy", "medium", "hard")
LEVELS_FILE = Path(__file__).with_name("levels.json")  # written by experiments/levels.py

# Below random play the scale falls faster, so that its short end reaches much lower win rates.
_FOLLY = 4.0
# A missed win counts as only this many points, or strength would jump at RANDOM_SKILL.
_WORST_LOSS = 100.0

_entrant_at = at_address(Entrant)


class _Slips(Parameter):
    """Unset, it is None, which is also what a run that is older than the parameter has."""

    def parse(self, name: str, given: object) -> Any:
        return "human" if super().parse(name, str(given)) == "human" else None


def _slips_parameter() -> Any:
    summary = "human overlooks tiles, forgets passes and ignores the reply; its skill 1 is neural"
    unset: Any = None
    return _Slips(unset, summary, choices=(str(unset), "human"))


class BotSettings(Record):
    skill: float = parameter(0.5, "0 is worse than random, 1 is expert", low=0, high=1)
    slips: int = _slips_parameter()
    care: float  # each point that a move gives up divides its odds by e to this power
    thinking: float  # the share of moves that are left to the thinker
    heuristic: int  # the address of an entrant, as is the next
    thinker: int  # the expert, or the player with human slips


@lru_cache(maxsize=256)
def fitted_for(rules: Rules) -> dict[str, float]:
    """The skill of each named level, and `blur`: the points that a middling bot hardly notices.

    Any blur gives a rising scale; these put about half of the rise in the lower half of the
    ladder. A preset that has not been fitted takes those of the fitted one that is most like it.
    """
    fitted: dict[str, dict[str, float]] = json.loads(LEVELS_FILE.read_text())

    def differences(preset: str) -> int:
        usual = rules.defaults(preset, rules.players, {})
        return sum(value != rules.options[key] for key, value in usual.items())

    nearest = min((name for name in fitted if name in rules.presets), key=differences, default=None)
    return fitted.get(rules.preset) or fitted[nearest or next(iter(fitted))]


def _care(skill: float, rules: Rules) -> float:
    if skill >= CHEAP_SKILL:
        return math.inf
    way = (skill - RANDOM_SKILL) / (CHEAP_SKILL - RANDOM_SKILL)
    return (way / math.sqrt(1 - way) if way >= 0 else _FOLLY * way) / fitted_for(rules)["blur"]


def share_of_expert(skill: float) -> float:
    return max(skill - CHEAP_SKILL, 0) / (1 - CHEAP_SKILL)


def odds_of_moves(shortfalls: NDArray[Any], skill: float, rules: Rules) -> NDArray[Any]:
    """As in `_slip`, given how far `heuristic` values each move below its best."""
    if skill >= CHEAP_SKILL:
        return np.asarray(shortfalls == 0, float)
    return np.asarray(np.exp(-_care(skill, rules) * np.minimum(shortfalls, _WORST_LOSS)))


def _seat_advisers(params: BotSettings, _given: Mapping[str, Setting], seating: Seating) -> object:
    params.care = _care(params.skill, seating.rules)
    params.thinking = 1 if params.slips else share_of_expert(params.skill)
    rooms = allocate_many(Entrant, 2)
    params.heuristic, params.thinker = rooms.ctypes.data, rooms[1:].ctypes.data
    if params.slips:
        return rooms, slipping.seat(rooms[1], {"skill": params.skill, "network": ""}, seating)
    # An adviser that is never asked is not even compiled.
    advisers = zip(("heuristic", "expert"), (params.thinking < 1, params.thinking > 0), strict=True)
    return rooms, [
        resolve_agent(name).seat(room, seating)
        for room, (name, asked) in zip(rooms, advisers, strict=True)
        if asked
    ]


@inline
def _consult(address: int, view: InfoState, rng: Rng) -> int:
    adviser = _entrant_at(address)
    return call_at(adviser.address, view, rng, adviser.params)


@inline
def _slip(view: InfoState, rng: Rng, best: int, care: float) -> int:
    """Draw a move with odds that fall off exponentially with the points that it gives up."""
    choice, total = best, 0.0
    for index in range(view.moves.count):
        odds = math.exp(-care * min(view.values[best] - view.values[index], _WORST_LOSS))
        total += odds
        if uniform(rng) * total < odds:
            choice = index
    return choice


def _version(params: Mapping[str, Setting], rules: Rules) -> int:
    """The bot's own play is frozen, so it changes only where it asks another agent."""
    if params.get("slips"):
        return slipping.version({}, rules) + neural.version({}, rules) - 1
    return expert.version({}, rules) if float(params["skill"]) > CHEAP_SKILL else 1


@compiled_agent(version=_version, setup=_seat_advisers)
def bot(view: InfoState, rng: Rng, params: BotSettings) -> int:
    """Plays at any skill, making small mistakes far more often than large ones."""
    if params.thinking == 1 or (params.thinking > 0 and uniform(rng) < params.thinking):
        return _consult(params.thinker, view, rng)
    best = _consult(params.heuristic, view, rng)
    return best if params.care == math.inf else _slip(view, rng, best, params.care)


class _Level(AgentDefinition):
    """The bot, at the skill that this level has under the preset being played."""

    built_in = True

    def __init__(self, name: str, summary: str) -> None:
        self._name, self._summary = name, summary
        self.function = bot.function
        self.parameters = {}

    @property
    def summary(self) -> str:
        return self._summary

    def version(self, params: Mapping[str, Setting], rules: Rules) -> int:
        return bot.version({"skill": fitted_for(rules)[self._name]}, rules)

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> object:
        return bot.seat(entrant, {"skill": fitted_for(seating.rules)[self._name]}, seating)


beginner = _Level("beginner", "The bot, as strong as random play.")
easy = _Level("easy", "The bot, a quarter of the way in rating from beginner to expert.")
medium = _Level("medium", "The bot, half of the way in rating from beginner to expert.")
hard = _Level("hard", "The bot, three quarters of the way in rating from beginner to expert.")
