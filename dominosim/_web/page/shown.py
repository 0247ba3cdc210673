"""What the browser is sent. Until a round ends, all of it comes from the person's own view."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dominosim._base.errors import IllegalMoveError
from dominosim._base.pieces import Move, Tile
from dominosim._game.game import Position, View
from dominosim._game.legality import find_move
from dominosim._game.replays.reckoning import account
from dominosim._game.table import PublicTable
from dominosim._render.arrange import Outline
from dominosim._render.explain import closing_words, tallies, wording_for
from dominosim._render.explain.account import Account, SideScore
from dominosim._render.snapshot import Snapshot, capitalised, short_name, side_name
from dominosim._render.svg import cloth_svg, tile_svg
from dominosim._render.text import state_words
from dominosim._web.page import words
from dominosim._web.page.visit import PERSON, Visit

Json = dict[str, Any]


def game_state(visit: Visit, outline: Outline) -> Json:
    position = visit.position
    table = _as_seen(visit, position)
    has_played = any(event.seat == PERSON and event.action == "play" for event in table.history)
    state = table_state(visit, position.view(PERSON), table, outline) | {
        "version": visit.version,
        "canUndo": visit.can_undo,
        "underWay": not position.over and (has_played or position.round > 0),
        "phase": "play" if position.turn == PERSON else "wait",
        "prompt": words.prompt(table),
        "rules": [*wording_for(table.rules).rule_words(table.rules)],
    }
    if position.ending is not None:
        state |= {
            "phase": "over" if position.over else "ended",
            "why": " ".join(closing_words(table)),
            "tallies": [_tally(table, tally) for tally in tallies(table)],
        }
    return state | ({"seed": str(visit.seed)} if position.over else {})


def with_names(visit: Visit, position: PublicTable) -> Account:
    return replace(account(position), names=visit.names, by_name=True)


def _as_seen(visit: Visit, position: Position) -> Account:
    """The person's view with their own draws, or every hand once the round has ended."""
    view = position.view(PERSON)
    events = zip(position.history, view.history, strict=True)
    history = tuple(full if full.seat == PERSON else public for full, public in events)
    return replace(with_names(visit, position if position.ending else view), history=history)


def table_state(visit: Visit, view: View, table: Account, outline: Outline) -> Json:
    news = _news(table)
    return {
        "preset": table.rules.preset,
        "goal": words.goal(table),
        "facts": state_words(table),
        "cloth": cloth_svg(table, outline, news),
        "ownPlace": PERSON if table.rules.fields.get("own_places") else None,
        "turns": [*words.turns(table)],
        "seats": [_seat(visit, table, seat) for seat in range(table.rules.players)],
        "hand": [_held(view, table, tile, news) for tile in reversed(view.hand)],
    }


def _news(table: Snapshot) -> list[Tile | None]:
    """The tiles played or drawn since the person's last play, or else that play's."""
    seen = [event for event in table.history if event.tile and event.action != "engine"]
    own = [i for i, event in enumerate(seen) if event.seat == PERSON and event.action == "play"]
    return [event.tile for event in seen[own[-1] + 1 if own else 0 :] or seen[-1:]]


def _seat(visit: Visit, table: Snapshot, seat: int) -> Json:
    return {
        "name": table.names[seat],
        "agent": short_name(visit.bots[seat].label) if seat != PERSON else "",
        "compiled": seat != PERSON and visit.bots[seat].definition.built_in,
        "partner": table.rules.teams and seat == PERSON + 2,
        "score": table.scores[seat],
        "tiles": table.tile_counts[seat],
        "toMove": seat == table.turn,
    }


def _tally(table: Account, tally: SideScore) -> Json:
    hands = [
        {
            "name": table.names[seat],
            "pips": sum(tile.pips for tile in table.hands[seat]),
            "tiles": [tile_svg(tile, table) for tile in reversed(table.hands[seat])],
        }
        for seat in tally.seats
    ]
    name = capitalised(side_name(table, tally.seats))
    return {"name": name, "points": tally.points, "items": tally.items, "hands": hands}


def _held(view: View, table: Snapshot, tile: Tile, news: Collection[Tile | None]) -> Json:
    return {
        "tile": str(tile),
        "picture": tile_svg(tile, table),
        "drawn": tile in news,
        "moves": [move_state(view, table, move) for move in view.moves if move.tile == tile],
    }


def move_state(view: View, table: Snapshot, move: Move) -> Json:
    return {
        "tile": str(move.tile),
        "places": _places_for(view, move),
        "name": words.move_name(table, move),
        "points": view.points(move),
    }


def _places_for(view: View, move: Move) -> list[int]:
    """The move's own place, and then any that is just like it."""
    index, places = find_move(view, move)[0], [move.place]
    for place, number in enumerate(view.ends):
        with suppress(IllegalMoveError):
            if number == move.a and find_move(view, replace(move, place=place))[0] == index:
                places += [place] * (place != move.place)
    return places
