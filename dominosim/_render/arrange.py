"""Finding room for a whole line layout, or for one train.

Many spinners close together can leave an arm no room at all. It is then cut, and goes on in a
board of its own, so every table has an arrangement.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from dominosim._engine.rules import MAX_PLACES
from dominosim._render.board import STUMP, Arm, Board, Frame, Laid, Link, Shoot, Tip, crosswise

DISC = 0.38
_GROWTHS = [1.1**step for step in range(16)]
_TRIES_A_FRAME = 5
_SWERVE = 0.3
_LEAST_AREA_A_TILE = 8


class Outline(NamedTuple):
    """The length of a train's rows, and the smallest frame that a line layout is tried in."""

    row: int
    half_width: float
    aspect: float
    folds: bool = True  # if not, a train shows only as many of its last tiles as fit in a row
    disc: float = DISC  # the radius of the label at each end
    most_in_a_column: int = MAX_PLACES  # more trains than this lie in two columns


PAPER = Outline(28, 12, 0.6)
SLIDE = Outline(40, 12, 0.6, disc=0.48)  # a screen has more width to spare than height
LANDSCAPE = Outline(34, 12, 0.5, folds=False, disc=0.48, most_in_a_column=5)
# A phone draws the tiles small, but its ends must still be large enough to read and to touch.
PORTRAIT = Outline(12, 7.5, 1.2, folds=False, disc=0.66)
SIDEWAYS = Outline(15, 9, 0.55, folds=False, disc=0.66)


def arrange_line(middle: Link, left: Arm, right: Arm, outline: Outline) -> Board:
    if middle.a == middle.b:
        tile, branches = crosswise(middle, 0, 1)
        tips = Tip(0, -1, tile), Tip(0, 1, tile)
    else:
        tile, branches = Laid(middle.a, middle.b, -0.5, 0.5), ()
        tips = Tip(tile.at_a, -1, tile), Tip(tile.at_b, 1, tile)
    return _in_smallest_frame(tile, [*map(Shoot, tips, (left, right)), *branches], outline)


def arrange_arm(arm: Arm, outline: Outline = PAPER) -> Board:
    """An arm alone, going right from the origin. It snakes down in rows unless it branches."""
    shoot = Shoot(Tip(0, 1, STUMP), arm)
    if any(link.branches for link in arm.links):
        return _in_smallest_frame(STUMP, [shoot], outline)
    rows = Board(Frame(1, outline.row, -math.inf, 1), in_rows=True)
    return _fill(rows, STUMP, [shoot], Counter())


def _in_smallest_frame(tile: Laid, shoots: Sequence[Shoot], outline: Outline) -> Board:
    tiles = sum(shoot.arm.size for shoot in shoots)
    squeezed: Counter[int] = Counter()
    # Straight arms off neighbouring spinners run side by side, with no room between them.
    stems, dice = list(_stems(shoot.arm for shoot in shoots)), random.Random(0)
    boards = []
    for growth, swerving in product(_GROWTHS, range(_TRIES_A_FRAME if stems else 1)):
        width = growth * outline.half_width
        height = width * outline.aspect
        if 4 * width * height < _LEAST_AREA_A_TILE * tiles:
            continue
        swerves = {
            link: dice.choice((1j, -1j)) for link in stems if swerving and dice.random() < _SWERVE
        }
        frame = Frame(-width, width, -height, height)
        board = _fill(Board(frame, swerves=swerves), tile, shoots, squeezed)
        cut = [end.arm.place for end in board.ends if end.arm.links]
        if not cut:
            return board
        squeezed.update(cut)
        boards.append(board)
    return max(boards, key=lambda board: len(board.tiles))


def _stems(arms: Iterable[Arm]) -> Iterator[Link]:
    """The plain tiles that lead to a spinner."""
    for arm in arms:
        forks = [index for index, link in enumerate(arm.links) if link.branches]
        yield from (link for link in arm.links[: max(forks, default=0)] if link.a != link.b)
        yield from _stems(branch for index in forks for branch in arm.links[index].branches)


def _fill(board: Board, tile: Laid, shoots: Sequence[Shoot], squeezed: Counter[int]) -> Board:
    """Arms that were cut in earlier tries go first, then short ones, for long ones to go round."""
    board.put(tile, shoots)
    waiting = list(shoots)
    while waiting:
        shoot = min(waiting, key=lambda shoot: (-squeezed[shoot.arm.place], shoot.arm.size))
        waiting.remove(shoot)
        waiting += board.grow(shoot)
    return board
