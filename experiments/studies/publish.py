"""Turning a study into small tables and a record of where they came from."""

import json
import os
import platform
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import dominosim

PROBES = Path(__file__).with_name("probes.py")
PROVENANCE = "provenance.json"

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
        self, name: str, rules: str, agents: Sequence[object], games: int, **settings: Any
    ) -> dominosim.StoredRun:
        out = self.folder / name
        games = self.games or games
        dominosim.run(rules, agents, games=games, out=out, threads=self.threads, **settings)
        self.played.append(dominosim.load(out))
        return dominosim.load(out)  # another, so that the tables read through it can be freed

    def first_rounds(
        self, name: str, rules: str, agents: Sequence[object], games: int, seed: int, log: str
    ) -> dominosim.StoredRun:
        """Play two rounds a game, for the first. In a last round the network plays otherwise."""
        options = {} if rules == "block" else {"rounds": 2}
        return self.run(name, rules, agents, games, seed=seed, options=options, log=log)


Study = Callable[[Bench], Tables]


def play_file(file: Path, bench: Bench) -> Tables:
    """Return an experiment's tables, with nothing in them that depends on the checkout."""
    result = dominosim.experiment(file, games=bench.games, out=bench.folder, threads=bench.threads)
    lineups = dominosim.load(bench.folder).lineups
    bench.played.extend(lineups[run] for run in result.summary.run.unique())
    # A run's folder is named after its agents, and an agent file's name is a path.
    numbers = {run: number for number, run in enumerate(result.summary.run.unique())}
    checkout = re.escape(f"{file.parent}{os.sep}")
    tables = {
        name: table.assign(run=table.run.map(numbers)).replace(checkout, "", regex=True)
        for name, table in result.tables.items()
    }
    return tables


def result_of(run: dominosim.StoredRun) -> dominosim.Result:
    assert run.result is not None, "it has just been played"
    return run.result


def publish(study: Study, bench: Bench, target: Path) -> None:
    """Play what is missing of a study, and write its tables and provenance into `target`."""
    # Kept beside the games, so that a resumed study reports all the time that it took.
    clock, finished = (bench.folder.with_suffix(suffix) for suffix in (".seconds", ".finished"))
    if not bench.folder.exists():
        clock.unlink(missing_ok=True)
        finished.unlink(missing_ok=True)
    clock.parent.mkdir(parents=True, exist_ok=True)
    spent = float(clock.read_text()) if clock.exists() else 0.0
    started = time.process_time()
    try:
        tables = study(bench)
    finally:
        clock.write_text(f"{spent + time.process_time() - started:.1f}")
    played = _played(bench)
    if finished.exists() and json.loads(finished.read_text()) == played:
        clock.write_text(f"{spent:.1f}")  # it was only read again
    finished.write_text(json.dumps(played))
    bench.folder.mkdir(exist_ok=True)

    target.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(target / f"{name}.parquet", index=False)
    for file in target.glob("*.parquet"):
        if file.stem not in tables:
            file.unlink()
    record = played | {"cpu_seconds": round(float(clock.read_text())), "machine": _machine()}
    (target / PROVENANCE).write_text(json.dumps(record, indent=2) + "\n")


def _played(bench: Bench) -> dict[str, Any]:
    counts = []
    for run in bench.played:
        for lineup in run.lineups.values() or [run]:
            agents = {Path(agent["name"]).name for agent in lineup.info["agents"]}
            # A run that stops at a precision asks for no number of games.
            counts.append((agents, run.info["seed"], lineup.info["games"] or result_of(run).games))
    games_with: Counter[str] = Counter()
    for agents, _, games in counts:
        games_with.update(dict.fromkeys(agents, games))
    return {
        "version": dominosim.__version__,
        "seeds": sorted({seed for _, seed, _ in counts}),
        "games": sum(games for _, _, games in counts),
        "games_with": dict(sorted(games_with.items())),
    }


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
