import itertools
import json
import random
import sys
from pathlib import Path

import numba
import pytest
from logged_games import play_batch, rules_for
from running import invoke

from dominosim import kit
from dominosim._commands.check_agent import check_agent
from dominosim._game.asking.advice import Adviser
from dominosim._players.player import resolve_agent
from dominosim._players.sources import entry_points_by_name

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL_BUDGETS = {"samples": 8, "iterations": 32, "nodes": 500}


@pytest.mark.parametrize("name", entry_points_by_name())
def test_every_built_in_agent_passes_on_every_preset(name):
    player = resolve_agent(name)
    budgets = {key: size for key, size in SMALL_BUDGETS.items() if key in player.params}
    verdict = check_agent(player.with_params(**budgets), positions=4).to_dict()
    assert verdict["failures"] == {}
    assert verdict["positions"] == 21 * 4


@pytest.mark.parametrize("example", ["python_agent.py:flexible", "numba_agent.py:flexible"])
def test_the_examples_pass(example, capsys):
    assert invoke(["check-agent", str(EXAMPLES / example), "--positions", "10"]) == 0
    assert "passes at 210 positions" in capsys.readouterr().out


def plays_an_unseen_tile(view, rng):
    return view.unseen[0]


def fails_late_in_the_game(view, rng):
    return view.moves[0 if max(view.scores) < 200 else 99]


@numba.njit
def counts_from_one(view, rng):
    return kit.move_count(view)


_OWN_GENERATOR, _CALLS = random.Random(0), itertools.count()


def has_its_own_generator(view, rng):
    return _OWN_GENERATOR.choice(view.moves)


def remembers(view, rng):
    return view.moves[next(_CALLS) % len(view.moves)]


@numba.njit
def awards_itself_points(view, rng):
    view.table.score[kit.own_seat(view)] += 5
    return 0


def _dealer():
    frame = sys._getframe()
    while not isinstance(frame.f_locals.get("self"), Adviser):
        frame = frame.f_back
    return frame.f_locals["self"].state.dealer


def looks_at_the_next_hand(view, rng):
    hand = _dealer().hidden.hands[(view.seat + 1) % view.players]
    return view.moves[sum(hand.suit) % len(view.moves)]


def looks_at_the_boneyard(view, rng):
    return view.moves[_dealer().hidden.pile[0] % len(view.moves)]


def looks_at_the_shuffle(view, rng):
    return view.moves[_dealer().deal_key % len(view.moves)]


@pytest.mark.parametrize(
    ("agent", "check"),
    [
        (plays_an_unseen_tile, "legal"),
        (fails_late_in_the_game, "legal"),
        (counts_from_one, "legal"),
        (has_its_own_generator, "repeatable"),
        (remembers, "repeatable"),
        (awards_itself_points, "read_only"),
        (looks_at_the_next_hand, "fair"),
        (looks_at_the_boneyard, "fair"),
        (looks_at_the_shuffle, "fair"),
    ],
)
def test_a_broken_agent_fails_the_check_that_it_breaks(agent, check):
    assert list(check_agent(agent, "muggins").to_dict()["failures"]) == [check]


@numba.njit
def objects_to_leftovers(view, rng):
    count = kit.move_count(view)
    if view.moves.move[count:].any() or view.values.any():
        raise ValueError("an earlier mover's moves or values are still in the view")
    for index in range(count):
        kit.set_value(view, index, 1.0)
    return kit.below(rng, count)


@pytest.mark.parametrize(
    ("preset", "options"), [("muggins", {"set": 12, "hand": 40}), ("mexican-train-standard", {})]
)
def test_a_run_leaves_nothing_of_one_movers_hand_for_the_next(preset, options):
    tables = play_batch(rules_for(preset, None, options), [objects_to_leftovers], deals=20)
    assert tables["games"]["win"].sum() == pytest.approx(20)


def test_a_failure_exits_1_and_says_where(tmp_path, capsys):
    file = tmp_path / "careless.py"
    file.write_text("def first(view, rng):\n    return view.hand[0]\n")
    assert invoke(["check-agent", f"{file}:first", "block", "--players", "3", "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["passed"], report["checks"]["legal"]) == (False, "failed")
    assert report["checks"]["fair"] == "untested"
    assert "block, 3 players; seat" in report["failures"]["legal"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["gredy"], "Did you mean 'greedy'"),
        (["greedy", "--players", "3"], "need a preset"),
        (["greedy", "--positions", "0"], "positions must be"),
        (["greedy", "block", "--rule", "hand=1"], "no choice"),
    ],
)
def test_a_mistake_exits_2(arguments, complaint, capsys):
    assert invoke(["check-agent", *arguments]) == 2
    assert complaint in capsys.readouterr().err
