"""A tournament whose entrants change: whether a folder is its own, and which tables it has."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from dominosim._store.differences import differences
from dominosim._store.manifest import MANIFEST, Manifest, lineups_in, read_manifest

# What run.json says of the entrants.
ROSTER = ("entrants", "code", "agents", "fingerprint")


def labels_of(manifest: Manifest) -> tuple[str, ...]:
    return tuple(entrant["label"] for entrant in manifest["entrants"])


def _places(few: Sequence[str], many: Sequence[str]) -> list[int] | None:
    """Where each of the few is among the many, if they are all there in the same order."""
    rest = iter(enumerate(many))
    found = [next((place for place, other in rest if other == label), -1) for label in few]
    return None if -1 in found else found


def as_enrolled(wanted: Manifest, path: Path) -> Manifest:
    """The wanted run with a folder's list of entrants, if it only adds to that or takes from it.

    Those on both lists are as they are today, so any change in them is still refused.
    """
    if not (path / MANIFEST).is_file():
        return wanted
    stored = read_manifest(path)
    old, new, entrants = labels_of(stored), labels_of(wanted), [*stored["entrants"]]
    if old == new:
        return wanted
    if places := _places(old, new):
        entrants = [wanted["entrants"][place] for place in places]
    elif places := _places(new, old):
        for place, entrant in zip(places, wanted["entrants"], strict=True):
            entrants[place] = entrant
    else:
        return wanted
    return wanted | {"entrants": entrants}


class Tables:
    """Finds the folder of each table, whatever number the table had when it was played."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self._path = path
        self._unclaimed: dict[tuple[str, ...], dict[str, Manifest]] = defaultdict(dict)
        for name, stored in lineups_in(path, manifest).items():
            self._unclaimed[labels_of(stored)][name] = stored

    def name_for(self, name: str, wanted: Manifest) -> str:
        """`name` is what a tournament that had never changed would call it."""
        alike = self._unclaimed[labels_of(wanted)]
        if held := [each for each, stored in alike.items() if not differences(stored, wanted)]:
            name = name if name in held else held[0]
            del alike[name]
            return name
        while (self._path / name / MANIFEST).exists():  # another line-up has that name
            name += "+"
        return name
