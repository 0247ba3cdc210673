"""Everything that release 0.2.0 stored opens whole, and holds what that release found in it."""

import gzip
import io
import json
import pickle
import shutil
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from facts import facts
from running import invoke, printed

import dominosim
from dominosim import Game, View
from dominosim._engine.families import PRESETS

RELEASE = Path(__file__).parents[1] / "data" / "0.2.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text())
PICKLES = pickle.loads(gzip.decompress((RELEASE / "pickles.pickle.gz").read_bytes()))
RUNS = Path("results", "runs")
FOLDERS = sorted(folder.name for folder in (RELEASE / RUNS).iterdir())
LEARNED = [name for name in FOLDERS if name.startswith("learn")]


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "user"))
    for packed in RUNS.glob("*/checkpoint.npz.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
        packed.unlink()


def today(expected):
    """An option that came later has the value that gives the old behaviour."""
    if isinstance(expected, list):
        return [*map(today, expected)]
    if isinstance(expected, dict) and "options" in expected:
        later = PRESETS[expected["preset"]].absent_options()
        return expected | {"options": later | expected["options"]}
    return expected


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_loads_and_plays_on(name):
    if name in ("plot", "picture") and matplotlib.__version__.encode() not in PICKLES[name]:
        pytest.skip("Matplotlib reads only its own version's pickles")
    loaded = pickle.loads(PICKLES[name])
    again = pickle.loads(pickle.dumps(loaded))
    assert facts(loaded) == facts(again) == today(EXPECTED[name])


@pytest.mark.parametrize("name", [n for n in EXPECTED if n.startswith(("game", "view", "saved"))])
def test_json_opens_at_the_same_position(name):
    kind = View if name.startswith("view") else Game
    opened = kind.from_dict(json.loads(Path(f"{name}.json").read_text()))
    assert facts(opened) == facts(kind.from_dict(opened.to_dict())) == today(EXPECTED[name])


@pytest.mark.parametrize("name", ["saved-dominican", "saved-mexican-train"])
def test_a_saved_game_is_played_on_by_todays_bots(name, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n1\nsave later.json\nquit\n"))
    assert invoke(["play", "--resume", f"{name}.json"]) == 0
    before, later = EXPECTED[name], Game.from_dict(json.loads(Path("later.json").read_text()))
    played_on = facts([*later.finished_rounds, later][before["round"]])
    assert played_on["options"] == today(before)["options"]
    assert played_on["history"].startswith(f"{before['history']} / seat 1 plays")


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_holds_its_rows_and_its_result_and_reports(name):
    run = dominosim.load(RUNS / name)
    assert {"rows": facts(run), "result": facts(run.result)} == EXPECTED[name]
    assert run.result.answer in dominosim.report(run.folder).read_text().replace("&#x27;", "'")


@pytest.mark.parametrize("name", [name for name in FOLDERS if name.startswith("run")])
def test_every_game_replays_under_its_own_rules(name):
    run = dominosim.load(RUNS / name)
    for game_id, rows in run.games.groupby("game_id"):
        last = dominosim.replay(run.folder, game_id)[-1]
        assert list(last.scores) == list(rows.score)
        assert dict(last.options) == today(run.info["rules"])["options"]


def test_logged_moves_can_be_analysed():
    [folder] = RUNS.glob("run-dominican-*")
    result = dominosim.analyze(folder, progress=False)
    assert (result.games, len(result.skipped)) == (8, 0)


@pytest.mark.parametrize("name", LEARNED)
def test_a_network_plays_as_well_as_it_did(name):
    learned = dominosim.load(RUNS / name).result
    rules, lineup = learned.rules, [learned.agent, "heuristic"]
    again = dominosim.run(rules["preset"], lineup, options=rules["options"], games=20_000, seed=3)
    by_the_release = {"block": 0.4936, "mexican-train": 0.5002}[rules["preset"]]
    assert again.players.win_rate[0] > by_the_release - 0.015


@pytest.mark.parametrize("name", LEARNED)
def test_training_carries_on_from_a_checkpoint(name):
    """A copy whose checkpoint has other weights must come to another network."""
    other = shutil.copytree(RUNS / name, Path("other"))
    with np.load(other / "checkpoint.npz") as saved:
        halved = {key: saved[key] / 2 for key in ("weights", "average")}
        np.savez(Path("halved.npz"), **dict(saved) | halved)
    Path("halved.npz").replace(other / "checkpoint.npz")
    line = dominosim.load(other).result.command_line.replace("--games 1000", "--games 4000")
    networks = [
        json.loads(printed(*line.split()[1:], "--threads=1", f"--out={out}", "--json"))["network"]
        for out in (RUNS / name, other)
    ]
    assert Path(networks[0]).read_bytes() != Path(networks[1]).read_bytes()
