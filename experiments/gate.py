"""Whether this checkout's agents are stronger than those of an earlier commit.

    python experiments/gate.py COMMIT [--rules RULES ...] [--agents AGENT ...] [--games 2000]

The earlier agent plays through `exec:`, from a copy of that commit under results/runs/gate/, with
today's libraries. The number of games is fixed in advance. It exits 1 if any agent is weaker.
"""

import argparse
import io
import os
import shlex
import subprocess
import sys
import tarfile
from pathlib import Path

import dominosim
from dominosim._commands.plan import against_copies
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import Rules
from dominosim._players.player import resolve_agent
from dominosim._stats.formatting import rate_text
from dominosim._stats.intervals import Estimate

ROOT = Path(__file__).parents[1]


def git(*words: str) -> bytes:
    return subprocess.run(["git", "-C", ROOT, *words], stdout=subprocess.PIPE, check=True).stdout


def copy_of(commit: str) -> Path:
    name = git("rev-parse", "--short", "--verify", "--end-of-options", commit).decode().strip()
    folder = ROOT / "results/runs/gate" / name
    if not (folder / "dominosim_agents").exists():
        with tarfile.open(fileobj=io.BytesIO(git("archive", name, "dominosim", "agents"))) as files:
            files.extractall(folder, filter="data")
        (folder / "agents").rename(folder / "dominosim_agents")
    return folder


def earlier(folder: Path, agent: str, rules: Rules) -> str:
    words = [sys.executable, ROOT / "experiments/earlier.py", folder, agent, *rules.changes]
    return "exec:" + shlex.join(map(str, words))


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("commit")
    parser.add_argument("--rules", nargs="+", default=["muggins", "mexican-train", "dominican"])
    parser.add_argument("--agents", nargs="+", default=["neural", "expert"])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=9200)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    os.environ.setdefault("DOMINOSIM_EXEC_TIMEOUT", "300")  # its first move waits for the compiler
    folder, weaker = copy_of(args.commit), False
    for name in args.rules:
        rules = resolve_rules(name)
        for agent in args.agents:
            lineup = against_copies(
                rules, resolve_agent(agent), resolve_agent(earlier(folder, agent, rules))
            )
            result = dominosim.run(
                name, lineup, games=args.games, seed=args.seed, threads=args.threads, progress=False
            )
            rate, par = (
                Estimate(*result.players.loc[0, ["win_rate", "low", "high"]]),
                1 / rules.sides,
            )
            verdict = (
                "stronger" if rate.low > par else "weaker" if rate.high < par else "not told apart"
            )
            weaker |= rate.high < par
            print(f"{name}, {agent}: {verdict}. It wins {rate_text(rate, par)}.", flush=True)
    raise SystemExit(weaker)


if __name__ == "__main__":
    main()
