import pickle

import pytest

from dominosim import Event, InputError, Move, Tile


@pytest.mark.parametrize(
    "text",
    ["6-4", "4-6", "6|4", "[6|4]", " [ 6 | 4 ] ", "(6, 4)", "6:4", "6\u20134", "\ufeff6-4\r\n"],
)
def test_a_tile_is_read_however_it_is_written(text):
    assert Tile.parse(text) == Tile(6, 4)


@pytest.mark.parametrize("text", ["", "6", "64", "6-", "6-4-2", "[6|4", "six-four", "6-4@1", None])
def test_other_text_is_no_tile(text):
    with pytest.raises(InputError, match="is not a tile"):
        Tile.parse(text)


def test_a_tile_is_an_unordered_pair():
    tile = Tile(4, 12)
    assert (tile.high, tile.low, tile.pips, tile.is_double) == (12, 4, 16, False)
    assert str(tile) == "12-4"
    assert 4 in tile
    assert pickle.loads(pickle.dumps(tile)) == Tile(12, 4)


@pytest.mark.parametrize(
    "text", ["4-6@1", "4|6 @ 1", "[4|6] on 1", "4-6 AT place 1", "4-6 on train 1"]
)
def test_a_move_keeps_its_touching_half_and_place(text):
    assert Move.parse(text) == Move(4, 6, 1)


@pytest.mark.parametrize("text", ["4-6@", "4-6@-1", "4-6 1", "@1"])
def test_other_text_is_no_move(text):
    with pytest.raises(InputError, match="is not a move"):
        Move.parse(text)


@pytest.mark.parametrize(
    "piece",
    [
        Move(4, 6),
        Move(10, 12, 8),
        Event(0, "deal", 3, 2),
        Event(2, "engine", 9, 9),
        Event(-1, "engine", 12, 12),
        Event(1, "draw"),
        Event(1, "draw", 3, 0),
        Event(3, "play", 4, 6, 1, 15),
        Event(1, "pass"),
    ],
    ids=str,
)
def test_what_is_printed_parses_back(piece):
    assert type(piece).parse(str(piece)) == piece


@pytest.mark.parametrize("text", ["0 play 6-4", "Seat 0: plays [6|4]"])
def test_an_event_is_read_in_short_or_in_full(text):
    assert Event.parse(text) == Event(0, "play", 6, 4)


@pytest.mark.parametrize(
    "text", ["plays 6-4", "0 plays", "0 passes 6-4", "0 draws 6-4@1", "0 knocks", "0 draws for 5"]
)
def test_other_text_is_no_event(text):
    with pytest.raises(InputError, match="is not an event"):
        Event.parse(text)
