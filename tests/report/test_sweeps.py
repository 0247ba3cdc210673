"""Sweeps of agents: what a move costs each, and a curve for each."""

from pathlib import Path

import pytest

import dominosim
from dominosim import InputError, plots
from dominosim._report.series import split_spec

AGENTS = """
def deep(view, rng, depth=2, style="bold"):
    return view.moves[depth % len(view.moves)]
def wide(view, rng, samples=8):
    sum(range(300 * samples))
    return view.moves[samples % len(view.moves)]
"""
STUDY = """
command = "run"
rules = "block"
games = 10
[[sweep]]
agents = ["a.py:deep:style={style},depth={depth}", "greedy"]
style = ["bold", "shy"]
depth = [1, 2]
[[sweep]]
agents = ["a.py:wide:samples={n}", "greedy"]
n = [64, 1, 8]
"""
CURVES = {"a.py:deep": [1, 2], "a.py:deep:style=shy": [1, 2], "a.py:wide": [1, 8, 64]}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dominosim._runs.cost._ENOUGH", [(100, 0)])
    Path("a.py").write_text(AGENTS)


def study(text, out=None):
    Path("study.toml").write_text(text)
    return dominosim.experiment("study.toml", out=out, threads=1, progress=False)


def curves(figure):
    drawn = (each for axes in figure.axes for each in axes.containers)
    return {each.get_label(): [*each[0].get_xdata()] for each in drawn}


def test_each_agent_has_a_curve_along_its_own_budget_and_along_its_cost():
    result = study(STUDY, "out")
    figures = plots.figures(result)
    assert curves(figures["sweep"]) == CURVES
    assert [axes.get_xlabel() for axes in figures["sweep"].axes] == ["depth", "n"]
    assert "against greedy" in figures["sweep"].axes[0].get_ylabel()
    costs = result.summary.groupby("agent").seconds_per_move.agg(["first", "nunique"])
    assert (costs["nunique"] == 1).all()
    assert costs["first"]["a.py:wide:samples=64"] > 2 * costs["first"]["a.py:wide:samples=1"] > 0
    by_cost = curves(figures["strength_and_cost"])
    assert by_cost["a.py:wide"] == sorted(costs["first"].filter(like="wide"))
    assert {"depth=2", "n=64"} <= {
        text.get_text() for text in figures["strength_and_cost"].axes[0].texts
    }
    assert study(STUDY, "out") == result  # the times are kept


def test_too_many_curves_become_rows_that_name_only_their_own_settings():
    result = study(STUDY.replace("[[sweep]]", "[[sweep]]\nseed = [1, 2, 3]"))
    labels = [label.get_text() for label in plots.sweep(result).axes[0].get_yticklabels()]
    assert len({*labels}) == 21
    assert {"a.py:deep:style=shy, seed=1, depth=2", "a.py:wide, seed=3, n=64"} <= {*labels}


def test_a_sweep_of_rules_alone_is_not_timed():
    result = study('command="run"\nrules="block"\nagents=["greedy","random"]\nsweep.games=[2,4]')
    assert "seconds_per_move" not in result.summary
    assert [*curves(plots.sweep(result))] == ["player 0 (greedy)", "player 1 (random)"]
    with pytest.raises(InputError, match="no costs"):
        plots.strength_and_cost(result)


def test_a_tournament_joins_the_specs_of_one_agent():
    entrants = ["a.py:wide", "a.py:wide:samples=64", "a.py:deep:depth=1", "greedy"]
    figure = plots.strength_and_cost(dominosim.tournament("block", entrants, games=4, threads=1))
    sizes = {name: len(costs) for name, costs in curves(figure).items()}
    assert sizes == {"a.py:wide": 2, "a.py:deep:depth=1": 1, "greedy": 1}
    assert {"default", "samples=64"} <= {text.get_text() for text in figure.axes[0].texts}


@pytest.mark.parametrize(
    ("label", "agent", "numbers"),
    [
        ("greedy", "greedy", ""),
        ("mc:samples=4,evaluator=score,drop=1e-05", "mc:evaluator=score", "samples=4,drop=1e-05"),
        ("mc:evaluator=my.py:f,depth=-2.5", "mc:evaluator=my.py:f", "depth=-2.5"),
    ],
)
def test_a_spec_splits_into_an_agent_and_its_numbers(label, agent, numbers):
    assert split_spec(label) == (agent, numbers)
