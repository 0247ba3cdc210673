"""Figures of what a command or `estimate` returned. None of them opens a window."""

from dominosim._report.analysis import losses, win_chance
from dominosim._report.beliefs import beliefs
from dominosim._report.catalogue import figures, save
from dominosim._report.costs import strength_and_cost
from dominosim._report.estimates import estimates
from dominosim._report.figures import (
    evidence,
    head_to_head,
    learning_curve,
    levels,
    ratings,
    tuning,
    turn_order,
    win_rates,
)
from dominosim._report.sweeps import sweep

__all__ = [
    "beliefs",
    "estimates",
    "evidence",
    "figures",
    "head_to_head",
    "learning_curve",
    "levels",
    "losses",
    "ratings",
    "save",
    "strength_and_cost",
    "sweep",
    "tuning",
    "turn_order",
    "win_chance",
    "win_rates",
]
