"""The referee itself: it knows published counts, and it objects to games that break the rules."""

import json
from pathlib import Path

import pytest
from referee.game import Referee
from referee.line import Layout
from referee.table import Foul

COUNTS = json.loads((Path(__file__).parents[1] / "data" / "counts.json").read_text())

LINE = {
    "set": 6,
    "hand": 2,
    "lead": "lot",
    "spinners": "first",
    "draws": 1,
    "reserve": 0,
    "multiple": 5,
    "award": "difference",
    "target": 0,
    "rounds": 1,
    "teams": False,
    "first_lead": "any",
    "block_winner": "side",
    "tie_winner": "nobody",
    "exact": False,
    **dict.fromkeys(["capicua", "pass_bonus", "entry", "head_start"], 0),
}
LINE_GAME = [
    (0, "deal", 5, 5, -1, 0),
    (0, "deal", 5, 1, -1, 0),
    (1, "deal", 6, 2, -1, 0),
    (1, "deal", 3, 0, -1, 0),
    (0, "play", 5, 5, 0, 10),
    (1, "draw", 2, 0, -1, 0),
    (1, "pass", -1, -1, -1, 0),
    (0, "play", 5, 1, 1, 0),
]


def judge(rows, **changes):
    fields = ("seat", "action", "a", "b", "place", "points")
    moves = [
        {"round_id": 0, "step": step, **dict(zip(fields, row, strict=True))}
        for step, row in enumerate(rows)
    ]
    referee = Referee("line", 2, LINE | changes)
    list(referee.follow(moves))
    return referee


@pytest.mark.parametrize("example", COUNTS, ids=lambda example: example["source"][:30])
def test_the_referee_counts_as_the_books_do(example):
    layout = Layout(example["spinners"])
    for play, count in zip(example["plays"], example["counts"], strict=True):
        layout.lay(*play)
        assert layout.count() == count


def test_the_referee_scores_a_game_worked_out_on_paper():
    # 10 for the lead, and 13 pips against none round to 15.
    assert judge(LINE_GAME).scores == [25, 0]


@pytest.mark.parametrize(
    ("step", "row", "complaint"),
    [
        (1, (0, "deal", 5, 5, -1, 0), "left to deal"),
        (4, (1, "play", 6, 2, 0, 0), "seat 0 leads"),
        (4, (0, "play", 5, 5, 0, 5), "scores 10"),
        (5, (1, "pass", -1, -1, -1, 0), "has to draw"),
        (5, (1, "draw", 5, 1, -1, 0), "not in the boneyard"),
        (5, (1, "draw", 5, 0, -1, 0), "has to play"),
        (6, (1, "draw", 4, 0, -1, 0), "has to pass"),
        (7, (0, "play", 5, 1, 2, 0), "legal plays"),
        (7, (1, "pass", -1, -1, -1, 0), "seat 0's turn"),
    ],
)
def test_the_referee_objects_to_a_changed_event(step, row, complaint):
    with pytest.raises(Foul, match=complaint):
        judge([*LINE_GAME[:step], row, *LINE_GAME[step + 1 :]])


def test_the_referee_objects_to_a_game_of_the_wrong_length():
    with pytest.raises(Foul, match="round 0 stops before its end"):
        judge(LINE_GAME[:-1])
    with pytest.raises(Foul, match="the game stops before its end"):
        judge(LINE_GAME, rounds=2)
    with pytest.raises(Foul, match="the round is over"):
        judge(LINE_GAME, target=10)
