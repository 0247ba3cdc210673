"""The games of `peers.toml`, with the points a round by which the first agent leads."""

from pathlib import Path

import pandas as pd
from estimates import mean
from publish import Bench, Tables, play_file


def _margins(rounds: pd.DataFrame) -> pd.DataFrame:
    """Seats 0 and 1 are on different sides."""
    sides = rounds[rounds.seat < 2]
    signed = sides.points.where(sides.player % 2 == 0, -sides.points)
    return signed.groupby([sides.deal_id, sides.game_id, sides.round_id]).sum().reset_index()


def study(bench: Bench) -> Tables:
    tables = play_file(Path(__file__).with_suffix(".toml"), bench)
    played = [_margins(run.rounds) for run in bench.played]
    tables["rounds"] = pd.DataFrame(
        {"run": run, "rounds": len(rounds)} | mean("margin", rounds, rounds.points)
        for run, rounds in enumerate(played)
    )
    return tables
