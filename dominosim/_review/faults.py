"""Why a logged game is impossible. The grader only finds that it is, and roughly where."""

import re

import numpy as np
import pandas as pd

from dominosim._base.errors import DominosimError
from dominosim._engine.records import DEAL
from dominosim._engine.rules import Rules
from dominosim._game.logged import logged_positions
from dominosim._review.grading import NO_POINTS


def explain(rules: Rules, rows: pd.DataFrame, stopped: int) -> tuple[int, str]:
    """Which of a game's rows is at fault, and why, given the one at which the grader stopped."""
    rounds, seats = rows["round_id"].to_numpy(), rows["seat"].to_numpy()
    dealing = rows["action"].to_numpy() == DEAL
    hands = np.bincount(seats[dealing & (rounds == rounds[0]) & (seats >= 0)])
    if (size := len(hands)) != rules.players and size in rules.table_sizes and not np.ptp(hands):
        return 0, f"It has {size} players, not {rules.players}. --players {size} takes such games."
    if rounds[0] != 0:
        return 0, "The game's first round is missing."
    if stopped and rounds[stopped] > rounds[stopped - 1] + 1:
        return stopped, "The round before this one is missing."
    if len(strays := np.flatnonzero(seats >= rules.players)):
        return int(strays[0]), f"The seats are 0 to {rules.players - 1}."
    at, complaint = _first_complaint(rules, rows[rounds <= rounds[stopped]])
    if at is not None:
        return at, complaint
    # Playing a game again does not ask who should lead, and may only find that it is unfinished.
    if stopped and dealing[stopped - 1] and not dealing[stopped]:
        return stopped, "Under these rules, another seat leads this round."
    return stopped, complaint


def _first_complaint(rules: Rules, rows: pd.DataFrame) -> tuple[int | None, str]:
    """Play the rows again. A complaint about a whole round has no row."""
    points, moves = rows["points"].tolist(), np.flatnonzero(rows["action"] != DEAL).tolist()
    events = (event for event, _ in logged_positions(rules, rows.assign(points=0)) if event)
    try:
        for event, at in zip(events, moves, strict=True):
            if points[at] not in (NO_POINTS, event.points):
                return at, f"That play scores {event.points}, not {points[at]}."
    except DominosimError as error:
        if not (found := re.match(r"Step (\d+) of round (\d+), ", str(error))):
            return None, str(error)
        at = int(rows["round_id"].searchsorted(int(found[2]))) + int(found[1])
        return at, str(error)[found.end() :].replace("', cannot", "' cannot")
    return None, "It cannot have happened under these rules."
