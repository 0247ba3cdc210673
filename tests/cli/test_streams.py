"""Standard output holds the result and nothing else, and a full disk is one clear error."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from running import PAIR, PROGRAM, invoke, no_space, on_linux, run

import dominosim
from dominosim._runs import progress

RUN = [*PROGRAM, "run", "block", *PAIR, "--json"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", ["run", "compare", "tournament"])
def test_what_an_agent_prints_goes_to_standard_error(command, capsys):
    Path("loud.py").write_text(
        "print('loading')\ndef agent(view, rng):\n    print('thinking')\n    return view.moves[0]\n"
    )
    assert invoke([command, "block", "loud.py:agent", "greedy", "--games=4", "--json"]) == 0
    output = capsys.readouterr()
    assert json.loads(output.out)["games"] == 4
    assert {"loading", "thinking"} <= {*output.err.split()}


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
