"""Each kind of reason on a position made for it, and every claim against the hidden hands."""

import re

import pytest

from dominosim import Game, View
from dominosim._game.legality import find_move
from dominosim._review.reasons import reason_for


def position(rules, hand, history="", players=None, scores=None, **options):
    """Seat 0's view. The hands are dealt at whatever size leaves it with `hand`."""
    own = [event.split()[1] for event in history.split("; ") if event.startswith("0 ")]
    size = len(hand.split()) + own.count("plays") + own.count("engine") - own.count("draws")
    about = {"players": players, "options": {"hand": size, **options}, "scores": scores}
    return View.from_history(rules, seat=0, hand=hand, history=history, **about)


def pairs(hand, history):
    return position("dominican", hand, history, first_lead="any")


def trains(hand, history, **options):
    options = {"opening": "single", "shared": True, "set": 9} | options
    return position("mexican-train", hand, f"0 engine 9-9; {history}", 2, **options)


def why(view, better, worse):
    return reason_for(view, find_move(view, better)[1], find_move(view, worse)[1])


def test_points():
    view = position("muggins", "5-0 5-1 3-3", "1 plays 5-5")
    assert re.fullmatch("scores 10.*, while .* scores nothing.*", why(view, "5-0", "5-1"))
    view = position("muggins", "5-0 5-1 3-3", "1 plays 5-5", scores=[240, 10])
    assert why(view, "5-0", "5-1") == "wins the game"


def test_the_reply_that_a_move_allows():
    reason = why(position("muggins", "6-0 0-0 5-0 2-1"), "0-0", "6-0")
    assert re.search("no reply that scores, while .* lets seat 1 score 10 with the 4-0$", reason)


def test_points_that_are_given_up_are_admitted():
    assert why(position("muggins", "3-2 0-0 5-0"), "0-0", "3-2").startswith("scores 5 less but")


def test_a_gap_that_a_pass_proves():
    view = position("block", "4-2 2-1 3-3", "0 plays 4-4; 1 passes; 0 plays 4-6@0; 1 plays 6-2@0")
    assert why(view, "4-2@0", "2-1").startswith("leaves only 4s, which seat 1 lacks")
    assert "lacks" not in why(view, "2-1", "4-2@0")


def test_a_likely_gap():
    history = "1 plays 5-5; 0 plays 5-4; 1 plays 4-3"
    view = position("block", "5-3 3-3 3-2 3-1 3-0 6-5", history)
    reason = why(view, "5-3@1", "6-5")
    assert re.search(r"leaves 3s, so seat 1 has to pass \([3-9]0% likely\)", reason)


def test_control_of_a_number():
    view = pairs("6-2 2-2 2-1 2-0 6-1 1-1 1-0", "3 plays 6-6")
    assert "opens 2s, of which you hold 3 of the 6 left" in why(view, "6-2", "6-1")


def test_the_last_tile_of_a_number():
    history = "1 plays 3-3; 0 plays 3-0; 1 plays 0-1; 0 plays 1-3@0; 1 plays 3-2@0"
    view = position("block", "4-3 2-1 5-3", history, set=5)
    assert "keeps 3s open, which only you can play" in why(view, "2-1", "4-3")


def test_the_partners_passes():
    history = "0 plays 4-4; 1 plays 4-2; 2 passes; 3 plays 2-1"
    view = pairs("4-3 3-1 6-6 5-0", history)
    assert "shuts off 4s, which your partner has passed on" in why(view, "4-3", "3-1")
    view = pairs(
        "1-0 2-0 3-0 6-6", f"{history}; 0 plays 4-5; 1 plays 5-5; 2 plays 5-0; 3 plays 1-1"
    )
    assert "does not open 2s, which your partner has passed on" in why(view, "3-0", "2-0")


def test_the_number_that_the_partner_or_a_rival_led():
    view = pairs("5-1 2-1 6-6 4-0", "2 plays 5-5; 3 plays 5-2")
    assert "keeps 5s open, which your partner led" in why(view, "2-1", "5-1")
    view = pairs("5-0 2-0 6-6 3-3", "1 plays 5-5; 2 plays 5-4; 3 plays 4-2")
    assert "shuts off 5s, which seat 1 led" in why(view, "5-0", "2-0")


def test_a_block():
    history = "1 plays 3-3; 0 plays 3-0; 1 plays 0-1; 0 plays 1-3@0; 1 plays 3-4@0; 0 plays 4-4"
    view = position("block", "3-2 2-1 0-0", f"{history}; 1 plays 4-2", set=5)
    assert "blocks" not in why(view, "3-2@0", "2-1")
    view = position("block", "3-2 2-1", f"{history}; 1 plays 4-2", set=4)
    assert why(view, "3-2@0", "2-1") == "blocks the game with 3 pips in your hand"
    assert "blocks it with 3 pips in your hand" in why(view, "2-1", "3-2@0")


