"""Agents that overrun their arrays, or draw from the global generators."""

import random
import time
from pathlib import Path
from random import choice

import numba
import numpy as np
import pytest
from running import assert_same_rows, run

from dominosim import AgentError, Game, kit
from dominosim.rl import batched

OVERRUN = """\
import numba, numpy as np
from dominosim import kit
import helper
WORTH = np.arange(7)
@numba.njit(boundscheck=False)
def reads(view, rng):
    return WORTH[kit.showing(kit.move_at(view, 0))] % 2
@numba.njit
def asks(view, rng):
    return helper.tally(kit.showing(kit.move_at(view, 0)))
"""
HELPER = """\
import numba, numpy as np
@numba.njit("int64(int64)")
def tally(number):
    seen = np.zeros(7, np.int64)
    seen[number] += 1
    return seen[0]
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("function", "place"), [("reads", r"mine\.py, line 7"), ("asks", r"helper\.py, line 5")]
)
def test_an_index_out_of_bounds_stops_the_run_with_its_file_and_line(function, place):
    Path("mine.py").write_text(OVERRUN)
    Path("helper.py").write_text(HELPER)
    assert run(agents=[f"mine.py:{function}", "greedy"], games=4).games == 4
    with pytest.raises(AgentError, match=rf"IndexError: index is out of bounds .*{place}"):
        run(rules="mexican-train", agents=[f"mine.py:{function}", "greedy"], games=4)


def by_random(view, rng):
    return choice(view.moves)


def by_numpy(view, rng):
    return max(view.moves, key=lambda move: np.random.randn())


def only_now_and_then(view, rng):
    return view.moves[int(len(view.hand) == 3 and random.random() < 0.5)]


def with_pauses(view, rng):
    first = random.random()
    time.sleep(0.0005)  # which lets other threads in
    return view.moves[int(first < random.random())]


def never_draws(view, rng):
    time.sleep(0.0005)
    return view.moves[0]


def by_asking_another(view, rng):
    return view.ask(by_random)


@numba.njit
def compiled(view, rng):
    return (np.random.randint(100) + random.randrange(100)) % kit.move_count(view)


@pytest.mark.parametrize(
    "agent", [by_random, by_numpy, only_now_and_then, with_pauses, by_asking_another, compiled]
)
def test_a_seed_fixes_the_games_of_an_agent_that_uses_a_global_generator(agent):
    for threads in (1, 3):
        run(
            f"on{threads}",
            agents=[agent, by_numpy, never_draws],
            games=24,
            threads=threads,
            log="moves",
        )
    assert_same_rows("on1", "on3")


@pytest.mark.parametrize("agent", [by_random, by_numpy, compiled])
def test_its_draws_are_as_even_as_ever(agent):
    view = Game("block").view()
    picks = [view.moves.index(view.ask(agent, seed=seed)) for seed in range(700)]
    assert np.bincount(picks) == pytest.approx([100] * 7, abs=35)


def test_the_callers_own_draws_carry_on():
    def draws(agents):
        random.seed(1)
        np.random.seed(1)
        for agent in agents:
            game.ask(agent)
        return random.random(), np.random.random()

    game = Game("muggins")
    draws([by_random, by_numpy])  # their first draws are how they are found out
    assert draws([by_random, by_numpy]) == draws([])


def test_what_a_file_draws_as_it_loads_is_the_same_each_time():
    source = "import random\nW = random.random()\ndef agent(view, rng):\n    raise ValueError(W)\n"
    drawn = set()
    for name in ("a.py", "b.py"):
        Path(name).write_text(source)
        with pytest.raises(AgentError) as failure:
            Game("muggins").ask(f"{name}:agent")
        drawn.add(failure.value.__cause__.args)
    assert len(drawn) == 1


def test_a_batched_policy_that_draws_is_stopped_with_the_cure():
    policy = batched(lambda seen, masks: (np.random.random(masks.shape) * masks).argmax(axis=1))
    with pytest.raises(AgentError, match=r"cannot draw from .* write an agent of \(view, rng\)"):
        run(agents=[policy, "greedy"], games=4)
