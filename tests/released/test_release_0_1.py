"""Folders stored by release 0.1.0 open, report and replay. Never regenerate them."""

import json
import re
import shutil
import warnings
from pathlib import Path

import pytest
from running import invoke, printed, snapshot

import dominosim

RELEASE = Path(__file__).parents[1] / "data" / "0.1.0"
RUNS = Path("results", "runs")
FOLDERS = sorted(folder.name for folder in (RELEASE / RUNS).iterdir())


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "user"))


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_opens_and_reports(name):
    run = dominosim.load(RUNS / name)
    assert run.result.answer in dominosim.report(run.folder).read_text().replace("&#x27;", "'")


@pytest.mark.parametrize(
    "pattern", ["run-muggins*", "run-mexican*", "*my_agents*", "tournament*/*-vs-*", "compare*"]
)
def test_games_replay_from_their_moves_or_from_agents_that_have_not_changed(pattern):
    folders, agents = [*RUNS.glob(pattern)], ["my_agents.py:mine"] * ("my_agents" in pattern)
    assert folders
    for folder in folders:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Game 0 ends as stored")
            game = dominosim.replay(folder, 0, agents=agents)
        assert list(game[-1].scores) == list(dominosim.load(folder).game(0)["games"].score)


@pytest.mark.parametrize("name", [n for n in FOLDERS if n.startswith(("run-mug", "opt", "exp"))])
def test_it_is_not_carried_on_and_nothing_in_it_changes(name, capsys):
    _, *command = dominosim.load(RUNS / name).info["command_line"].split()
    before = snapshot(RUNS / name)
    assert invoke([*command, f"--out={RUNS / name}"]) == 2
    assert "made by dominosim 0.1.0" in capsys.readouterr().err
    assert Path(json.loads(printed(*command, "--json"))["folder"]).name != name
    assert snapshot(RUNS / name) == before


def test_a_report_spells_out_a_rule_that_has_been_corrected_since():
    [folder] = RUNS.glob("run-mexican-train-standard-*")
    assert dominosim.replay(folder, 0)[-1].options["finish"] == "now"
    assert "--rule finish=now" in dominosim.report(folder).read_text()


def test_the_report_of_a_tune_lists_the_bot_that_it_found():
    [folder] = RUNS.glob("tune-*")
    listed = re.findall(r"<td>skill=([\d.]+)", dominosim.report(folder).read_text())
    assert {*listed} == {"0.589"}
