"""A stored run is extended if today's code plays the same games, and otherwise left as it is."""

import json
import shutil
from pathlib import Path

import pytest
from running import assert_same_rows, invoke, printed, snapshot

import dominosim
from dominosim._base import version
from dominosim._store import manifest
from dominosim_agents.expert import expert
from dominosim_agents.heuristic import heuristic

RELEASE = Path(__file__).parents[1] / "data" / "0.2.0"
RUNS = Path("results", "runs")
DUEL = "compare-block-heuristic-*"


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    shutil.copytree(RELEASE / RUNS, tmp_path / RUNS, ignore=shutil.ignore_patterns("learn-*"))
    monkeypatch.chdir(tmp_path)


def stored(pattern):
    """A folder, and the command that made it."""
    [folder] = RUNS.glob(pattern)
    return folder, dominosim.load(folder).info["command_line"].split()[1:]


def call(*words):
    return json.loads(printed(*words, "--json"))


def data_in(folder):
    return {path: data for path, data in snapshot(folder).items() if path.name != ".lock"}


def refusal(capsys, folder, *words):
    before = data_in(folder)
    assert invoke([*words, f"--out={folder}"]) == 2
    assert data_in(folder) == before
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("pattern", "flags"),
    [(DUEL, []), ("run-five-up-*", []), ("run-jam*", ["--rule=after_tie=same"])],
)
def test_its_command_finds_it_and_extends_it_to_what_a_fresh_run_gives(pattern, flags):
    folder, command = stored(pattern)
    extended, fresh = (call(*command, *flags, "--games=60", *out) for out in ([], ["--out=fresh"]))
    assert extended == fresh | {"folder": str(folder)}
    assert_same_rows(folder, "fresh")
    assert dominosim.report(folder).read_text().count("--rule after_tie=same") == len(flags)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("run-jamaican-*", "--rule after_tie=same carries it on"),
        ("run-dominican-*", "repeat the other two"),
        ("run-partnership-*", "repeat the other two"),
        ("tournament-*", "repeat the other two"),
        ("compare-mexican-train-*", "only one of the two line-ups"),
    ],
)
def test_a_corrected_result_is_played_anew_and_its_folder_is_refused(pattern, cause, capsys):
    folder, command = stored(pattern)
    assert cause in refusal(capsys, folder, *command)
    assert cause.removesuffix(" carries it on") in dominosim.report(folder).read_text()
    assert call(*command)["folder"] != str(folder)


@pytest.mark.parametrize("what", ["agent", "engine"])
def test_after_a_change_of_play_a_run_reports_but_does_not_grow(what, monkeypatch, capsys):
    folder, command = stored(DUEL)
    answer = dominosim.load(folder).result.answer
    if what == "agent":
        monkeypatch.setattr(heuristic, "_version", 2)
    for module in (version, manifest) if what == "engine" else ():
        monkeypatch.setattr(module, "ENGINE_VERSION", 2)
    cause = {"agent": "'heuristic' has changed from version 1 to 2", "engine": "the engine"}[what]
    assert cause in refusal(capsys, folder, *command, "--games=60")
    reported = call(*command, f"--out={folder}")
    assert reported["answer"] == answer
    assert cause in reported["notes"][-1]
    assert call(*command)["folder"] != str(folder)


@pytest.mark.slow
def test_a_new_expert_outdates_only_the_bots_that_ask_it(monkeypatch):
    def run(agent, games):
        return dominosim.run("block", [agent, "greedy"], games=games, out=agent[-4:])

    cheap, searching = ["bot:skill=0.80", "medium", "hard"], ["bot:skill=0.81"]
    for agent in cheap + searching:
        run(agent, 2)
    monkeypatch.setattr(expert, "_version", 9)
    assert [run(agent, 4).games for agent in cheap] == [4, 4, 4]
    for agent in searching:
        with pytest.raises(dominosim.StorageError, match=f"'{agent}' has changed"):
            run(agent, 4)


def test_a_sweep_never_stacks_two_versions_of_an_agent(monkeypatch, capsys):
    study = 'command="run"\nrules="block"\nagents=["heuristic","greedy"]\ngames=2\nsweep.seed=[1]'
    Path("study.toml").write_text(study)
    folder = call("experiment", "study.toml")["folder"]
    monkeypatch.setattr(heuristic, "_version", 2)
    Path("study.toml").write_text(study.replace("[1]", "[1, 2]"))
    assert "'heuristic' has changed" in refusal(capsys, folder, "experiment", "study.toml")
    assert call("experiment", "study.toml")["folder"] != folder
