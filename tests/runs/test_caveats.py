"""Every result says which of its games never ended, and which changes to the rules did nothing."""

import json

import pandas as pd
import pytest
from running import PAIR, printed, run

import dominosim

SHORT = {"options": {"target": 40, "rounds": 3}, "progress": False}
COMMANDS = {
    "run": lambda **how: dominosim.run("block", PAIR, games=100, **how),
    "tournament": lambda **how: dominosim.tournament(
        "block", [*PAIR, "heuristic"], games=40, **how
    ),
    "compare": lambda **how: dominosim.compare("block", *PAIR, players=3, games=90, **how),
    "advantage": lambda **how: dominosim.advantage("partnership", "greedy", games=80, **how),
    "tune": lambda **how: dominosim.tune("block", against="greedy", win_rate=0.45, games=60, **how),
    "optimize": lambda **how: dominosim.optimize(
        "block", "heuristic", against="greedy", param=["pips"], games=400, **how
    ),
}
ASIDE = ("first_lead", "search", "heuristic")


@pytest.mark.parametrize("command", COMMANDS)
def test_games_that_fell_short_of_the_target_are_counted(command, tmp_path):
    result = COMMANDS[command](out=tmp_path, **SHORT)
    stored = dominosim.load(tmp_path)
    lineups = [
        lineup
        for name, lineup in stored.lineups.items()
        if not name.startswith(ASIDE) or name.startswith("heuristic_")
    ]
    best = pd.concat(each.games.groupby("game_id").score.max() for each in lineups or [stored])
    assert 0 < result.unfinished == (best < 40).sum() < len(best) == result.games
    assert result.notes[0].startswith(f"{result.unfinished} of the {result.games} games stopped")
    assert stored.result.to_dict()["unfinished"] == result.unfinished


def test_where_nobody_can_score_every_game_is_unfinished(tmp_path):
    rules = ("--rule=hand=1", "--rule=entry=15", "--games=6", f"--out={tmp_path}")
    assert "6 of the 6 games stopped at the limit of 1,000" in printed(
        "run", "five-up", *PAIR, *rules
    )
    assert json.loads(printed("run", "five-up", *PAIR, *rules, "--json"))["unfinished"] == 6
    (tmp_path / "summary.json").unlink()  # the page is then made from the rows
    assert "6 of the 6 games stopped" in dominosim.report(tmp_path).read_text()


@pytest.mark.parametrize(
    ("rules", "options"), [("block", {}), ("mexican-train", {}), ("muggins", {"rounds": 100})]
)
def test_a_game_with_no_target_or_time_to_reach_it_is_finished(rules, options):
    result = run(rules=rules, options=options, games=20)
    assert result.unfinished == 0
    assert not [note for note in result.notes if "limit" in note]


def test_a_change_that_cannot_matter_is_explained(tmp_path):
    result = run(tmp_path, options={"reserve": 2}, games=2)
    [why] = dominosim.load(tmp_path).result.notes
    assert why.startswith("reserve=2 has no effect")
    assert why in str(result)


def test_a_sweep_passes_both_on(tmp_path):
    (tmp_path / "study.toml").write_text(
        'command = "run"\nrules = "block"\nagents = ["greedy", "random"]\ngames = 10\n'
        "options = {rounds = 1, reserve = 2}\nsweep.options.target = [0, 500]\n"
    )
    result = dominosim.experiment(tmp_path / "study.toml", progress=False)
    assert (result.unfinished, [*result.summary.unfinished]) == (10, [0, 0, 10, 10])
    assert "reserve=2 has no effect" in result.notes[0]
    assert result.notes[-1].startswith("10 of the 20 games stopped")
