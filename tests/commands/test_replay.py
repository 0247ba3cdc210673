"""Replaying stored games."""

import json
import shutil
import textwrap
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from running import invoke, printed, run

import dominosim
from dominosim import InputError, StorageError, replay
from dominosim._game.replays import logged

AGENT = textwrap.dedent(
    """
    from pathlib import Path

    Path("loaded").touch()

    def pick(view, rng, index=0, note="none"):
        return view.moves[index % len(view.moves)]
    """
)
TABLES = {
    "line": ("muggins", ["greedy", "random"], {"target": 100}),
    "alike": ("block", ["random"] * 3, {}),
    "teams": ("all-fives", ["greedy", "random"] * 2, {"teams": True, "spinners": "all"}),
    "train": ("mexican-train", ["greedy", "random", "random", "greedy"], {}),
    "countdown": ("mexican-train-standard", ["greedy", "random", "random"], {"rounds": 2}),
}


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def store(folder, rules="muggins", agents=("greedy", "random"), options=None, log="games"):
    dominosim.run(rules, agents, games=12, seed=9, options=options, out=folder, log=log)
    return dominosim.load(folder)


def store_with_file(*specs, log="games"):
    # Loaded files are remembered by their contents, so each test needs its own.
    Path("mine.py").write_text(f"{AGENT}\nhome = {str(Path.cwd())!r}\n")
    run = store("run", agents=specs, options={"target": 60}, log=log)
    # For the same reason, only a copy or an edit shows whether a file would be run.
    shutil.copy("mine.py", "copy.py")
    Path("loaded").unlink()
    return run


def edit_agent(entry, **changes):
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["agents"][entry].update(changes)
    Path("run/run.json").write_text(json.dumps(manifest))


def edit_part(table, column, change):
    [path] = Path("run", table).iterdir()
    rows, mark = pq.read_table(path), pq.read_metadata(path).metadata[b"dominosim"]
    values = rows[column].to_numpy().copy()
    change(values)
    rows = rows.set_column(rows.column_names.index(column), column, pa.array(values))
    pq.write_table(rows.replace_schema_metadata({"dominosim": mark}), path)


@pytest.mark.parametrize("table", TABLES)
def test_logged_and_replayed_games_are_the_stored_ones(table):
    logged = store("logged", *TABLES[table], log="moves")
    store("bare", *TABLES[table], log="rounds" if table == "line" else "games")
    for game_id in (0, 7, 11):
        read, again, rows = replay("logged", game_id), replay("bare", game_id), logged.game(game_id)
        assert (read.source, again.source) == ("moves", "seed")
        assert read.to_dict() | {"source": "seed"} == again.to_dict()
        assert list(read.agents) == rows["games"].agent.tolist()
        moves = rows["moves"].drop(columns="game_id")
        rounds = again.to_dict()["rounds"]
        told = [{"round_id": r["round_id"]} | event for r in rounds for event in r["events"]]
        assert told == moves[moves.action != "deal"].to_dict("records")
        dealt = moves[moves.action == "deal"].groupby(["round_id", "seat"])
        hands = [sorted(hand[["a", "b"]].to_numpy().tolist()) for _, hand in dealt]
        assert hands == [hand for r in rounds for hand in r["hands"]]
        assert [p for r in rounds for p in r["points"]] == rows["rounds"].points.tolist()
        for row in moves[moves.action != "deal"].itertuples():
            event = again.at(row.round_id, row.step).history[-1]
            assert event == (row.seat, row.action, row.a, row.b, row.place, row.points)
        for before, after in pairwise(read):
            assert before.turn == (after.history[-1].seat if before.round == after.round else None)


def test_a_replay_is_a_sequence_of_positions():
    store("run")
    game = replay("run", 3)
    texts = [str(position) for position in game]
    assert len(game) == len(texts)
    assert [str(position) for position in game[::-7]] == texts[::-7]
    assert game[-1].over
    assert game.rounds == game[-1].round + 1 > 1
    assert str(game.at(0, 0)) == texts[0]
    assert game.at(1).ending is not None
    assert all(label in texts[0] for label in game.agents)
    with pytest.raises(IndexError):
        game[len(game)]


def test_a_file_is_run_only_when_it_is_passed():
    run = store_with_file("mine.py:pick:index=1", "mine.py:pick")
    Path("mine.py").write_text(f"{AGENT}\nedited = True\n")
    with pytest.raises(InputError, match=r"--agent mine\.py:pick:index=1 --agent mine\.py:pick"):
        replay("run", 1)
    assert not Path("loaded").exists()
    game = replay("run", 1, agents=["copy.py:pick"])
    assert Path("loaded").exists()
    assert list(game[-1].scores) == run.game(1)["games"].score.tolist()


@pytest.mark.parametrize("name", ["copy.py:pick", "copy.py", "greedy:x=1"])
def test_a_file_that_claims_to_be_installed_is_not_run(name):
    store_with_file("mine.py:pick", "greedy")
    edit_agent(0, origin="installed", name=name)
    with pytest.raises(InputError, match="Install the package"):
        replay("run", 0)
    assert not Path("loaded").exists()


