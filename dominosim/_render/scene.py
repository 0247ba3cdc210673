"""Everything in a table's picture and where it goes, with no drawing library involved.

Points are complex numbers in units of half a tile, as in `board`.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count
from string import ascii_uppercase
from typing import Literal, NamedTuple, Protocol, cast

from dominosim._base.pieces import UNUSED, Tile
from dominosim._base.text import counted
from dominosim._engine.rules import Rules
from dominosim._render.arrange import DISC, PAPER, Outline, arrange_arm
from dominosim._render.board import Board, Frame, Laid
from dominosim._render.snapshot import Snapshot, who

_NARROWEST = 24
_LETTER_WIDTH = 0.32  # enough for the widest run of letters that a label is likely to hold
_LINE_HEIGHT = 0.8
_HAND_PITCH = 1.15


class Badge(NamedTuple):
    """A place's number, a train's marker, or the letter at both sides of a cut."""

    at: complex
    kind: Literal["place", "marker", "cut"]
    text: str = ""


class Label(NamedTuple):
    """One line of text, from the middle of its left edge."""

    at: complex
    text: str
    strong: bool = False


@dataclass
class Scene:
    """It grows downwards from 0. A tile that lies face down has no numbers."""

    width: float = _NARROWEST
    bottom: float = 0
    played: list[Laid] = field(default_factory=list)
    held: list[Laid] = field(default_factory=list)
    badges: list[Badge] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    cloth: tuple[float, float] = (0, 0)  # the top and bottom of the playing area
    hubs: list[Frame] = field(default_factory=list)  # what joins the trains to the engine
    outline: Outline = PAPER

    def write(self, text: str, left: float = 0, room: float = 0, strong: bool = False) -> None:
        for line in textwrap.wrap(text, int((room or self.width - left) / _LETTER_WIDTH)):
            self.labels.append(Label(complex(left, self.bottom - _LINE_HEIGHT / 2), line, strong))
            self.bottom -= _LINE_HEIGHT


class Patch(NamedTuple):
    """A board's tiles and badges, which move into the scene together."""

    tiles: list[Laid]
    badges: list[Badge]

    @property
    def frame(self) -> Frame:
        points = [at for tile in self.tiles for at in (tile.at_a, tile.at_b)]
        points += [badge.at for badge in self.badges]
        xs, ys = [at.real for at in points], [at.imag for at in points]
        return Frame(min(xs) - 0.5, max(xs) + 0.5, min(ys) - 0.5, max(ys) + 0.5)

    def add_to(self, scene: Scene, x: float) -> float:
        """Put it under what the scene has, with its origin at `x`. Return the origin's height."""
        frame = self.frame
        shift = complex(x, scene.bottom - frame.top)
        scene.played += [Laid(a, b, at_a + shift, at_b + shift) for a, b, at_a, at_b in self.tiles]
        scene.badges += [badge._replace(at=badge.at + shift) for badge in self.badges]
        scene.bottom -= frame.top - frame.bottom + 0.5
        return shift.imag


class Cutter:
    """Labels the ends of boards, and arranges whatever they had no room for."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._letters = (letter + "'" * n for n in count() for letter in ascii_uppercase)

    def patches(self, board: Board, *badges: Badge) -> list[Patch]:
        found = [Patch(board.tiles, list(badges))]
        for tip, rest in board.ends:
            if rest.links:
                letter = next(self._letters)
                found[0].badges.append(Badge(tip.ahead, "cut", letter))
                found += self.patches(arrange_arm(rest, self._outline), Badge(0, "cut", letter))
            else:
                at = tip.ahead + tip.heading * (self._outline.disc - DISC)
                found[0].badges.append(Badge(at, "place", str(rest.place)))
        return found


class Drawing(Protocol):
    """What each family's module here provides."""

    PLACE: str  # as in "at place 1"
    CHAINS: bool  # whether a seat's plays in a row at one place are told together
    KEY: str  # what the marks in its pictures mean

    def state_words(self, table: Snapshot) -> list[str]:
        """What to say of the layout before the boneyard and the target."""

    def place_cells(self, table: Snapshot, place: int) -> dict[str, str]:
        """A place's row of the text table, without its tiles."""

    def place_name(self, table: Snapshot, place: int) -> str:
        """What a player would call it, after "on". Every seat has a name."""

    def after_play(self, rules: Rules, count: int, ends: Sequence[int]) -> dict[str, str]:
        """What a transcript shows beside each play."""

    def arrange(self, table: Snapshot, outline: Outline) -> tuple[list[list[Patch]], float]:
        """Groups of patches that hold every tile on the table, and the width that they need."""

    def add_layout(self, scene: Scene, table: Snapshot, groups: list[list[Patch]]) -> None: ...


def drawing_for(rules: Rules) -> Drawing:
    return cast(Drawing, import_module(f"{__package__}.{rules.family}"))


def add_hands(scene: Scene, table: Snapshot, in_pairs: bool) -> None:
    """With `in_pairs` they go two abreast, if each then fits in one row."""
    half = scene.width / 2
    abreast = 2 if in_pairs and max(table.tile_counts) * _HAND_PITCH <= half - 1 else 1
    for seat in range(table.rules.players):
        column, lowest = seat % abreast, scene.bottom
        if column == 0:
            top = lowest
        scene.bottom = top
        _add_hand(scene, table, seat, column * half, half - 1 if abreast == 2 else scene.width)
        scene.bottom = min(scene.bottom, lowest)


def _add_hand(scene: Scene, table: Snapshot, seat: int, left: float, room: float) -> None:
    held = table.tile_counts[seat]
    scene.bottom -= 0.3
    about = f"{who(table, seat)}: score {table.scores[seat]}, {counted(held, 'tile')}"
    scene.write(about, left, room, strong=seat == table.turn)
    hand = table.hands.get(seat, (Tile(UNUSED, UNUSED),) * held)
    in_a_row = int(room / _HAND_PITCH + 1e-9)
    for start in range(0, held, in_a_row):
        for index, tile in enumerate(hand[start : start + in_a_row]):
            at = complex(left + 0.5 + index * _HAND_PITCH, scene.bottom - 0.5)
            scene.held.append(Laid(*tile, at, at - 1j))
        scene.bottom -= 1 + _HAND_PITCH
