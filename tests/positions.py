"""What the tests of the agents share: positions from seeded games, and kernels to probe them."""

import copy
from typing import NamedTuple

from logged_games import games_in, new_game, play_batch, referee_for

from dominosim import Move, View
from dominosim._jit.decorators import Kernel, signature_of
from dominosim._players.player import resolve_agent

SEARCHES = ("expectimax", "montecarlo", "ismcts", "expert")


class Moment(NamedTuple):
    view: View  # of the seat to move
    truth: object  # the referee's round, with every hand in it
    past: tuple  # for each earlier event, the referee's round just before it, and its row


def moments(rules, deals, seed=0):
    """Every position after the first event of some random one-round games."""
    for logged in games_in(play_batch(rules, ["random"], deals, seed)):
        game, past = new_game(rules, seed=seed, deal=logged["games"][0]["deal_id"]), ()
        for current, row in referee_for(rules).follow(logged["moves"]):
            truth = copy.deepcopy(current)
            if row.action == "play":
                if past:
                    yield Moment(game.view(), truth, past)
                game.play(Move(row.a, row.b, row.place))
            past += ((truth, row),)


def choices(rules, deals=1, seed=0):
    """The views at which a greedy player has more than one move."""
    for deal in range(deals):
        game = new_game(rules, seed=seed, deal=deal)
        while not game.over:
            if len(game.moves) > 1:
                yield game.view()
            game.play(game.ask("greedy"))


def spread_out(items, count):
    items = list(items)
    return items[:: max(1, len(items) // count)][:count]


def on_a_budget(name, **budgets):
    """The agent, with those of the budgets that it has."""
    player = resolve_agent(name)
    return player.with_params(**{key: n for key, n in budgets.items() if key in player.params})


def probe(function):
    """A kernel that is never cached, since its key would not cover the agents that it calls."""
    return Kernel(function, signature_of(function), cached=False)
