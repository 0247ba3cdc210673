"""The text table says all that the position does, and no more."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, new_game, seeded

from dominosim import Game, Tile, View
from dominosim._base.text import format_table, printable
from dominosim._game.table import name_seats, snapshot
from dominosim._render.snapshot import short_name
from dominosim._render.text import table_text, verdict


def tiles_named(text):
    return [(int(a), int(b)) for a, b in re.findall(r"\[(\d+)\|(\d+)\]", text)]


def rows_of(paragraph):
    return re.split(r"\n(?= {0,5}\d)", paragraph)[1:]


def test_a_line_game():
    view = View.from_history(
        "muggins",
        seat=1,
        hand="6-1 4-4 2-0 1-0 0-0",
        history="0 plays 5-5; 1 plays 5-0@1; 0 plays 5-3@0; 1 plays 5-2@2; 0 plays 3-3",
    )
    assert str(view).split("\n") == [
        "muggins, round 0: seat 1 to move",
        "Count 8 = 6 + 2. Boneyard 14. Target 250.",
        "",
        "place  end  from   tiles",
        "    0    3  [5|5]  [5|3] [3|3]",
        "    1    0  [5|5]  [5|0]",
        "    2    2  [5|5]  [5|2]",
        "    3    5  [5|5]",
        "",
        "seat  score  tiles  hand",
        "   0     10      4",
        "   1     15      5  [0|0] [1|0] [2|0] [4|4] [6|1]",
    ]


def test_a_train_game():
    view = View.from_history(
        "mexican-train-standard",
        players=2,
        options={"set": 6, "hand": 4},
        seat=0,
        hand="3-1 2-0",
        history="0 plays 6-4; 0 plays 4-4; 1 draws; 1 passes",
    )
    assert str(view).split("\n") == [
        "mexican-train-standard, round 0: seat 0 to move",
        "Engine [6|6]. Boneyard 18. Lowest score after 7 rounds wins.",
        "",
        "train  end               tiles",
        "    0    4  open double  [6|4] [4|4]",
        "    1    6  marked",
        "    2    6  shared",
        "",
        "seat  score  tiles  hand",
        "   0      0      2  [2|0] [3|1]",
        "   1      0      5",
    ]


@seeded(60)
@given(any_rules("line") | any_rules("train"), st.integers(0, 150), st.sampled_from([60, 80, 120]))
def test_the_text_can_be_read_back_and_fits_its_width(rules, moves, width):
    game, rng = new_game(rules), random.Random(moves)
    while moves and not game.over:
        game.play(rng.choice(game.moves))
        moves -= 1
    text = table_text(snapshot(game), width)
    assert text.isascii()
    assert max(map(len, text.split("\n"))) <= width
    top, places, seats = text.split("\n\n")
    line = rules.family == "line"
    for row, end, laid in zip(rows_of(places), game.ends, game.layout, strict=True):
        chain = tiles_named(row)
        assert int(row.split()[1]) == end == (chain[-1][1] if chain else game.first_tile.high)
        assert chain[line:] == [(move.a, move.b) for move in laid]
        assert all(chain[i][1] == chain[i + 1][0] for i in range(len(chain) - 1))
    assert [tuple(tiles_named(row)) for row in rows_of(seats)] == list(game.hands)
    assert tuple(int(row.split()[1]) for row in rows_of(seats)) == game.scores
    if found := re.search(r"Count (\d+) = ([\d+ ]+)", " ".join(top.split())):
        assert game.count == int(found[1]) == sum(map(int, found[2].split("+")))
    view = game.view(0)
    assert not {Tile(*pair) for pair in tiles_named(str(view))} & set(view.unseen)


def test_the_verdict_names_partners_ties_and_tie_breaks():
    said = set()
    tables = [
        ("block", {"teams": True}),
        ("mexican-train", {"set": 3, "hand": 2, "rounds": 2}),
    ]
    for preset, options in tables:
        for seed in range(150):
            game = Game(preset, options=options, seed=seed)
            while not game.over:
                game.play(game.moves[0])
            text = verdict(snapshot(game))
            named = [int(seat) for seat in re.findall(r"seat (\d)", text)]
            assert named == [seat for seat, share in enumerate(game.wins) if share]
            assert ("share" in text) == (max(game.wins) < 1)
            said.update(re.findall(r"share|wins|\d win |more often", text))
    assert said == {"share", "wins", "2 win ", "3 win ", "more often"}


@pytest.mark.parametrize(
    ("label", "short"),
    [
        ("bot:skill=0.4", "bot:skill=0.4"),
        ("some/deep/folder/mine.py:best:k=2", "best:k=2"),
        ("montecarlo:samples=1000,policy=greedy", "montecarlo:samples=10..."),
        ("a\x1b[2J\nb", "a?[2J?b"),
    ],
)
def test_names_are_cut_to_fit_and_hold_no_control_characters(label, short):
    assert short_name(label) == short


def test_columns_line_up_beside_wide_letters_and_accents():
    rows = [{"name": name, "games": "1"} for name in ("山田太郎", "Zoe\u0308", "Ana")]
    assert format_table(rows).split("\n") == [
        "name      games",
        "山田太郎      1",
        "Zoe\u0308           1",
        "Ana           1",
    ]
    game = Game("block", options={"hand": 1})
    name_seats(game, ("山田太郎", "Margaret"))
    wide, narrow = str(game).split("\n")[-2:]
    assert wide.index("[") + 4 == narrow.index("[")


def test_a_name_keeps_its_spaces_and_joiners_but_no_control():
    for name in ("山田\u3000太郎", "Ana\xa0Lee", "a\u200cb", "👩\u200d🔧"):
        assert printable(name) == name
    assert printable("a\x1b\n\u202e\u2028b") == "a????b"