def test_free_text_parameters_are_not_taken_from_the_folder():
    store_with_file("mine.py:pick:note=model.pkl", "greedy")
    with pytest.raises(InputError, match=r"--agent mine\.py:pick:note=model\.pkl"):
        replay("run", 0, agents=["mine.py:pick"])
    assert replay("run", 0, agents=["mine.py:pick:note=model.pkl"]).source == "seed"


def test_logged_moves_need_no_agent():
    store_with_file("mine.py:pick", "greedy", log="moves")
    assert replay("run", 0, agents=["copy.py:pick"]).source == "moves"
    assert not Path("loaded").exists()


def test_functions_are_matched_by_their_code():
    first, last = (lambda view, rng: view.moves[0]), (lambda view, rng: view.moves[-1])
    store("run", agents=[first, last], options={"target": 60})
    assert replay("run", 5, agents=[last, first]).source == "seed"
    with pytest.raises(InputError, match="agents="):
        replay("run", 5)
    with pytest.raises(InputError, match="in which they differed"):
        replay("run", 5, agents=[first])
    with pytest.raises(InputError, match="greedy did not play in this run"):
        replay("run", 5, agents=["greedy"])


def test_an_edited_agent_is_caught_by_the_outcome_or_warned_of():
    store_with_file("mine.py:pick", "greedy")
    Path("mine.py").write_text(AGENT.replace("index % len(view.moves)", "-1"))
    with pytest.raises(StorageError, match=r"does not match.*score by seat.*pick has changed"):
        replay("run", 0, agents=["mine.py:pick"])
    Path("mine.py").write_text(AGENT.replace("index % len(view.moves)", "0"))
    with pytest.warns(UserWarning, match="ends as stored, but its moves may differ"):
        replay("run", 0, agents=["mine.py:pick"])


@pytest.mark.parametrize(
    ("log", "table", "column", "complaint"),
    [
        ("games", "games", "score", "does not match its stored rows"),
        ("rounds", "rounds", "pips_left", "pips_left differs in the rounds table"),
        ("moves", "games", "score", "do not lead to the outcome"),
        ("moves", "moves", "a", "is damaged. Step"),
    ],
)
def test_rows_that_were_changed_are_refused(log, table, column, complaint):
    store("run", log=log)
    edit_part(table, column, lambda values: values.put(0, values[0] + 1))
    with pytest.raises(StorageError, match=complaint):
        replay("run", 0)
    assert replay("run", 1).game_id == 1


def test_a_damaged_line_up_is_refused():
    store("run")
    edit_agent(0, params=None)
    with pytest.raises(StorageError, match="damaged"):
        replay("run", 0)
    edit_agent(0, params={"gone": 1})
    with pytest.raises(InputError, match="no longer takes"):
        replay("run", 0)


def test_a_folder_of_line_ups_names_them():
    dominosim.tournament("block", ["greedy", "random"], games=20, out="run")
    [lineup] = dominosim.load("run").lineups.values()
    with pytest.raises(InputError, match=f"Give one of them: '{lineup.folder}'"):
        replay("run", 0)
    assert replay(lineup.folder, 0).source == "seed"


def test_the_command_prints_a_game_or_a_part_of_it(capsys):
    store("run", log="moves")
    game = replay("run", 2)

    def printed(*flags):
        capsys.readouterr()
        assert invoke(["replay", "run", "2", *flags]) == 0
        return capsys.readouterr().out

    assert printed().strip() == str(game)
    assert str(game).count("=== Round") == game.rounds
    assert json.loads(printed("--json")) == game.to_dict()
    part = printed("--round", "1", "--step", "17", "--picture", "new/table.PNG")
    assert part.strip().endswith(str(game.at(1, 17)))
    assert "Round 0" not in part
    assert Path("new/table.PNG").read_bytes() == game.at(1, 17)._repr_png_()
    every_table = printed("--tables")
    assert all(str(position) in every_table for position in game if position.history)
    assert printed("--round", "0", "--step", "3").strip().endswith(str(game[0]))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("run 12", "game ids go from 0 to 11"),
        ("run seven", "game_id must be a whole number"),
        ("nowhere 0", "There is no folder"),
        ("run 0 --round 99", "round must be from 0 to"),
        ("run 0 --step 20", "Add --round"),
        ("run 0 --round 0 --step 999", "step must be from 0 to"),
        ("run 0 --picture run/run.json", "ends in .png, .svg or .pdf"),
        ("run 0 --html run/run.json", "ends in .html"),
        ("run 0 --picture run/run.json/a.png", "Cannot write the picture"),
    ],
)
def test_mistakes_exit_2_and_print_no_game(capsys, arguments, complaint):
    store("run", log="moves")
    capsys.readouterr()
    assert invoke(["replay", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert complaint in err


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_replaying_one_round_steps_no_farther(monkeypatch, flags):
    run("out", games=2, options={"target": 0, "rounds": 50}, log="moves")
    stepped = set()

    def reach_position(reader, real=logged.LogReader.reach_position):
        reached = real(reader)
        stepped.add(reader.state.shown.table.round)
        return reached

    monkeypatch.setattr(logged.LogReader, "reach_position", reach_position)
    assert printed("replay", "out", "0", "--round=0", *flags)
    assert stepped == {0, 1}  # the next deal is how it knows that the round is whole
