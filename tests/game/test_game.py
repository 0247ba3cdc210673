import copy
import pickle
import re

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import PRESETS, any_rules, games_in, new_game, play_batch, rules_for, seeded

from dominosim import AgentError, Event, Game, IllegalMoveError, InputError, Move, Tile, kit
from dominosim._engine.records import ACTIONS
from dominosim._engine.rulebook import resolve_rules
from dominosim._game.replays import logged as log_reader


def logged_positions(rules, moves):
    coded = moves | {"action": np.array([*map(ACTIONS.index, moves["action"])], int)}
    return log_reader.logged_positions(resolve_rules(*rules[:3]), coded)


def shuffler(view, rng):
    return rng.choice(view.moves)


@numba.njit
def by_weight(view, rng):
    best = 0
    for index in range(kit.move_count(view)):
        weight = kit.weight(kit.move_at(view, index))
        kit.set_value(view, index, weight)
        if weight > kit.weight(kit.move_at(view, best)):
            best = index
    return best


def play_out(game, agent="random"):
    while not game.over:
        game.play(game.ask(agent))
    return game


def all_events(game):
    return [event for position in game.finished_rounds for event in position.history]


SEARCHERS = ["expectimax:nodes=200", "montecarlo:samples=4", "ismcts:iterations=16", "easy"]


@pytest.mark.parametrize(
    ("preset", "agents"),
    [
        *((preset, ["greedy", "random", "heuristic", shuffler]) for preset in PRESETS),
        ("muggins", SEARCHERS),
        ("mexican-train", SEARCHERS),
    ],
)
def test_stepping_by_hand_gives_the_batch_runners_moves(preset, agents):
    rules = rules_for(preset, 4, {"rounds": 2})
    for logged in games_in(play_batch(rules, agents, deals=1, seed=7)):
        game = new_game(rules, seed=7, deal=logged["games"][0]["deal_id"])
        while not game.over:
            game.play(game.ask(agents[logged["games"][game.turn]["player"]]))
        rows = [Event(*(row[field] for field in Event._fields)) for row in logged["moves"]]
        assert all_events(game) == [row for row in rows if row.action != "deal"]
        assert [
            (done.ending, points) for done in game.finished_rounds for points in done.round_points
        ] == [(row["ending"], row["points"]) for row in logged["rounds"]]


@pytest.mark.parametrize(
    "duplicate",
    [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))],
)
def test_a_copy_is_independent_and_has_the_same_future(duplicate):
    game = Game("muggins", seed=1)
    game.play(game.moves[0])
    twin, before = duplicate(game), (game.hands, game.history)
    play_out(twin)
    assert (game.hands, game.history, game.finished_rounds) == (*before, ())
    assert all_events(play_out(game)) == all_events(twin)


def test_asking_changes_nothing_until_a_move_is_played():
    game = Game("muggins", seed=2)
    assert len({game.ask("random") for _ in range(20)}) == 1


def test_a_view_is_a_snapshot_of_one_seat():
    game = Game("mexican-train", seed=3)
    view, waiting = game.view(), game.view((game.turn + 1) % 4)
    seen = (view.hand, view.moves, view.history, view.ends)
    assert seen[:2] == (game.hands[game.turn], game.moves)
    assert set(view.unseen) >= set(waiting.hand)
    assert len(view.unseen) == sum(view.tile_counts) - len(view.hand) + view.boneyard
    assert waiting.moves == ()
    with pytest.raises(IllegalMoveError, match=f"seat {game.turn}'s turn"):
        waiting.ask("greedy")
    play_out(game)
    assert (view.hand, view.moves, view.history, view.ends) == seen
    draws = [event for event in game.view(0).history if event.action == "draw"]
    assert draws
    assert {event.tile for event in draws} == {None}


def test_the_layout_holds_every_tile_laid_in_touching_order():
    game = play_out(Game("mexican-train-standard", seed=4, options={"rounds": 1}))
    assert game.first_tile == Tile(12, 12)
    for train, end in zip(game.layout, game.ends, strict=True):
        numbers = [12, *(move.b for move in train)]
        assert [move.a for move in train] == numbers[:-1]
        assert end == numbers[-1]
    assert 1 + sum(map(len, game.layout)) + sum(game.tile_counts) + game.boneyard == 91


