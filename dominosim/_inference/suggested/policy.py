"""The policy: the odds that a good player gives each move, from what they hold and can see.

The log odds are a sum of the model's rows. Most depend on public things alone, so an `Appeal`
sums those once, and then any hand can be tried against it in a few steps.
"""

from typing import Annotated

from dominosim._engine.contract import by_family
from dominosim._engine.records import MAX_MOVES, Moves, Table, Tiles
from dominosim._engine.rng import Rng, below
from dominosim._engine.rules import WHOLE_SUIT
from dominosim._engine.tiles import is_double, showing, touching
from dominosim._inference.suggested.model import (
    COVERED_SUIT,
    KEY_ENDS,
    PUBLIC_FEATURES,
    SHOWN_SUIT,
    Features,
    KeyTiles,
    Model,
    new_features,
    odds_of,
    off_table,
)
from dominosim._inference.suggested.tells import Tells
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32, I16, U16
from dominosim._jit.intrinsics import copy, on_stack, popcount
from dominosim._jit.records import Record

# mypy: disable-error-code="empty-body"


@by_family(f"{__package__}.{{}}")
def describe_move(table: Table, tells: Tells, move: int, features: Features) -> None:
    """Fill in the features of a move by the mover, who may or may not hold its tile."""


class Appeal(Record):
    public: I16  # the log odds that need no hand
    shown: U16  # the rows for holding no other tile of the number shown, and of that covered
    covered: U16
    keys: KeyTiles


class MoveOdds(Record):
    of: Annotated[list[F32], MAX_MOVES]


new_appeal, new_move_odds = on_stack(Appeal), on_stack(MoveOdds)


@inline
def _suit_rows(table: Table, kind: int, number: int) -> int:
    return (kind * 8 + min(popcount(off_table(table, number)) - 1, 7)) * 8


@inline
def set_appeal(model: Model, table: Table, move: int, features: Features, appeal: Appeal) -> None:
    public = 0
    for index in range(PUBLIC_FEATURES):
        public += model.log_odds[features.row[index]]
    appeal.public = public
    kind = 2 * features.kind + is_double(move)
    appeal.shown = SHOWN_SUIT + _suit_rows(table, kind, showing(move))
    appeal.covered = COVERED_SUIT + _suit_rows(table, features.kind, touching(move))
    copy(appeal.keys, features.keys)


@inline
def _holding(hand: Tiles, number: int, spent: int) -> int:
    """What is left of a suit once its tile with the half `spent` has been laid."""
    suit = hand.suit[number] & ~(1 << spent) & WHOLE_SUIT
    return 2 * min(popcount(suit), 3) + (suit >> number & 1)


@inline
def hand_rows(appeal: Appeal, hand: Tiles, move: int) -> tuple[int, int, int]:
    keys, held = appeal.keys, 0
    for index in range(KEY_ENDS):
        held += popcount(hand.suit[keys.number[index]] & keys.halves[index])
    return (
        appeal.shown + _holding(hand, showing(move), touching(move)),
        appeal.covered + _holding(hand, touching(move), showing(move)),
        keys.row + min(held, 3),
    )


@inline
def appeal_odds(model: Model, appeal: Appeal, hand: Tiles, move: int) -> float:
    shown, covered, keys = hand_rows(appeal, hand, move)
    private = model.log_odds[shown] + model.log_odds[covered] + model.log_odds[keys]
    return odds_of(appeal.public + private)


@routine
def weigh_moves(
    model: Model, table: Table, tells: Tells, hand: Tiles, moves: Moves, odds: MoveOdds
) -> float:
    """Fill in the odds of each of the mover's moves, and return their sum."""
    features, appeal, total = new_features(), new_appeal(), 0.0
    for index in range(moves.count):
        move = moves.move[index]
        describe_move(table, tells, move, features)
        set_appeal(model, table, move, features, appeal)
        odds.of[index] = appeal_odds(model, appeal, hand, move)
        total += odds.of[index]
    return total


@inline
def policy_choice(
    model: Model, table: Table, tells: Tells, hand: Tiles, moves: Moves, rng: Rng
) -> int:
    """The index of the likeliest move. Starting anywhere keeps ties from favouring a train."""
    odds, best = new_move_odds(), below(rng, moves.count)
    weigh_moves(model, table, tells, hand, moves, odds)
    for index in range(moves.count):
        best = index if odds.of[index] > odds.of[best] else best
    return best
