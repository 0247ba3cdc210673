import random

from dominosim import Game
from dominosim._game.table import snapshot
from dominosim._render.text import reckoning


def test_a_capicua_is_named_whenever_it_is_paid():
    rng, paid = random.Random(0), []
    for deal in range(4):
        game = Game("dominican", options={"pass_bonus": 0}, seed=0, deal=deal)
        while game.moves:
            game.play(rng.choice(game.moves))
        for last in map(snapshot, game.finished_rounds):
            pips = sum(tile.pips for hand in last.hands.values() for tile in hand)
            paid.append(max(last.round_points) == pips + 25)
            assert ("a capicua, worth 25" in reckoning(last)) == paid[-1]
    assert 0 < sum(paid) < len(paid)
