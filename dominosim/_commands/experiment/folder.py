"""Finding and taking the folder of a study, which holds a folder for each run."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dominosim._base.errors import StorageError
from dominosim._base.inputs import Out
from dominosim._commands.experiment.file import Study
from dominosim._commands.experiment.plans import SweptRun
from dominosim._runs.spec import plain_name
from dominosim._store.differences import differences, version_changes
from dominosim._store.folder import Folder, holds, inspect, resolve_folder
from dominosim._store.manifest import Manifest, lineups_in, stored_entrants


def folder_of(out: Out, study: Study, wanted: Manifest, runs: Sequence[SweptRun]) -> Path | None:
    """By default it is named after the file and its first run."""

    def carries_on(path: Path) -> bool:
        found = [(path / run.name, run.spec) for run in under_stored_names(runs, path)]
        begun = (holds(each, spec.manifest()) for each, spec in found if each.exists())
        return found[0][0].exists() and holds(path, wanted) and all(begun)

    stem = f"experiment-{plain_name(study.path.stem)}"
    mark = runs[0].spec.folder_name().rpartition("-")[2]
    reuse = not any(run.spec.has_program for run in runs)
    return resolve_folder(out, f"{stem}-{mark}", f"{stem}-??????", carries_on, reuse)


def under_stored_names(runs: Sequence[SweptRun], path: Path | None) -> list[SweptRun]:
    """A run that an earlier release stored may have another title, but has the same digest."""
    stored = {each.name[-9:]: each for each in path.glob("*-????????")} if path else {}
    unclaimed = {key: stored[key] for key in stored.keys() - {run.name[-9:] for run in runs}}
    # The digest covers the paths of agent files, which may be given another way now.
    lineups = {str(found): found for found in map(stored_entrants, sorted(unclaimed.values()))}
    renamed = []
    for run in runs:
        folder, spec = stored.get(run.name[-9:]), run.spec
        if not folder and any(player.origin == "file" for player in spec.agents):
            others = (spec.as_stored(entrants, copies=True) for entrants in lineups.values())
            spec = next((each for each in others if each.lineup_name()[-9:] in unclaimed), spec)
            folder = unclaimed.pop(spec.lineup_name()[-9:], None)
        name = folder.name if folder else run.name
        renamed.append(replace(run, name=name, plan=replace(run.plan, spec=spec)))
    return renamed


def claim(path: Path, wanted: Manifest, runs: Sequence[SweptRun]) -> Folder:
    """Take the folder, once every run in it is known to be one that can carry on."""
    manifests = {run.name: run.spec.manifest() for run in runs}
    kept = lineups_in(path, inspect(path, wanted) or wanted)
    if kept and not manifests.keys() & kept:
        name, stored = next(iter(kept.items()))
        fewest = min((differences(stored, each) for each in manifests.values()), key=len)
        difference = "; ".join(fewest) or f"it has the run '{name}'"
        raise StorageError(
            f"'{path}' holds another experiment: {difference}. "
            "It is left as it is; give another folder as --out."
        )
    for name, manifest in manifests.items():
        # Even if it has all its games, they would be stacked with those of another version.
        if (begun := inspect(path / name, manifest)) and (why := version_changes(begun, manifest)):
            raise StorageError(
                f"'{path}' cannot be carried on: {'; '.join(why)}. It is left as it is, and "
                "`report` still reads it. Give another folder as --out."
            )
    folder = Folder(path, wanted)
    try:
        folder.reopen(lineups=[*dict.fromkeys([*kept, *manifests])])
    except BaseException:
        folder.close()
        raise
    return folder
