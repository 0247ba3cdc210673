"""Adding entrants to a stored tournament."""

from pathlib import Path

import pytest
from running import snapshot

import dominosim
from dominosim import AgentError, StorageError
from dominosim._runs.match import Match
from dominosim._runs.progress import Progress

THREE = ["greedy", "random", "heuristic"]


def tournament(agents, out=None, games=12, **more):
    return dominosim.tournament("block", agents, games=games, out=out, progress=False, **more)


def untimed(result):
    return result.standings.drop(
        columns="seconds_per_move"
    ).to_dict(), result.head_to_head.to_dict()


@pytest.fixture(autouse=True)
def brief_timing(monkeypatch):
    monkeypatch.setattr("dominosim._runs.cost._ENOUGH", [(100, 0)])


@pytest.fixture
def played(monkeypatch):
    """The line-ups of two or more different agents that have had any game played."""
    lineups, play = set(), Match.play

    def watched(match, first, deals, stop=None):
        if deals and match.games_per_deal > 1:
            lineups.add(tuple(player.label for player in match.players))
        return play(match, first, deals, stop)

    monkeypatch.setattr(Match, "play", watched)
    return lineups


@pytest.mark.parametrize(("place", "players"), [(0, 2), (2, 2), (3, 2), (1, 3), (3, 4)])
def test_only_the_new_tables_are_played_and_the_result_is_as_if_fresh(
    tmp_path, played, place, players
):
    four = [*THREE[:place], "easy", *THREE[place:]]
    before = tournament(THREE, tmp_path, players=players)
    played.clear()
    grown = tournament(four, tmp_path, players=players)
    assert played
    assert all("easy" in lineup for lineup in played)
    costs = [r.standings.set_index("agent")["seconds_per_move"][THREE] for r in (before, grown)]
    assert costs[0].equals(costs[1])
    stored = dominosim.load(tmp_path)
    assert [entrant["label"] for entrant in stored.info["entrants"]] == four
    assert untimed(stored.result) == untimed(grown) == untimed(tournament(four, players=players))

    played.clear()
    files = snapshot(tmp_path)
    assert untimed(tournament(four, tmp_path, players=players)) == untimed(grown)
    assert untimed(tournament(THREE, tmp_path, players=players)) == untimed(before)
    assert (played, snapshot(tmp_path)) == (set(), files)


def test_it_can_grow_in_games_too_with_all_its_entrants_or_some(tmp_path):
    tournament(THREE[:2], tmp_path)
    for agents, games in (THREE, 20), (THREE[1:], 30), (THREE, 30):
        result = tournament(agents, tmp_path, games)
        assert untimed(dominosim.load(tmp_path).result) == untimed(result)
        assert untimed(result) == untimed(tournament(agents, games=games))
    assert len(dominosim.load(tmp_path).lineups) == 3


def test_a_new_entrant_that_fails_can_be_mended_or_left_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, file = tournament(THREE[:2], "league"), Path("mine.py")
    file.write_text("def agent(view, rng):\n    return 1 / 0\n")
    with pytest.raises(AgentError):
        tournament([*THREE[:2], "mine.py:agent"], "league")
    tournament(THREE[:2], "league")
    assert untimed(dominosim.load("league").result) == untimed(before)
    file.write_text("def agent(view, rng):\n    return view.moves[0]\n")
    tournament([*THREE[:2], "mine.py:agent"], "league")
    assert len(dominosim.load("league").lineups) == 3

    file.write_text("def agent(view, rng):\n    return view.moves[-1]\n")
    with pytest.raises(StorageError, match="has been edited"):
        tournament([*THREE[:2], "mine.py:agent", "easy"], "league")


@pytest.mark.parametrize(
    ("agents", "more", "complaint"),
    [
        (["greedy", "easy"], {}, "its agents are 'greedy random'"),
        (["random", "greedy", "easy"], {}, "its agents are 'greedy random'"),
        (THREE, {"seed": 1}, "its seed is 0, not 1"),
    ],
)
def test_any_other_change_is_still_refused(tmp_path, agents, more, complaint):
    tournament(THREE[:2], tmp_path)
    files = snapshot(tmp_path)
    with pytest.raises(StorageError, match=complaint):
        tournament(agents, tmp_path, **more)
    assert snapshot(tmp_path) == files


def test_a_tournaments_bar_ends_at_its_total(monkeypatch):
    ends = []
    monkeypatch.setattr(Progress, "close", lambda bar: ends.append((bar._done, bar._total)))
    dominosim.tournament("block", ["greedy", "random", "heuristic"], games=10, progress=False)
    assert ends == [(30, 30)]
