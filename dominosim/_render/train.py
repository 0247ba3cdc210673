"""A train game in words and in a picture, as `scene.Drawing` asks."""

from collections.abc import Sequence
from functools import lru_cache

from dominosim._base.pieces import Move
from dominosim._engine.rules import Rules
from dominosim._render.arrange import Outline, arrange_arm
from dominosim._render.board import Arm, Board, Frame, Laid, Link
from dominosim._render.scene import Badge, Cutter, Patch, Scene
from dominosim._render.snapshot import YOU, Snapshot, capitalised, tile_name, who

PLACE = "on train"
CHAINS = True
KEY = (
    "A blue disc is the number of a train. The yellow tile was laid last, a locomotive marks a"
    " train that anyone may play on, and a red outline is a double that must be covered."
)
_TRAINS_START = 3  # the engine lies to the left of this
_GUTTER = 4  # between two columns of trains


def state_words(table: Snapshot) -> list[str]:
    return [] if table.first_tile is None else [f"Engine {tile_name(table, table.first_tile)}"]


def place_cells(table: Snapshot, place: int) -> dict[str, str]:
    return {"train": str(place), "end": str(table.ends[place]), "": ", ".join(_notes(table, place))}


def place_name(table: Snapshot, place: int) -> str:
    if place == table.rules.players:
        return "the Mexican train"
    return "your train" if table.names[place] == YOU else f"{table.names[place]}'s train"


def after_play(rules: Rules, count: int, ends: Sequence[int]) -> dict[str, str]:
    return {}


def arrange(table: Snapshot, outline: Outline) -> tuple[list[list[Patch]], float]:
    cutter, columns = Cutter(outline), _columns(table, outline)
    if len(columns) > 1:
        outline = outline._replace(row=(outline.row - _GUTTER) // 2)
    groups = [cutter.patches(_rows(p, laid, outline)) for p, laid in enumerate(table.layout)]
    if len(columns) > 1:
        return groups, max(columns) + outline.row + 2
    return groups, _TRAINS_START + max(patch.frame.right for group in groups for patch in group)


def _columns(table: Snapshot, outline: Outline) -> dict[float, range]:
    """The trains of each column, by where they start."""
    trains = len(table.layout)
    if trains <= outline.most_in_a_column:
        return {_TRAINS_START: range(trains)}
    first, second_start = trains // 2, _TRAINS_START + (outline.row + _GUTTER) / 2
    return {_TRAINS_START: range(first), second_start: range(first, trains)}


def add_layout(scene: Scene, table: Snapshot, groups: list[list[Patch]]) -> None:
    top, bottoms, columns = scene.bottom, [], _columns(table, scene.outline)
    for start, trains in columns.items():
        scene.bottom = top
        for train in trains:
            _add_train(scene, table, train, groups[train], start)
        bottoms.append(scene.bottom)
    scene.bottom = min(bottoms)
    for start in columns:
        left = 0 if start == _TRAINS_START else start - 1.3  # the first holds the engine too
        scene.hubs.append(Frame(left, start + 0.4, scene.bottom + 0.3, top))
    assert table.first_tile is not None
    centre = complex(1, (top + scene.bottom) / 2)
    scene.played.append(Laid(*table.first_tile, centre + 0.5j, centre - 0.5j))


def _add_train(scene: Scene, table: Snapshot, train: int, rows: list[Patch], start: float) -> None:
    title, laid = _title(table, train), len(table.layout[train])
    if (shown := sum(len(patch.tiles) for patch in rows)) < laid:
        title += f" (last {shown} of {laid})"
    scene.write(title, start + 0.5)
    height = rows[0].add_to(scene, start)
    if train in table.markers:
        scene.badges.append(Badge(complex(start - 0.5, height), "marker"))
    for patch in rows[1:]:
        patch.add_to(scene, start)


@lru_cache(maxsize=64)  # a move changes only one train
def _rows(train: int, laid: tuple[Move, ...], outline: Outline) -> Board:
    while not outline.folds and sum(1 + (move.a != move.b) for move in laid) > outline.row:
        laid = laid[1:]
    return arrange_arm(Arm(train, tuple(Link(move.a, move.b) for move in laid)), outline)


def _title(table: Snapshot, train: int) -> str:
    notes = _notes(table, train)
    if table.by_name:
        name, notes = place_name(table, train), [note for note in notes if note != "shared"]
        return ", ".join([capitalised(name), *notes])
    owner = [who(table, train)] if train < table.rules.players else []
    return f"train {train}: {', '.join(owner + notes)}"


def _notes(table: Snapshot, train: int) -> list[str]:
    notes = {
        "shared": train == table.rules.players,
        "marked": train in table.markers,
        "open double": train == table.open_double,
        "double waits": train in table.waiting_doubles,
    }
    return [note for note, applies in notes.items() if applies]
