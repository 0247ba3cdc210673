"""Small cases of the house rules, each with a value worked out on paper."""

import pytest
from logged_games import games_in, play_batch, rules_for
from positions import probe

from dominosim import Game, IllegalMoveError, InputError, View
from dominosim._engine.contract import reckon
from dominosim._engine.records import BLOCKED, NOBODY, OUT, Leftovers, Table
from dominosim._game.game import state_of
from dominosim._game.memory import address_of, blank, clone
from dominosim._jit.intrinsics import at_address

_table_at, _leftovers_at = at_address(Table), at_address(Leftovers)


@probe
def reckon_at(table: int, left: int) -> None:
    reckon(_table_at(table), _leftovers_at(left))


def awards(preset, pips, out=NOBODY, **options):
    table = clone(state_of(Game(preset, players=len(pips), options=options)).shown.table)
    left = blank(Leftovers)
    table.ending, table.went_out = BLOCKED if out == NOBODY else OUT, out
    left.pips[: len(pips)] = pips
    reckon_at(address_of(table), address_of(left))
    return table.score[: len(pips)]


def test_awards():
    assert awards("draw", [37, 4, 5]) == [0, 38, 0]
    assert awards("partnership", [8, 3, 0, 1], out=2, award="all") == [12, 0, 12, 0]
    assert awards("jamaican", [5, 10, 17, 10]) == [1, 0, 1, 0]
    assert awards("jamaican", [5, 10, 17, 10], block_winner="side") == [0, 1, 0, 1]
    assert awards("jamaican", [5, 5, 17, 10]) == [0, 0, 0, 0]
    assert awards("jamaican", [5, 9, 5, 10]) == [1, 0, 1, 0]
    assert awards("muggins", [0, 9], out=0, award="point") == [1, 0]
    assert awards("draw", [0, 9], out=0, exact=True, target=8) == [0, 0]


def points_of_lead(preset, tile, score=0, **options):
    options |= {"hand": 1, "set": 9}
    view = View.from_history(preset, options=options, seat=0, hand=tile, scores=[score, 0])
    return view.points(tile)


def test_fives_and_threes_scores_each_five_and_each_three():
    leads = ["2-1", "4-1", "3-3", "5-4", "5-5", "6-6", "9-6"]
    assert [points_of_lead("fives-and-threes", tile) for tile in leads] == [1, 1, 2, 3, 2, 4, 8]


def test_points_past_an_exact_target_are_lost():
    assert points_of_lead("fives-and-threes", "6-6", score=58) == 0
    assert points_of_lead("fives-and-threes", "6-6", score=57) == 4


def test_a_side_enters_with_enough_points_or_not_at_all():
    assert points_of_lead("muggins", "4-1", entry=10) == 0
    assert points_of_lead("muggins", "6-4", entry=10) == 10
    assert points_of_lead("muggins", "4-1", score=10, entry=10) == 5


def test_nobody_is_charged_for_a_round_without_a_turn():
    def rounds_without_a_turn(**options):
        rules = rules_for("mexican-train-standard", 4, options)
        game = games_in(play_batch(rules, ["heuristic"], 29))[28]
        acted = {(m["round_id"], m["seat"]) for m in game["moves"] if m["action"] != "deal"}
        return [r["points"] for r in game["rounds"] if (r["round_id"], r["seat"]) not in acted]

    assert sorted(rounds_without_a_turn(finish="now")) == [144, 189, 194]
    assert rounds_without_a_turn() == []


@pytest.mark.parametrize(
    ("preset", "players", "highest", "hand"),
    [
        ("mexican-train-standard", 4, 9, 10),
        ("mexican-train-standard", 3, 9, 15),
        ("mexican-train-standard", 8, 6, 3),
        ("mexican-train", 4, 6, 5),
    ],
)
def test_the_hand_shrinks_only_for_a_set_that_cannot_deal_it(preset, players, highest, hand):
    assert Game(preset, players=players, options={"set": highest}).options["hand"] == hand


@pytest.mark.parametrize(
    ("preset", "options", "cause"),
    [
        ("mexican-train", {"set": 6, "hand": 15}, "4 hands of 15 need 60 tiles"),
        ("block", {"exact": True}, "needs a target"),
        ("muggins", {"head_start": 250}, "below the target, 250"),
        ("muggins", {"exact": True, "target": 61}, "would never end"),
        ("fives-and-threes", {"entry": 9}, "no play is worth more than 8"),
        ("dominican", {"capicua": 101}, "100"),
    ],
)
def test_impossible_and_endless_rules_are_refused(preset, options, cause):
    with pytest.raises(InputError, match=cause):
        Game(preset, options=options)


def test_a_history_asks_for_what_the_rules_hide():
    seen = {"seat": 1, "hand": "0-0 1-0", "history": ["0 plays 6-6"], "round": 2}
    seen |= {"options": {"hand": 2}, "scores": [58, 0]}
    with pytest.raises(InputError, match="give start_scores"):
        View.from_history("fives-and-threes", **seen)
    for start, points in ((54, 4), (58, 0)):
        view = View.from_history("fives-and-threes", **seen, start_scores=[start, 0])
        assert view.history[0].points == points
    with pytest.raises(InputError, match=r"makes the scores \[54, 0\]"):
        View.from_history("fives-and-threes", **seen, start_scores=[50, 0])


def test_a_forced_lead_is_evidence():
    seen = {"seat": 1, "hand": "6-6 1-0", "history": ["0 plays 5-5"], "round": 1}
    seen["options"] = {"hand": 2, "after_block": "double"}
    assert not View.from_history("draw", **seen, forced_lead=False).forced_lead
    with pytest.raises(IllegalMoveError, match="outranks 5-5"):
        View.from_history("draw", **seen, forced_lead=True)
    with pytest.raises(InputError, match="give forced_lead"):
        View.from_history("draw", **seen | {"history": [], "seat": 0})
