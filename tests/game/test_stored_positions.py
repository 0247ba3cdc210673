"""`StoredRun.positions` and `examples`, against the slow replay of the same games."""

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, seeded
from running import parts, run

import dominosim
from dominosim import InputError, Move, StorageError
from dominosim._store import situations
from dominosim.rl import decode, encode

DATA = Path(__file__).parents[1] / "data"


def joined(batches):
    batches = [*batches]
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}


def assert_as_replayed(folder, **how):
    stored, index = dominosim.load(folder), 0
    rows, examples = (
        pd.concat(stored.positions()).to_dict("records"),
        joined(stored.examples(**how)),
    )
    assert len(rows) == len(examples["action"]) == (stored.moves["action"] == "play").sum()
    for game_id, seats in stored.games.groupby("game_id"):
        positions = [*dominosim.replay(folder, game_id)]
        wins = positions[-1].wins
        for before, after in pairwise(positions):
            if before.ending or (play := after.history[-1]).action != "play":
                continue
            view, row = before.view(), rows[index]
            ends = [
                *view.ends,
                *[-1] * (sum(key.startswith("end_") for key in row) - len(view.ends)),
            ]
            assert row == {
                **seats[["game_id", "deal_id", "seat", "player", "agent"]].iloc[view.seat],
                "round_id": view.round,
                "step": view.players * view.options["hand"] + len(view.history),
                "legal_moves": len(view.moves),
                "count": view.count,
                "boneyard": view.boneyard,
                **{f"score_{seat}": score for seat, score in enumerate(view.scores)},
                **{f"tiles_{seat}": tiles for seat, tiles in enumerate(view.tile_counts)},
                **{f"end_{place}": end for place, end in enumerate(ends)},
                **{name: getattr(play, name) for name in ("a", "b", "place", "points")},
                "win": wins[view.seat],
                "winner": wins.index(1) if 1 in wins else -1,
            }
            for key, expected in encode(view, **how).items():
                assert np.array_equal(examples[key][index], expected)
            assert decode(view, examples["action"][index]) == Move(play.a, play.b, play.place)
            assert examples["win"][index] == np.float32(wins[view.seat])
            index += 1
    assert index == len(rows)


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(15)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_they_are_the_state_and_the_movers_view_before_each_play(family, data, seed):
    rules = data.draw(any_rules(family, sets=(2, 4, 6, 7), most_rounds=3))
    with tempfile.TemporaryDirectory() as folder:
        table = {
            "rules": rules.preset,
            "agents": ["random"] * rules.players,
            "options": rules.options,
        }
        run(folder, **table, games=2, seed=seed, log="moves", threads=1)
        assert_as_replayed(folder, action_points=bool(seed % 2))


def test_a_run_of_an_earlier_release_has_them():
    assert_as_replayed(DATA / "0.1.0/results/runs/run-muggins-greedy-random-target=50-seed0-dcf06e")


def test_examples_come_in_small_batches_and_for_one_agent(tmp_path, monkeypatch):
    run(tmp_path, rules="muggins", games=20, log="moves")
    stored = dominosim.load(tmp_path)
    everyone, movers = joined(stored.examples()), pd.concat(stored.positions())["agent"].to_numpy()
    monkeypatch.setattr(situations, "_BATCH_BYTES", 100_000)
    batches = [*stored.examples("greedy")]
    assert len(batches) > 5
    assert (
        max(batch["observation"].nbytes + batch["action_mask"].nbytes for batch in batches)
        < 100_000
    )
    np.testing.assert_equal(
        joined(batches), {k: v[movers == "greedy"] for k, v in everyone.items()}
    )
    with pytest.raises(InputError, match="Choose from: greedy, random"):
        stored.examples("expert")


def test_a_run_without_moves_says_so_at_once(tmp_path):
    run(tmp_path, games=2)
    for ask in (dominosim.StoredRun.positions, dominosim.StoredRun.examples):
        with pytest.raises(InputError, match="--log moves"):
            ask(dominosim.load(tmp_path))


@pytest.mark.parametrize("rules", ["muggins", "mexican-train"])
def test_moves_that_break_the_rules_are_refused(tmp_path, rules):
    run(tmp_path, rules=rules, agents=["random"] * 2, games=1, log="moves", options={"rounds": 2})
    [part] = parts(tmp_path, "moves")
    sound, footer = pq.read_table(part), pq.read_metadata(part).metadata
    tables = [sound.slice(0, length) for length in range(1, len(sound), 11)]
    for name in ("seat", "a", "b"):
        for row in range(0, len(sound), 5):
            if (values := sound[name].to_numpy().copy())[row] >= 0:
                values[row] = [100, -7][row % 2]
                index = sound.schema.get_field_index(name)
                tables.append(sound.set_column(index, sound.field(name), pa.array(values)))
    for table in tables:
        pq.write_table(table.replace_schema_metadata({"dominosim": footer[b"dominosim"]}), part)
        with pytest.raises(StorageError, match=r"break its rules, in round \d of game 0"):
            [*dominosim.load(tmp_path).positions()]
