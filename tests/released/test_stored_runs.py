"""Folders stored by release 0.1.0 open, report and extend. Never regenerate them."""

import json
import shutil
from pathlib import Path

import pytest
from running import assert_same_rows, invoke, printed, snapshot

import dominosim
from dominosim._base import version
from dominosim_agents.expert import expert
from dominosim_agents.heuristic import heuristic

RELEASE = Path(__file__).parents[1] / "data" / "0.1.0"
TYPED = (RELEASE / "commands.txt").read_text().splitlines()
COMMANDS = [line.replace("-standard ", "-standard --rule finish=now ") for line in TYPED]
RUNS = Path("results", "runs")


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "user"))


def call(command, *flags):
    return json.loads(printed(*command.split(), *flags, "--json"))


def with_games(command, factor):
    words, _, games = command.rpartition(" ")
    return f"{words} {int(int(games) * factor)}"


def data_in(folder):
    return {path: data for path, data in snapshot(folder).items() if path.name != ".lock"}


def findings(result):
    """All but where it is stored, and the one figure that a seed does not fix."""
    for row in result.get("standings", ()):
        del row["seconds_per_move"]
    return result | {"folder": None, "notes": None}


@pytest.mark.parametrize("folder", sorted(RELEASE.glob("results/runs/*")), ids=lambda p: p.name)
def test_a_folder_opens_reports_and_replays(folder):
    run = dominosim.load(RUNS / folder.name)
    assert run.result.answer in dominosim.report(run.folder).read_text().replace("&#x27;", "'")
    for lineup in run.lineups.values() or [run]:
        agents = ["my_agents.py:mine"] if "my_agents" in folder.name else []
        game = dominosim.replay(lineup.folder, 0, agents=agents)
        assert list(game[-1].scores) == list(lineup.game(0)["games"].score)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_same_command_finds_its_folder_and_only_reports(command):
    before = data_in(RUNS)
    result = call(command)
    assert Path(result["folder"], "run.json") in before
    answer = dominosim.load(RELEASE / result["folder"]).result.answer
    if command.startswith("advantage"):  # two intervals rest on two losses, and are now wider
        answer = answer.replace("90.3%)", "93.3%)").replace("+40.3)", "+43.3)")
    assert result["answer"] == answer
    parts = {path: data for path, data in data_in(RUNS).items() if path.stem[0].isdigit()}
    assert parts == {path: data for path, data in before.items() if path.stem[0].isdigit()}


@pytest.mark.parametrize("command", [line for line in COMMANDS if "expectimax" in line])
def test_a_run_of_a_search_that_has_improved_is_kept_as_it_is(command, capsys):
    before = data_in(RUNS)
    assert invoke(with_games(command, 3).split()) == 2
    assert "has changed from version 1 to 2" in capsys.readouterr().err
    assert data_in(RUNS) == before


@pytest.mark.parametrize("command", [line for line in COMMANDS if "expectimax" not in line])
def test_more_games_extend_it_to_what_a_fresh_run_gives(command):
    longer = with_games(command, 3)
    extended, fresh = call(longer), call(longer, "--out=fresh")
    assert (RELEASE / extended["folder"]).is_dir()
    assert findings(extended) == findings(fresh)
    for games in Path("fresh").rglob("games"):
        assert_same_rows(games.parent, extended["folder"] / games.parent.relative_to("fresh"))


def test_a_new_folder_gets_the_name_that_it_always_did():
    shutil.rmtree(RUNS)
    assert (RELEASE / call(COMMANDS[0])["folder"]).is_dir()


def test_a_function_in_a_script_extends_its_run():
    def scripted(view, rng):
        return view.moves[int(rng.integers(len(view.moves)))]

    for out in ("scripted", "fresh"):
        dominosim.run("block", [scripted, "greedy"], games=20, out=out, progress=False)
    assert_same_rows("scripted", "fresh")


@pytest.mark.parametrize(
    "command", [line for line in COMMANDS if "block" in line and "heur" in line]
)
def test_after_an_agent_changes_its_runs_report_but_do_not_grow(command, monkeypatch, capsys):
    stored = call(command)
    before = data_in(RUNS)
    monkeypatch.setattr(heuristic, "_version", 2)
    assert call(command) == stored
    assert invoke(with_games(command, 3).split()) == 2
    assert "'heuristic' has changed from version 1 to 2" in capsys.readouterr().err
    assert data_in(RUNS) == before


def test_after_the_engine_changes_a_run_reports_but_does_not_grow(monkeypatch, capsys):
    monkeypatch.setattr(version, "ENGINE_VERSION", 2)
    before = data_in(RUNS)
    assert call(with_games(COMMANDS[0], 2 / 3))["games"] == 4
    assert invoke(with_games(COMMANDS[0], 2).split()) == 2
    assert "the engine plays differently" in capsys.readouterr().err
    assert data_in(RUNS) == before


def test_a_new_expert_outdates_only_the_bots_that_ask_it(monkeypatch):
    def run(agent, games):
        return dominosim.run("block", [agent, "greedy"], games=games, out=agent[-4:])

    cheap, searching = ["bot:skill=0.80", "medium"], ["bot:skill=0.81", "hard"]
    for agent in cheap + searching:
        run(agent, 2)
    monkeypatch.setattr(expert, "_version", 9)
    assert [run(agent, 4).games for agent in cheap] == [4, 4]
    for agent in searching:
        with pytest.raises(dominosim.StorageError, match=f"'{agent}' has changed"):
            run(agent, 4)


def test_a_run_under_the_corrected_rule_says_how_to_carry_it_on(capsys):
    (command,) = set(TYPED) - set(COMMANDS)
    (folder,) = RUNS.glob("run-mexican-train-standard-*")
    before = data_in(folder)
    assert invoke([*command.split(), f"--out={folder}"]) == 2
    assert "--rule finish=now carries it on" in capsys.readouterr().err
    assert Path(call(command)["folder"]) != folder
    assert "--rule finish=now" in capsys.readouterr().err
    assert data_in(folder) == before
    assert dominosim.replay(folder, 0)[-1].options["finish"] == "now"
    assert "--rule finish=now" in dominosim.report(folder).read_text()
