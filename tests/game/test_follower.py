"""Following games that were played elsewhere, with some hands unknown and moves in words."""

import pickle
import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, new_game, play_batch, seeded

from dominosim import Event, Game, IllegalMoveError, InputError, Move, Position, Tile, View
from dominosim._base.pieces import as_tiles
from dominosim._engine.records import ACTIONS, DEAL, DRAW, PASS
from dominosim._engine.rulebook import resolve_rules
from dominosim._game.history.follower import Follower
from dominosim._game.legality import find_move, in_words
from dominosim._game.replays.logged import logged_positions
from dominosim._inference.history.follow import SCORE

COLUMNS = ("round_id", *Event._fields)


def as_one_seat_saw_it(moves, seat, starts, passes):
    """The rows that a person would have: their own tiles, the scores, and maybe no passes."""
    rows = []
    for round, mover, action, *rest in zip(*(moves[name] for name in COLUMNS), strict=True):
        action = ACTIONS.index(action)
        if not rows or rows[-1][0] != round:
            rows += [(round, k, SCORE, -1, -1, -1, n) for k, n in enumerate(starts[round])]
        if action == DRAW and mover != seat:
            rest = (-1, -1, -1, 0)
        if (action != DEAL or mover == seat) and (action != PASS or passes):
            rows.append((round, mover, action, *rest))
    return dict(zip(COLUMNS, np.array(rows).T, strict=True))


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(25)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_one_hand_is_enough_to_follow_a_game_to_the_views_that_its_seat_had(family, data, seed):
    given_rules = data.draw(any_rules(family, sets=(2, 4, 6), most_rounds=3))
    rules, game = resolve_rules(*given_rules[:3]), new_game(given_rules, seed=seed)
    seat, views = seed % rules.players, []
    while not game.over:
        views += [game.view()] * (game.turn == seat)
        game.play(game.ask("random"))
    starts = [last.start_scores for last in game.finished_rounds]
    moves = play_batch(given_rules, ["random"], deals=1, seed=seed)["moves"]
    rows = as_one_seat_saw_it(moves, seat, starts, passes=rules.options.get("draws") != 0)
    positions = [*logged_positions(rules, rows, informal=True)]
    seen = {(p.round, len(p.history)): p.view(seat) for p in positions}
    for view in views:
        again = seen[view.round, len(view.history)]
        for name in ("hand", "history", "scores", "ends", "tile_counts", "boneyard"):
            assert getattr(again, name) == getattr(view, name)
        # Only the next event shows that somebody else's opening chain is over.
        assert again.moves == view.moves or family == "train"
    last = positions[-1]
    assert pickle.loads(pickle.dumps(last)).history == last.history
    with pytest.raises(InputError, match="hand was not recorded"):
        last.view((seat + 1) % rules.players)


def north(*events, rules="dominican", hand="6-6 6-4 5-5 5-2 3-1 2-0 0-0"):
    resolved = resolve_rules(rules, 4)
    follower = Follower(resolved, informal=True, names=["North", "East", "South", "West"])
    follower.deal(0, as_tiles(hand))
    for event in events:
        follower.follow(Event.parse(event))
    return follower, Position(resolved, follower.state)


def test_passes_that_are_left_out_are_filled_in_and_score():
    follower, position = north("0 plays 6-6", "1 plays 6-3", "2 plays 3-5", "3 plays 6-1")
    assert follower.follow(Event.parse("0 plays 1-3 on the 1")) == Event(0, "play", 1, 3, 1)
    follower.follow(Event.parse("2 plays 3-3"))
    assert str(position.history[-2]) == "seat 1 passes"


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (["0 plays 5-5"], "the lead has to be 6-6"),
        (["1 plays 4-4"], "North leads"),
        (["0 plays 6-6", "1 plays 6-4"], "still in North's hand"),
        (["0 plays 6-6", "3 plays 6-3", "1 plays 3-3"], "North's hand fits"),
        (["0 plays 6-6", "2 plays 6-3", "0 plays 3-1", "1 plays 6-2"], "no deal in which East"),
        (["0 plays 6-6", "1 plays 6-3", "2 plays 6-5", "3 plays 5-3"], "choose 3-5 on the 3 or"),
    ],
)
def test_the_event_that_cannot_have_happened_is_the_one_refused(events, cause):
    follower, _ = north(*events[:-1])
    with pytest.raises(IllegalMoveError, match=cause):
        follower.follow(Event.parse(events[-1]))


def test_an_unknown_hand_that_passes_has_drawn_first():
    follower = Follower(resolve_rules("muggins"), informal=True)
    follower.deal(0, as_tiles("6-6 6-5 6-4 6-3 6-2 6-1 6-0"))
    for event in ("0 plays 6-6", "1 passes"):
        follower.follow(Event.parse(event))
    assert follower.table.held[:2] == [6, 9]


def test_a_round_is_reckoned_if_every_tile_left_is_known_and_otherwise_needs_scores():
    rules = resolve_rules("block", 2, {"hand": 2, "target": 50})
    for seat, reckoned in ((1, True), (0, False)):
        follower = Follower(rules, informal=True)
        follower.deal(seat, as_tiles(["6-6 6-5", "6-1 4-4"][seat]))
        for event in ("0 plays 6-6", "1 plays 6-1", "0 plays 6-5"):
            follower.follow(Event.parse(event))
        follower.next_round()
        if reckoned:
            with pytest.raises(IllegalMoveError, match="give seat 0 8, not 9"):
                follower.set_scores([9, 0])
        else:
            with pytest.raises(InputError, match="every seat's score as round 1 began"):
                follower.follow(Event.parse("0 plays 3-3"))


