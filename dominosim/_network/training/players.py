"""Teaching the model of players: the policy by the moves that the network chose, and the signs by
the hands that were really held.
"""

from dominosim._engine.records import Moves, Table, Tiles
from dominosim._engine.shuffle import ALL_TILES
from dominosim._engine.tiles import contains
from dominosim._inference.suggested.clues import Clues, likelihood, list_signs, new_signs
from dominosim._inference.suggested.model import PUBLIC_FEATURES, model_at, new_features
from dominosim._inference.suggested.policy import (
    describe_move,
    hand_rows,
    new_appeal,
    new_move_odds,
    set_appeal,
    weigh_moves,
)
from dominosim._inference.unseen import TILE_INDEX
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE
from dominosim._network.training.descent import FloatLayers

_UNIT = 1 << 12  # what a gradient of 1 is stored as: thousands of plays add to the same few rows
_SUREST = 0.95


@inline
def _add(gradient: FloatLayers, row: int, amount: float) -> None:
    gradient.model[row] += int(amount * _UNIT) * (row != 0)


@routine
def learn_choice(
    clues: Clues, table: Table, hand: Tiles, moves: Moves, choice: int, gradient: FloatLayers
) -> None:
    """Make the policy likelier to choose one of the mover's moves."""
    model, odds, features, appeal = (
        model_at(clues.model),
        new_move_odds(),
        new_features(),
        new_appeal(),
    )
    total = weigh_moves(model, table, clues.tells, hand, moves, odds)
    for index in range(moves.count):
        move, wanted = moves.move[index], (index == choice) - odds.of[index] / total
        describe_move(table, clues.tells, move, features)
        set_appeal(model, table, move, features, appeal)
        for feature in range(PUBLIC_FEATURES):
            _add(gradient, features.row[feature], wanted)
        for row in hand_rows(appeal, hand, move):
            _add(gradient, row, wanted)


@routine
def learn_signs(clues: Clues, table: Table, hand: Tiles, move: int, gradient: FloatLayers) -> None:
    """Call once a play has been read, and before it is shown. `hand` still has its tile."""
    signs, seat, total = new_signs(), table.turn, 1e-9
    list_signs(table, move, signs)
    if not signs.count:
        return
    laid = TILE_INDEX[move & BYTE]
    for index in range(table.rules.tiles):
        tile = int(ALL_TILES[index])
        if index != laid and not contains(table.layout.tiles, tile):
            total += likelihood(clues, seat, tile)
    scale = (table.held[seat] - 1) / total
    for index in range(signs.count):
        sign = signs.sign[index]
        if TILE_INDEX[sign.tile] != laid:
            chance = min(likelihood(clues, seat, sign.tile) * scale, _SUREST)
            _add(gradient, sign.row, contains(hand, sign.tile) - chance)
