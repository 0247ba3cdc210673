"""Line-ups at the table: who sits where, and games that stay the same from release to release."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match, Stop, Stopped


def match_of(preset, players, agents=("greedy", "random"), log="games", **options):
    lineup = [resolve_agent(agents[entry % len(agents)]) for entry in range(players)]
    return Match(resolve_rules(preset, players, options), lineup, seed=4, log=log)


def seatings(match, deals):
    """By deal and rotation, the line-up's entry in each seat."""
    players = match.play(0, deals).tables["games"]["player"]
    return players.reshape(deals, match.games_per_deal, match.rules.players)


@pytest.mark.parametrize("players", [2, 3, 5, 8])
def test_each_entry_takes_each_seat_once_in_every_deal(players):
    match = match_of("mexican-train", players)
    seated = seatings(match, 20)
    for axis in (1, 2):
        assert (np.moveaxis(np.sort(seated, axis), axis, -1) == np.arange(players)).all()


def test_every_order_around_the_table_is_as_common():
    circles = Counter(map(tuple, seatings(match_of("block", 4), 3000)[:, 0].tolist()))
    assert len(circles) == 6
    assert all(420 < count < 580 for count in circles.values())


def test_partners_sit_opposite_each_other_in_both_orders():
    seated = seatings(match_of("block", 4, ["greedy", "random", "random"], teams=True), 40)
    assert (seated[..., :2] ^ 2 == seated[..., 2:]).all()
    assert len(np.unique(seated.reshape(-1, 4), axis=0)) == 8


def test_like_agents_play_each_deal_once_and_still_take_every_seat():
    match = match_of("block", 3, ["heuristic", "Heuristic"])
    assert match.games_per_deal == 1
    assert set(seatings(match, 3)[:, 0, 0]) == {0, 1, 2}
    assert match_of("block", 3, ["heuristic", "heuristic:block=123"]).games_per_deal == 3


def test_the_rotations_of_a_deal_get_the_same_tiles():
    moves = match_of("block", 3, log="moves").play(0, 5).tables["moves"]
    dealt = (16 * moves["a"].astype(int) + moves["b"])[moves["step"] < 21].reshape(5, 3, 21)
    assert (dealt == dealt[:, :1]).all()
    assert len(np.unique(dealt[:, 0], axis=0)) == 5


def test_rows_survive_the_growing_of_their_tables():
    match = match_of("muggins", 2, log="moves")
    whole = match.play(0, 600).tables
    pieces = [match.play(first, 20).tables for first in range(0, 600, 20)]
    for table, columns in whole.items():
        for name, column in columns.items():
            assert np.array_equal(column, np.concatenate([p[table][name] for p in pieces]))


def test_a_stop_ends_play():
    stop = Stop()
    stop.set()
    with pytest.raises(Stopped):
        match_of("muggins", 2).play(0, 1000, stop)


def test_two_pairs_of_twins_play_the_two_different_games_of_a_deal():
    match = match_of("dominican", 4, log="moves")
    two, four = match.play(0, 10).tables, replace(match, every_rotation=True).play(0, 10).tables
    for table, column in (("games", "score"), ("moves", "a")):
        by_rotation = [four[table][column][four[table]["game_id"] % 4 // 2 == n] for n in (0, 1)]
        assert np.array_equal(two[table][column], by_rotation[0])
        assert np.array_equal(*by_rotation)
    assert np.array_equal(np.unique(two["games"]["game_id"]), np.arange(20))


@pytest.mark.parametrize(
    ("agents", "teams"), [("greedy random", False), ("greedy random random random", True)]
)
def test_other_line_ups_keep_every_rotation(agents, teams):
    assert match_of("block", 4, agents.split(), teams=teams).games_per_deal == 4
