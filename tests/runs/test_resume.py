import shutil

import pytest
from running import PAIR, assert_same_rows, parts, run, snapshot, tables

import dominosim
from dominosim import StorageError
from dominosim._runs.match import Match


def grown(out, **how):
    """Make a run of three parts."""
    for games in (60, 140, 200):
        result = run(out, games=games, log="moves", **how)
    return result


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"), log="moves")


def test_more_games_extend_a_run(tmp_path, unbroken):
    assert grown(tmp_path) == unbroken
    assert len(parts(tmp_path)) == 3
    assert_same_rows(tmp_path, unbroken.folder)
    assert dominosim.load(tmp_path).info["games"] == 200


def test_a_finished_run_plays_nothing(tmp_path, monkeypatch):
    first = run(tmp_path)
    before = snapshot(tmp_path)
    monkeypatch.setattr(Match, "play", pytest.fail)
    assert run(tmp_path) == first
    assert snapshot(tmp_path) == before


def test_fewer_games_read_the_start_and_lose_nothing(tmp_path):
    run(tmp_path)
    before = snapshot(tmp_path)
    assert run(tmp_path, games=50).players.equals(run(games=50).players)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"rules": "muggins"}, "its rules are block, not muggins"),
        ({"options": {"hand": 6}}, "its rule hand is 7, not 6"),
        ({"agents": PAIR[::-1]}, "its agents are 'greedy random', not 'random greedy'"),
        ({"agents": [*PAIR, "greedy"]}, "it has 2 players, not 3"),
        ({"seed": 1}, "its seed is 0, not 1"),
        ({"log": "rounds"}, "its log is games, not rounds"),
    ],
)
def test_another_run_is_refused(tmp_path, change, difference):
    run(tmp_path)
    before = snapshot(tmp_path)
    with pytest.raises(StorageError, match=difference):
        run(tmp_path, **change)
    assert snapshot(tmp_path) == before


def test_another_command_is_refused(tmp_path):
    run(tmp_path)
    with pytest.raises(StorageError, match="made by 'run', not 'compare'"):
        dominosim.compare("block", *PAIR, out=tmp_path)


def test_an_edited_agent_file_is_refused_but_not_for_a_comment(tmp_path):
    file = tmp_path / "mine.py"
    how = {"out": tmp_path / "out", "agents": [f"{file}:mine", "greedy"]}
    file.write_text("def mine(view, rng):\n    return view.moves[0]\n")
    run(games=4, **how)
    file.write_text("# A remark.\n" + file.read_text())
    assert run(games=8, **how).games == 8
    file.write_text(file.read_text().replace("[0]", "[-1]"))
    with pytest.raises(StorageError, match=r"mine\.py:mine' has been edited"):
        run(games=12, **how)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("thesis.txt", "mine", "holds 'thesis.txt'"),
        ("games/mine.parquet", "mine", "holds 'games'"),
        ("run.json", '{"mine": 1}', "not written by dominosim"),
        ("run.json", "{", "not valid JSON"),
    ],
)
def test_someones_own_files_are_refused(tmp_path, name, text, cause):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    with pytest.raises(StorageError, match=cause):
        run(tmp_path)
    assert snapshot(tmp_path) == {tmp_path / name: text.encode()}


def test_a_part_from_another_run_is_neither_used_nor_removed(tmp_path):
    run(tmp_path / "a")
    run(tmp_path / "b", seed=1)
    shutil.copy(parts(tmp_path / "b")[0], tmp_path / "a" / "games")
    before = snapshot(tmp_path)
    for attempt in (run, dominosim.load):
        with pytest.raises(StorageError, match="not a part of this run"):
            attempt(tmp_path / "a")
    assert snapshot(tmp_path) == before


def test_deals_are_never_counted_twice(tmp_path):
    run(tmp_path / "a")
    run(tmp_path / "b", games=50)
    shutil.copy(parts(tmp_path / "b")[0], tmp_path / "a" / "games")
    with pytest.raises(StorageError, match="hold the same deals"):
        dominosim.load(tmp_path / "a")


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "empty": lambda path: path.write_bytes(b""),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(("table", "index"), [("games", 0), ("rounds", 1), ("moves", 2)])
def test_a_lost_part_is_named_and_played_again(tmp_path, unbroken, damage, table, index):
    grown(tmp_path)
    path = parts(tmp_path, table)[index]
    DAMAGE[damage](path)
    with pytest.raises(StorageError, match=f"{table}.{path.name}' is (missing|truncated)"):
        dominosim.load(tmp_path)
    assert run(tmp_path, log="moves") == unbroken == dominosim.load(tmp_path).result
    assert_same_rows(tmp_path, unbroken.folder)


def test_a_whole_lost_table_is_noticed(tmp_path):
    run(tmp_path)
    shutil.rmtree(tmp_path / "games")
    with pytest.raises(StorageError, match="is missing"):
        dominosim.load(tmp_path)
    run(tmp_path)
    assert len(tables(tmp_path)["games"]) == 400


def test_a_flipped_bit_is_noticed(tmp_path):
    run(tmp_path, games=20_000)
    [path] = parts(tmp_path)
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    with pytest.raises(StorageError, match=f"{path.name}' is damaged"):
        len(dominosim.load(tmp_path).games)


def test_a_tournament_resumes_each_line_up(tmp_path):
    def tournament(out, games):
        return dominosim.tournament("block", PAIR, games=games, out=out, progress=False)

    tournament(tmp_path / "a", 40)
    [lineup] = dominosim.load(tmp_path / "a").lineups.values()
    shutil.rmtree(lineup.folder)
    with pytest.raises(StorageError, match="is missing"):
        dominosim.load(tmp_path / "a")
    tournament(tmp_path / "a", 40)
    assert tournament(tmp_path / "a", 100).answer == tournament(tmp_path / "b", 100).answer
    assert_same_rows(lineup.folder, tmp_path / "b" / lineup.folder.name)
