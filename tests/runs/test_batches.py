"""Reading a table in batches, in part, whole, and into Parquet."""

import resource
import subprocess
import sys

import duckdb
import pandas as pd
import polars
import pytest
from running import run

import dominosim
from dominosim import InputError, StorageError
from dominosim._store import batches, memory

TABLES = ["games", "moves", "hands", "positions", "choices"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    for games in (20, 100):
        run(folder, rules="muggins", games=games, log="moves", options={"target": 60})
    return dominosim.load(folder)


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_ROWS", 50)
    monkeypatch.setattr(batches, "_GROUP_BYTES", 20_000)


def table(stored, name, *columns, **games):
    if name in ("games", "moves"):
        return stored.batches(name, *columns, **games)
    return getattr(stored, name)(*columns, **games)


@pytest.mark.parametrize("name", TABLES)
def test_every_way_of_reading_gives_the_same_rows(stored, name, tmp_path, request):
    whole = table(stored, name).to_pandas()
    request.getfixturevalue("small")
    rows = table(stored, name)
    pieces = [*rows]
    assert len(pieces) == len([*rows]) > 2
    assert sum((piece.game_id // 2).nunique() for piece in pieces) == (whole.game_id // 2).nunique()
    pd.testing.assert_frame_equal(pd.concat(pieces, ignore_index=True), whole)
    pd.testing.assert_frame_equal(rows.to_pandas(), whole)
    pd.testing.assert_frame_equal(next(rows), pieces[0])
    assert rows.columns == list(whole)
    file = rows.to_parquet(tmp_path / "new" / "rows.parquet")
    assert pd.read_parquet(file).to_dict("list") == whole.to_dict("list")
    assert polars.read_parquet(file).shape == duckdb.sql(f"from '{file}'").shape == whole.shape
    whole.loc[0, "seat"] = 1  # its memory can be written


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    ("games", "ids"),
    [(5, range(5)), ("1k", range(100)), (range(17, 31), range(17, 31)), ([99, 3, 3, 500], [3, 99])],
)
def test_some_columns_and_games(stored, name, games, ids):
    whole, names = (
        table(stored, name).to_pandas(),
        ["action" if name == "moves" else "agent", "seat"],
    )
    expected = whole.loc[whole.game_id.isin(ids), names].reset_index(drop=True)
    pd.testing.assert_frame_equal(table(stored, name, names, games=games).to_pandas(), expected)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"columns": ["double"]}, "Did you mean 'doubles'"),
        ({"games": range(100, 200)}, "none of those games"),
        ({"games": []}, "none of those games"),
        ({"games": [0.5]}, "whole game ids"),
        ({"games": 0}, "games must be from 1"),
    ],
)
def test_a_bad_choice_is_refused_at_once(stored, asked, cause):
    with pytest.raises(InputError, match=cause):
        stored.hands(**asked)


def test_a_table_that_cannot_fit_is_refused_at_its_first_batch(stored, small, monkeypatch):
    asked = []
    monkeypatch.setattr(memory, "free_memory", lambda: asked.append(1) or 60_000)
    with pytest.raises(InputError, match=r'batches\("moves", columns=\[...\], games=\d+\)'):
        _ = stored.moves
    assert len(asked) == 1
    assert len(stored.batches("moves", games=10).to_pandas()) > 100


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_free_memory_is_within_a_limit_on_the_process():
    def limited():
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))

    code = "from dominosim._store.memory import free_memory; print(free_memory())"
    assert (
        0 < int(subprocess.check_output([sys.executable, "-c", code], preexec_fn=limited)) < 3 << 30
    )


def test_a_failed_write_loses_nothing(stored, small, tmp_path):
    file = tmp_path / "kept.parquet"
    file.write_text("before")
    answers = iter([0] * 400)
    with pytest.raises(dominosim.AgentError):
        stored.choices(judge=lambda view, rng: view.moves[next(answers)]).to_parquet(file)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["before"]
    with pytest.raises(InputError, match="run's own parts"):
        stored.hands().to_parquet(stored.folder / "games" / "hands.parquet")
    with pytest.raises(StorageError, match="Cannot write"):
        stored.hands().to_parquet(tmp_path)
