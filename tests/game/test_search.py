"""Sampling a view, chosen deals, playouts, and games and views as JSON."""

import copy
import json
import pickle
import random
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, new_game, seeded
from positions import moments, spread_out
from worlds import SMALL_GAMES, distance, exact_worlds, perfect_sample

from dominosim import AgentError, DominosimError, Game, IllegalMoveError, InputError, Tile, View
from dominosim._game.asking import advice
from dominosim._players.definition import Seating

SMALL = {"sets": (2, 3, 4, 6, 9), "most_rounds": 3}


def shuffler(view, rng):
    return rng.choice(view.moves)


def through_json(item):
    return type(item).from_dict(json.loads(json.dumps(item.to_dict())))


def whole(game):
    """All that decides how a game goes on, and all that it remembers."""
    return json.dumps(game.__getstate__(), default=whole)


def some_moments(rules, seed, share=0.2):
    """Copies of a random game: at its start, at some moves, and at its end."""
    game, rng = new_game(rules, seed=seed), random.Random(seed)
    yield game.copy()
    while not game.over:
        game.play(rng.choice(game.moves))
        if game.over or rng.random() < share:
            yield game.copy()


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(30)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_sample_is_a_possible_game_that_the_seat_cannot_tell_from_the_real_one(
    family, data, seed
):
    rules, rng = data.draw(any_rules(family, **SMALL)), np.random.default_rng(seed)
    for game in [*some_moments(rules, seed)][:-1]:
        for seat in {game.turn, int(rng.integers(rules.players))}:
            view = game.view(seat)
            sampled = view.sample(rng)
            assert sampled.view(seat).to_dict() == view.to_dict()
            # This deals its hands afresh, and has the engine play its history, draws and all.
            assert through_json(sampled).history == sampled.history
            assert sum(sampled.playout("random").wins) == pytest.approx(
                1 + (rules.sides < rules.players)
            )


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_samples_come_about_as_often_as_the_deals_that_lead_to_them(name):
    rng, count = np.random.default_rng(0), 2000
    for moment in spread_out(moments(SMALL_GAMES[name], deals=3), 3):
        exact, view = exact_worlds(moment), moment.view
        sampled = Counter(
            tuple(frozenset(() if seat == view.seat else hand) for seat, hand in enumerate(hands))
            for hands in (view.sample(rng).hands for _ in range(count))
        )
        assert sampled.keys() <= exact.keys()
        assert distance(exact, sampled) < distance(exact, perfect_sample(exact, count, rng)) + 0.06


def test_a_sample_depends_on_the_view_and_the_seed_alone():
    own = "6-6 6-1 5-4 3-2 2-2 1-0 0-0"
    games = [
        Game.from_deal("muggins", [own, other], seed=seed)
        for seed, other in enumerate(["6-5 6-4 6-3 6-2 6-0 5-5 5-3", "6-5 4-4 4-3 4-2 4-1 4-0 3-3"])
    ]
    for game in games:
        game.play("6-6")
        game.play("6-5")
    told = View.from_history("muggins", seat=0, hand=games[0].hands[0], history=games[0].history)
    assert len({whole(view.sample(5)) for view in (*map(Game.view, games), told)}) == 1
    later = [told.sample(seed).playout("greedy").history for seed in range(5)]
    assert len(set(later)) == 5


def test_a_sample_draws_for_a_seat_that_has_to_and_needs_a_round_under_way():
    view = View.from_history(
        "muggins", seat=1, hand="5-4 3-2 2-2 1-0 0-0 4-4 3-3", history="0 plays 6-6"
    )
    assert view.moves == ()
    assert {view.sample(seed).history[1].action for seed in range(5)} == {"draw"}
    with pytest.raises(IllegalMoveError, match="the round is over"):
        Game("block").playout().view(0).sample(0)
    with pytest.raises(InputError, match="Generator or a seed"):
        view.sample(random.Random(0))


