import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from running import PAIR, PROGRAM, invoke

import dominosim
from dominosim._runs import progress
from dominosim._runs.match import Match

RUN = ["run", "block", *PAIR, "--games", "100"]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, code=0):
        assert invoke(arguments) == code
        return capsys.readouterr()

    return call


def modules_after(*arguments, cwd=None):
    code = (
        "import sys; from dominosim._cli.app import invoke\n"
        "assert invoke(sys.argv[1:]) == 0; print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code, *arguments], text=True, cwd=cwd)
    return set(output.splitlines()[-1].split())


def test_help_imports_nothing_heavy():
    assert not modules_after("--help") & {"numpy", "numba", "pyarrow", "rich"}


def test_a_run_imports_only_what_it_needs(tmp_path):
    heavy = {"pandas", "matplotlib", "scipy.stats", "distributed"}
    assert not modules_after(*RUN, cwd=tmp_path) & heavy


def test_a_terminal_without_accents_still_gets_the_result(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([*PROGRAM, *RUN, "--out=é"], cwd=tmp_path, env=environment)
    assert output.splitlines()[-1] == rb"Saved in \xe9"


def test_run_prints_the_rules_the_players_and_the_folder(cli):
    lines = cli(*RUN).out.splitlines()
    assert lines[0].startswith("block, 2 players: set=6")
    assert lines[2].split("  ")[0] == "player"
    [folder] = Path("results/runs").iterdir()
    assert folder.name.startswith("run-block-greedy-random-seed0-")
    assert lines[-1] == f"Saved in {folder}"
    greedy = dominosim.load(folder).result.players.iloc[0]
    assert f"{greedy.win_rate:.1%}" in lines[3]
    assert f"{100 * greedy.low:.1f} to {greedy.high:.1%}" in lines[3]


def test_the_default_folder_follows_the_meaning_of_the_arguments(cli):
    def folder(*arguments):
        return json.loads(cli(*arguments, "--json").out)["folder"]

    first = folder(*RUN)
    assert folder("run", "BLOCK", "Greedy", "random", "--games=0.2k", "--rule", "hand = 7") == first
    others = [folder(*RUN, flag) for flag in ("--seed=1", "--log=rounds", "--rule=hand=6")]
    assert len({first, *others}) == 4


def test_json_and_the_command_line_in_it(cli):
    first = json.loads(cli(*RUN, "--rule", "Target=50", "--seed=7", "--json").out)
    assert first["games"] == 100
    assert [player["agent"] for player in first["players"]] == PAIR
    assert all(0 < p["low"] < p["win_rate"] < p["high"] < 1 for p in first["players"])
    _, *arguments = shlex.split(first["command_line"])
    again = json.loads(cli(*arguments, "--out=again", "--json").out)
    assert again == first | {"folder": "again"}


def test_the_bar_and_the_compile_notice_go_to_standard_error(cli, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(Match, "prepare", lambda _match, on_compile: on_compile())
    printed = cli(*RUN, "--json")
    assert json.loads(printed.out)["games"] == 100
    assert printed.err.startswith("Compiling")
    assert "100%" in printed.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run mugins greedy random", "Did you mean 'muggins'"),
        ("run muggins gredy random", "Did you mean 'greedy'"),
        ("run muggins greedy random --rule hand=15", "30 tiles"),
        ("run muggins greedy random --rule multiple=0 --rule award=none", "Nobody can score"),
        ("run muggins greedy random --rule target", "KEY=VALUE"),
        ("run muggins greedy random --rule hand=5 --rule hand=6", "twice"),
        ("run muggins greedy random --games lots", "whole number"),
        ("run muggins greedy random --games -5", "from 1 to"),
        ("run muggins greedy random --out ''", "must be a path"),
        ("run muggins absent.py:agent random", "absent.py"),
        ("rules --rule hand=5", "need a preset"),
        ("agents randon", "Did you mean 'random'"),
    ],
)
def test_a_mistake_exits_2_with_a_line(cli, arguments, cause):
    printed = cli(*shlex.split(arguments), code=2)
    assert cause in printed.err
    assert len(printed.err.splitlines()) <= 2
    assert not printed.out
    assert not Path("results").exists()


def test_rules(cli):
    assert "250/200/200" in cli("rules").out
    assert "who leads a round" in cli("rules", "Five Up").out
    assert len(json.loads(cli("rules", "--json").out)["presets"]) == 12
    one = json.loads(cli("rules", "all-fives", "--players=3", "--rule=set=9", "--json").out)
    assert (one["options"]["hand"], one["options"]["set"]) == (7, 9)


def test_agents(cli):
    assert "heaviest tile" in cli("agents").out
    assert "no parameters" in cli("agents", "Greedy").out
    for name, agent in json.loads(cli("agents", "--json").out)["agents"].items():
        page = cli("agents", name).out
        assert all(text in page for text in (agent["summary"], *agent["parameters"]))


@pytest.mark.parametrize(
    ("rule", "value"), [("set=double-9", 9), ("target=none", 0), ("hand=7/5/5", 5)]
)
def test_a_rule_as_the_rules_page_writes_it(cli, rule, value):
    flags = ("--rule", rule, "--rule=rounds=2", "--games=3", "--json")
    result = json.loads(cli("run", "muggins", "greedy", "random", "random", *flags).out)
    assert result["rules"]["options"][rule.partition("=")[0]] == value


def test_changed_rules_are_not_headed_as_the_preset(cli):
    usual, changed = (cli("rules", "block", *more).out for more in ((), ("--rule=draws=all",)))
    assert changed.splitlines()[0] != usual.splitlines()[0]
    assert "draws=all" in changed.splitlines()[0]


def test_the_line_that_resumes_has_every_flag(cli, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Match, "prepare", interrupted)
    flags = "--threads 3 --worker-timeout 9 --backend scalar --out out --json --plots figures"
    hint = cli("compare", "block", *PAIR, *flags.split(), code=130).err
    assert hint.endswith(f"--seed 0 {flags}\n")


@pytest.mark.parametrize(("flags", "warned"), [((), True), (("--no-split",), False)])
def test_advantage_says_at_the_start_that_it_plays_each_deal_twice(cli, monkeypatch, flags, warned):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Match, "prepare", interrupted)
    notices = cli("advantage", "partnership", "greedy", *flags, code=130).err
    assert ("each deal is played twice" in notices) == warned
