"""The runner as the commands that stop early, or play many line-ups, use it."""

import numpy as np
import pytest
from running import PAIR, snapshot, tables

import dominosim
from dominosim import StorageError
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.execution import Execution
from dominosim._runs.executors.pool import Played, ThreadPool
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.shards import Pace
from dominosim._runs.spec import RunSpec
from dominosim._store import writer

RULES = resolve_rules("muggins")
PLAYERS = tuple(map(resolve_agent, PAIR))
MATCH = Match(RULES, PLAYERS, 0, "moves")


def session(out, **settings):
    return Session(
        RunSpec("study", RULES, PLAYERS, 0, "moves", settings), Execution(out, progress=False)
    )


def looks(out, *counts):
    with session(out) as work:
        with work.stream(MATCH, read=dict.fromkeys(["games", "rounds", "moves"])) as stream:
            seen = [rows for count in counts for rows in stream.until(count)]
        return seen, work.finish(tables={}, values={"deals": stream.deals})


def test_stored_deals_come_back_exactly_as_they_were_played(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "ROW_GROUP_ROWS", 3000)
    looks(tmp_path, 5, 40)
    seen, _ = looks(tmp_path, 3, 17, 33, 60)
    assert {3, 17, 33, 60} <= {rows.end for rows in seen}
    for table, columns in MATCH.play(0, 60).tables.items():
        for name, values in columns.items():
            delivered = np.concatenate([rows.tables[table][name] for rows in seen])
            np.testing.assert_array_equal(delivered, values, strict=True)


def test_nothing_is_stored_past_the_last_look(tmp_path):
    looks(tmp_path, 4, 9)
    assert tables(tmp_path)["games"].deal_id.max() == 8
    assert dominosim.load(tmp_path).info["deals"] == 9


def test_an_earlier_stop_leaves_the_folder_alone(tmp_path):
    looks(tmp_path, 9)
    before = snapshot(tmp_path)
    _, result = looks(tmp_path, 4)
    assert "10 more games" in result.notes[-1]
    assert snapshot(tmp_path) == before


def test_line_ups_get_a_folder_each(tmp_path):
    names = ["a/b", "a:b", "A_b", "..", "é" * 300]
    with session(tmp_path, size=1) as work:
        for deals, name in enumerate(names, 1):
            with work.stream(MATCH, name, read={"games": None}) as stream:
                list(stream.until(deals))
        work.finish(tables={}, values={})
    lineups = dominosim.load(tmp_path).lineups.values()
    assert [lineup.games.deal_id.nunique() for lineup in lineups] == [1, 2, 3, 4, 5]
    assert {lineup.folder.parent for lineup in lineups} == {tmp_path}
    with pytest.raises(StorageError, match="its size is 1, not 2"), session(tmp_path, size=2):
        pass


def test_a_summary_is_stored_when_one_line_up_grows_and_another_shrinks(tmp_path):
    for lengths in ({"a": 5, "b": 2}, {"a": 2, "b": 5}):
        with session(tmp_path) as work:
            for name, deals in lengths.items():
                with work.stream(MATCH, name, read={"games": None}) as stream:
                    list(stream.until(deals))
            work.finish(tables={}, values=lengths)
    assert dominosim.load(tmp_path).result.b == 5


def test_unstored_matches_arrive_in_order():
    requests = [(Match(RULES, PLAYERS, seed), 10 * seed, 30) for seed in range(5)]
    with session(None) as work:
        batches = list(work.play(requests))
    assert work.cpu_seconds > 0
    assert [index for index, _ in batches] == sorted(index for index, _ in batches)
    for index, (match, first, deals) in enumerate(requests):
        scores = [batch.tables["games"]["score"] for at, batch in batches if at == index]
        expected = match.play(first, deals).tables["games"]["score"]
        np.testing.assert_array_equal(np.concatenate(scores), expected)


def test_the_journal_skips_finished_steps_and_survives_a_torn_line(tmp_path):
    with session(tmp_path) as work:
        assert work.remember("one", lambda: np.array([0.1, 2])) == [0.1, 2]
        work.remember("two", lambda: 2)
    journal = tmp_path / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-3])
    for again in (3, 4):
        with session(tmp_path) as work:
            assert work.remember("one", pytest.fail) == [0.1, 2]
            assert work.remember("two", lambda value=again: value) == 3


@pytest.mark.parametrize(
    ("seconds_a_deal", "low", "high"), [(5.0, 1, 1), (0.01, 19, 20), (1e-9, 100, 2000)]
)
def test_shards_follow_the_clock_within_a_bound_on_memory(seconds_a_deal, low, high):
    pool, pace = ThreadPool(1), Pace()
    for _ in range(8):
        deals = pace.deals(pool)
        pace.observe(Played(MATCH.play(0, deals), deals * seconds_a_deal, 0, 20_000 * deals))
    assert low <= pace.deals(pool) <= high
