"""What the browser is sent. Until a round ends, all of it comes from the person's own view."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dominosim._base.errors import IllegalMoveError
from dominosim._base.pieces import Move, Tile
from dominosim._game.game import Position
from dominosim._game.legality import find_move
from dominosim._game.table import snapshot
from dominosim._game.view import View
from dominosim._render.arrange import Outline
from dominosim._render.snapshot import Snapshot, short_name
from dominosim._render.svg import cloth_svg, tile_svg
from dominosim._web.page import words
from dominosim._web.page.visit import PERSON, Visit

Json = dict[str, Any]


def game_state(visit: Visit, outline: Outline) -> Json:
    position = visit.position
    table = _as_seen(position, visit.names)
    state = table_state(visit, position.view(PERSON), table, outline) | {
        "version": visit.version,
        "canUndo": visit.can_undo,
        "phase": "play" if position.turn == PERSON else "wait",
    }
    if position.ending is not None:
        state |= {"phase": "over" if position.over else "ended", "outcome": words.outcome(table)}
    return state | ({"seed": str(visit.seed)} if position.over else {})


def _as_seen(position: Position, names: tuple[str, ...]) -> Snapshot:
    """The person's view with their own draws, or every hand once the round has ended."""
    view = position.view(PERSON)
    events = zip(position.history, view.history, strict=True)
    history = tuple(full if full.seat == PERSON else public for full, public in events)
    table = snapshot(view if position.ending is None else position)
    return replace(table, history=history, names=names, by_name=True)


def table_state(visit: Visit, view: View, table: Snapshot, outline: Outline) -> Json:
    news = _news(table)
    return {
        "preset": table.rules.preset,
        "goal": words.goal(table),
        "facts": words.facts(table),
        "cloth": cloth_svg(table, outline, news),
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
    about: Json = {
        "name": table.names[seat],
        "agent": short_name(visit.bots[seat].label) if seat != PERSON else "",
        "partner": table.rules.teams and seat == PERSON + 2,
        "score": table.scores[seat],
        "tiles": table.tile_counts[seat],
        "toMove": seat == table.turn,
    }
    if seat != PERSON and visit.bots[seat].definition.built_in:
        about["compiled"] = True
    if table.ending is not None:
        hand = table.hands[seat]
        about |= {"gained": table.round_points[seat], "pips": sum(tile.pips for tile in hand)}
        about["left"] = [tile_svg(tile, table) for tile in reversed(hand)]
    return about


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