def test_a_chosen_deal_is_played_with_those_tiles():
    deal = {
        "hands": ["6-6 5-5", [Tile(1, 0), "2-1"]],
        "boneyard": "3-0 6-2",
        "options": {"hand": 2},
    }
    game = Game.from_deal("muggins", **deal, scores=[100, 95], seed=3)
    assert (game.turn, game.scores, game.boneyard) == (0, (100, 95), 24)
    game.play("6-6")
    assert str(game.history) == "(seat 0 plays 6-6@0, seat 1 draws 3-0, seat 1 draws 6-2)"
    assert Game.from_deal("muggins", **deal, leader=1).turn == 1
    piles = [Game.from_deal("muggins", **deal, seed=n).to_dict()["boneyard"] for n in (1, 1, 2)]
    assert piles[0] == piles[1] != piles[2]


def test_where_the_tiles_choose_the_first_move_a_chosen_deal_follows_them():
    hands = ["6-4 2-2", "5-5 5-0"]
    line = Game.from_deal("muggins", hands, options={"hand": 2, "lead": "double"})
    assert (line.turn, str(line.moves)) == (1, "(5-5@0,)")
    train = Game.from_deal("mexican-train", hands, options={"hand": 2})
    assert (train.turn, train.first_tile, train.hands[1]) == (1, Tile(5, 5), (Tile(5, 0),))
    late = Game.from_deal("mexican-train-standard", hands, options={"hand": 2}, round=6)
    assert (late.round, late.first_tile) == (6, Tile(6, 6))


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"hands": "6-6 5-5"}, "a list of hands"),
        ({"hands": ["6-6 5-5", 3]}, "A hand is text"),
        ({"hands": ["6-6 5-5"]}, "2 to 4 players"),
        ({"players": 3}, "each of the 3 seats"),
        ({"hands": ["6-6 5-5", "1-0"]}, "seat 1 has 1"),
        ({"boneyard": "5-5"}, "5-5 twice"),
        ({"boneyard": "7-0"}, "double-6"),
        ({"leader": 2}, "leader must be"),
        ({"scores": [250, 0]}, "was over"),
        ({"outs": [1, 0]}, "outs must be"),
        ({"leader": 1, "options": {"hand": 2, "lead": "double"}}, "seat 0 moves first"),
        ({"rules": "mexican-train", "hands": ["6-5 5-4", "1-0 2-1"]}, "must hold a double"),
        ({"rules": "mexican-train-standard", "boneyard": "12-12"}, "set aside"),
    ],
)
def test_an_impossible_deal_is_refused(changes, complaint):
    usual = {"rules": "muggins", "hands": ["6-6 5-5", "1-0 2-1"], "options": {"hand": 2}}
    with pytest.raises(InputError, match=complaint):
        Game.from_deal(**usual | changes)


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(25)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_games_and_views_come_back_from_json_as_they_were(family, data, seed):
    rules = data.draw(any_rules(family, **SMALL))
    for game in some_moments(rules, seed):
        if not game.over and seed % 2:
            game.ask("random")
        assert whole(through_json(game)) == whole(game)
        for position in (game, *game.finished_rounds[-1:]):
            view = position.view(seed % rules.players)
            assert (
                whole(through_json(view)) == whole(view) == whole(pickle.loads(pickle.dumps(view)))
            )


def damaged_copies(data):
    wrong = [None, True, -1, 7, 10**30, 0.5, "", "6-6", "seat 1 passes", [], [[]], ["9-9"], {}]
    for key, value in data.items():
        yield {other: data[other] for other in data if other != key}
        yield from (data | {key: each} for each in wrong)
        if isinstance(value, list) and value:
            yield from (data | {key: each} for each in (value[1:], value[:-1], value + value[-1:]))
            yield from (data | {key: [*value[:-1], each]} for each in wrong)


@pytest.mark.parametrize("preset", ["muggins", "mexican-train"])
@pytest.mark.parametrize("kind", [Game, View])
def test_damaged_json_is_refused_or_is_another_possible_game(preset, kind):
    game, refused = Game(preset, options={"rounds": 2}, seed=4), 0
    for _ in range(9):
        game.play(game.ask("random"))
    copies = [*damaged_copies((game if kind is Game else game.view()).to_dict())]
    for data in copies:
        try:
            found = kind.from_dict(copy.deepcopy(data))
        except DominosimError:
            refused += 1
        else:
            assert (found if kind is Game else found.sample(0)).playout().over
    assert refused > 0.9 * len(copies)


