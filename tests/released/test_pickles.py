"""Pickles of release 0.1.0 load, and today's name nothing private."""

import gzip
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import pytest

import dominosim
from dominosim import Event, Game, Move, Tile, View

RELEASE = Path(__file__).parents[1] / "data" / "0.1.0"
PICKLE = gzip.decompress((RELEASE / "objects.pickle.gz").read_bytes())
GAMES = {
    "line": ("muggins", {"seed": 3, "options": {"spinners": "all"}}, 25),
    "train": (
        "mexican-train-standard",
        {"seed": 5, "players": 3, "options": {"rounds": 2, "finish": "now"}},
        30,
    ),
}


def as_pickled(family):
    preset, keywords, moves = GAMES[family]
    game = Game(preset, **keywords)
    for _ in range(moves):
        game.play(game.ask("random"))
    game.ask("random")
    return game


def to_the_end(game):
    game.play(game.moves[0])  # this keeps the stream of the question that was asked before
    while not game.over:
        game.play(game.ask("random"))
    return [
        (str(last), last.history, last.round_points) for last in game.finished_rounds
    ], game.wins


@pytest.mark.parametrize("family", GAMES)
@pytest.mark.parametrize("again", [False, True], ids=["old", "new"])
def test_a_game_and_its_views_go_on_as_if_never_pickled(family, again):
    loaded, game = pickle.loads(PICKLE)[family], as_pickled(family)
    if again:
        loaded = pickle.loads(pickle.dumps(loaded))
    assert [type(each) for each in loaded.values()] == [Game, View, View]
    for name, seat in (("view", game.turn), ("waiting", (game.turn + 1) % game.players)):
        view, expected = loaded[name], game.view(seat)
        assert (str(view), view.moves, view.history) == (
            str(expected),
            expected.moves,
            expected.history,
        )
    assert loaded["view"].values("ismcts") == game.view().values("ismcts")
    assert to_the_end(loaded["game"]) == to_the_end(game)
    assert pickle.loads(pickle.dumps(game)).wins == game.wins


def test_pieces_results_and_replays_load():
    loaded = pickle.loads(PICKLE)
    assert loaded["pieces"] == [Tile(6, 4), Move(4, 6, 1), Event(0, "play", 4, 6, 1, 10)]
    old, new = loaded["result"], dominosim.run("block", ["greedy", "random"], games=10)
    widened = ["low", "high", "score_low", "score_high"]  # since then, for so few games
    assert old.players.drop(columns=widened).equals(new.players.drop(columns=widened))
    [folder] = RELEASE.glob("results/runs/run-muggins-*")
    assert str(loaded["replay"]) == str(dominosim.replay(folder, 1))


def test_an_old_pickle_needs_no_import_first():
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer)['line']['game'].round)"
    assert subprocess.check_output([sys.executable, "-c", code], input=PICKLE).strip() == b"1"


def test_a_new_pickle_names_only_public_classes():
    words = {word for _, word, _ in pickletools.genops(pickle.dumps(pickle.loads(PICKLE)))}
    assert {"Game", "View", "Position", "Replay", "Result", "Tile"} <= words
    assert not [word for word in words if str(word).startswith("dominosim.")]
