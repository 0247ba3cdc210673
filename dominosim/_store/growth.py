"""A tournament whose entrants change: which folders are its own, and which tables it can reuse."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from dominosim._base.errors import StorageError
from dominosim._store.files import STAGING, staged
from dominosim._store.folder import LOCK, Folder
from dominosim._store.manifest import (
    IDENTITY,
    MANIFEST,
    Manifest,
    differences,
    read_manifest,
    version_changes,
)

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
    same_engine = stored.get("engine_version", 1) == wanted["engine_version"]
    return wanted | {"entrants": entrants, "code": (stored if same_engine else wanted)["code"]}


class _Shelf:
    """The line-ups in some folders, to be found by their agents."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._found: dict[tuple[str, ...], list[tuple[Path, Manifest]]] = defaultdict(list)
        for path in paths:
            if (path / MANIFEST).exists():
                manifest = read_manifest(path)
                self._found[labels_of(manifest)].append((path, manifest))

    def holding(self, wanted: Manifest) -> dict[Path, Manifest]:
        identity = {key: wanted[key] for key in IDENTITY}
        alike = self._found[labels_of(wanted)]
        return {path: stored for path, stored in alike if not differences(stored, identity)}


class Tables:
    """Finds the folder of each table, whatever number the table had when it was played.

    A table that is new here is copied from any of the `neighbours` that has played it.
    """

    def __init__(self, folder: Folder, neighbours: Iterable[Path]) -> None:
        self._folder = folder
        self._taken: set[str] = set()
        self._own = _Shelf(folder.path / name for name in folder.manifest["lineups"])
        self._others = []
        for path in set(neighbours) - {folder.path}:
            with suppress(StorageError):
                self._others.append(_Shelf(path / name for name in read_manifest(path)["lineups"]))

    def name_for(self, name: str, wanted: Manifest) -> str:
        """`name` is what a tournament that had never changed would call it."""
        held = [path.name for path in self._own.holding(wanted) if path.name not in self._taken]
        if held:
            name = name if name in held else held[0]
        else:
            while (self._folder.path / name / MANIFEST).exists():  # another line-up has that name
                name += "+"
            self._folder.enlist(name)
            self._borrow(name, wanted)
        self._taken.add(name)
        return name

    def _borrow(self, name: str, wanted: Manifest) -> None:
        sound = {
            path: stored["deals"]
            for shelf in self._others
            for path, stored in shelf.holding(wanted).items()
            if stored["finished"] and not version_changes(stored, wanted)
        }
        if not sound:
            return
        longest = max(sorted(sound), key=sound.__getitem__)
        skip = shutil.ignore_patterns(LOCK, STAGING)
        with suppress(OSError):  # the table is then played
            copy = staged(self._folder.path, name)
            shutil.copytree(longest, copy, ignore=skip, copy_function=_link)
            copy.rename(self._folder.path / name)


def _link(source: str, target: str) -> None:
    """A stored file is only ever replaced, never written to, so two folders can share one."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)
