"""Running the study that a TOML file describes."""

import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from dominosim._base.errors import StorageError
from dominosim._base.inputs import Count, Out, parse_games, parse_path, parse_seed
from dominosim._base.text import counted
from dominosim._commands.experiment.costs import costs_of
from dominosim._commands.experiment.fairness import fairest
from dominosim._commands.experiment.file import Study, read_study
from dominosim._commands.experiment.plans import SweptRun, check_runs, describe
from dominosim._commands.experiment.summary import stack, write_tables
from dominosim._runs.execution import Execution
from dominosim._runs.progress import Progress
from dominosim._runs.spec import plain_name
from dominosim._store.differences import differences
from dominosim._store.folder import Folder, holds, inspect, resolve_folder
from dominosim._store.journal import Journal
from dominosim._store.manifest import (
    Manifest,
    lineups_in,
    new_manifest,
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
    execution = Execution(None, threads, scheduler, progress, backend, worker_timeout)
    given = (("games", parse_games, games), ("seed", parse_seed, seed))
    overrides: dict[str, Any] = {
        key: parse(value) for key, parse, value in given if value is not None
    }
    study = read_study(parse_path(file, "file"))
    runs = check_runs(study, overrides | {"backend": execution.backend})
    flags = [word for key, value in overrides.items() for word in (f"--{key}", str(value))]
    line = shlex.join(["dominosim", "experiment", str(study.path), *flags])
    wanted = new_manifest(command="experiment", command_line=line, settings={"of": study.command})
    path = _folder_of(out, study, wanted, runs)
    runs = _under_stored_names(runs, path)
    notices = Progress(progress)
    results = []
    with ExitStack() as open_folder:
        folder = open_folder.enter_context(closing(_claim(path, wanted, runs))) if path else None
        try:
            for number, run in enumerate(runs, 1):
                notices.say(f"Run {number} of {len(runs)}. {describe(run.point)}".strip())
                where = path and path / run.name
                results.append(replace(run.plan, execution=replace(execution, out=where)).run())
            costs = costs_of(runs, replace(execution, progress=False), Journal(path))
        except KeyboardInterrupt as interrupt:
            if path:
                interrupt.__notes__ = [execution.resume_hint(line, path)]
            raise
        result = _summarise(study, line, runs, results, costs, folder)
        if folder:
            write_tables(folder.path, tables_of(result))
            write_summary(folder.path, result)
            folder.complete(games=result.games)
    return result


def _folder_of(out: Out, study: Study, wanted: Manifest, runs: Sequence[SweptRun]) -> Path | None:
    """By default it is named after the file and its first run."""

    def carries_on(path: Path) -> bool:
        found = [(path / run.name, run.spec) for run in _under_stored_names(runs, path)]
        begun = (holds(each, spec.manifest()) for each, spec in found if each.exists())
        return found[0][0].exists() and holds(path, wanted) and all(begun)

    stem = f"experiment-{plain_name(study.path.stem)}"
    mark = runs[0].spec.folder_name().rpartition("-")[2]
    reuse = not any(run.spec.has_program for run in runs)
    return resolve_folder(out, f"{stem}-{mark}", f"{stem}-??????", carries_on, reuse)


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


def _claim(path: Path, wanted: Manifest, runs: Sequence[SweptRun]) -> Folder:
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
        inspect(path / name, manifest)
    folder = Folder(path, wanted)
    try:
        folder.reopen(lineups=[*dict.fromkeys([*kept, *manifests])])
    except BaseException:
        folder.close()
        raise
    return folder


def _summarise(
    study: Study,
    line: str,
    runs: Sequence[SweptRun],
    results: Sequence[Result],
    costs: Sequence[Mapping[str, float]],
    folder: Folder | None,
) -> Result:
    tables, swept = stack(runs, results, costs)
    verdict = ""
    if study.command == "advantage" and len(runs) > 1:
        tables["fairness"], verdict = fairest(runs, results, swept)
    games = sum(result.games for result in results)
    unfinished = sum(values_of(result).get("unfinished", 0) for result in results)
    idle = ((run.spec.rules, why) for run in runs for why in run.spec.rules.idle_changes)
    notes = [*dict.fromkeys(f"In {r.preset} for {r.players} players, {why}" for r, why in idle)]
    if unfinished:
        notes.append(
            f"{unfinished:,} of the {counted(games, 'game')} stopped at the limit on rounds "
            "without reaching their target. The column `unfinished` says in which runs."
        )
    if others := folder and {*folder.manifest["lineups"]} - {run.name for run in runs}:
        kept = counted(len(others), "run")
        notes.append(f"The folder also keeps {kept} that the file no longer asks for.")
    total = f"{counted(len(runs), 'run')} of {study.command}, reporting on {counted(games, 'game')}"
    seeds = {run.spec.seed for run in runs}
    result = build_result(
        "experiment",
        line,
        None,
        seeds.pop() if len(seeds) == 1 else None,
        folder.path if folder else None,
        tables=tables,
        values={"of": study.command, "swept": swept, "games": games, "unfinished": unfinished},
        answer=f"{total}. {verdict}".strip(),
        notes=notes,
    )
    return replace(result, heading=study.title)