def test_a_double_and_pips():
    view = position("block", "6-6 6-5 6-0 5-1 1-0", "1 plays 6-1")
    assert "gets rid of a double" in why(view, "6-6", "6-5")
    view = position("block", "6-5 6-0 3-3", "1 plays 6-6")
    assert "sheds 5 more pips when seat 1 has only 2 tiles" in why(view, "6-5", "6-0")


OWN_TRAINS = "0 plays 9-5@0; 1 plays 9-2@1"
RIVAL_MARKED = "0 plays 9-5@0; 1 draws; 1 passes"


def test_a_marker():
    history = "0 draws; 0 passes; 1 plays 9-6@2; 0 plays 6-5@2; 1 plays 9-3@0"
    reason = why(trains("5-1 3-1 7-7", history), "3-1", "5-1")
    assert re.search("takes the marker off your train.*, while .* leaves it on", reason)


def test_the_chain_that_a_move_breaks():
    view = trains("5-4 4-3 3-1 5-8 7-0", OWN_TRAINS)
    assert re.search("keeps your chain of 3 tiles, while .* cuts it to 1", why(view, "5-4", "5-8"))


def test_another_train_is_used_for_a_spare_tile():
    reason = why(trains("5-4 4-3 9-0 7-7", RIVAL_MARKED), "9-0@1", "5-4")
    assert re.search("uses seat 1's train for a tile outside your chain, while .* can wait", reason)


def test_a_marked_train_is_left_on_the_number_that_its_owner_lacks():
    reason = why(trains("9-0 7-7 8-8", RIVAL_MARKED), "9-0@2", "9-0@1")
    assert "leaves seat 1's marked train on 9s, which its owner lacks" in reason


def test_an_opening_chain():
    view = position("mexican-train", "9-5 5-4 4-3 9-1 9-8 8-7 7-6", "0 engine 9-9", 2, set=9)
    assert re.search("lets you lay 3 tiles in this turn, .* stops at 1", why(view, "9-5", "9-1"))
    assert re.search("leaves 40 pips outside your chain, .* leaves 55", why(view, "9-8", "9-5"))


def test_a_double_that_has_to_be_covered():
    history = "0 plays 9-5@0; 1 plays 9-2@2"
    view = trains("5-5 5-1 2-2 7-6", history, cover="self")
    assert "is a double that lets you lay a second tile" in why(view, "5-5", "5-1")
    assert "is a double that you cannot cover" in why(view, "5-1", "2-2")
    view = trains("2-2 2-0 2-1 3-2 4-2 6-2 5-1", history)
    assert "is a double that seat 1 has no tile to cover" in why(view, "2-2", "5-1")


def test_the_blank_that_costs():
    view = trains("0-0 5-4 7-7", "0 plays 9-5@0; 1 plays 9-0@2", blank=50)
    assert "sheds the 0-0, which would cost 50" in why(view, "0-0", "5-4")


def claims_hold(reason, view, before, after):
    """Check what a reason says of the move that led from one game to the other. Count it."""
    claims = 0
    if scored := re.match(r"scores (\d+)(?! less|\d)", reason):
        assert int(scored[1]) == after.scores[view.seat] - view.scores[view.seat]
    held = re.search(r"reply to (\d+)|no reply", reason)
    if held and after.turn == (view.seat + 1) % view.players:
        assert max(map(after.view().points, after.moves)) <= int(held[1] or 0)
        claims += 1
    lacking = r"(\d+s|blanks)(?: open)?, which (your partner|seat \d) (?:lacks|has \w+ on)"
    stuck = re.findall(r"seat (\d)'s marked train on (\w+), which its owner lacks(?! \()", reason)
    for number, who in [*re.findall(lacking, reason), *(pair[::-1] for pair in stuck)]:
        hand = before.hands[(view.seat + 2) % 4 if who == "your partner" else int(who[-1])]
        assert not any(int(number[:-1].replace("blank", "0")) in tile for tile in hand)
        claims += 1
    return claims


@pytest.mark.parametrize("rules", ["muggins", "all-fives", "block", "dominican", "mexican-train"])
def test_every_reason_is_true_of_the_hidden_hands_and_tells_the_moves_apart(rules):
    claims = 0
    for seed in range(6):
        game = Game(rules, seed=seed)
        while game.round < 2 and not game.over:
            before, view, move = game.copy(), game.view(), game.ask("random")
            game.play(move)
            for other in [each for each in view.moves if each != move][:2]:
                reason = reason_for(view, move, other)
                assert "more pips" not in reason or move.tile.pips > other.tile.pips
                assert reason != reason_for(view, other, move) or reason == "wins the game"
                if game.round == view.round and not game.over:
                    claims += claims_hold(reason, view, before, game)
    assert claims
