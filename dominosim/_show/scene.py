"""Everything in a table's picture and where it goes, with no drawing library involved.

Points are complex numbers in units of half a tile, as in `board`.
"""

import textwrap
from dataclasses import dataclass, field
from itertools import count
from string import ascii_uppercase
from typing import Literal, NamedTuple

from dominosim._show.arms import line_tree, trains
from dominosim._show.arrange import arrange_arm, arrange_line
from dominosim._show.board import Board, Frame, Laid
from dominosim._show.words import facts, headline, train_notes, who
from dominosim._step.pieces import UNUSED, Tile
from dominosim._step.table import PublicTable
from dominosim._text import counted

_NARROWEST = 24
_LETTER_WIDTH = 0.32  # enough for the widest run of letters that a label is likely to hold
_LINE_HEIGHT = 0.8
_HAND_PITCH = 1.15
_TRAINS_START = 3  # the engine lies to the left of this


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
    hub: Frame | None = None  # what joins the trains to the engine

    def write(self, text: str, left: float = 0, room: float = 0, strong: bool = False) -> None:
        for line in textwrap.wrap(text, int((room or self.width - left) / _LETTER_WIDTH)):
            self.labels.append(Label(complex(left, self.bottom - _LINE_HEIGHT / 2), line, strong))
            self.bottom -= _LINE_HEIGHT


class _Patch(NamedTuple):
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


class _Cutter:
    """Labels the ends of boards, and arranges whatever they had no room for."""

    def __init__(self) -> None:
        self._letters = (letter + "'" * n for n in count() for letter in ascii_uppercase)

    def patches(self, board: Board, *badges: Badge) -> list[_Patch]:
        found = [_Patch(board.tiles, list(badges))]
        for tip, rest in board.ends:
            if rest.links:
                letter = next(self._letters)
                found[0].badges.append(Badge(tip.ahead, "cut", letter))
                found += self.patches(arrange_arm(rest), Badge(0, "cut", letter))
            else:
                found[0].badges.append(Badge(tip.ahead, "place", str(rest.place)))
        return found


def compose(table: PublicTable) -> Scene:
    scene, cutter = Scene(), _Cutter()
    if table.family == "train":
        lanes = [cutter.patches(arrange_arm(train)) for train in trains(table)]
        widths = [_TRAINS_START + patch.frame.right for lane in lanes for patch in lane]
    else:
        lanes = [cutter.patches(arrange_line(*line_tree(table)))] if table.ends else []
        widths = [patch.frame.right - patch.frame.left for lane in lanes for patch in lane]
    scene.width = max([_NARROWEST, *widths])
    scene.write(headline(table), strong=True)
    scene.write(facts(table))
    top = scene.bottom - 0.3
    scene.bottom = top - 0.5
    if table.family == "train":
        _add_trains(scene, table, lanes)
    else:
        _add_line(scene, lanes[0] if lanes else [])
    scene.cloth = (top, scene.bottom)
    _add_hands(scene, table)
    return scene


def _add_line(scene: Scene, patches: list[_Patch]) -> None:
    for patch in patches:
        patch.add_to(scene, (scene.width - patch.frame.left - patch.frame.right) / 2)
    if not patches:
        scene.bottom -= 2


def _add_trains(scene: Scene, table: PublicTable, lanes: list[list[_Patch]]) -> None:
    top = scene.bottom
    for train, (first, *continued) in enumerate(lanes):
        owner = who(table, train) if train < table.players else ""
        notes = ", ".join(filter(None, [owner, *train_notes(table, train)]))
        scene.write(f"train {train}: {notes}", _TRAINS_START + 0.5)
        height = first.add_to(scene, _TRAINS_START)
        if train in table.markers:
            scene.badges.append(Badge(complex(_TRAINS_START - 0.5, height), "marker"))
        for patch in continued:
            patch.add_to(scene, _TRAINS_START)
    scene.hub = Frame(0, _TRAINS_START + 0.4, scene.bottom + 0.3, top)
    assert table.first_tile is not None
    centre = complex(1, (top + scene.bottom) / 2)
    scene.played.append(Laid(*table.first_tile, centre + 0.5j, centre - 0.5j))


def _add_hands(scene: Scene, table: PublicTable) -> None:
    """Two abreast, if each then fits in one row."""
    half = scene.width / 2
    abreast = 2 if max(table.tile_counts) * _HAND_PITCH <= half - 1 else 1
    for seat in range(table.players):
        column, lowest = seat % abreast, scene.bottom
        if column == 0:
            top = lowest
        scene.bottom = top
        _add_hand(scene, table, seat, column * half, half - 1 if abreast == 2 else scene.width)
        scene.bottom = min(scene.bottom, lowest)


def _add_hand(scene: Scene, table: PublicTable, seat: int, left: float, room: float) -> None:
    held = table.tile_counts[seat]
    scene.bottom -= 0.3
    about = f"{who(table, seat)}: score {table.scores[seat]}, {counted(held, 'tile')}"
    scene.write(about, left, room, strong=seat == table.turn)
    hand = table._shown_hands.get(seat, (Tile(UNUSED, UNUSED),) * held)
    in_a_row = int(room / _HAND_PITCH + 1e-9)
    for start in range(0, held, in_a_row):
        for index, tile in enumerate(hand[start : start + in_a_row]):
            at = complex(left + 0.5 + index * _HAND_PITCH, scene.bottom - 0.5)
            scene.held.append(Laid(*tile, at, at - 1j))
        scene.bottom -= 1 + _HAND_PITCH
