"""Finding room for a whole line layout, or for one train.

Many spinners close together can leave an arm no room at all. It is then cut, and goes on in a
board of its own, so every table has an arrangement.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from dominosim._render.board import STUMP, Arm, Board, Frame, Laid, Link, Shoot, Tip, crosswise

_ROW_LENGTH = 28
_HALF_WIDTHS = [12 * 1.1**step for step in range(16)]
_TRIES_A_FRAME = 5
_SWERVE = 0.3
_ASPECT = 0.6
_LEAST_AREA_A_TILE = 8


def arrange_line(middle: Link, left: Arm, right: Arm) -> Board:
    if middle.a == middle.b:
        tile, branches = crosswise(middle, 0, 1)
        tips = Tip(0, -1, tile), Tip(0, 1, tile)
    else:
        tile, branches = Laid(middle.a, middle.b, -0.5, 0.5), ()
        tips = Tip(tile.at_a, -1, tile), Tip(tile.at_b, 1, tile)
    return _in_smallest_frame(tile, [*map(Shoot, tips, (left, right)), *branches])


def arrange_arm(arm: Arm) -> Board:
    """An arm alone, going right from the origin. It snakes down in rows unless it branches."""
    shoot = Shoot(Tip(0, 1, STUMP), arm)
    if any(link.branches for link in arm.links):
        return _in_smallest_frame(STUMP, [shoot])
    rows = Board(Frame(1, _ROW_LENGTH, -math.inf, 1), in_rows=True)
    return _fill(rows, STUMP, [shoot], Counter())


def _in_smallest_frame(tile: Laid, shoots: Sequence[Shoot]) -> Board:
    tiles = sum(shoot.arm.size for shoot in shoots)
    squeezed: Counter[int] = Counter()
    # Straight arms off neighbouring spinners run side by side, with no room between them.
    stems, dice = list(_stems(shoot.arm for shoot in shoots)), random.Random(0)
    boards = []
    for width, swerving in product(_HALF_WIDTHS, range(_TRIES_A_FRAME if stems else 1)):
        height = width * _ASPECT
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
