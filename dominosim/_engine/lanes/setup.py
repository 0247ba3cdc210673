"""Making a family's lanes for some rules."""

from importlib import import_module
from typing import Any

from dominosim._engine.records import set_rules
from dominosim._engine.rules import Rules
from dominosim._jit.records import allocate


def family_lanes(rules: Rules) -> Any:
    return import_module(f"dominosim._engine.{rules.family}.lanes")


def new_lanes(rules: Rules) -> tuple[Any, int]:
    """The family's record under some rules, and the address of the routine that plays on it.

    That takes the record's address, a `LaneGames`, and whether to deal. If not, it goes on from the
    positions that the family's `load` has put in the lanes.
    """
    family = family_lanes(rules)
    state = allocate(family.STATE)
    set_rules(state.table.rules, rules)
    suits, places = state.table.rules.highest + 1, rules.max_places
    fitting = (
        each for size, each in family.SIZES.items() if suits <= size[0] and places <= size[1]
    )
    return state, next(fitting).address()
