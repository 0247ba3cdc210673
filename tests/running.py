"""What the tests of runs, folders and clusters share."""

import contextlib
import errno
import io
import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import dominosim
from dominosim._cli.app import invoke

PAIR = ["greedy", "random"]
PROGRAM = [sys.executable, "-m", "dominosim"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")


def printed(*arguments):
    """What a command line that succeeds prints."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert invoke(arguments) == 0
    return output.getvalue()


def run(out=None, *, rules="block", agents=PAIR, games=200, **more):
    return dominosim.run(rules, agents, games=games, out=out, progress=False, **more)


def tables(folder):
    """Read a run's tables as an outsider does, with no help from dominosim."""
    found = [name for name in ("games", "rounds", "moves") if (Path(folder) / name).exists()]
    return {name: pd.read_parquet(Path(folder) / name) for name in found}


def assert_same_rows(one, other):
    first, second = tables(one), tables(other)
    assert "games" in first
    assert first.keys() == second.keys()
    for name in first:
        pd.testing.assert_frame_equal(first[name], second[name])


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def parts(folder, table="games"):
    return sorted((Path(folder) / table).glob("*"))


def start(*arguments, before="", **popen):
    """Start the command line in a process of its own, which first runs the code `before`."""
    # A test runner in the background hands its children an ignored SIGINT.
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"{before}\nfrom dominosim._cli.app import main; main()"
    )
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **popen,
    )


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def write_rivals(source, helper="helper"):
    """Two copies of one agent file, whose neighbours pick the best move and the worst."""
    for folder, choose in (("best", "max"), ("worst", "min")):
        pick = f"def pick(view):\n    return {choose}(view.moves, key=view.points)\n"
        files = {"agent": source, helper: pick, "parts/a": "from .b import pick\n", "parts/b": pick}
        Path(folder, "parts").mkdir(parents=True)
        for name, text in (files | {"parts/__init__": ""}).items():
            Path(folder, f"{name}.py").write_text(text)
    return ["best/agent.py:agent", "worst/agent.py:agent"]


def no_space(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
