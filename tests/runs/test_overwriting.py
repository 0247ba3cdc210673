"""What is written over is replaced whole or not at all, and keeps its mode."""

import os
from pathlib import Path

import pytest
from filelock import FileLock
from running import no_space, on_linux, run, snapshot

import dominosim
from dominosim import StorageError


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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


def write_page(name):
    dominosim.report(run("run", games=2).folder, out=name)


def write_plot(name):
    dominosim.plots.save(run(games=2), Path(name).parent)


def extend_run(_name):
    run("out", games=dominosim.load("out").info["games"] + 2)


WRITERS = {
    "page.html": write_page,
    "plots/win_rates.png": write_plot,
    "out/run.json": extend_run,
    "out/summary.json": extend_run,
}


@on_linux
@pytest.mark.parametrize("name", WRITERS)
def test_a_private_file_stays_private_and_a_read_only_one_is_refused(name):
    run("out", games=2)
    WRITERS[name](name)
    path = Path(name)
    path.write_bytes(old := path.read_bytes() + b"\n")
    path.chmod(0o600)
    WRITERS[name](name)
    assert path.read_bytes() != old
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o444)
    before = snapshot(".")
    with pytest.raises(StorageError, match=f"{name}' is read-only"):
        WRITERS[name](name)
    assert snapshot(".") == before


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
