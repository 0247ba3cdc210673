import io
import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from running import invoke, start

from dominosim import Game, View
from dominosim._engine.families import PRESETS
from dominosim._players.programs.program import request_for

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "dominosim/_game/protocol.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
REQUEST = {
    "rules": "muggins",
    "seat": 0,
    "hand": ["6-1", "5-4", "3-2", "2-2", "1-0", "0-0"],
    "history": ["0 plays 6-4", "1 draws", "1 plays 4-4"],
    "scores": [95, 120],
}


@pytest.fixture
def engine(monkeypatch, capsys):
    def ask(agent, *requests):
        lines = [each if type(each) is bytes else json.dumps(each).encode() for each in requests]
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\n".join(lines))))
        assert invoke(["engine", agent]) == 0
        replies = [*map(json.loads, capsys.readouterr().out.splitlines())]
        assert len(replies) == len(requests)
        for reply in replies:
            VALIDATOR.validate(reply)
        return replies

    return ask


def test_it_answers_as_the_agent_does_in_python(engine):
    view = View.from_history(**REQUEST)
    values = {str(move): value for move, value in view.values("heuristic").items()}
    [reply] = engine("heuristic", REQUEST)
    assert reply == {"move": str(view.ask("heuristic")), "values": values}
    assert [*reply["values"]] == [*values] != []


def test_a_reply_depends_on_the_seed_and_not_on_what_came_before(engine):
    requests = [REQUEST | {"seed": seed} for seed in range(20)]
    replies = engine("random", *requests)
    assert engine("random", *reversed(requests)) == replies[::-1]
    assert len({reply["move"] for reply in replies}) == 2


@pytest.mark.parametrize(("rules", "action"), [("muggins", "draw"), ("block", "pass")])
def test_it_says_what_to_do_without_a_move(engine, rules, action):
    stuck = {"rules": rules, "seat": 1, "hand": "1-0 2-0 3-0 2-1 3-1 3-2 0-0"}
    replies = engine("greedy", stuck | {"history": "0 plays 6-6"})
    assert replies == [{"move": None, "action": action}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff{}", "UTF-8"),
        (b"[" * 50_000, "nested"),
        (b" " * 200_000, "65,536 bytes"),
        (b"[]", "must be a JSON object"),
        ({"rules": "muggins"}, "lacks 'seat' and 'hand'"),
        (REQUEST | {"histroy": []}, "Did you mean 'history'"),
        (REQUEST | {"seat": True}, "'seat' must be a JSON integer"),
        (REQUEST | {"hand": [[6, 1]]}, "'hand[0]' must be a JSON string"),
        (REQUEST | {"options": {"target": {}}}, "'options.target'"),
        (REQUEST | {"history": ["1 draws"] * 2001}, "2,000 items"),
        (REQUEST | {"rules": "\ud800"}, "Unknown preset"),
        (REQUEST | {"seed": -1}, "seed must be from 0"),
        (REQUEST | {"history": ["0 plays 6-4", "1 plays 3-3"]}, "history[1]"),
        (REQUEST | {"history": ["0 plays 6-4"]}, "it is seat 1's turn"),
    ],
    ids=lambda value: value if type(value) is str else "",
)
def test_a_bad_line_gets_its_cause_and_the_engine_carries_on(engine, line, cause):
    bad, good = engine("greedy", line, REQUEST)
    assert cause in bad["error"]
    assert good["move"]


def test_it_reads_what_other_languages_write(engine):
    written = json.dumps(REQUEST | {"seat": 0.0, "players": None}).encode("utf-8-sig") + b"\r"
    assert engine("greedy", written) == engine("greedy", REQUEST)


def test_what_an_agent_prints_or_raises_does_not_break_the_stream(engine, tmp_path):
    (tmp_path / "loud.py").write_text("print(1)\ndef agent(view, rng):\n    print(2)\n    1 / 0\n")
    replies = engine(f"{tmp_path}/loud.py:agent", REQUEST, REQUEST)
    assert all("ZeroDivisionError" in reply["error"] for reply in replies)


def test_each_reply_is_flushed():
    with start("engine", "greedy", stdin=subprocess.PIPE) as process:
        for _ in range(2):
            print(json.dumps(REQUEST), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["move"]
    assert process.returncode == 0


@pytest.mark.parametrize("preset", PRESETS)
def test_a_request_to_a_program_carries_the_whole_view(engine, preset):
    game, views = Game(preset, seed=3), []
    while not game.over and game.round < 2:
        views.append(game.view())
        game.play(game.ask("random"))
    views = views[:: len(views) // 20 + 1]
    requests = json.loads(json.dumps([request_for(view, 7) for view in views]))
    VALIDATOR.validate(requests[-1])
    for view, reply in zip(views, engine("heuristic", *requests), strict=True):
        assert reply["move"] == str(view.ask("heuristic", seed=7))
        assert [*reply["values"].values()] == [*view.values("heuristic", seed=7).values()]


def test_the_examples_in_the_manual_fit_the_schema_and_are_true(engine):
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    page = (ROOT / "docs/reference/protocol.md").read_text()
    blocks = re.findall(r"^```json\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    examples = [json.loads(line) for block in blocks for line in block.splitlines()]
    assert len(examples) >= 6
    for example in examples:
        VALIDATOR.validate(example)
    for shown, reply in zip(examples[1::2], engine("heuristic", *examples[::2]), strict=True):
        assert shown.pop("values", {}) == pytest.approx(reply.pop("values", {}), abs=0.01)
        assert shown == reply
