"""Turning a study into small tables and a record of where they came from."""

import json
import os
import platform
import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import dominosim

PROBES = Path(__file__).with_name("probes.py")

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Bench:
    """Where a study keeps its games, and how it plays them."""

    folder: Path
    games: int | None
    """Replaces the size of every run, for a trial."""
    threads: int | None
    played: list[dominosim.StoredRun] = field(default_factory=list)

    def run(
        self, name: str, rules: str, agents: list[str], games: int, **settings: Any
    ) -> dominosim.StoredRun:
        out = self.folder / name
        games = self.games or games
        dominosim.run(rules, agents, games=games, out=out, threads=self.threads, **settings)
        self.played.append(dominosim.load(out))
        return dominosim.load(out)  # another, so that the tables read through it can be freed


Study = Callable[[Bench], Tables]


def play_file(file: Path, bench: Bench) -> Tables:
    """Return an experiment's tables, with nothing in them that depends on the checkout."""
    result = dominosim.experiment(file, games=bench.games, out=bench.folder, threads=bench.threads)
    lineups = dominosim.load(bench.folder).lineups
    bench.played.extend(lineups[run] for run in result.summary.run.unique())
    # A run's folder is named after its agents, and an agent file's name is a path.
    numbers = {run: number for number, run in enumerate(result.summary.run.unique())}
    checkout = re.escape(f"{file.parent}{os.sep}")
    return {
        name: table.assign(run=table.run.map(numbers)).replace(checkout, "", regex=True)
        for name, table in result.tables.items()
        if name != "fairness"  # a reading of the summary
    }


def result_of(run: dominosim.StoredRun) -> dominosim.Result:
    assert run.result is not None, "it has just been played"
    return run.result


def publish(study: Study, bench: Bench, target: Path) -> None:
    """Play what is missing of a study, and write its tables and provenance into `target`."""
    # Kept beside the games, so that a resumed study reports all the time that it took.
    clock = bench.folder.with_suffix(".seconds")
    spent = float(clock.read_text()) if clock.exists() and bench.folder.exists() else 0.0
    clock.parent.mkdir(parents=True, exist_ok=True)
    started = time.process_time()
    try:
        tables = study(bench)
    finally:
        spent += time.process_time() - started
        clock.write_text(f"{spent:.1f}")
    target.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(target / f"{name}.parquet", index=False)
    (target / "provenance.json").write_text(provenance(bench.played, spent))


def provenance(runs: list[dominosim.StoredRun], cpu_seconds: float) -> str:
    total = 0
    games_with: Counter[str] = Counter()
    for run in runs:
        for lineup in run.lineups.values() or [run]:
            # A run that stops at a precision asks for no number of games.
            games = lineup.info["games"] or result_of(run).games
            total += games
            games_with.update({Path(agent["name"]).name: games for agent in lineup.info["agents"]})
    record = {
        "version": dominosim.__version__,
        "seeds": sorted({run.info["seed"] for run in runs}),
        "games": total,
        "games_with": dict(sorted(games_with.items())),
        "cpu_seconds": round(cpu_seconds),
        "machine": _machine(),
    }
    return json.dumps(record, indent=2) + "\n"


def _machine() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {
        "cpu": models[0] if models else platform.processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
    }
