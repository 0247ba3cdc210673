"""A table as plain data, which names none of the engine's records, so it outlives their layout."""

from dataclasses import astuple
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.pieces import Event, Tile
from dominosim._engine.game import GameState
from dominosim._engine.records import ENGINE, NO_TILE
from dominosim._engine.rulebook import restore_rules
from dominosim._engine.rules import Rules
from dominosim._game.bindings.codes import move_from
from dominosim._game.history.causes import ACTION_WORDS
from dominosim._game.history.follower import Follower
from dominosim._game.table import PublicTable

Saved = dict[str, Any]

_FORMAT = 1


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
        "events": [(ACTION_WORDS[word], *astuple(move_from(move))) for word, _, move in entries],
    }


def restore_table(saved: Saved) -> tuple[Rules, GameState]:
    """The rules, and a game with the saved table and no tile in any hand."""
    if saved["format"] > _FORMAT:
        raise InputError("This was saved by a newer version of dominosim. Upgrade to open it.")
    rules = restore_rules(saved["rules"])
    follower, first = Follower(rules, saved["round"]), saved["first_tile"]
    table, forced = follower.table, bool(first) and not rules.has_engine
    follower.set_scores(saved["start_scores"])
    table.outs[: rules.players] = saved["start_outs"]
    follower.start_play(saved["first_seat"], first and Tile(*first), forced)
    for word, *move in saved["events"]:
        follower.follow(Event(table.turn, word, *(move if word == "play" else ())))
    table.score[: rules.players] = saved["scores"]  # with any award
    return rules, follower.state
