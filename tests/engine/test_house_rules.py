"""Small cases of the house rules, each with a value worked out on paper."""

import pytest
from logged_games import games_in, new_game, play_batch, rules_for
from positions import probe
from test_lanes import assert_backends_agree
from test_rules_refereed import check_games

from dominosim import Game, IllegalMoveError, InputError, View, replay, run
from dominosim._engine.contract import reckon
from dominosim._engine.records import BLOCKED, NOBODY, OUT, Leftovers, Table
from dominosim._game.bindings.memory import address_of, blank, clone
from dominosim._game.game import state_of
from dominosim._jit.intrinsics import at_address

_table_at, _leftovers_at = at_address(Table), at_address(Leftovers)
BLOCKERS_GAME = {"block_winner": "blocker", "tie_winner": "blocker", "after_block": "winner"}


@probe
def reckon_at(table: int, left: int) -> None:
    reckon(_table_at(table), _leftovers_at(left))


def awards(preset, pips, out=NOBODY, blocker=0, leader=0, **options):
    table = clone(state_of(Game(preset, players=len(pips), options=options)).shown.table)
    left = blank(Leftovers)
    table.ending, table.went_out = BLOCKED if out == NOBODY else OUT, out
    table.layout.last_player, table.first = blocker + 1, leader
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


def test_the_blocker_is_compared_with_the_next_seat_alone():
    rule = {"block_winner": "blocker", "award": "point"}
    assert awards("partnership", [9, 8, 1, 30], blocker=0, **rule) == [0, 1, 0, 1]
    assert awards("partnership", [9, 8, 1, 30], blocker=3, **rule) == [1, 0, 1, 0]
    assert awards("draw", [1, 7, 9], blocker=1, **rule) == [0, 1, 0]
    assert awards("draw", [1, 7, 7], blocker=1, **rule) == [0, 0, 0]


def test_a_tie_goes_to_the_named_side_only_if_it_is_among_those_tied():
    seats = {"blocker": 1, "leader": 2, "award": "point"}
    assert awards("draw", [5, 5, 5], tie_winner="blocker", **seats) == [0, 1, 0]
    assert awards("draw", [5, 5, 5], tie_winner="leader", **seats) == [0, 0, 1]
    assert awards("draw", [5, 5, 6], tie_winner="leader", **seats) == [0, 0, 0]
    assert awards("draw", [4, 5, 5], tie_winner="blocker", **seats) == [1, 0, 0]
    assert awards("jamaican", [5, 5, 9, 9], tie_winner="leader", leader=3) == [0, 1, 0, 1]


def after_the_double_six(preset, hands, **options):
    game = Game.from_deal(preset, hands, options={"hand": 2, **options})
    game.play("6-6")
    return game


def test_the_pair_that_won_a_dominican_block_leads_next():
    hands = ["6-6 1-0", "2-0 2-1", "5-5 5-4", "3-0 1-1"]
    game = after_the_double_six("dominican", hands)
    assert (game.scores, game.turn) == ((0, 30, 0, 30), 1)
    assert after_the_double_six("dominican", hands, after_block="lightest").turn == 0


def test_the_highest_double_is_led_after_a_tied_jamaican_block():
    hands = ["6-6 3-0", "2-1 0-0", "5-5 5-4", "4-4 4-3"]
    game = after_the_double_six("jamaican", hands)
    assert (game.scores, game.round, game.forced_lead) == ((0, 0, 0, 0), 1, True)
    assert Game.from_dict(game.to_dict()).forced_lead
    assert View.from_dict(game.view().to_dict()).forced_lead
    assert not after_the_double_six("jamaican", hands, after_tie="same").forced_lead
    assert not after_the_double_six("jamaican", hands, tie_winner="blocker").forced_lead


def test_doubles_left_in_hand_may_count_twice():
    options = {"hand": 2, "doubles": "twice", "blank": 50}
    game = Game.from_deal("mexican-train", ["12-12 12-1", "6-6 5-2", "0-0 1-1"], options=options)
    game.play("12-1")
    assert game.scores == (0, 31, 54)


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("jamaican", {"set": 4, "hand": 2, "target": 20}),
        ("dominican", {"set": 4, "hand": 2, "block_winner": "blocker", "tie_winner": "leader"}),
        ("draw", {"set": 4, "hand": 3, "reserve": 3, "target": 30} | BLOCKERS_GAME),
    ],
)
def test_lanes_the_referee_and_replays_agree_where_blocks_are_often_tied(preset, options, tmp_path):
    rules = rules_for(preset, 3 if preset == "draw" else 4, options)
    assert_backends_agree(rules, ["random"], deals=20, seed=1)
    check_games(rules, ["random"], deals=5, seed=1)
    lineup = ["random"] * rules.players
    run(preset, lineup, options=options, games=1, log="moves", out=tmp_path, progress=False)
    game = new_game(rules)
    game.playout("random")
    replayed = {position.round: position.forced_lead for position in replay(tmp_path, 0)}
    assert [*replayed.values()] == [last.forced_lead for last in game.finished_rounds]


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
        ("partnership", {"entry": 13}, "entry=13 would be ignored"),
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
