"""The state before each play."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from dominosim._base.pieces import UNUSED
from dominosim._engine.records import Table
from dominosim._engine.rules import MAX_PLACES, MAX_PLAYERS, Rules
from dominosim._inference.history.cursor import cursor_at, next_play
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import I8, I32
from dominosim._jit.intrinsics import lowest_bit
from dominosim._jit.records import Record, dtype_of
from dominosim._store.batches import Recipe, Tables
from dominosim._store.derived.holdings import Holding, chain_from, describe_hand, hand_columns
from dominosim._store.derived.outcomes import GAME_COLUMNS, ahead, by_seat
from dominosim._store.derived.plays import Plays


class Situation(Record):
    """What everyone sees before a play."""

    legal_moves: I32
    count: I32
    boneyard: I32
    marked: I32
    score: Annotated[list[I32], MAX_PLAYERS]
    tiles: Annotated[list[I32], MAX_PLAYERS]
    end: Annotated[list[I8], MAX_PLACES]
    open_double: I8
    opening: bool


@inline
def end_or_unused(table: Table, place: int) -> int:
    return table.layout.end[place] if place < table.layout.places else UNUSED


@kernel
def _describe_plays(
    address: int, places: int, fewest_moves: int, out: list[Situation], holdings: list[Holding]
) -> None:
    """There is a record for each play. Those with too few legal moves get only that number."""
    cursor, index = cursor_at(address), 0
    view, hands = cursor.follower.game.shown, cursor.follower.game.dealer.hidden.hands
    table, layout = view.table, view.table.layout
    while next_play(cursor):
        now, held = out[index], holdings[index]
        index += 1
        now.legal_moves = view.moves.count
        if view.moves.count < fewest_moves:
            continue
        now.count, now.boneyard, now.marked = layout.count, table.boneyard, layout.marked
        now.opening = layout.laid == 0 or layout.unopened != 0
        due = layout.doubles != 0 and not (layout.unopened or layout.free_go)
        now.open_double = lowest_bit(table.playable) if due else UNUSED
        for seat in range(table.rules.players):
            now.score[seat], now.tiles[seat] = table.score[seat], table.held[seat]
        for place in range(places):
            now.end[place] = end_or_unused(table, place)
        describe_hand(table, hands[table.turn], held)
        if table.rules.own_places:
            held.longest_chain = chain_from(hands[table.turn], held.tiles, layout.end[table.turn])


def situations(plays: Plays, fewest_moves: int) -> tuple[Any, dict[str, Any]]:
    """The index of each play that had enough legal moves, and the columns of those plays."""
    rules, seats = plays.rules, range(plays.rules.players)
    state: Any = np.zeros(len(plays.rows), dtype_of(Situation))
    holdings: Any = np.zeros(len(plays.rows), dtype_of(Holding))
    _describe_plays(plays.reader.address, rules.max_places, fewest_moves, state, holdings)
    plays.check()
    kept = np.flatnonzero(state["legal_moves"] >= fewest_moves)
    state, holdings = state.take(kept), holdings.take(kept)
    columns = {name: values[kept] for name, values in plays.ids().items()}
    seat = columns["seat"]
    columns |= {
        "player": plays.games["player"][plays.mover[kept]],
        **{name: state[name] for name in ("legal_moves", "count", "boneyard")},
        **{f"score_{each}": state["score"][:, each] for each in seats},
        **{f"tiles_{each}": state["tiles"][:, each] for each in seats},
        **{f"end_{place}": state["end"][:, place] for place in range(rules.max_places)},
        "opening": state["opening"],
        "score": state["score"][np.arange(len(seat)), seat],
        "ahead": ahead(state["score"], seat, rules),
        **hand_columns(holdings, rules.has_engine),
    }
    if rules.has_engine:
        columns["marked"] = state["marked"] >> seat & 1 == 1
        columns |= {f"marked_{each}": state["marked"] >> each & 1 == 1 for each in seats}
        columns["open_double"] = state["open_double"]
    return kept, columns


def _positions(folder: Path, rules: Rules, tables: Tables) -> dict[str, Any]:
    plays = Plays(folder, rules, tables)
    wins = by_seat(plays.games["win"], rules)
    winners = np.where(wins.max(axis=1) == 1, wins.argmax(axis=1), UNUSED).astype(np.int8)
    return {
        **situations(plays, fewest_moves=1)[1],
        **plays.logged("a", "b", "place", "points"),
        "win": plays.games["win"][plays.mover],
        "winner": winners[plays.mover // rules.players],
    }


def positions_recipe(folder: Path, rules: Rules) -> Recipe:
    read = {"games": GAME_COLUMNS, "moves": None}
    return Recipe("positions", read, partial(_positions, folder, rules))
