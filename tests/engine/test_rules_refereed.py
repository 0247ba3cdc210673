"""The engine against the referee: every event, every list of moves, every score and every row."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import (
    EVERY_TABLE,
    any_rules,
    games_in,
    name_of,
    new_game,
    play_batch,
    referee_for,
    rules_for,
    seeded,
)

from dominosim import Event, IllegalMoveError, Move, Tile, View

COUNTS = json.loads((Path(__file__).parents[1] / "data" / "counts.json").read_text())


def assert_lists_agree(moves, current):
    """The engine lists exactly one play from each of the referee's groups."""
    listed = {(move.a, move.b, move.place) for move in moves}
    groups = current.distinct_plays()
    assert [len(group & listed) for group in groups] == [1] * len(moves)


def assert_rows_agree(logged, expected):
    assert [{key: row[key] for key in expected[0]} for row in logged] == expected


def check_games(rules, agents, deals, seed):
    """Referee the batch runner's games, with a Game played alongside to show the move lists."""
    games = games_in(play_batch(rules, agents, deals, seed))
    assert len(games) >= deals
    for logged in games:
        referee = referee_for(rules)
        game = new_game(rules, seed=seed, deal=logged["games"][0]["deal_id"])
        for current, row in referee.follow(logged["moves"]):
            if row.action == "play":
                assert_lists_agree(game.moves, current)
                assert game.play(Move(row.a, row.b, row.place)) == row
        assert_rows_agree(logged["rounds"], referee.round_rows())
        assert_rows_agree(logged["games"], referee.game_rows())
        assert list(game.scores) == referee.scores
        assert list(game.wins) == [row["win"] for row in referee.game_rows()]


@pytest.mark.parametrize("rules", EVERY_TABLE, ids=name_of)
def test_the_referee_agrees_on_every_preset(rules):
    deals = {"block": 30, "mexican-train": 10, "mexican-train-standard": 1}.get(rules.preset, 3)
    check_games(rules, ["random"], deals, seed=1)


@pytest.mark.parametrize("preset", ["muggins", "block", "mexican-train"])
def test_the_referee_agrees_when_a_line_up_rotates(preset):
    options = {} if preset == "mexican-train" else {"teams": True}
    check_games(rules_for(preset, 4, options), ["greedy", "random"], deals=2, seed=2)


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(120)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_the_referee_agrees_on_generated_rules(family, data, seed):
    check_games(data.draw(any_rules(family)), ["random"], deals=1, seed=seed)


def rows_of(game, dealt):
    """The `moves` rows of a finished game of one line round."""
    deals = [Event(seat, "deal", *tile) for seat, hand in enumerate(dealt) for tile in hand]
    events = [*deals, *game.history]
    return [{"round_id": 0, "step": step, **event._asdict()} for step, event in enumerate(events)]


def legal_moves(game):
    """Every tile at every place that `play` accepts, whether or not the list of moves has it."""
    view, legal = game.view(), set()
    for tile in view.hand:
        for place in range(len(view.ends) + 1):
            try:
                event = game.copy().play(Move(*tile, place))
            except IllegalMoveError:
                continue
            legal.add(Move(event.a, event.b, event.place))
    return legal


@seeded(40)
@given(rules=any_rules("line", sets=(3, 4, 6), most_rounds=1), seed=st.integers(0, 2**32))
def test_places_left_out_of_the_list_are_legal_and_play_alike(rules, seed):
    game, rng, accepted = new_game(rules, seed=seed), random.Random(seed), []
    dealt = game.hands
    while not game.over:
        accepted.append(legal_moves(game))
        game.play(rng.choice(sorted(accepted[-1])))
    referee = referee_for(rules)
    allowed = [
        {Move(*play) for play in current.plays()}
        for current, row in referee.follow(rows_of(game, dealt))
        if row.action == "play"
    ]
    assert accepted == allowed
    assert list(game.scores) == referee.scores


@pytest.mark.parametrize("example", COUNTS, ids=lambda example: example["source"][:30])
def test_the_engine_counts_as_the_books_do(example):
    # Some examples lead the lower half first, and so number the first two places the other way.
    lead, *later = example["plays"]
    ours = {0: 1, 1: 0} if lead[0] < lead[1] else {}
    laid = [lead, *((a, b, ours.get(place, place)) for a, b, place in later)]
    plays = [Event(step % 2, "play", *play) for step, play in enumerate(laid)]
    spare = [Tile(9, low) for low in range(7)]
    for played, count in enumerate(example["counts"], 1):
        view = View.from_history(
            "muggins",
            options={"spinners": example["spinners"], "set": 9},
            seat=0,
            hand=spare[(played + 1) // 2 :],
            history=plays[:played],
        )
        assert view.count == count
        assert view.history[-1].points == (count if count % 5 == 0 else 0)
