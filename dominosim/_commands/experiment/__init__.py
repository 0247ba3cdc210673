"""Running the study that a TOML file describes."""

import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from dominosim._base.errors import StorageError
from dominosim._base.inputs import DEFAULT_FOLDER, Count, Out, parse_games, parse_path, parse_seed
from dominosim._base.text import counted
from dominosim._commands.experiment.fairness import fairest
from dominosim._commands.experiment.file import Study, read_study
from dominosim._commands.experiment.plans import SweptRun, check_runs, describe
from dominosim._commands.experiment.summary import stack, write_tables
from dominosim._runs.progress import Progress
from dominosim._runs.session import Venue, resume_hint
from dominosim._runs.spec import RunSpec, plain_name
from dominosim._store.folder import Folder, holds, inspect, resolve_folder, unused_folder
from dominosim._store.manifest import (
    IDENTITY,
    MANIFEST,
    Manifest,
    differences,
    new_manifest,
    read_manifest,
    stored_entrants,
)
from dominosim._store.result import Result, build_result, tables_of, values_of, write_summary

FLAGS = {
    "file": ("FILE.toml", "The experiment file."),
    "games": ("--games N", "Use this in place of the file's games."),
    "seed": ("--seed S", "Use this in place of the file's seed."),
}


def experiment(
    file: str | os.PathLike[str],
    *,
    games: Count | None = None,
    seed: Count | None = None,
    out: Out = None,
    threads: Count | None = None,
    scheduler: object = None,
    worker_timeout: Count = 60,
    backend: str = "auto",
    progress: bool = True,
) -> Result:
    """Run one command over the sweep in an experiment file, which is first checked whole.

    `games` and `seed` replace the file's values. The result's `summary` table stacks the main
    table of every run under that run's swept values, and the command's other tables are stacked
    likewise under their own names.
    """
    venue = Venue(None, threads, scheduler, progress, backend, worker_timeout)
    given = (("games", parse_games, games), ("seed", parse_seed, seed))
    overrides: dict[str, Any] = {
        key: parse(value) for key, parse, value in given if value is not None
    }
    study = read_study(parse_path(file, "file"))
    runs = check_runs(study, overrides | {"backend": venue.backend})
    flags = [word for key, value in overrides.items() for word in (f"--{key}", str(value))]
    line = shlex.join(["dominosim", "experiment", str(study.path), *flags])
    path = _folder_of(out, study, [run.spec for run in runs])
    runs = _under_stored_names(runs, path)
    notices = Progress(progress)
    results = []
    with ExitStack() as open_folder:
        folder = (
            open_folder.enter_context(closing(_claim(path, study, line, runs))) if path else None
        )
        try:
            for number, run in enumerate(runs, 1):
                notices.say(f"Run {number} of {len(runs)}. {describe(run.point)}".strip())
                where = path and path / run.name
                results.append(replace(run.plan, venue=replace(venue, out=where)).run())
        except KeyboardInterrupt as interrupt:
            if path:
                interrupt.__notes__ = [resume_hint(line, path, scheduler)]
            raise
        result = _summarise(study, line, runs, results, folder)
        if folder:
            write_tables(folder.path, tables_of(result))
            write_summary(folder.path, result)
            folder.complete(games=result.games)
    return result


def _folder_of(out: Out, study: Study, specs: Sequence[RunSpec]) -> Path | None:
    first = specs[0]
    stem, mark = f"experiment-{plain_name(study.path.stem)}", first.folder_name().rpartition("-")[2]
    if out is DEFAULT_FOLDER and any(spec.has_program for spec in specs):
        return unused_folder(f"{stem}-{mark}")
    return resolve_folder(
        out,
        f"{stem}-{mark}",
        f"{stem}-??????",
        lambda path: any(
            holds(each, first.manifest()) for each in path.glob(f"*{first.lineup_name()[-9:]}")
        ),
    )


def _under_stored_names(runs: Sequence[SweptRun], path: Path | None) -> list[SweptRun]:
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


def _claim(path: Path, study: Study, line: str, runs: Sequence[SweptRun]) -> Folder:
    """Take the folder, once every run in it is known to be one that can carry on."""
    wanted = new_manifest(command="experiment", command_line=line, settings={"of": study.command})
    manifests = {run.name: run.spec.manifest() for run in runs}
    stored = inspect(path, wanted) or wanted
    kept = [name for name in stored["lineups"] if (path / name / MANIFEST).exists()]
    if kept and not manifests.keys() & kept:
        difference = _nearest(path / kept[0], [*manifests.values()])
        raise StorageError(
            f"'{path}' holds another experiment: {difference}. "
            "It is left as it is; give another folder as --out."
        )
    for name, manifest in manifests.items():
        inspect(path / name, manifest)
    folder = Folder(path, wanted)
    try:
        folder.reopen(lineups=[*dict.fromkeys([*kept, *manifests])])
    except BaseException:
        folder.close()
        raise
    return folder


def _nearest(path: Path, manifests: Sequence[Manifest]) -> str:
    stored = read_manifest(path)
    found = (differences(stored, {key: wanted[key] for key in IDENTITY}) for wanted in manifests)
    fewest = min(found, key=len)
    return "; ".join(fewest) or f"it has the run '{path.name}'"


def _summarise(
    study: Study,
    line: str,
    runs: Sequence[SweptRun],
    results: Sequence[Result],
    folder: Folder | None,
) -> Result:
    tables, swept = stack(runs, results)
    verdict = ""
    if study.command == "advantage" and len(runs) > 1:
        tables["fairness"], verdict = fairest(runs, results, swept)
    games = sum(values_of(result).get("games", 0) for result in results) or None
    total = f", reporting on {counted(games, 'game')}" if games else ""
    names = {run.name for run in runs}
    others = len({*folder.manifest["lineups"]} - names) if folder else 0
    note = f"The folder also keeps {counted(others, 'run')} that the file no longer asks for."
    seeds = {run.spec.seed for run in runs}
    result = build_result(
        "experiment",
        line,
        None,
        seeds.pop() if len(seeds) == 1 else None,
        folder.path if folder else None,
        tables=tables,
        values={"of": study.command, "swept": swept, "games": games},
        answer=f"{counted(len(runs), 'run')} of {study.command}{total}. {verdict}".strip(),
        notes=[note] if others else [],
    )
    return replace(result, heading=study.title)
