"""The chance that each other seat holds each unseen tile."""

from typing import Annotated

from dominosim._engine.records import Table, Tiles
from dominosim._engine.rules import MAX_TILES, SUITS
from dominosim._engine.tiles import (
    is_double,
    make_move,
    next_seat,
    showing,
    touching,
    up_to,
    weight,
)
from dominosim._inference.suggested.clues import READ_SEATS, Clues, likelihood
from dominosim._inference.unseen import unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE, F32, U8
from dominosim._jit.intrinsics import lowest_bit, without_lowest
from dominosim._jit.records import Record


class Guess(Record):
    chance: Annotated[list[F32], SUITS * SUITS]  # by tile, either way round; only if it is unseen
    lacks: Annotated[list[F32], SUITS]  # the chance that it holds no tile of each number
    pips: F32  # that it is expected to hold


class Guesses(Record):
    count: int
    unseen: Annotated[list[U8], MAX_TILES]
    seat: Annotated[list[Guess], READ_SEATS]


@inline
def list_unseen(table: Table, hand: Tiles, guesses: Guesses) -> None:
    count = 0
    for high in range(table.rules.highest + 1):
        lows = unseen_suit(table, hand, high) & up_to(high)
        while lows:
            guesses.unseen[count & BYTE] = make_move(0, high, lowest_bit(lows))
            lows, count = without_lowest(lows), count + 1
    guesses.count = count


@inline
def _fit_to_hand(guesses: Guesses, guess: Guess, held: int, total: float) -> None:
    scale = held / (total + 1e-9)
    for index in range(guesses.count):
        tile = guesses.unseen[index & BYTE]
        chance = min(guess.chance[tile] * scale, 1.0)
        guess.chance[tile] = guess.chance[(tile << 4 | tile >> 4) & BYTE] = chance


@inline
def _share_tiles(table: Table, seat: int, guesses: Guesses) -> None:
    """A tile that one seat cannot hold is the likelier to be with another."""
    in_boneyard = table.boneyard / max(guesses.count, 1) + 1e-9
    for index in range(guesses.count):
        tile, total, other = guesses.unseen[index & BYTE], in_boneyard, next_seat(table, seat)
        while other != seat:
            total, other = total + guesses.seat[other].chance[tile], next_seat(table, other)
        for other in range(table.rules.players):
            if other != seat:
                guesses.seat[other].chance[tile] /= total
    for other in range(table.rules.players):
        if other != seat:
            total = 0.0
            for index in range(guesses.count):
                total += guesses.seat[other].chance[guesses.unseen[index & BYTE]]
            _fit_to_hand(guesses, guesses.seat[other], table.held[other], total)


@inline
def _sum_up(guesses: Guesses, guess: Guess) -> None:
    for number in range(SUITS):
        guess.lacks[number] = 1
    pips = 0.0
    for index in range(guesses.count):
        tile = guesses.unseen[index & BYTE]
        chance = guess.chance[tile]
        pips += chance * weight(tile)
        guess.lacks[touching(tile)] *= 1 - chance
        guess.lacks[showing(tile)] *= 1 - chance * (not is_double(tile))
    guess.pips = pips


@routine
def guess_hands(table: Table, clues: Clues, seat: int, hand: Tiles, guesses: Guesses) -> None:
    """As it looks to `seat`, which holds `hand`."""
    list_unseen(table, hand, guesses)
    for other in range(table.rules.players):
        if other != seat:
            guess, total = guesses.seat[other], 0.0
            for index in range(guesses.count):
                tile = guesses.unseen[index & BYTE]
                guess.chance[tile] = likely = likelihood(clues, other, tile)
                total += likely
            _fit_to_hand(guesses, guess, table.held[other], total)
    if table.rules.players > 2 or not table.boneyard:
        _share_tiles(table, seat, guesses)
    for other in range(table.rules.players):
        if other != seat:
            _sum_up(guesses, guesses.seat[other])
