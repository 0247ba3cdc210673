import pickle
import subprocess

import pandas as pd
import pytest
from running import PAIR, PROGRAM, assert_same_rows, parts, run, tables

import dominosim
from dominosim import AgentError, InputError
from dominosim._runs import shards
from dominosim._store import writer

LINEUPS = [("muggins", PAIR), ("mexican-train", ["greedy", "random", "greedy"])]


@pytest.mark.parametrize(("rules", "agents"), LINEUPS)
def test_rows_do_not_depend_on_threads_shards_or_parts(tmp_path, monkeypatch, rules, agents):
    how = {"rules": rules, "agents": agents, "games": 300, "log": "moves", "seed": 5}
    one = run(tmp_path / "one", threads=1, **how)
    monkeypatch.setattr(shards, "_SHARD_BYTES", 50_000)
    monkeypatch.setattr(writer, "PART_SECONDS", 0)
    other = run(tmp_path / "other", threads=3, **how)
    assert len(parts(tmp_path / "other")) > len(parts(tmp_path / "one"))
    assert_same_rows(tmp_path / "one", tmp_path / "other")
    assert one == other == run(**how)


def test_rows_do_not_depend_on_the_log_level_or_the_process(tmp_path):
    run(tmp_path / "here", rules="muggins", log="moves", seed=3)
    arguments = ["run", "muggins", *PAIR, "--games=200", "--seed=3", "--log=rounds"]
    subprocess.run([*PROGRAM, *arguments, "--out", tmp_path / "there"], check=True)
    here, there = tables(tmp_path / "here"), tables(tmp_path / "there")
    assert list(there) == ["games", "rounds"]
    for name in there:
        pd.testing.assert_frame_equal(here[name], there[name])


def test_the_result_agrees_with_the_rows(tmp_path):
    result = run(tmp_path, rules="muggins", games=2001)
    games = tables(tmp_path)["games"]
    assert (result.games, result.deals) == (2002, 1001)
    assert games.game_id.nunique() == 2002
    means = games.groupby("agent")[["win", "score"]].mean()
    players = result.players.set_index("agent")
    assert list(players.win_rate) == pytest.approx(list(means.win))
    assert list(players.score) == pytest.approx(list(means.score))
    assert players.low["greedy"] > 0.5 > players.high["random"]
    assert run(rules="muggins", games=2001, seed=1).players.score[0] != players.score["greedy"]
    assert pickle.loads(pickle.dumps(result)) == result == dominosim.load(tmp_path).result


def test_repeated_agents_keep_their_names(tmp_path):
    lineup = ["random", "greedy", "greedy", "random"]
    result = run(tmp_path, agents=lineup, options={"teams": True})
    games = tables(tmp_path)["games"]
    assert list(games.agent) == [lineup[player] for player in games.player]
    assert result.par == 0.5


def test_one_game_has_an_honest_result():
    result = run(agents=["greedy", "greedy"], games=1)
    assert (result.players.high - result.players.low).min() > 0.5
    assert "inf" not in str(result)
    assert result.to_dict()["players"][0]["score_low"] is None


def test_nothing_is_stored_without_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run().folder is None
    assert not list(tmp_path.iterdir())


def test_a_fast_run_makes_few_parts(tmp_path):
    run(tmp_path, games=400_000)
    assert len(parts(tmp_path)) <= 2


def test_names_and_counts_as_typed(tmp_path):
    typed = run(tmp_path / "Mes données", rules="Mexican Train", agents=[" Greedy", "RANDOM"])
    assert typed == run(rules="mexican-train", games="0.2k", seed="0", log="GAMES")


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"agents": "greedy"}, "must be a list"),
        ({"agents": ["greedy"]}, "2 to 4 players"),
        ({"log": "move"}, "Did you mean 'moves'"),
        ({"seed": -1}, "seed must be from 0"),
        ({"threads": 2, "scheduler": "tcp://127.0.0.1:1"}, "not both"),
    ],
)
def test_bad_arguments_leave_no_folder(tmp_path, how, cause):
    with pytest.raises(InputError, match=cause):
        run(tmp_path / "out", **how)
    assert not (tmp_path / "out").exists()


def test_an_agent_that_fails_at_once_can_be_mended_and_run_in_the_same_folder(tmp_path):
    file = tmp_path / "mine.py"
    agents = [f"{file}:mine", "greedy"]
    file.write_text("def mine(view, rng):\n    return 1 / 0\n")
    with pytest.raises(AgentError, match="ZeroDivisionError"):
        run(tmp_path / "out", agents=agents, games=4)
    file.write_text("def mine(view, rng):\n    return view.moves[0]\n")
    assert run(tmp_path / "out", agents=agents, games=4).games == 4


@pytest.mark.parametrize("backend", ["lanes", "scalar"])
def test_the_games_of_two_pairs_are_all_different(tmp_path, backend):
    how = {"rules": "dominican", "agents": PAIR * 2, "log": "rounds", "backend": backend}
    result = run(tmp_path, games=40, **how)
    courses = tables(tmp_path)["rounds"].groupby("game_id").pips_left.agg(tuple)
    assert (result.games, result.deals, courses.nunique()) == (40, 20, 40)
