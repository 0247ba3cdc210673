"""A view built from one hand and the public events."""

import copy
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, new_game, rules_for, seeded
from referee.line import LineRound
from referee.table import Foul, Row, full_set
from referee.train import TrainRound

from dominosim import Event, Game, IllegalMoveError, InputError, Move, Tile, View


def rebuild(view, history):
    return View.from_history(
        view.preset,
        players=view.players,
        options=view.options,
        seat=view.seat,
        hand=view.hand,
        history=history,
        scores=view.scores,
        round=view.round,
        outs=view.outs,
        start_scores=view.start_scores,
        forced_lead=view.forced_lead,
    )


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(30)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_real_history_gives_the_view_that_the_game_gives(family, data, seed):
    game = new_game(data.draw(any_rules(family, sets=(2, 3, 4, 6, 9), most_rounds=2)), seed=seed)
    while not game.over:
        view = game.view()
        rebuilt = rebuild(view, map(str, view.history))
        for name in ("moves", "history", "scores", "outs", "ends", "tile_counts", "markers"):
            assert getattr(rebuilt, name) == getattr(view, name)
        assert rebuilt.ask("random", seed=seed) == view.ask("random", seed=seed)
        if game.history:  # or seat 0 would be taken for the leader
            assert rebuild(game.view(0), game.history).history == view.history
        game.play(game.ask("random"))


def openings(rules):
    """Every way for a two-player round to start, as the referee's round and its first events."""
    options, tiles = dict(rules.options), full_set(rules.options["set"])
    for first in combinations(sorted(tiles), options["hand"]):
        for second in combinations(sorted(tiles - set(first)), options["hand"]):
            for seat in (-1, 0, 1):
                for number in range(options["set"] + 1 if rules.family == "train" else 1):
                    engine = Row(seat, "engine", number, number, -1, 0)
                    try:
                        if rules.family == "train":
                            yield TrainRound(options, [first, second], 0, engine), (Event(*engine),)
                        else:
                            yield LineRound(options, [first, second], [0, 0], None, seat), ()
                    except Foul:
                        continue


def all_that_can_happen(rules):
    """Every (history, seat 0's hand), and the histories at which the round may be blocked."""
    possible, blocked, pending = set(), set(), list(openings(rules))
    while pending:
        current, history = pending.pop()
        possible.add((history, frozenset(current.hands[0])))
        if current.ending == "blocked":
            blocked.add(history)
        if current.ending:
            continue
        seat, due = current.turn, current.due()
        rows = {
            "play": [(*play, current.points_for(play)) for play in current.plays()],
            "draw": [(*tile, -1, 0) for tile in current.boneyard],
            "pass": [(-1, -1, -1, 0)],
        }[due]
        for row in rows:
            after = copy.deepcopy(current)
            after.follow(Row(seat, due, *row))
            public = Event(seat, due, *row[:3]) if due == "play" else Event(seat, due)
            pending.append((after, (*history, public)))
    return possible, blocked


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("muggins", {"draws": 1, "spinners": "none"}),
        ("muggins", {"lead": "double"}),
        ("mexican-train", {}),
        ("mexican-train-standard", {}),
    ],
)
def test_exactly_the_histories_that_some_deal_allows_are_accepted(preset, options):
    rules = rules_for(preset, 2, options | {"set": 2, "hand": 2})
    possible, blocked = all_that_can_happen(rules)
    tiles, rng = sorted(full_set(2)), random.Random(0)
    histories = sorted({history for history, _ in possible if history})
    cases = rng.sample(sorted((h, sorted(hand)) for h, hand in possible if h), 30)
    while len(cases) < 600:
        history, seat = rng.choice(histories), rng.randrange(2)
        a, b = rng.sample(rng.choice(tiles), 2)
        play = Event(seat, "play", a, b, rng.randrange(2))
        # Closing passes are optional, so the referee does not say how many there are.
        passes = [] if history in blocked else [(Event(seat, "pass"),)]
        history += rng.choice([(), (play,), (Event(seat, "draw"),), *passes])
        own = [event for event in history if event.seat == 0]
        held = 2 + sum({"draw": 1, "pass": 0}.get(event.action, -1) for event in own)
        free = [tile for tile in tiles if tile not in {event.tile for event in history}]
        if 0 <= held <= len(free):
            cases.append((history, rng.sample(free, held)))
    refused_for_hidden_tiles = 0
    for history, hand in cases:
        try:
            view = View.from_history(
                preset, players=2, options=rules.options, seat=0, hand=hand, history=history
            )
        except IllegalMoveError as error:
            assert (history, frozenset(hand)) not in possible
            refused_for_hidden_tiles += "no deal" in str(error)
        else:
            followed = tuple(event._replace(points=0) for event in view.history)
            assert (followed, frozenset(hand)) in possible
    assert refused_for_hidden_tiles >= 10


HAND = "6-1 5-0 3-2 2-2 1-0 0-0"


def muggins(history, hand=HAND, **keywords):
    return View.from_history("muggins", seat=0, hand=hand, history=history, **keywords)


