"""The exact distribution of the hidden hands, by brute force on the referee, and the sampler's.

A world is a tuple with a frozenset of tiles for each seat, left empty for the viewer.
"""

import copy
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
from logged_games import rules_for
from positions import probe
from referee.line import lead_rank
from referee.table import full_set, tile

from dominosim._engine.records import Hidden
from dominosim._engine.rng import new_rng
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import view_at
from dominosim._inference.proved.sampler import (
    fill_hidden,
    new_sampler,
    next_filling,
    start_sampler,
)
from dominosim._jit.records import dtype_of


def _small(preset, players, **options):
    return rules_for(preset, players, {"set": 4, "rounds": 1} | options)


SMALL_GAMES = {
    "line, no draws": _small("block", 2, hand=5),
    "line, two draws": _small("muggins", 2, hand=4),
    "line, all draws": _small("all-fives", 2, hand=3, reserve=2),
    "line, lead=double": _small("muggins", 3, hand=3, lead="double"),
    "line, four players": _small("five-up", 4, set=3, hand=2),
    "train, heaviest": _small("mexican-train", 2, hand=5),
    "train, three players": _small("mexican-train", 3, hand=3, starter="rotate"),
    "train, countdown": _small("mexican-train-standard", 2, hand=4),
    "train, opening=single": _small("mexican-train-standard", 3, hand=3, opening="single"),
    "train, opening=longest": _small("mexican-train", 2, hand=6, opening="longest"),
}


def _deals(tiles, sizes):
    if not sizes:
        yield ()
        return
    for hand in map(frozenset, combinations(tiles, sizes[0])):
        for others in _deals(tiles - hand, sizes[1:]):
            yield (hand, *others)


def _could_be_dealt(start, first_row, held):
    if start.options.get("lead") == "double":
        return lead_rank(held) <= lead_rank(tile(first_row.a, first_row.b))
    return start.options.get("engine") != "heaviest" or not start.engine < held[0] == held[1]


def _judge(before, row, after):
    """A test of whether the mover would have been allowed this event with some other hand."""
    trial = copy.deepcopy(before)
    ends_chain = row.seat in getattr(before, "yet_to_open", set()) - getattr(
        after, "yet_to_open", set()
    )

    @cache
    def allows(hand):
        trial.hands[row.seat] = hand
        if row.action != "play":
            return not trial.plays()
        goes_on = any(row.b in held for held in hand - {tile(row.a, row.b)})
        return (row.a, row.b, row.place) in trial.plays() and not (ends_chain and goes_on)

    return allows


def exact_worlds(moment):
    """For each world, how many deals and orders of draws lead to it through this history."""
    seat, (start, first_row) = moment.view.seat, moment.past[0]
    own_draws = {tile(r.a, r.b) for _, r in moment.past if (r.seat, r.action) == (seat, "draw")}
    pool = frozenset(start.boneyard.union(*start.hands) - start.hands[seat] - own_draws)
    sizes = [len(hand) * (other != seat) for other, hand in enumerate(start.hands)]
    dealable = frozenset(held for held in pool if _could_be_dealt(start, first_row, held))
    worlds = Counter(_deals(dealable, sizes))
    afters = [before for before, _ in moment.past[1:]] + [moment.truth]
    for (before, row), after in zip(moment.past, afters, strict=True):
        if row.seat == seat:
            continue
        allows, earlier, worlds = _judge(before, row, after), worlds, Counter()
        played = {tile(row.a, row.b)} if row.action == "play" else set()
        for world, ways in earlier.items():
            if not allows(hand := world[row.seat]):
                continue
            hands = [hand - played]
            if row.action == "draw":
                hands = [hand | {drawn} for drawn in pool.difference(*world)]
            for now in hands:
                worlds[(*world[: row.seat], now, *world[row.seat + 1 :])] += ways
        pool -= played
    return worlds


@probe
def _sample(address: int, seed: int, per_search: int, out: list[Hidden]) -> None:
    view, sampler, rng = view_at(address), new_sampler(), new_rng()
    rng.state = seed
    for index in range(len(out)):
        if index % per_search == 0:
            start_sampler(view, sampler)
        next_filling(sampler, rng)
        fill_hidden(view, sampler.slots, sampler.filling, out[index])


def sample_hidden(view, samples, per_search=128, seed=0):
    """`Hidden` records, drawn as by searches that each take `per_search` of them."""
    hidden = np.zeros(samples, dtype_of(Hidden))
    _sample(address_of(view._record), seed, per_search, hidden)
    return hidden


def sampled_worlds(view, hidden):
    suits = hidden["hands"]["suit"][:, : view.players, : view.options["set"] + 1].copy()
    suits[:, view.seat] = 0
    tiles = full_set(view.options["set"])

    @cache
    def hand_of(masks):
        return frozenset((a, b) for a, b in tiles if masks[a] >> b & 1)

    def world_of(packed):
        hands = np.frombuffer(packed, suits.dtype).reshape(view.players, -1)
        return tuple(hand_of(tuple(hand)) for hand in hands.tolist())

    rows = suits.reshape(len(suits), -1)
    counts = Counter(rows.view(f"V{rows.strides[0]}").ravel().tolist())
    return Counter({world_of(packed): count for packed, count in counts.items()})


def distance(one, other):
    """The total variation distance between two sets of counts."""
    ones, others = one.total(), other.total()
    return sum(abs(one[key] / ones - other[key] / others) for key in one | other) / 2


def perfect_sample(exact, samples, rng):
    chances = np.array(list(exact.values())) / exact.total()
    return Counter(dict(zip(exact, rng.multinomial(samples, chances).tolist(), strict=True)))