def test_the_fault_in_json_is_named():
    game = Game("block", seed=1)
    game.play(game.moves[0])
    data = game.to_dict()
    for changes, complaint in [
        ({"format": 2}, "upgrade"),
        ({"luck": [1, 2, 3]}, "its 'luck' is missing or malformed"),
        ({"plays": data["plays"] * 2}, r"plays\[1\] cannot have happened"),
        ({"plays": data["plays"] * 10**6}, "over 136,000 items"),
        ({"plays": []}, "lead to the hands"),
        ({"rules": "rules.toml"}, "Unknown preset"),
    ]:
        with pytest.raises(DominosimError, match=complaint):
            Game.from_dict(data | changes)
    with pytest.raises(InputError, match="holds a 'game', not a 'view'"):
        View.from_dict(data)
    with pytest.raises(InputError, match="not str"):
        Game.from_dict(json.dumps(data))


@pytest.mark.parametrize("preset", ["muggins", "mexican-train-standard"])
def test_a_playout_plays_as_ask_does(preset):
    agents = ["random", shuffler, "greedy"]
    game = Game(preset, players=3, options={"rounds": 3}, seed=6)
    game.ask("random")
    quick, by_rounds = game.copy(), game.copy()
    while not game.over:
        game.play(game.ask(agents[game.turn]))
    assert quick.playout(agents).wins == game.wins
    ended = [by_rounds.playout(agents, until="round") for _ in game.finished_rounds]
    assert [position.round for position in ended] == [0, 1, 2]
    assert whole(quick) == whole(by_rounds) == whole(game)


def test_a_playout_names_its_mistakes_and_can_be_carried_on():
    def divider(view, rng):
        return 1 / 0

    game = Game("muggins")
    with pytest.raises(InputError, match="each of the 2 seats, not 3"):
        game.playout(["greedy"] * 3)
    with pytest.raises(InputError, match="Choose from: game, round"):
        game.playout(until="trick")
    with pytest.raises(AgentError, match="divider failed: ZeroDivisionError"):
        game.playout(["greedy", divider])
    assert game.turn == 1
    assert game.playout().over
    with pytest.raises(IllegalMoveError, match="The game is over"):
        game.playout()


def test_an_agent_may_ask_itself_and_threads_may_share_one():
    def two_deep(view, rng):
        if len(view.history) == 0:
            game = view.sample(rng)
            game.play(game.moves[0])
            game.ask(two_deep)
        return view.moves[-1]

    game = Game("muggins", seed=1)
    assert game.ask(two_deep) == game.moves[-1]

    def play(seed):
        game = Game("muggins", seed=seed)
        while not game.over:
            game.play(game.ask("random"))
        scores[seed] = game.scores

    scores = {}
    threads = [threading.Thread(target=play, args=[seed]) for seed in range(8)]
    for action in (threading.Thread.start, threading.Thread.join):
        [*map(action, threads)]
    assert scores == {n: Game("muggins", seed=n).playout("random").scores for n in range(8)}


def test_an_agent_is_seated_anew_when_a_file_that_its_spec_names_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game, seats = Game("muggins"), []
    monkeypatch.setattr(advice, "Seating", lambda *args: seats.append(args) or Seating(*args))
    for index, weights in [(0, "a"), (0, None), (0, "bb"), (-1, None)]:
        Path("mine.py").write_text(f"def agent(view, rng, w=''):\n    return view.moves[{index}]\n")
        if weights:
            Path("weights").write_text(weights)
        assert game.ask("mine.py:agent:w=weights") == game.moves[index]
    assert len(seats) == 3


@pytest.mark.parametrize(("seed", "plays", "seat"), [(9, 40, None), (9, 3, 1), (2, 12, 0)])
def test_a_sample_has_no_hand_that_could_have_laid_a_longer_chain(seed, plays, seat):
    game = Game("mexican-train", options={"opening": "longest"}, seed=seed)
    for _ in range(plays):
        game.play(game.ask("greedy"))
    view = game.view(seat)
    samples = [view.sample(number) for number in range(12)]
    assert len({sampled.hands for sampled in samples}) == len(samples)
    for sampled in samples:
        assert through_json(sampled).hands == sampled.hands
