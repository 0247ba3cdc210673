"""An opponent of any strength, and its named levels."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._engine.records import Entrant, InfoState
from dominosim._engine.rng import Rng, uniform
from dominosim._engine.rules import Rules
from dominosim._jit.records import Record, dtype_of
from dominosim._players.definition import (
    AgentDefinition,
    CompiledAgent,
    Parameter,
    Seating,
    Setting,
    compiled_agent,
    parameter,
    params_record,
)

from ._judgement.opinion import ask_network, new_opinion
from ._judgement.ply import best_valued
from ._manners import take_any_win
from ._slips import SlipSettings, slipping
from .expert import ExpertSettings, expert
from .neural import neural

NEURAL_SKILL = 0.8  # plays as `neural`, and is the highest skill that never searches
LEVELS = ("beginner", "easy", "medium", "hard")
LEVELS_FILE = Path(__file__).with_name("levels.json")  # written by experiments/levels.py
_VERSION = 2  # raise it for a change to the lapses, the manners or the levels

# For each character and each of these skills, the percentage of decisions in which it misjudges,
# forgets, grabs, overlooks and flounders. The characters lose about as much at the same skill.
_SKILLS = (0.0, 0.2, 0.4, 0.6, NEURAL_SKILL)
_NONE, _LOST = (0, 0, 0, 0, 0), (0, 0, 0, 30, 70)
CHARACTERS = {
    "human": (_LOST, (10, 10, 20, 55, 0), (20, 20, 15, 30, 0), (15, 15, 8, 12, 0), _NONE),
    "careless": (_LOST, (0, 0, 0, 66, 0), (0, 0, 0, 44, 0), (0, 0, 0, 22, 0), _NONE),
    "forgetful": (_LOST, (10, 30, 0, 60, 0), (25, 45, 0, 30, 0), (35, 55, 0, 5, 0), _NONE),
    "greedy": (_LOST, (0, 0, 55, 45, 0), (0, 0, 80, 15, 0), (0, 0, 50, 0, 0), _NONE),
}


def lapse_shares(skill: float, character: str = "human") -> NDArray[Any]:
    """The share of its decisions in which each lapse strikes."""
    rows = np.array(CHARACTERS[character]) / 100
    above = min(int(np.searchsorted(_SKILLS, skill, "right")), len(_SKILLS) - 1)
    # Not `np.interp`, which fuses its multiplication on some processors.
    way = min((skill - _SKILLS[above - 1]) / (_SKILLS[above] - _SKILLS[above - 1]), 1)
    return np.asarray(rows[above - 1] * (1 - way) + rows[above] * way)


def share_of_expert(skill: float) -> float:
    return max(skill - NEURAL_SKILL, 0) / (1 - NEURAL_SKILL)


def spec_of(skill: float, character: object = "human") -> str:
    """Unlike a label, it names the skill even where that is the default."""
    return f"bot:skill={skill:g}" + f",slips={character}" * (character != "human")


@lru_cache(maxsize=256)
def fitted_for(rules: Rules) -> dict[str, float]:
    """The skill of each level. A preset that is not fitted takes those of the one most like it."""
    fitted: dict[str, dict[str, float]] = json.loads(LEVELS_FILE.read_text())

    def differences(preset: str) -> int:
        usual = rules.defaults(preset, rules.players, {})
        return sum(value != rules.options[key] for key, value in usual.items())

    nearest = min((name for name in fitted if name in rules.presets), key=differences, default=None)
    return fitted.get(rules.preset) or fitted[nearest or next(iter(fitted))]


class ThinkingSettings(Record):
    expert: ExpertSettings  # first, since `expert` seats itself at the start of the room
    share: float = parameter(1.0, "of the decisions that are left to the expert")


_ask_expert: Any = expert.kernel


@compiled_agent(version=1)
def _thinking(view: InfoState, rng: Rng, params: ThinkingSettings) -> int:
    if params.share == 1 or uniform(rng) < params.share:
        return take_any_win(view, _ask_expert(view, rng, params.expert))
    ask_network(view, params.expert.judges.network, view.table.turn, new_opinion())
    return take_any_win(view, best_valued(view, rng))


class _Character(Parameter):
    def parse(self, name: str, given: object) -> Setting:
        """Older saved games hold None for it."""
        return self.default if given is None else super().parse(name, given)


class _Bot(AgentDefinition):
    """It has two kernels, so that the search is compiled only for a skill that needs it."""

    built_in = True

    def __init__(self, summary: str, level: str | None = None) -> None:
        self._summary, self._level, self.function = summary, level, slipping.function
        skill = Parameter(0.5, "0 is worse than random, 0.8 is neural, 1 is expert", low=0, high=1)
        slips = _Character("human", "the kind of mistakes that it makes", choices=(*CHARACTERS,))
        self.parameters = {"slips": slips} if level else {"skill": skill, "slips": slips}

    @property
    def summary(self) -> str:
        return self._summary

    def skill(self, params: Mapping[str, Setting], rules: Rules) -> float:
        return fitted_for(rules)[self._level] if self._level else float(params["skill"])

    def compiled_as(self, params: Mapping[str, Setting], rules: Rules) -> CompiledAgent:
        return _thinking if self.skill(params, rules) > NEURAL_SKILL else slipping

    def network(self, params: Mapping[str, Setting]) -> Setting:
        return ""

    def version(self, params: Mapping[str, Setting], rules: Rules) -> int:
        searches = self.compiled_as(params, rules) is _thinking
        return _VERSION + neural.version({}, rules) + searches * expert.version({}, rules)

    def seat(self, entrant: Entrant, params: Mapping[str, Setting], seating: Seating) -> object:
        skill = self.skill(params, seating.rules)
        if skill > NEURAL_SKILL:
            kept = expert.seat(entrant, expert.defaults({}), seating)
            _thinking.seat(entrant, {"share": share_of_expert(skill)}, seating)
        else:
            kept = slipping.seat(entrant, {"network": ""}, seating)
            record = params_record(entrant, dtype_of(SlipSettings))
            record.share = lapse_shares(skill, str(params["slips"]))
        return kept


bot = _Bot("Plays at any skill, and makes the mistakes that a person would.")
beginner = _Bot("The bot, as strong as random play.", "beginner")
easy = _Bot("The bot, a quarter of the way in rating from beginner to expert.", "easy")
medium = _Bot("The bot, half of the way in rating from beginner to expert.", "medium")
hard = _Bot("The bot, three quarters of the way in rating from beginner to expert.", "hard")
