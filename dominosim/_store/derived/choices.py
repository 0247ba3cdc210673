"""Every legal move of each decision, what it would leave, and what a judge makes of it."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pyarrow as pa

from dominosim._engine.records import InfoState, Table, Tiles, new_table, new_tiles
from dominosim._engine.rng import subkey
from dominosim._engine.rules import MAX_PLACES, MAX_ROUNDS, Rules
from dominosim._engine.tiles import place_of, showing, touching, up_to
from dominosim._engine.turn import play
from dominosim._game.asking.advice import Adviser, guest_at, guests_move
from dominosim._game.bindings.codes import whole_set
from dominosim._game.game import call_python
from dominosim._inference.history.cursor import cursor_at, next_play
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import F32, I8, I32
from dominosim._jit.intrinsics import copy, popcount
from dominosim._jit.records import Record, dtype_of
from dominosim._players.player import Player, resolve_agent
from dominosim._store.batches import Recipe, Tables
from dominosim._store.derived.holdings import chain_from
from dominosim._store.derived.outcomes import GAME_COLUMNS, game_outcomes, round_outcomes, taken
from dominosim._store.derived.plays import Plays
from dominosim._store.derived.positions import end_or_unused, situations

_TRAINS = ("own", "shared", "other")
_ROWS_A_CALL = 512  # Ctrl-C has to wait for the kernel, and a judge may be slow


class MoveRow(Record):
    """One legal move."""

    a: I32
    b: I32
    points: I32
    count_after: I32
    follow_ups: I32
    replies: I32
    chain_after: I32
    value: F32
    place: I8
    chosen: bool
    preferred: bool
    end_after: Annotated[list[I8], MAX_PLACES]


@inline
def _unseen_fits(table: Table, hand: Tiles) -> int:
    """How many of the tiles that are neither on the table nor in `hand` fit some place."""
    shown = fits = 0
    for place in range(table.layout.places):
        shown |= 1 << table.layout.end[place]
    for high in range(table.rules.highest + 1):
        unseen = up_to(high) & ~(table.layout.tiles.suit[high] | hand.suit[high])
        fits += popcount(unseen if shown >> high & 1 else unseen & shown)
    return fits


@routine
def _describe_move(view: InfoState, held: Tiles, move: int, places: int, out: MoveRow) -> None:
    table, hand, seat = new_table(), new_tiles(), view.table.turn
    copy(table, view.table)
    copy(hand, held)
    out.a, out.b, out.place = touching(move), showing(move), place_of(move)
    out.points = play(table, hand, move)
    out.follow_ups = popcount(hand.suit[showing(move)])
    if table.rules.own_places:
        out.chain_after = chain_from(hand, view.table.held[seat], table.layout.end[seat])
    else:
        out.count_after, out.replies = table.layout.count, _unseen_fits(table, hand)
        for place in range(places):
            out.end_after[place] = end_or_unused(table, place)


@kernel
def _list_options(address: int, judge: int, places: int, out: list[MoveRow], row: int) -> int:
    """Fill some more of `out` from a row on, and return the next. `judge` is a guest, or 0."""
    cursor, enough = cursor_at(address), min(row + _ROWS_A_CALL, len(out))
    view, dealer = cursor.follower.game.shown, cursor.follower.game.dealer
    while row < enough and next_play(cursor):
        seat, moves = view.table.turn, view.moves
        if moves.count < 2:
            continue
        for index in range(moves.count):
            hand = dealer.hidden.hands[seat]
            _describe_move(view, hand, moves.move[index], places, out[row + index])
        out[row + cursor.follower.choice].chosen = True
        if judge:
            stream = subkey(subkey(cursor.game_id, view.table.round), view.events)
            dealer.streams[seat].state = stream
            preferred = guests_move(guest_at(judge), view, dealer)
            for index in range(moves.count):
                out[row + index].value = guest_at(judge).state.shown.values[index]
                out[row + index].preferred = moves.move[index] == preferred
        row += moves.count
    return row


def _options(plays: Plays, count: int, judge: Player | None) -> Any:
    """Follow the plays again, now that the rows are known to be sound and their moves counted."""
    reader, rules, row = plays.reader, plays.rules, 0
    options: Any = np.zeros(count, dtype_of(MoveRow))
    reader.seek(0, reader.cursor.end)
    adviser = judge and Adviser(judge, rules, reader.state.shown, call_python)
    if adviser:
        adviser.guest.in_place = False  # so its values are its own, and NaN if it has none
    try:
        while row < count:
            address = adviser.address if adviser else 0
            row = _list_options(reader.address, address, rules.max_places, options, row)
    except Exception as error:
        if not adviser:
            raise
        raise adviser.failure(error) from adviser.cause(error)
    return options


def _worded(codes: Any, words: Any) -> Any:
    return pa.DictionaryArray.from_arrays(codes.astype(np.int16), [*map(str, words)])


def _choices(folder: Path, rules: Rules, judge: Player | None, tables: Tables) -> dict[str, Any]:
    plays = Plays(folder, rules, tables)
    kept, decisions = situations(plays, fewest_moves=2)
    moves = decisions["legal_moves"]
    options = _options(plays, int(moves.sum()), judge)
    decision, starts = np.arange(len(moves)).repeat(moves), moves.cumsum() - moves

    def over_decision(combine: Any, values: Any) -> Any:
        return combine.reduceat(values, starts, dtype=values.dtype)[decision]

    a, b, place, points = (options[name].copy() for name in ("a", "b", "place", "points"))
    high, low = np.maximum(a, b), np.minimum(a, b)
    rows = taken(decisions, decision) | {
        "tile": _worded(high * (high + 1) // 2 + low, whole_set(int(rules.options["set"]))),
        "a": a,
        "b": b,
        "place": place,
        "double": a == b,
        "points": points,
        "follow_ups": options["follow_ups"],
    }
    if rules.has_engine:
        train = np.select([place == rows["seat"], place == rules.players], [0, 1], 2)
        rows |= {"train": _worded(train, _TRAINS), "chain_after": options["chain_after"]}
        for code, name in enumerate(_TRAINS):
            rows[f"{name}_moves"] = over_decision(np.add, (train == code).astype(np.int32))
    else:
        rows["most_points"] = over_decision(np.maximum, points)
        rows |= {name: options[name] for name in ("replies", "count_after")}
        rows |= {f"end_after_{k}": options["end_after"][:, k] for k in range(rules.max_places)}
    rows["chosen"] = options["chosen"]
    if judge:
        value = options["value"].astype(float)
        loss = over_decision(np.fmax, value) - value
        rows |= {"value": value, "loss": loss, "preferred": options["preferred"]}
    rounds = tables["rounds"]
    rows |= taken(round_outcomes(rounds, rules), _round_rows(rounds, decisions)[decision])
    return rows | taken(game_outcomes(plays.games, rules), plays.mover[kept][decision])


def _round_rows(rounds: Any, decisions: Any) -> Any:
    """The mover's row of `rounds` at each decision."""
    known, wanted = (
        rows["game_id"] * MAX_ROUNDS + rows["round_id"] for rows in (rounds, decisions)
    )
    return np.minimum(np.searchsorted(known, wanted) + decisions["seat"], len(known) - 1)


def choices_recipe(folder: Path, rules: Rules, judge: object) -> Recipe:
    read = {"games": GAME_COLUMNS, "rounds": ["game_id", "round_id", "points"], "moves": None}
    player = None if judge is None else resolve_agent(judge)
    return Recipe("choices", read, partial(_choices, folder, rules, player))
