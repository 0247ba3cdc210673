"""No game is reported or extended that today's agent would not have played."""

import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from running import assert_same_rows, printed, run, snapshot

import dominosim
from dominosim import StorageError
from dominosim._commands.optimize.fit import Fit
from dominosim._runs import recheck

AT_LOAD = """
import numpy as np
PICK = int(np.load("weights.npy"))
def agent(view, rng):
    return view.moves[PICK]
"""
AT_FIRST_MOVE = """
import functools
import numpy as np
pick = functools.cache(lambda: int(np.load("weights.npy")))
def agent(view, rng):
    return view.moves[pick()]
"""
MINE = ["mine.py:agent", "greedy"]
SEARCH = {"param": ["pips", "block"], "batch": 4, "out": "out", "progress": False}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("weights.npy", 0)


def last(view, rng):
    return view.moves[-1]


@pytest.mark.parametrize("games", [10, 20])
@pytest.mark.parametrize(
    ("source", "cause"), [(AT_LOAD, "reads has changed"), (AT_FIRST_MOVE, "comes out differently")]
)
def test_new_weights_are_noticed(source, cause, games):
    Path("mine.py").write_text(source)
    run("out", agents=MINE, games=10)
    before = snapshot("out")
    np.save("weights.npy", -1)
    with pytest.raises(StorageError, match=cause):
        run("out", agents=MINE, games=games)
    assert snapshot("out") == before
    now, truth = (run(agents=[agent, "greedy"], games=10) for agent in (MINE[0], last))
    assert list(now.players.score) == list(truth.players.score)
    np.save("weights.npy", 0)
    assert run("out", agents=MINE, games=games).games == games


def test_new_weights_get_a_new_default_folder_and_replay_names_them():
    Path("mine.py").write_text(AT_LOAD)
    command = ("run", "muggins", *MINE, "--games=4", "--json")
    old = json.loads(printed(*command))["folder"]
    np.save("weights.npy", -1)
    assert json.loads(printed(*command))["folder"] != old
    with pytest.raises(StorageError, match=r"that mine\.py:agent reads has changed"):
        dominosim.replay(old, 0, agents=MINE[:1])


def test_an_edited_class_attribute_is_noticed():
    class Base:
        pick = 0

    class Agent(Base):
        def __call__(self, view, rng):
            return view.moves[self.pick]

    run("out", agents=[Agent(), "greedy"], games=4)
    assert run("out", agents=[Agent(), "greedy"], games=6).games == 6
    Base.pick = -1
    with pytest.raises(StorageError, match="has been edited"):
        run("out", agents=[Agent(), "greedy"], games=6)


@pytest.mark.parametrize(
    "stored", [[(0, 1000)], [(0, 3), (3, 10), (50, 300), (400, 402)], [(0, 7)]]
)
def test_enough_deals_are_played_again_however_slow_the_agent(monkeypatch, stored):
    monkeypatch.setattr(recheck, "_ENOUGH_SECONDS", -1)
    deals, played = [deal for part in stored for deal in range(*part)], []
    whole = [SimpleNamespace(first=first, end=end) for first, end in stored]
    parts = SimpleNamespace(whole=whole, deals=len(deals))
    recheck.recheck(
        None, parts, lambda first, count: played.extend(range(first, first + count)) or []
    )
    assert {deals[0], deals[-1]} <= set(played) <= set(deals)
    assert played == deals or 0.95 ** len(set(played)) < 0.01


def test_a_search_notices_a_change_that_leaves_no_trace(monkeypatch):
    def agent(view, rng):
        rare = len(view.hand) == 2 and os.getenv("PICK")
        return view.moves[-1 if rare else 0]

    dominosim.optimize("block", "heuristic", against=agent, games=150, **SEARCH)
    monkeypatch.setenv("PICK", "last")
    with pytest.raises(StorageError, match="a test of the agents comes out differently"):
        dominosim.optimize("block", "heuristic", against=agent, games=150, **SEARCH)


def test_a_change_that_leaves_no_trace_is_caught_in_a_tournament(monkeypatch):
    def agent(view, rng):
        return view.moves[int(os.getenv("PICK"))]

    how = {"games": 6, "out": "out", "progress": False}
    monkeypatch.setenv("PICK", "0")
    dominosim.tournament("block", [agent, "greedy"], **how)
    monkeypatch.setenv("PICK", "-1")
    with pytest.raises(StorageError, match=r"played again, game \d+ comes out differently"):
        dominosim.tournament("block", [agent, "greedy"], **how)


@pytest.mark.parametrize("path", ["./mine.py", "{here}/mine.py", "copy/mine.py"])
def test_the_same_file_by_another_path_carries_on(path):
    Path("mine.py").write_text(AT_LOAD)
    Path("copy").mkdir()
    shutil.copy("mine.py", "copy")
    run("out", agents=MINE, games=4)
    run("out", agents=[f"{path.format(here=Path.cwd())}:agent", "greedy"], games=8)
    run("fresh", agents=MINE, games=8)
    assert_same_rows("out", "fresh")


def test_a_desktops_litter_is_no_obstacle():
    run("out", games=10)
    for name in ("games/desktop.ini", "games/Thumbs.db", ".DS_Store"):
        Path("out", name).write_text("[.ShellClassInfo]")
    assert run("out", games=20) == run(games=20)
    assert dominosim.load("out").result.games == 20


def test_under_another_cma_a_search_reports_its_old_answer_or_refuses(monkeypatch):
    stored = dominosim.optimize("block", "heuristic", games=150, **SEARCH)
    monkeypatch.setattr(Fit, "ask", lambda fit, ask=Fit.ask: ask(fit)[::-1])
    assert dominosim.optimize("block", "heuristic", games=150, **SEARCH) == stored
    before = snapshot("out")
    with pytest.raises(StorageError, match="this version of cma"):
        dominosim.optimize("block", "heuristic", games=300, **SEARCH)
    assert snapshot("out") == before
