"""Why a logged game is impossible, where the whole game says it better than the row at fault."""

import pandas as pd

from dominosim._engine.records import DEAL
from dominosim._engine.rules import Rules
from dominosim._inference.history.follow import SCORE
from dominosim._review.log.log_games import table_size


def explain(rules: Rules, rows: pd.DataFrame, stopped: int, cause: str) -> tuple[int, str]:
    """Which of a game's rows is at fault, and why, given where and why the grader stopped."""
    rounds, seats = rows["round_id"].to_numpy(), rows["seat"].to_numpy()
    dealing = rows["action"].to_numpy() == DEAL
    size = table_size(rows["seat"])
    # Seats that are dealt no tile may have unknown hands, so it takes a whole lap to tell.
    is_sure = len(rows) - dealing.sum() > 2 * rules.players or size == len({*seats[dealing]})
    if size != rules.players and size in rules.table_sizes and is_sure:
        return 0, f"It has {size} players, not {rules.players}. --players {size} takes such games."
    scored = rounds[rows["action"] == SCORE]
    if rounds[0] != 0 and rounds[0] not in scored:
        return 0, "The game's first round is missing."
    if cause.startswith("Give every seat's score"):
        return (
            stopped,
            f"{cause} Each is a row whose action is score, with the score as its points.",
        )
    return stopped, cause
