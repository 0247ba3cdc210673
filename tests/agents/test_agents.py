"""Every built-in agent on every kind of table, and the heuristic's plan."""

import hashlib
import math
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import EVERY_TABLE, any_rules, name_of, play_batch, rules_for, seeded
from positions import SEARCHES, choices, on_a_budget, probe, spread_out
from referee.table import full_set, other_half, pips, tile

import dominosim
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.train.plan import MAX_STEPS, ChainPlan, plan_chain
from dominosim._game.bindings.codes import tiles_record
from dominosim._game.bindings.memory import address_of, blank
from dominosim._game.bindings.steps import tiles_at
from dominosim._jit.intrinsics import at_address, on_stack
from dominosim._jit.records import Record
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match

pytestmark = pytest.mark.slow

THINKERS = ("heuristic", "neural", *SEARCHES)
EXTREMES = [
    ("muggins", 2, {"set": 2, "hand": 1}),
    ("muggins", 2, {"set": 2, "hand": 3, "multiple": 3, "target": 1}),
    ("muggins", 4, {"set": 15, "hand": 1, "draws": "all", "lead": "double"}),
    ("muggins", 2, {"set": 15, "hand": 68, "spinners": "all", "target": 10_000}),
    ("all-fives", 4, {"set": 15, "hand": 34, "spinners": "all", "teams": True, "target": 0}),
    ("all-fives", 3, {"set": 15, "hand": 2, "reserve": 200}),
    ("block", 4, {"teams": True}),
    ("mexican-train", 3, {"set": 2, "hand": 2, "blank": 100}),
    ("mexican-train", 3, {"set": 15, "hand": 45}),
    ("mexican-train", 4, {"hand": 20, "opening": "longest"}),
    ("mexican-train", 8, {"set": 15, "hand": 17, "shared": True, "opening": "single"}),
    ("mexican-train-standard", 8, {"set": 15, "hand": 2}),
]


def cheap(name):
    return on_a_budget(name, samples=2, iterations=6, nodes=100)


class Junk(Record):
    word: Annotated[list[int], 1 << 15]


new_junk = on_stack(Junk)


@probe
def soil_stack(word: int, index: int) -> int:
    """Leave `word` all over the stack. Reading one back keeps the stores from being dropped."""
    junk = new_junk()
    for at in range(len(junk.word)):
        junk.word[at] = word ^ (at == index)
    return junk.word[index]


def check_every_agent(rules):
    rounds = min(rules.options["rounds"], 2)
    rules = rules_for(rules.preset, rules.players, {**rules.options, "rounds": rounds})
    views = spread_out(choices(rules), 4)
    for player in map(cheap, THINKERS):
        wins = play_batch(rules, [player], 1, seed=3, log="games")["games"]["win"]
        assert wins.sum() == pytest.approx(1 + rules.options.get("teams", 0))
        for view in views:
            # Records on the stack start uninitialised, and what was left there must not matter.
            soil_stack(0, 0)
            values = view.values(player.label)
            soil_stack(-1, 0)
            assert view.values(player.label) == values
            assert values.keys() == set(view.moves)  # a NaN is left out
            assert all(map(math.isfinite, values.values()))
            assert player.name == "heuristic" or all(0 <= v <= 1 for v in values.values())


@pytest.mark.parametrize("rules", EVERY_TABLE, ids=name_of)
def test_every_agent_plays_every_preset(rules):
    check_every_agent(rules)


@pytest.mark.parametrize("rules", [rules_for(*extreme) for extreme in EXTREMES], ids=name_of)
def test_every_agent_plays_extreme_rules(rules):
    check_every_agent(rules)


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(25)
@given(data=st.data())
def test_every_agent_plays_generated_rules(family, data):
    check_every_agent(data.draw(any_rules(family)))


def test_the_work_of_a_search_is_bounded_where_longest_chains_are_hard_to_find():
    options = {"set": 15, "hand": 20, "opening": "longest"}
    result = dominosim.run(
        "mexican-train", ["expert:samples=80"] * 6, games=1, options=options, progress=False
    )
    assert result.players.win_rate.sum() == pytest.approx(1)


