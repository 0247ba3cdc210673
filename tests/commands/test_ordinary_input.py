"""What people type is accepted, what they are told is true, and a monstrous file is refused."""

import json
import time
from pathlib import Path

import pytest
from running import printed, run

import dominosim
from dominosim import InputError
from dominosim._game import logged
from dominosim._runs.progress import Progress


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("rule", "value"), [("set=double-9", 9), ("target=none", 0), ("hand=7/5/5", 5)]
)
def test_a_rule_as_the_rules_page_writes_it(rule, value):
    flags = ("--rule", rule, "--rule=rounds=2", "--games=3", "--json")
    result = json.loads(printed("run", "muggins", "greedy", "random", "random", *flags))
    assert result["rules"]["options"][rule.partition("=")[0]] == value


def test_changed_rules_are_not_headed_as_the_preset():
    usual, changed = (printed("rules", "block", *more) for more in ((), ("--rule=draws=all",)))
    assert changed.splitlines()[0] != usual.splitlines()[0]
    assert "draws=all" in changed.splitlines()[0]


def test_a_tournaments_bar_ends_at_its_total(monkeypatch):
    ends = []
    monkeypatch.setattr(Progress, "close", lambda bar: ends.append((bar._done, bar._total)))
    dominosim.tournament("block", ["greedy", "random", "heuristic"], games=10, progress=False)
    assert ends == [(30, 30)]


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_replaying_one_round_steps_no_farther(monkeypatch, flags):
    run("out", games=2, options={"target": 0, "rounds": 50}, log="moves")
    stepped = set()

    def reach_position(reader, real=logged.LogReader.reach_position):
        reached = real(reader)
        stepped.add(reader.state.shown.table.round)
        return reached

    monkeypatch.setattr(logged.LogReader, "reach_position", reach_position)
    assert printed("replay", "out", "0", "--round=0", *flags)
    assert stepped == {0, 1}  # the next deal is how it knows that the round is whole


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (".".join(["a"] * 50_000) + " = 1", "32 parts"),
        (" . ".join(['"a"'] * 20_000) + " = 1", "32 parts"),
        ("[" + ".".join(["a"] * 3000) + "]", "32 parts"),
        ("games = " + "[" * 3000 + "]" * 3000, "32 levels"),
        ("games = " + "{a=" * 100 + "1" + "}" * 100, "32 levels"),
        ("seed = 0x" + "f" * 5000, "100 digits"),
        ("seed = " + "9" * 5000, "100 digits"),
    ],
    ids=["key", "quoted key", "header", "lists", "tables", "hexadecimal", "decimal"],
)
def test_an_experiment_file_past_a_limit_is_refused_at_once(text, limit):
    Path("study.toml").write_text(f'command = "run"\n{text}\n')
    experiment, started = dominosim.experiment, time.process_time()
    with pytest.raises(InputError, match=rf"study\.toml.*{limit}"):
        experiment("study.toml")
    assert time.process_time() - started < 2
