import json
import shutil
from pathlib import Path

import duckdb
import fastparquet
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from running import parts, run, tables

import dominosim
from dominosim import InputError, StorageError
from dominosim._runs import shards
from dominosim._store import writer
from dominosim._store.columns import to_arrow
from dominosim._store.row_groups import encode

COLUMNS = {
    "games": "game_id deal_id seat player agent turn_order score win rounds",
    "rounds": "game_id deal_id round_id seat player agent turn_order points pips_left tiles_left "
    "ending",
    "moves": "game_id round_id step seat action a b place points",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A run of two parts with several row groups."""
    out = tmp_path_factory.mktemp("stored") / "Mes données [1]"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, "ROW_GROUP_ROWS", 1000)
        for games in (40, 120):
            run(out, rules="muggins", games=games, log="moves")
    return out


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "Mes données")


def by_fastparquet(*files):
    frames = []
    for path in files:
        with path.open("rb") as file:
            frames.append(fastparquet.ParquetFile(file).to_pandas())
    return pd.concat(frames, ignore_index=True)


def edit(folder, **changes):
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("table", COLUMNS)
def test_every_reader_gets_the_same_rows(copy, table):
    expected = getattr(dominosim.load(copy), table).to_dict("list")
    assert list(expected) == COLUMNS[table].split()
    assert pd.read_parquet(copy / table).to_dict("list") == expected
    assert pl.read_parquet(copy / table).to_dict(as_series=False) == expected
    assert by_fastparquet(*parts(copy, table)).to_dict("list") == expected
    for pattern in ("*.parquet", "*"):
        assert duckdb.read_parquet(str(copy / table / pattern)).df().to_dict("list") == expected


def test_columns_are_signed_never_null_and_wide_enough_to_add_up(folder):
    for table in COLUMNS:
        for field in pq.read_schema(parts(folder, table)[0]):
            assert not field.nullable
            assert not pa.types.is_unsigned_integer(field.type)
            if field.name in ("score", "win", "rounds", "points", "pips_left", "tiles_left"):
                assert field.type.bit_width >= 32
    assert set(tables(folder)["moves"].action) == {"deal", "draw", "play", "pass"}
    assert set(tables(folder)["rounds"].ending) == {"out", "blocked", "target"}


def test_batches_hold_whole_deals_of_the_chosen_columns(folder, monkeypatch):
    monkeypatch.setattr("dominosim._store.batches._BATCH_ROWS", 50)
    stored = dominosim.load(folder)
    batches = list(stored.batches("rounds", ["deal_id", "points"]))
    assert len(batches) > 2
    assert sum(batch.deal_id.nunique() for batch in batches) == 60
    assert pd.concat(batches, ignore_index=True).equals(stored.rounds[["deal_id", "points"]])
    with pytest.raises(InputError, match="Did you mean 'points'"):
        stored.batches("rounds", ["point"])


@pytest.mark.parametrize("game_id", [0, 39, 40, 77, 119])
def test_one_game(folder, game_id):
    stored = dominosim.load(folder)
    game = stored.game(game_id)
    assert list(game) == list(COLUMNS)
    for name, rows in game.items():
        whole = getattr(stored, name)
        assert rows.to_dict("list") == whole[whole.game_id == game_id].to_dict("list")


def test_what_is_not_there(folder, tmp_path):
    with pytest.raises(InputError, match="from 0 to 119"):
        dominosim.load(folder).game(120)
    with pytest.raises(StorageError, match="There is no folder"):
        dominosim.load(tmp_path / "absent")
    with pytest.raises(StorageError, match="not a dominosim run"):
        dominosim.load(tmp_path)
    run(tmp_path)
    with pytest.raises(InputError, match="--log moves"):
        len(dominosim.load(tmp_path).moves)


def test_a_newer_format_is_refused(copy):
    edit(copy, format=2, parts="something new")
    for attempt in (dominosim.load, run):
        with pytest.raises(StorageError, match=r"format 2.*Upgrade dominosim"):
            attempt(copy)


@pytest.mark.parametrize(
    "change",
    [{"lineups": ["../x"]}, {"parts": ["/x"]}, {"agents": [1]}, {"log": "all"}, {"rules": {}}],
)
def test_a_malformed_manifest_is_named(copy, change):
    edit(copy, **change)
    with pytest.raises(StorageError, match=f"'{next(iter(change))}' is missing or malformed"):
        dominosim.load(copy)


def test_a_stray_file_among_the_parts_is_named(copy):
    (copy / "games" / "notes.txt").write_text("mine")
    with pytest.raises(StorageError, match=r"notes\.txt' is not a part"):
        dominosim.load(copy)


def test_loading_and_reporting_run_no_code_that_the_folder_names(tmp_path):
    file, trace = tmp_path / "theirs.py", tmp_path / "trace"
    file.write_text("def agent(view, rng):\n    return view.moves[0]\n")
    run(tmp_path / "out", agents=[f"{file}:agent", "greedy"], games=10)
    file.write_text(f"open({str(trace)!r}, 'w').close()\n{file.read_text()}")
    stored = dominosim.load(tmp_path / "out")
    assert set(stored.games.agent) == set(stored.result.players.agent)
    dominosim.report(tmp_path / "out")
    assert not trace.exists()


def test_the_sample_of_format_1_still_opens():
    """Never regenerate this folder: it stands for the runs that users have stored."""
    stored = dominosim.load(Path(__file__).parents[1] / "data" / "format-1")
    assert stored.finished
    assert stored.info["format"] == 1
    assert {table: " ".join(getattr(stored, table)) for table in COLUMNS} == COLUMNS
    assert (len(stored.games), len(stored.rounds), len(stored.moves)) == (12, 36, 479)
    scores = stored.games.groupby("player").score
    assert list(scores.sum()) == list(stored.rounds.groupby("player").points.sum()) == [225, 135]
    assert list(stored.result.players.score) == pytest.approx(list(scores.mean()))


@pytest.mark.parametrize("threads", [1, 3])
def test_row_groups_that_were_encoded_apart_join_into_one_file_for_every_reader(
    tmp_path, monkeypatch, threads
):
    how = {"rules": "muggins", "games": 3000, "log": "moves"}
    with monkeypatch.context() as patch:
        patch.setattr(writer, "ROW_GROUP_ROWS", 10**9)
        run(tmp_path / "whole", **how)
    monkeypatch.setattr(shards, "_SHARD_BYTES", 1 << 20)
    run(tmp_path / "joined", threads=threads, **how)
    for table in COLUMNS:
        [whole], [joined] = parts(tmp_path / "whole", table), parts(tmp_path / "joined", table)
        assert pq.read_metadata(whole).num_row_groups == 1
        assert pq.read_metadata(joined).num_row_groups > 15  # a longer list has another header
        expected = pq.read_table(whole)
        assert pq.read_table(joined, page_checksum_verification=True).equals(expected)
        assert pl.read_parquet(joined).equals(pl.from_arrow(expected))
        assert (by_fastparquet(joined) == expected.to_pandas()).all(axis=None)
        ordinals = [group.ordinal for group in fastparquet.ParquetFile(joined).row_groups]
        assert ordinals in ([*range(len(ordinals))], [None] * len(ordinals))
        differing = f"from '{joined}' except all from '{whole}'"
        assert duckdb.sql(f"select count(*) from ({differing})").fetchall() == [(0,)]
        assert duckdb.sql(f"select count(*) from '{joined}'").fetchall() == [(len(expected),)]


@pytest.mark.parametrize("first", [0, 2**31 - 9, 10**12])
@pytest.mark.parametrize("rows", [1, 2, 129, 40_000])
def test_fastparquet_reads_any_ids_and_scores(tmp_path, first, rows):
    rng = np.random.default_rng(rows)
    columns = {
        "game_id": first + np.arange(rows) // 4,
        "score": rng.integers(0, 2 ** rng.integers(1, 22, rows), dtype=np.int32),
        "turn_order": rng.integers(-1, 8, rows, dtype=np.int8),
        "win": rng.choice([0, 1 / 3, 1], rows),
    }
    (tmp_path / "part").write_bytes(encode("games", pa.Table.from_batches([to_arrow(columns, [])])))
    assert (by_fastparquet(tmp_path / "part") == pd.DataFrame(columns)).all(axis=None)
