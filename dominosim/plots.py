"""Figures of results. Each function takes what a command returned, and opens no window."""

from dominosim._plots.catalogue import figures, save
from dominosim._plots.skill import tuning
from dominosim._plots.strength import evidence, head_to_head, ratings, strength_and_cost, win_rates
from dominosim._plots.sweeps import sweep
from dominosim._plots.turns import turn_order

__all__ = [
    "evidence",
    "figures",
    "head_to_head",
    "ratings",
    "save",
    "strength_and_cost",
    "sweep",
    "tuning",
    "turn_order",
    "win_rates",
]
