"""Signals, crashes and failing disks, with real processes where it takes one."""

import errno
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from running import PAIR, assert_same_rows, invoke, parts, run, start, wait_for

import dominosim
from dominosim import StorageError
from dominosim._store import writer

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork"),
]

QUICK_PARTS = "from dominosim._store import writer; writer.PART_SECONDS = 0.05"

# Each attempt is a fork of one warm process, so that dozens of kills take seconds.
KILLER = """
import itertools, os, random, signal, sys, threading, warnings
import dominosim
from dominosim._runs import shards
from dominosim._store import writer

how, out, games = sys.argv[1:]
def play(out, games):
    dominosim.run("muggins", ["greedy", "random"], games=games, out=out, log="moves", threads=2,
                  progress=False)
def die():
    os.kill(os.getpid(), signal.SIGKILL)
def die_at_rename(attempt, replace=os.replace, count=itertools.count()):
    os.replace = lambda *paths: die() if next(count) == attempt else replace(*paths)
def die_at_random(attempt, start=writer.PartWriter.__init__):
    timer = threading.Timer(random.Random(attempt).uniform(0, 0.01 * attempt), die)
    writer.PartWriter.__init__ = lambda *arguments: timer.start() or start(*arguments)

play(None, 2)
warnings.simplefilter("ignore")
shards._SHARD_BYTES, writer.PART_SECONDS, writer.ROW_GROUP_ROWS = 500_000, 0.01, 20_000
for attempt in itertools.count():
    if (child := os.fork()) == 0:
        globals()[f"die_at_{how}"](attempt)
        play(out, games)
        os._exit(0)
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) == 0:
        break
    assert status == -signal.SIGKILL, status
    if os.path.exists(out + "/run.json"):
        dominosim.load(out)
print(attempt)
"""


@pytest.mark.parametrize(("how", "games"), [("random", 6000), ("rename", 1000)])
def test_a_run_killed_again_and_again_has_the_rows_of_an_unbroken_one(tmp_path, how, games):
    unbroken = run(tmp_path / "unbroken", rules="muggins", games=games, log="moves")
    killer = [sys.executable, "-c", KILLER, how, tmp_path / "killed", str(games)]
    assert int(subprocess.check_output(killer, timeout=300)) >= 5
    assert_same_rows(tmp_path / "killed", tmp_path / "unbroken")
    assert dominosim.load(tmp_path / "killed").result == unbroken


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_what_is_finished_and_says_how_to_resume(tmp_path, number):
    out = tmp_path / "my run"
    with start("run", "block", *PAIR, "--games=100B", "--out", out) as process:
        try:
            wait_for((out / ".staging" / "games").exists)
            process.send_signal(number)
            _, errors = process.communicate(timeout=30)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in errors
    with pytest.warns(UserWarning, match="unfinished"):
        stored = dominosim.load(out)
    assert not stored.finished
    assert stored.result is None
    games = int(stored.games.game_id.max()) + 1001
    _, *resume = shlex.split(errors.splitlines()[-1])
    assert invoke([*resume, f"--games={games}"]) == 0
    run(tmp_path / "unbroken", games=games)
    assert_same_rows(out, tmp_path / "unbroken")


def test_an_interrupt_that_lands_in_a_finaliser_still_stops_the_run(tmp_path):
    before = (
        "from dominosim._store.writer import PartWriter\n"
        "class Litter:\n"
        "    def __del__(self): signal.raise_signal(signal.SIGINT)\n"
        "def opened(*arguments, start=PartWriter.__init__):\n"
        "    start(*arguments)\n"
        "    Litter()\n"
        "PartWriter.__init__ = opened"
    )
    with start("run", "block", *PAIR, "--games=100B", "--out", tmp_path, before=before) as process:
        try:
            _, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert "dominosim run block" in errors.splitlines()[-1]


def test_a_stuck_agent_holds_back_neither_the_finished_games_nor_ctrl_c(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import itertools, time\n"
        "calls = itertools.count()\n"
        "def slow(view, rng):\n"
        "    time.sleep(3600 if next(calls) > 50 else 0)\n"
        "    return view.moves[0]\n"
    )
    arguments = ["run", "block", "slow.py:slow", "greedy", "--out=out", "--threads=1"]
    before = QUICK_PARTS.replace("0.05", "1")
    with start(*arguments, before=before, cwd=tmp_path) as process:
        try:
            wait_for(lambda: parts(tmp_path / "out"))
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 130
        finally:
            process.kill()


def test_a_second_writer_is_refused_and_a_dead_one_leaves_no_lock(tmp_path):
    with start("run", "block", *PAIR, "--games=100B", "--out", tmp_path, before=QUICK_PARTS) as one:
        try:
            wait_for(lambda: parts(tmp_path))
            with pytest.raises(StorageError, match="is in use"):
                run(tmp_path)
        finally:
            one.kill()
    assert run(tmp_path).games == 200


def test_ctrl_c_in_the_middle_of_a_commit_waits_for_it(tmp_path, monkeypatch):
    def interrupted(source, target, publish=writer.publish):
        publish(source, target)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(writer, "publish", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt, match="To resume"):
        run(tmp_path, log="moves")
    signal.signal(signal.SIGINT, previous)
    with pytest.warns(UserWarning, match="200 games so far"):
        dominosim.load(tmp_path)


def test_a_full_disk_leaves_the_run_resumable(tmp_path):
    run(tmp_path / "out", log="moves")
    # The system refuses writes past this size, as it does on a full disk.
    limit = (
        "import resource, dominosim\n"
        "dominosim.run('block', ['greedy', 'random'], games=2)\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))"
    )
    arguments = ["run", "block", *PAIR, "--games=20k", "--log=moves", "--out", tmp_path / "out"]
    with start(*arguments, before=limit) as process:
        _, errors = process.communicate(timeout=120)
    assert process.returncode == 2
    assert "Free some space and run the same command again" in errors
    assert "Traceback" not in errors
    with pytest.warns(UserWarning, match="unfinished"):
        assert dominosim.load(tmp_path / "out").game(199)
    for name in ("out", "unbroken"):
        run(tmp_path / name, games=20_000, log="moves")
    assert_same_rows(tmp_path / "out", tmp_path / "unbroken")


@pytest.mark.parametrize("fatal", range(9))
def test_a_failure_at_any_write_leaves_the_run_resumable(tmp_path, monkeypatch, fatal):
    def replace(source, target, real=Path.replace, calls=iter(range(100))):  # noqa: B008
        if next(calls) >= fatal:
            raise PermissionError(errno.EACCES, "denied")
        return real(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        with pytest.raises(StorageError, match=r"Cannot write to .*Permission denied"):
            run(tmp_path / "out", log="moves")
    assert run(tmp_path / "out", log="moves") == run(tmp_path / "unbroken", log="moves")
    assert_same_rows(tmp_path / "out", tmp_path / "unbroken")
    assert dominosim.load(tmp_path / "out").info["parts"] == [parts(tmp_path / "out")[0].name]


def test_out_cannot_be_a_file_or_lie_inside_one(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(StorageError, match="is a file"):
        run(tmp_path / "file")
    with pytest.raises(StorageError, match="Cannot write to"):
        run(tmp_path / "file" / "out")
