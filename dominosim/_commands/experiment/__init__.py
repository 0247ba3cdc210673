"""Running the study that a TOML file describes."""

import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from dominosim._base.inputs import Count, Out, parse_games, parse_path, parse_seed
from dominosim._base.text import counted
from dominosim._commands.experiment.costs import costs_of
from dominosim._commands.experiment.fairness import fairest
from dominosim._commands.experiment.file import Study, read_study
from dominosim._commands.experiment.folder import claim, folder_of, under_stored_names
from dominosim._commands.experiment.plans import SweptRun, check_runs, describe
from dominosim._commands.experiment.summary import stack, write_tables
from dominosim._runs.caveats import name_networks
from dominosim._runs.execution import Execution
from dominosim._runs.progress import Progress
from dominosim._store.folder import Folder
from dominosim._store.journal import Journal
from dominosim._store.manifest import new_manifest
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
    path = folder_of(out, study, wanted, runs)
    runs = under_stored_names(runs, path)
    notices = Progress(progress)
    results = []
    with ExitStack() as open_folder:
        folder = open_folder.enter_context(closing(claim(path, wanted, runs))) if path else None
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
    networks = [*dict.fromkeys(n for each in results for n in values_of(each).get("networks", ()))]
    notes += name_networks(networks)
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
        values={"of": study.command, "swept": swept, "games": games, "unfinished": unfinished}
        | ({"networks": networks} if networks else {}),
        answer=f"{total}. {verdict}".strip(),
        notes=notes,
    )
    return replace(result, heading=study.title)
