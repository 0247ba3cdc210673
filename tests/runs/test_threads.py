"""Threads neither outgrow a cap on memory nor keep Python from exiting."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from running import PAIR, PROGRAM, on_linux, wait_for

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
