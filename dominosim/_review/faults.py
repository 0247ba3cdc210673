"""Why a logged game is impossible, where the whole game says it better than the row at fault."""

import numpy as np
import pandas as pd

from dominosim._engine.records import DEAL
from dominosim._engine.rules import Rules


def explain(rules: Rules, rows: pd.DataFrame, stopped: int, cause: str) -> tuple[int, str]:
    """Which of a game's rows is at fault, and why, given where and why the grader stopped."""
    rounds, seats = rows["round_id"].to_numpy(), rows["seat"].to_numpy()
    dealing = rows["action"].to_numpy() == DEAL
    hands = np.bincount(seats[dealing & (rounds == rounds[0]) & (seats >= 0)])
    if (size := len(hands)) != rules.players and size in rules.table_sizes and not np.ptp(hands):
        return 0, f"It has {size} players, not {rules.players}. --players {size} takes such games."
    if rounds[0] != 0:
        return 0, "The game's first round is missing."
    return stopped, cause
