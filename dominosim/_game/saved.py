"""A table as plain data, which names none of the engine's records, so it outlives their layout."""

from dataclasses import astuple
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.pieces import Move
from dominosim._engine.records import ACTIONS, ENGINE, NO_TILE
from dominosim._engine.rulebook import restore_rules
from dominosim._engine.rules import Rules
from dominosim._game.codes import move_code, move_from, tile_code
from dominosim._game.memory import address_of
from dominosim._game.steps import GameState, new_state, set_table, show_event
from dominosim._game.table import PublicTable

Saved = dict[str, Any]

_FORMAT = 1
_WORDS = (*ACTIONS, "end chain")


def save_table(table: PublicTable) -> Saved:
    """How the round began, and what has happened since."""
    record, players = table._record, table.players
    start = record.start
    entries = [(e.action, e.seat, e.move) for e in record.history[: record.events]]
    return {
        "rules": table._rules.to_dict(),
        "names": list(table._names),
        "round": table.round,
        "scores": list(table.scores),
        "start_scores": start.score[:players],
        "start_outs": start.outs[:players],
        **save_events(start.first, start.forced_lead, entries),
    }


def save_events(leader: int, forced_lead: int, entries: list[tuple[int, int, int]]) -> Saved:
    """Each entry is an action, a seat and a move, in the engine's codes."""
    seat, tile = leader, forced_lead
    if entries and entries[0][0] == ENGINE:
        (_, seat, tile), *entries = entries
    return {
        "format": _FORMAT,
        "first_seat": seat,
        "first_tile": None if tile == NO_TILE else tuple(move_from(tile).tile),
        "events": [(_WORDS[action], *astuple(move_from(move))) for action, _, move in entries],
    }


def restore_table(saved: Saved) -> tuple[Rules, GameState]:
    """The rules, and a game with the saved table and no tile in any hand."""
    if saved["format"] > _FORMAT:
        raise InputError("This was saved by a newer version of dominosim. Upgrade to open it.")
    rules = restore_rules(saved["rules"])
    state, first_tile = new_state(rules), saved["first_tile"]
    table, address = state.shown.table, address_of(state.shown)
    table.round = saved["round"]
    table.score[: rules.players] = saved["start_scores"]
    table.outs[: rules.players] = saved["start_outs"]
    set_table(address, saved["first_seat"], tile_code(first_tile) if first_tile else NO_TILE)
    for word, *move in saved["events"]:
        show_event(address, _WORDS.index(word), move_code(Move(*move)))
    table.score[: rules.players] = saved["scores"]  # with any award
    return rules, state