def test_values_come_best_first_from_an_agent_that_has_them():
    game = Game("muggins", seed=5)
    values = game.values(by_weight)
    assert values == {move: move.tile.pips for move in game.moves}
    assert list(values.values()) == sorted(values.values(), reverse=True)
    assert game.view().values(by_weight) == values
    assert game.values("random") == game.values(shuffler) == {}


@pytest.mark.parametrize("write", ["{0}-{1}", "{1}|{0}", "[{0}|{1}]", "{0}-{1}@0"])
def test_a_move_may_be_written_out(write):
    game = Game("muggins", seed=6)
    tile = next(tile for tile in game.hands[0] if not tile.is_double)
    assert game.play(write.format(*tile))[:5] == (0, "play", *tile, 0)


@pytest.mark.parametrize(
    ("preset", "options", "reasons"),
    [
        (
            "muggins",
            {"lead": "double", "rounds": 2},
            "does not hold it; is on the table; the set is double-6; the lead has to be;"
            " laid at place 0; the places are 0 to; place . shows; fits none of the ends;"
            " fits more than one place",
        ),
        (
            "mexican-train",
            {"opening": "longest", "set": 6, "hand": 6, "players": 3, "rounds": 12},
            "a longest one; first turn is on the player's own train; has to be covered first;"
            " only other players' trains; another player's and is not marked",
        ),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(preset, options, reasons):
    options = dict(options)
    game = Game(preset, players=options.pop("players", None), options=options, seed=8)
    complaints = set()
    while not game.over:
        others = [Tile(7, 0), *game.view().unseen[:1], *filter(None, [game.first_tile])]
        before, trial = pickle.dumps(game), game.copy()
        for tile in (*game.hands[game.turn], *others):
            for place in range(-1, len(game.ends) + 2):
                try:
                    trial.play(Move(*tile, place))
                except IllegalMoveError as error:
                    complaints.add(str(error))
                    assert pickle.dumps(trial) == before
                else:
                    trial = game.copy()
        game.play(game.ask("random"))
    for reason in reasons.split("; "):
        assert any(re.search(reason, complaint) for complaint in complaints), reason
    with pytest.raises(IllegalMoveError, match="The game is over"):
        game.play("0-0")


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda: Game("mugins"), "Did you mean 'muggins'"),
        (lambda: Game("muggins", seed=-1), "seed must be"),
        (lambda: Game("muggins", deal=0.5), "deal must be"),
        (lambda: Game("muggins").view(2), "seat must be"),
        (lambda: Game("muggins").play("six four"), "is not a move"),
        (lambda: Game("muggins").play(0), "is not a move"),
        (lambda: Game("muggins").ask("gredy"), "Did you mean 'greedy'"),
    ],
)
def test_bad_input_is_named(mistake, complaint):
    with pytest.raises(InputError, match=complaint):
        mistake()


def test_a_failing_agent_is_named_and_the_game_goes_on():
    def divider(view, rng):
        return 1 / 0

    game = Game("block")
    with pytest.raises(AgentError, match="divider failed: ZeroDivisionError"):
        game.ask(divider)
    assert sum(play_out(game).wins) == 1


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(25)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_logged_rows_play_back_to_the_same_positions(family, data, seed):
    rules = data.draw(any_rules(family, sets=(2, 4, 6, 9)))
    moves = play_batch(rules, ["random"], deals=1, seed=seed)["moves"]
    ended = [position for position in logged_positions(rules, moves) if position.ending]
    game = play_out(new_game(rules, seed=seed))
    for name in ("hands", "history", "scores", "layout", "ending", "over", "wins"):
        assert [getattr(p, name) for p in ended] == [getattr(p, name) for p in game.finished_rounds]


@pytest.mark.parametrize("preset", ["muggins", "mexican-train"])
def test_damaged_rows_are_refused(preset):
    rules = rules_for(preset)
    moves = play_batch(rules, ["random"], deals=1)["moves"]
    for row in range(0, len(moves["step"]), 7):
        with pytest.raises(IllegalMoveError):
            list(logged_positions(rules, {name: column[:row] for name, column in moves.items()}))
        seats = moves["seat"].copy()
        seats[row] = (seats[row] + 1) % rules.players
        with pytest.raises(IllegalMoveError, match=r"Step \d+ of round \d+"):
            list(logged_positions(rules, moves | {"seat": seats}))
