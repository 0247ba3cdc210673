"""A train game in words and in a picture, as `scene.Drawing` asks."""

from collections.abc import Sequence

from dominosim._engine.rules import Rules
from dominosim._render.arrange import arrange_arm
from dominosim._render.board import Arm, Frame, Laid, Link
from dominosim._render.scene import Badge, Cutter, Patch, Scene
from dominosim._render.snapshot import Snapshot, face, who

PLACE = "on train"
CHAINS = True
_TRAINS_START = 3  # the engine lies to the left of this


def state_words(table: Snapshot) -> list[str]:
    return [] if table.first_tile is None else [f"Engine {face(*table.first_tile)}"]


def place_cells(table: Snapshot, place: int) -> dict[str, str]:
    return {"train": str(place), "end": str(table.ends[place]), "": ", ".join(_notes(table, place))}


def pass_words(seat: int) -> str:
    return f"passes and marks train {seat}"


def after_play(rules: Rules, count: int, ends: Sequence[int]) -> dict[str, str]:
    return {}


def arrange(table: Snapshot) -> tuple[list[list[Patch]], float]:
    cutter = Cutter()
    arms = (Arm(p, tuple(Link(m.a, m.b) for m in laid)) for p, laid in enumerate(table.layout))
    groups = [cutter.patches(arrange_arm(arm)) for arm in arms]
    return groups, _TRAINS_START + max(patch.frame.right for group in groups for patch in group)


def add_layout(scene: Scene, table: Snapshot, groups: list[list[Patch]]) -> None:
    top = scene.bottom
    for train, (first, *continued) in enumerate(groups):
        owner = who(table, train) if train < table.rules.players else ""
        notes = ", ".join(filter(None, [owner, *_notes(table, train)]))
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


def _notes(table: Snapshot, train: int) -> list[str]:
    notes = {
        "shared": train == table.rules.players,
        "marked": train in table.markers,
        "open double": train == table.open_double,
    }
    return [note for note, applies in notes.items() if applies]
