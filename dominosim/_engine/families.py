"""The families of games.

A family is a folder here, with its `Rules` in `rules.py` and the kernels that `contract.py` lists
in `play.py`. It has a module of its name in `_render`, and a folder in the agents' `_judgement`.
"""

from importlib import import_module
from typing import Any

from dominosim._engine.line import LineLayout
from dominosim._engine.line.rules import LineOptions, LineRules
from dominosim._engine.rules import Rules
from dominosim._engine.train import TrainLayout
from dominosim._engine.train.rules import TrainOptions, TrainRules

FAMILIES: dict[str, type[Rules]] = {each.family: each for each in (LineRules, TrainRules)}


class FamilyOptions(LineOptions, TrainOptions):
    """Those of another family than the one in play are zero, as are its fields of the layout."""


class FamilyLayout(LineLayout, TrainLayout):
    pass


PRESETS = {name: family for family in FAMILIES.values() for name in family.presets}


def family_modules(pattern: str) -> list[Any]:
    """Import one module for each family, whose name stands for the braces in `pattern`."""
    return [import_module(pattern.format(family)) for family in FAMILIES]