def test_any_agent_can_advise_from_what_a_person_would_type():
    view = muggins("0 plays [6|4]; 1 draws\n1 plays 4-4", "[6|1], 5|0 3-2 2-2 1-0 0-0")
    assert (view.ends, view.count, view.scores, view.tile_counts) == ((6, 4), 14, (10, 0), (6, 7))
    assert view.ask("greedy") == Move(6, 1, 0)
    assert Tile(4, 4) not in view.unseen


def test_scores_are_as_they_stand_now():
    assert muggins("0 plays 6-4", scores=[110, 95]).scores == (110, 95)
    assert muggins("0 plays 6-4", scores=[250, 95]).ending == "target"


def test_a_seat_with_no_move_is_told_what_to_do():
    with pytest.raises(IllegalMoveError, match="seat 0 has to draw"):
        muggins("1 plays 4-4", HAND + " 6-6").ask("greedy")


@pytest.mark.parametrize(
    ("history", "complaint"),
    [
        ("0 plays 6-4; 0 plays 4-4", r"history\[1\], 'seat 0 plays 4-4'.*seat 1's turn"),
        ("0 plays 6-4; 1 plays 3-3", r"history\[1\].*fits none of the ends"),
        ("0 plays 6-4; 1 plays 4-6", r"history\[1\].*on the table already"),
        ("0 plays 6-4; 1 plays 6-1", r"history\[1\].*still in seat 0's hand"),
        ("0 plays 6-4; 1 plays 9-6", r"history\[1\].*double-6"),
        ("0 plays 6-4; 1 passes", r"history\[1\].*has to draw"),
        ("0 plays 6-4; 1 draws; 1 draws; 1 draws", r"history\[3\].*has to pass"),
        ("0 plays 6-4 for 15", r"history\[0\].*scores 10"),
        ("0 plays 6-4; 2 draws", r"history\[1\].*seats are 0 to 1"),
        ("0 draws", r"history\[0\].*starts with a play"),
        ("0 engine 6-6", r"history\[0\].*Only a play"),
    ],
)
def test_an_event_that_the_table_rules_out_is_named(history, complaint):
    with pytest.raises(IllegalMoveError, match=complaint):
        muggins(history)


@pytest.mark.parametrize(
    ("hand", "history", "culprit"),
    [
        ("5-0 3-2 2-2 1-0 0-0", "0 plays 6-4; 1 passes; 0 plays 6-1; 1 plays 4-4", 3),
        ("6-1 5-0 3-2 2-2 1-0 0-0", "0 plays 6-4; 1 plays 4-4; 0 passes; 1 plays 4-2", 2),
    ],
)
def test_an_event_that_an_earlier_pass_or_the_hand_rules_out_is_named(hand, history, culprit):
    with pytest.raises(IllegalMoveError, match=rf"history\[{culprit}\].*no deal"):
        View.from_history("block", seat=0, hand=hand, history=history)


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"hand": "6-1 5-0"}, "holds 6 tiles, but the hand has 2"),
        ({"hand": "6-1 1-6"}, "6-1 twice"),
        ({"hand": "7-1"}, "double-6"),
        ({"hand": "6-1 five"}, "'five' is not a tile"),
        ({"scores": [10]}, "one number for each"),
        ({"scores": [0, 0]}, "as they stand now"),
        ({"scores": [10, 250]}, "over before this round"),
        ({"round": -1}, "round must be"),
    ],
)
def test_bad_input_is_named(keywords, complaint):
    with pytest.raises(InputError, match=complaint):
        muggins("0 plays 6-4", **keywords)


def test_a_train_round_needs_the_right_engine():
    def train(preset, history, **keywords):
        table = {"players": 2, "options": {"hand": 2}, "seat": 1, "hand": "12-1 5-5"}
        return View.from_history(preset, history=history, **table, **keywords)

    assert train("mexican-train-standard", "", round=3).first_tile == Tile(9, 9)
    with pytest.raises(IllegalMoveError, match="Round 0 starts with 'engine 12-12'"):
        train("mexican-train-standard", "engine 9-9")
    with pytest.raises(InputError, match="Start the history with the engine"):
        train("mexican-train", "")
    with pytest.raises(IllegalMoveError, match="outranks 4-4"):
        train("mexican-train", "0 engine 4-4")


def test_a_later_lead_at_jamaican_is_free_unless_the_request_says_that_it_is_forced():
    asked = {"seat": 2, "hand": "6-6 5-0 3-2 2-2 1-0 0-0 4-1", "round": 3, "scores": [2, 0, 2, 0]}
    assert len(View.from_history("jamaican", **asked).moves) == 7
    assert View.from_history("jamaican", **asked, forced_lead=True).moves == (Move(6, 6, 0),)
    hands = ["5-5 1-0", "6-6 2-0", "3-0 4-0", "5-0 6-0"]
    for forced, leader in ((None, 0), (True, 1)):
        dealt = Game.from_deal("jamaican", hands, options={"hand": 2}, round=1, forced_lead=forced)
        assert dealt.turn == leader