def moves_digest(cuts=(0, 6), threads=1):
    """Of every move of some games among all the agents that think."""
    hashed = hashlib.sha256()
    for rules, names in (
        (resolve_rules("muggins", 4, {"target": 60}), SEARCHES),
        (resolve_rules("mexican-train", 6, {"set": 9, "hand": 8}), THINKERS),
    ):
        match = Match(rules, list(map(cheap, names)), seed=8, log="moves")
        with ThreadPoolExecutor(threads) as pool:
            sizes = [end - first for first, end in pairwise(cuts)]
            tables = [batch.tables["moves"] for batch in pool.map(match.play, cuts, sizes)]
        for column in tables[0]:
            hashed.update(np.concatenate([table[column] for table in tables]).tobytes())
    return hashed.hexdigest()


def test_searches_play_the_same_in_any_batches_threads_and_process():
    expected = moves_digest()
    assert moves_digest(cuts=(0, 1, 2, 5, 6), threads=3) == expected
    code = "from test_agents import moves_digest; print(moves_digest())"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    )
    assert printed.decode().strip() == expected


@pytest.mark.parametrize("name", THINKERS)
@pytest.mark.parametrize(("preset", "players"), [("muggins", 2), ("mexican-train", 4)])
def test_each_agent_beats_greedy(name, preset, players):
    agent = on_a_budget(name, samples=16, iterations=24, nodes=300)
    agents = [agent.label, *["greedy"] * (players - 1)]
    result = dominosim.run(preset, agents, games=200, seed=11, threads=1, progress=False)
    assert result.players["low"][0] > 1 / players


# At five-up, which has no award, the two are within a point of each other.
@pytest.mark.parametrize(
    ("preset", "floor"), [("muggins", 0.5), ("all-fives", 0.5), ("five-up", 0.49)]
)
def test_the_heuristic_holds_its_own_against_always_taking_the_points(preset, floor):
    weights = resolve_agent("heuristic").params
    only_for_ties = ",".join(f"{name}={value / 1000:.8f}" for name, value in weights.items())
    agents = ["heuristic", f"heuristic:{only_for_ties}"]
    result = dominosim.run(preset, agents, games=20_000, seed=11, progress=False)
    assert result.players["low"][0] > floor


plan_at = at_address(ChainPlan)


@probe
def fill_plan(hand: int, start: int, plan: int) -> None:
    plan_chain(tiles_at(hand), start, plan_at(plan))


def planned(hand, start):
    """The plan's tiles and the steps that it took, checking that they are a chain in the hand."""
    plan, record = blank(ChainPlan), tiles_record(hand)
    fill_plan(address_of(record), start, address_of(plan))
    numbers = plan.path.number[: plan.length + 1]
    chain = {tile(a, b) for a, b in pairwise(numbers)}
    assert (numbers[0], len(chain), pips(chain)) == (start, plan.length, plan.pips)
    assert chain <= hand
    return chain, plan.steps


def best_chain(hand, start):
    """The most tiles, and then the most pips, by trying every order."""
    best = (0, 0)
    for held in (held for held in hand if start in held):
        length, weight = best_chain(hand - {held}, other_half(held, start))
        best = max(best, (length + 1, weight + sum(held)))
    return best


def random_hands(highest, size, count):
    rng, tiles = random.Random(size), sorted(full_set(highest))
    return [(set(rng.sample(tiles, size)), rng.randint(0, highest)) for _ in range(count)]


@pytest.mark.parametrize(("highest", "size"), [(4, 8), (6, 10), (9, 12)])
def test_the_plan_is_the_best_chain_in_a_small_hand(highest, size):
    for hand, start in random_hands(highest, size, 60):
        chain, _ = planned(hand, start)
        assert (len(chain), pips(chain)) == best_chain(hand, start)


@pytest.mark.parametrize(("highest", "size"), [(12, 40), (15, 136)])
def test_the_plan_is_cut_short_in_a_huge_hand_and_is_still_long(highest, size):
    chains, steps = zip(*(planned(*case) for case in random_hands(highest, size, 30)), strict=True)
    assert max(steps) == MAX_STEPS
    assert np.median(list(map(len, chains))) >= 25
