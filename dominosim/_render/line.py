"""A line game in words and in a picture, as `scene.Drawing` asks."""

from collections.abc import Sequence
from dataclasses import replace

from dominosim._base.pieces import Move
from dominosim._engine.rules import Rules
from dominosim._render.arrange import Outline, arrange_line
from dominosim._render.board import Arm, Link
from dominosim._render.scene import Cutter, Patch, Scene
from dominosim._render.snapshot import Snapshot, face

PLACE = "at place"
CHAINS = False
KEY = "A blue disc is the number of a place, as in “at place 1”. The yellow tile was laid last."


def state_words(table: Snapshot) -> list[str]:
    if not table.rules.options["multiple"]:
        return []
    tips = [str(worth) for worth in table.worths if worth]
    return [f"Count {table.count}" + (f" = {' + '.join(tips)}" if len(tips) > 1 else "")]


def place_cells(table: Snapshot, place: int) -> dict[str, str]:
    start = _origin(table, place, table.layout[place])
    return {"place": str(place), "end": str(table.ends[place]), "from": face(start.a, start.b)}


def place_name(table: Snapshot, place: int) -> str:
    laid = table.layout[place]
    tip = laid[-1] if laid else _origin(table, place, laid)
    return f"the double {tip.b}" if tip.a == tip.b else f"the {tip.b}"


def after_play(rules: Rules, count: int, ends: Sequence[int]) -> dict[str, str]:
    shown = {"ends": f"({' '.join(map(str, ends))})"}
    return {"count": str(count)} | shown if rules.options["multiple"] else shown


def arrange(table: Snapshot, outline: Outline) -> tuple[list[list[Patch]], float]:
    patches = Cutter(outline).patches(arrange_line(*_tree(table), outline)) if table.ends else []
    return [patches], max((patch.frame.right - patch.frame.left for patch in patches), default=0)


def add_layout(scene: Scene, table: Snapshot, groups: list[list[Patch]]) -> None:
    [patches] = groups
    for patch in patches:
        patch.add_to(scene, (scene.width - patch.frame.left - patch.frame.right) / 2)
    if not patches:
        scene.bottom -= 2


def _origin(table: Snapshot, place: int, laid: Sequence[Move]) -> Move:
    """The lead or spinner that a place grows from, with half `b` facing the place."""
    if place >= 2:
        number = laid[0].a if laid else table.ends[place]
        return Move(number, number)
    first = table.first_tile
    assert first is not None, "a place exists only once the first tile is down"
    return Move(first.low, first.high) if place == 0 else Move(first.high, first.low)


def _tree(table: Snapshot) -> tuple[Link, Arm, Arm]:
    """The middle tile, which is the first opened spinner or else the lead, and its two sides."""
    layout = table.layout
    spinners = {_origin(table, p, layout[p]).a: p for p in range(2, len(layout), 2)}

    def link(move: Move) -> Link:
        place = spinners.get(move.a) if move.a == move.b else None
        ends = () if place is None else (place, place + 1)
        return Link(move.a, move.b, tuple(Arm(p, tuple(map(link, layout[p]))) for p in ends))

    towards_lead = [Move(move.b, move.a) for move in reversed(layout[0])]
    line = [link(move) for move in (*towards_lead, _origin(table, 1, ()), *layout[1])]
    opened = [index for index, tile in enumerate(line) if tile.branches]
    middle = min(opened, key=lambda i: line[i].branches[0].place, default=len(towards_lead))
    left = tuple(replace(tile, a=tile.b, b=tile.a) for tile in reversed(line[:middle]))
    return line[middle], Arm(0, left), Arm(1, tuple(line[middle + 1 :]))
