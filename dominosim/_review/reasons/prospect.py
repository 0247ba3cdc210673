"""What a move would leave, and what the other hands may hold, from what one seat can see."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from dominosim._base.pieces import Move, Tile
from dominosim._base.text import counted, listed
from dominosim._engine.records import PLAY
from dominosim._game.bindings.codes import bits, move_code, tiles_record
from dominosim._game.bindings.memory import address_of, clone
from dominosim._game.bindings.steps import show_event
from dominosim._game.game import View
from dominosim._game.view import beliefs_of
from dominosim._review.lacks import shown_to_lack

_WORLDS = 400
_NEARLY_OUT = 2  # tiles
_CLEARLY_LIKELIER = 0.12


class Merit(NamedTuple):
    """One way in which a move is better than another."""

    weight: float  # roughly in points at Muggins; it only decides what is worth saying
    subject: str  # two merits with one subject would say the same thing twice
    this: str  # what the better move does
    that: str = ""  # what the other does, unless that goes without saying


class Reading:
    """The other hands, as the mover can read them."""

    def __init__(self, view: View) -> None:
        self.view, self.rules, self.unseen = view, view._rules, view.unseen
        others = [(view.seat + step) % view.players for step in range(1, view.players)]
        self.partner = others[1] if self.rules.teams else None
        self.rivals = [seat for seat in others if seat != self.partner]
        self.lacks = shown_to_lack(view._record)
        fields = self.rules.fields
        self.may_draw = bool(fields["draws"]) and view.boneyard > fields.get("reserve", 0)

    def may_hold(self, seat: int) -> list[Tile]:
        return [tile for tile in self.unseen if self.lacks[seat].isdisjoint(tile)]

    def chance_of_none(self, seat: int, tiles: Collection[Tile]) -> float:
        """That a seat holds none of some tiles."""
        chances, held = self._chances[seat], self.view.tile_counts[seat]
        wanted = [chances.get(tile, 0) for tile in tiles]
        # One estimate is exact for even chances, the other for a sure tile. Both err upwards.
        share = sum(wanted) / max(held, 1) * len(chances)
        dealt = math.prod(max(1 - share / (len(chances) - drawn), 0) for drawn in range(held))
        return min(dealt, math.prod(1 - chance for chance in wanted))

    @cached_property
    def _chances(self) -> dict[int, dict[Tile, float]]:
        """By seat, of each tile that it may hold, given the plays that it chose."""
        beliefs = beliefs_of(self.view, reads=True, samples=_WORLDS, seed=0)
        tiles = {Tile.parse(text): owners for text, owners in beliefs.items()}
        return {
            seat: {tile: owners[seat] for tile, owners in tiles.items() if owners[seat]}
            for seat in range(self.view.players)
            if seat != self.view.seat
        }

    def chance_of_gap(self, seat: int, numbers: Collection[int]) -> float:
        """That a seat has no tile for any of some numbers."""
        return self.chance_of_none(seat, fitting(self.unseen, numbers))

    @property
    def closest_rival(self) -> int | None:
        """One who is about to go out, if any is."""
        rival = min(self.rivals, key=self.view.tile_counts.__getitem__)
        return rival if self.view.tile_counts[rival] <= _NEARLY_OUT else None


class Prospect:
    """The table once a move is made, before anybody draws or passes."""

    def __init__(self, reading: Reading, move: Move) -> None:
        view, record = reading.view, clone(reading.view._record)
        self.reading, self.move, self.tile = reading, move, move.tile
        self.points = show_event(address_of(record), PLAY, move_code(move))
        self.hand = [tile for tile in view.hand if tile != move.tile]
        self.after = View(reading.rules, record, view.seat, tiles_record(self.hand))
        # Partners never sit next to each other.
        self.next_rival = None if self.after.turn == view.seat else self.after.turn
        self.playable = {self.after.ends[place] for place in bits(record.table.playable)}

    def replies(self, tiles: Iterable[Tile]) -> dict[Tile, int]:
        """Those of some tiles that would score for the next rival, with their points."""
        if self.next_rival is None:
            return {}
        theirs = View(self.reading.rules, self.after._record, self.next_rival, tiles_record(tiles))
        scoring = sorted((theirs.points(move), move.tile) for move in theirs.moves)
        return {tile: points for points, tile in scoring if points}

    @property
    def gap(self) -> float:
        """The chance that the next rival has no tile to play."""
        rival = self.next_rival
        return 0 if rival is None else self.reading.chance_of_gap(rival, self.playable)


def fitting(tiles: Iterable[Tile], numbers: Collection[int]) -> list[Tile]:
    return [tile for tile in tiles if tile.high in numbers or tile.low in numbers]


def suits(numbers: Iterable[int], joint: str = "and") -> str:
    highest_first = sorted(numbers, reverse=True)
    return listed([f"{number}s" if number else "blanks" for number in highest_first], joint)


def is_clearly_likelier(better: float, worse: float) -> bool:
    return better - worse >= _CLEARLY_LIKELIER


def odds(chance: float) -> str:
    return f"({10 * min(max(round(10 * chance), 1), 9)}% likely)"


def lighter_hand(better: Prospect, saved: int, worth: float) -> Iterator[Merit]:
    """`worth` is the weight of a pip while the round's end is far off."""
    if saved < 2 or not worth:
        return
    reading, words = better.reading, f"sheds {saved} more pips"
    if (rival := reading.closest_rival) is None:
        yield Merit(worth * saved, "pips", words)
    else:
        left = counted(reading.view.tile_counts[rival], "tile")
        yield Merit(2 * worth * saved, "pips", f"{words} when seat {rival} has only {left}")
