"""Each hand as it was dealt. The seed fixes the deal, so the hands are dealt again."""

from functools import partial
from typing import Any

import numpy as np

from dominosim._engine.game import round_key, set_deal
from dominosim._engine.records import NOBODY
from dominosim._engine.rounds import deal, start_game
from dominosim._engine.rules import Rules
from dominosim._engine.tiles import add, make_move
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import new_state, state_at
from dominosim._jit.decorators import kernel
from dominosim._jit.fields import I16, I32
from dominosim._jit.records import dtype_of
from dominosim._store.batches import Recipe, Tables
from dominosim._store.derived.holdings import Holding, chain_from, describe_hand, hand_columns
from dominosim._store.derived.outcomes import (
    GAME_COLUMNS,
    ahead,
    by_seat,
    game_outcomes,
    game_rows,
    round_outcomes,
    taken,
)


@kernel
def _deal_again(
    address: int,
    deal_ids: list[int],
    round_ids: list[I16],
    points: list[I32],
    holdings: list[Holding],
    scores: list[I32],
    engines: list[I32],
) -> None:
    """Each list has a row for each round and seat, and the last three are to be filled."""
    table, dealer = state_at(address).shown.table, state_at(address).dealer
    for first in range(0, len(deal_ids), table.rules.players):
        if round_ids[first] == 0:
            start_game(table)
        table.round = round_ids[first]
        holder = deal(
            table, dealer.hidden, round_key(dealer.deal_key, deal_ids[first], table.round)
        )
        engine = table.layout.engine
        for seat in range(table.rules.players):
            row, hand = first + seat, dealer.hidden.hands[seat]
            if table.layout.laid:
                holdings[row].longest_chain = chain_from(hand, table.rules.hand, engine)
            if holder != NOBODY and seat == holder:
                add(hand, make_move(0, engine, engine))
            describe_hand(table, hand, holdings[row])
            scores[row], engines[row] = table.score[seat], engine
            table.score[seat] += points[row]


def _hands(rules: Rules, seed: int, tables: Tables) -> dict[str, Any]:
    games = tables["games"]
    size = by_seat(tables.get("rounds", games)["seat"], rules).size
    first_rounds = {"round_id": np.zeros(size, np.int16), "points": np.zeros(size, np.int32)}
    rounds = tables.get("rounds") or {**games, **first_rounds}
    holdings: Any = np.zeros(size, dtype_of(Holding))
    scores, engines = np.zeros((2, size), np.int32)
    state = new_state(rules)
    set_deal(state.dealer, seed, 0)
    given = {"deal_id": np.int64, "round_id": np.int16, "points": np.int32}
    columns: Any = [np.array(rounds[name], kind) for name, kind in given.items()]
    _deal_again(address_of(state), *columns, holdings, scores, engines)  # type: ignore[call-arg]

    before = by_seat(scores, rules).repeat(rules.players, axis=0)
    names = ("game_id", "deal_id", "round_id", "seat", "player", "turn_order")
    hands = {name: rounds[name] for name in names} | hand_columns(holdings, rules.has_engine)
    if rules.has_engine:
        hands["engine"] = engines
    hands |= {"score": scores, "ahead": ahead(before, rounds["seat"], rules)}
    hands |= {f"score_{seat}": before[:, seat] for seat in range(rules.players)}
    if "rounds" in tables:
        hands |= {name: rounds[name] for name in ("ending", "tiles_left", "pips_left")}
        hands |= {"round_points": rounds["points"], **round_outcomes(rounds, rules)}
    ended = {"final_score": games["score"], **game_outcomes(games, rules)}
    return hands | taken(ended, game_rows(games, rounds["game_id"], rounds["seat"], rules))


def hands_recipe(rules: Rules, seed: int, every_round: bool) -> Recipe:
    rounds = {"rounds": None} if every_round else {}
    return Recipe("hands", {"games": GAME_COLUMNS, **rounds}, partial(_hands, rules, seed))
