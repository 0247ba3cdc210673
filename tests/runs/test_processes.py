"""Python agents in worker processes."""

import os
import signal
from pathlib import Path

import psutil
import pytest
from running import assert_same_rows, run, start, wait_for

from dominosim import AgentError
from dominosim._runs.executors import processes

AGENT = """\
import os, random, time
def agent(view, rng, fault="none"):
    if os.getpid() != int(open("parent").read()):
        print(os.getpid(), file=open("workers", "a"), flush=True)
        print("thinking")
        if fault == "raise":
            raise ValueError("no idea")
        if fault == "crash":
            os._exit(7)
        if fault == "hang":
            time.sleep(600)
    return random.choice(view.moves)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(AGENT)
    Path("parent").write_text(str(os.getpid()))


@pytest.fixture
def at_once(monkeypatch):
    """One worker, which is waited for."""
    begin = processes._WorkerProcess.__init__

    def begin_and_wait(worker, payload):
        begin(worker, payload)
        wait_for(lambda: worker.is_ready)

    monkeypatch.setattr(processes, "SECONDS_IN_THREADS", 0)
    monkeypatch.setattr(processes, "_workers_that_fit", lambda: 1)
    monkeypatch.setattr(processes._WorkerProcess, "__init__", begin_and_wait)


def workers():
    return {*map(int, Path("workers").read_text().split())} if Path("workers").exists() else set()


def any_alive(pids):
    alive = (p for p in psutil.process_iter(["status"]) if p.pid in pids)
    return any(each.info["status"] != psutil.STATUS_ZOMBIE for each in alive)


@pytest.mark.usefixtures("at_once")
def test_the_rows_are_those_of_threads_and_no_worker_is_left(capfd):
    how = {"agents": ["mine.py:agent", lambda view, rng: view.moves[-1]], "threads": 2}
    run("threads", log="moves", **how)
    assert not workers()
    run("processes", log="moves", scheduler="processes", **how)
    assert workers()
    assert not any_alive(workers())
    assert_same_rows("threads", "processes")
    printed = capfd.readouterr()
    assert (printed.out, {*printed.err.split()}) == ("", {"thinking"})


@pytest.mark.usefixtures("at_once")
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise", r"in game \d+ of seed 0: ValueError: no idea \(.*mine\.py, line 7\)"),
        ("crash", "worker process exited with status 7"),
    ],
)
def test_a_fault_stops_the_run_with_its_cause(fault, cause):
    with pytest.raises(AgentError, match=cause):
        run(agents=[f"mine.py:agent:fault={fault}", "greedy"], threads=2, scheduler="processes")


def test_the_command_line_uses_them_and_ctrl_c_ends_them():
    arguments = ("run", "block", "mine.py:agent:fault=hang", "greedy", "--games=1M", "--threads=2")
    note = "import os; open('parent', 'w').write(str(os.getpid()))"
    with start(*arguments, before=note) as process:
        try:
            wait_for(workers)
        finally:
            process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130
    assert "To resume" in said
    assert "Traceback" not in said
    assert "--scheduler" not in said
    assert not any_alive(workers())
