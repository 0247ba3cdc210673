"""Full disks, capped memory, endless agents and power cuts."""

import errno
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from running import PAIR, PROGRAM, run, wait_for

import dominosim
from dominosim import StorageError
from dominosim._runs import progress

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and /proc")
RUN = [*PROGRAM, "run", "block", *PAIR, "--json"]
ENDLESS = """
import pathlib, signal, dominosim
signal.signal(signal.SIGINT, signal.default_int_handler)
def endless(view, rng):
    pathlib.Path("started").touch()
    while True:
        pass
dominosim.run("block", [endless, "greedy"], games=10)
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def no_space(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@on_linux
@pytest.mark.parametrize("words", [["--version"], ["--help"], ["rules", "block"]])
def test_standard_output_on_a_full_disk_is_one_clear_error(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert "standard output: No space left" in line


@on_linux
@pytest.mark.slow
def test_standard_error_on_a_full_disk_loses_no_result():
    run("out", games=10)  # so that there is a notice, of carrying on
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*RUN, "--games=20", "--out=out"], stdout=subprocess.PIPE, stderr=full
        )
    assert (done.returncode, json.loads(done.stdout)["games"]) == (0, 20)


def test_nor_does_a_scripts_progress_bar(monkeypatch):
    full = type("Full", (io.StringIO,), {"write": no_space, "flush": no_space})
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", full())
    assert dominosim.run("block", PAIR, games=200) == run()


def test_a_failed_report_keeps_the_old_page(monkeypatch):
    run("out")
    page = dominosim.report("out")
    page.write_text("the old page")
    before = sorted(Path("out").iterdir())
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(StorageError, match="No space left"):
        dominosim.report("out")
    assert page.read_text() == "the old page"
    assert sorted(Path("out").iterdir()) == before


@on_linux
@pytest.mark.slow
def test_many_threads_fit_under_a_cap_on_memory():
    capped = ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh", *RUN]
    done = subprocess.run([*capped, "--games=200k", "--threads=1024"], stdout=subprocess.PIPE)
    assert (done.returncode, json.loads(done.stdout)["games"]) == (0, 200_000)


@on_linux
@pytest.mark.slow
def test_ctrl_c_ends_a_script_whose_agent_never_returns():
    with subprocess.Popen([sys.executable, "-c", ENDLESS], stderr=subprocess.DEVNULL) as script:
        try:
            wait_for(Path("started").exists)
            script.send_signal(signal.SIGINT)
            assert script.wait(timeout=20) == -signal.SIGINT
        finally:
            script.kill()


@on_linux
def test_a_lock_on_a_file_that_was_removed_meanwhile_is_not_trusted(monkeypatch):
    def acquire(lock, real=FileLock.acquire):
        real(lock)
        Path(lock.lock_file).unlink()
        Path(lock.lock_file).touch()

    monkeypatch.setattr(FileLock, "acquire", acquire)
    with pytest.raises(StorageError, match="is in use"):
        run("out")


@on_linux
def test_every_rename_is_followed_by_a_sync_of_its_folder(monkeypatch):
    events = []

    def replace(source, target, real=Path.replace):
        events.append(("renamed into", Path(target).resolve().parent))
        return real(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(
        os, "fsync", lambda file: events.append(("synced", Path(f"/proc/self/fd/{file}").resolve()))
    )
    run("out", log="rounds")
    renames = {index: folder for index, (what, folder) in enumerate(events) if what != "synced"}
    assert {folder.name for folder in renames.values()} == {"out", "games", "rounds"}
    assert all(events[index + 1] == ("synced", folder) for index, folder in renames.items())