def test_passes_that_never_end_are_refused():
    history = ["0 engine 3-3", "0 plays 3-2", "1 plays 3-1", "0 plays 2-2"]
    history += ["1 passes", "0 passes"] * 2000
    with pytest.raises(IllegalMoveError, match="no deal"):
        View.from_history(
            "mexican-train",
            players=2,
            options={"set": 3, "hand": 5, "opening": "single"},
            seat=1,
            hand="0-0 1-0 1-1 3-0",
            history=history,
        )


def muggins(history):
    """Seat 0 is to move, and holds the 6-5."""
    return View.from_history(
        "muggins", options={"hand": 4}, seat=0, hand="6-5 4-0", history=history
    )


FIVE_AND_SIX = "0 plays 5-3; 1 plays 3-1; 0 plays 1-2; 1 plays 2-6"
SPINNER_AND_SINGLE = "1 plays 5-5; 0 plays 5-2; 1 plays 2-1; 0 plays 1-3; 1 plays 3-5 on the 3"
SPINNERS_ENDS = "1 plays 5-5; 0 plays 5-2@0; 1 plays 5-1@1; 0 plays 1-3; 1 plays 3-5 on the 3"


@pytest.mark.parametrize(
    ("history", "words", "move"),
    [
        (FIVE_AND_SIX, "5-6 on the 5", Move(5, 6, 0)),
        (FIVE_AND_SIX, "5-6 on the 6", Move(6, 5, 1)),
        (FIVE_AND_SIX, "[6|5] ON THE FIVE", Move(5, 6, 0)),
        (FIVE_AND_SIX, "5-6 on the 2-6", Move(6, 5, 1)),
        (FIVE_AND_SIX, "5-6 on 1", Move(6, 5, 1)),
        (SPINNER_AND_SINGLE, "5-6 on the spinner", Move(5, 6, 1)),
        (SPINNER_AND_SINGLE, "5-6 on the double", Move(5, 6, 1)),
        (SPINNER_AND_SINGLE, "6-5 on the 5-5", Move(5, 6, 1)),
        (SPINNER_AND_SINGLE, "5-6 on the single 5", Move(5, 6, 0)),
        (SPINNERS_ENDS, "5-6 on the spinner\u2019s end", Move(5, 6, 2)),
        (SPINNERS_ENDS, "5-6 on the double five", Move(5, 6, 2)),
        (SPINNERS_ENDS, "5-6 on the 5-3", Move(5, 6, 1)),
    ],
)
def test_a_place_may_be_given_in_words(history, words, move):
    assert find_move(muggins(history), words)[1] == move
    assert Move.parse(str(Move.parse(words))) == Move.parse(words)


@pytest.mark.parametrize(
    ("history", "words", "cure"),
    [
        (FIVE_AND_SIX, "5-6", "choose 5-6 on the 5 or 6-5 on the 6"),
        (FIVE_AND_SIX, "5-6 on 5", "places are 0 to 1. Play 5-6 on the 5 or 6-5 on the 6"),
        (FIVE_AND_SIX, "5-6 on the 4", "Play 5-6 on the 5 or"),
        (FIVE_AND_SIX, "5-6 on the 5-2", "Play 5-6 on the 5 or"),
        (FIVE_AND_SIX, "5-6 on the Mexican train", "Play 5-6 on the 5 or"),
        (SPINNER_AND_SINGLE, "5-6 on the 5", "5-6 on the single 5 or 5-6 on the spinner"),
        (SPINNERS_ENDS, "5-6 on the 5", "5-6 on the single 5 or 5-6 on the spinner's end"),
    ],
)
def test_an_error_offers_the_choices_in_words(history, words, cure):
    with pytest.raises(IllegalMoveError, match=cure):
        muggins(history).points(words)


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(15)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_every_move_has_words_that_mean_it_alone_and_name_no_place(family, data, seed):
    game = new_game(data.draw(any_rules(family, sets=(3, 6), most_rounds=1)), seed=seed)
    rng = random.Random(seed)
    while not game.over:
        view = game.view()
        said = [in_words(view, move) for move in view.moves]
        assert [find_move(view, words)[0] for words in said] == [*range(len(said))]
        assert not re.search(r"@|on \d", " ".join(said))
        game.play(rng.choice(said))


def test_trains_are_named_by_whose_they_are_in_moves_and_in_histories():
    table = {"options": {"hand": 3, "opening": "single"}}
    game = Game.from_deal("mexican-train-standard", ["12-1 12-2 0-0", "12-3 12-4 5-5"], **table)
    with pytest.raises(IllegalMoveError, match="seat 0's train or 12-1 on the Mexican train"):
        game.play(Tile(12, 1))
    with pytest.raises(IllegalMoveError, match="not marked"):
        game.play("12-1 on seat 1's train")
    history = ["0 plays 12-1 on the Mexican train", "1 plays 12-3 on my train"]
    assert [game.play(line.partition("plays")[2]).place for line in history] == [2, 1]
    told = View.from_history(
        game.preset, players=2, seat=0, hand="12-2 0-0", history=history, **table
    )
    assert told.history == game.history
