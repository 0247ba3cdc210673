"""The lanes give the scalar engine's rows, bit for bit, from a deal or from any position."""

import os
import random
import subprocess

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from logged_games import EVERY_TABLE, any_rules, name_of, new_game, play_batch, rules_for, seeded
from positions import probe
from running import PAIR, PROGRAM, assert_same_rows, invoke, run

from dominosim import InputError
from dominosim._engine.contract import reckon
from dominosim._engine.lanes.setup import new_lanes
from dominosim._engine.lanes.table import LaneGames, LaneTable, unload
from dominosim._engine.line import lanes as line_lanes
from dominosim._engine.records import ENDINGS, Table, new_leftovers
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.train import lanes as train_lanes
from dominosim._game.bindings.memory import address_of, clone
from dominosim._game.bindings.steps import state_at
from dominosim._game.game import state_of
from dominosim._jit.intrinsics import at_address, call_at
from dominosim._jit.lanes import WIDTH, Lanes, bit_at, by_lane, count_bits, has_bit, scale, top_bit
from dominosim._jit.records import Record, address_in_memory, allocate

POLICIES = st.lists(st.sampled_from(PAIR), min_size=8, max_size=8)


def fits_lanes(rules):
    return resolve_rules(*rules[:3]).lanes_obstacle() is None


def assert_backends_agree(rules, agents, deals, seed):
    lanes, scalar = (
        play_batch(rules, agents, deals, seed, log="rounds", backend=backend)
        for backend in ("lanes", "scalar")
    )
    assert len(lanes["games"]["win"]) >= deals * rules.players
    for table in ("games", "rounds"):
        for name, column in scalar[table].items():
            np.testing.assert_array_equal(
                lanes[table][name], column, f"{table}.{name}", strict=True
            )


@pytest.mark.parametrize("rules", EVERY_TABLE, ids=name_of)
def test_every_preset_and_player_count(rules):
    for agents in (["greedy"], ["random"], PAIR):
        assert_backends_agree(rules, agents, 2 * WIDTH + 5, seed=rules.players)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["line", "train"])
@seeded(200)
@given(data=st.data(), agents=POLICIES, deals=st.integers(1, 70), seed=st.integers(0, 2**63 - 1))
def test_generated_rules_line_ups_seeds_and_counts(family, data, agents, deals, seed):
    rules = data.draw(any_rules(family))
    assume(fits_lanes(rules))
    assert_backends_agree(rules, agents, deals, seed)


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("all-fives", {"target": 0, "rounds": 1000}),
        ("muggins", {"target": 10_000, "set": 9, "hand": 27, "spinners": "all", "multiple": 3}),
        ("mexican-train", {"set": 15, "hand": 60, "rounds": 1000, "blank": 100}),
    ],
)
def test_scores_outgrow_a_lane_and_rows_outgrow_their_room(preset, options):
    assert_backends_agree(rules_for(preset, 2, options), PAIR, 9, seed=1)


_lanes_at, _table_at, _games_at = map(at_address, (LaneTable, Table, LaneGames))


@probe
def load_game(load: int, lanes: int, lane: int, game: int, random: int) -> None:
    state, plain = state_at(game), by_lane(_lanes_at(lanes))
    call_at(load, lanes, lane, state.shown.table, state.dealer.hidden)
    for seat in range(state.shown.table.rules.players):
        plain.streams[seat, lane] = state.dealer.streams[seat].state
        plain.random[seat, lane] = -(random >> seat & 1)


@probe
def play_on(play_round: int, lanes: int) -> None:
    call_at(play_round, lanes, _games_at(0), False)


@probe
def finish(lanes: int, lane: int, table: int) -> None:
    left = new_leftovers()
    unload(_lanes_at(lanes), lane, _table_at(table), left)
    reckon(_table_at(table), left)


@pytest.mark.slow
@pytest.mark.parametrize(("family", "kernels"), [("line", line_lanes), ("train", train_lanes)])
@seeded(40)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_lanes_go_on_from_any_positions_as_games_do(family, kernels, data, seed):
    rules, rng = data.draw(any_rules(family, sets=(3, 6, 9, 12))), random.Random(seed)
    assume(fits_lanes(rules))
    state, play_round = new_lanes(resolve_rules(*rules[:3]))
    lanes, expected = address_in_memory(state), []
    for lane in range(WIDTH):
        game, mask = new_game(rules, seed=seed, deal=lane), rng.getrandbits(rules.players)
        for _ in range(rng.randrange(3 * rules.options["hand"])):
            if not game.over:
                game.play(rng.choice(game.moves))
        load_game(kernels.load.address(), lanes, lane, address_of(state_of(game)), mask)
        start, round_id = clone(state_of(game).shown.table), game.round
        if game.over:
            continue
        while len(game.finished_rounds) == round_id:
            game.play(game.ask("random" if mask >> game.turn & 1 else "greedy"))
        expected.append((lane, start, game.finished_rounds[round_id]))
    play_on(play_round, lanes)
    for lane, table, last in expected:
        finish(lanes, lane, address_of(table))
        found = (tuple(each[: rules.players]) for each in (table.score, table.held, table.outs))
        assert (*found, ENDINGS[table.ending]) == (
            last.scores,
            last.tile_counts,
            last.outs,
            last.ending,
        )


class Numbers(Record):
    given: Lanes
    top: Lanes
    bits: Lanes
    single: Lanes
    scaled: Lanes
    third: Lanes


_numbers_at = at_address(Numbers)


@probe
def work_out(address: int) -> None:
    numbers = _numbers_at(address)
    value = numbers.given
    numbers.top, numbers.bits, numbers.single = (
        top_bit(value),
        count_bits(value),
        bit_at(value & 15),
    )
    numbers.scaled, numbers.third = scale(value, 21846), has_bit(value, 3)


def test_the_operations_on_lanes_agree_with_their_python_for_every_value():
    numbers, found = allocate(Numbers), []
    for block in np.arange(2**16, dtype=np.uint16).view(np.int16).reshape(-1, WIDTH):
        numbers.given = block
        work_out(address_in_memory(numbers))
        found.append(np.array(numbers.tolist()[1:]).T)
    expected = [
        (top_bit(n), count_bits(n), bit_at(n & 15), scale(n, 21846), has_bit(n, 3))
        for n in range(2**16)
    ]
    np.testing.assert_array_equal(np.concatenate(found), np.array(expected).astype(np.int16))


@pytest.mark.parametrize("wide", [True, False])
def test_auto_takes_lanes_where_they_apply_and_are_faster(monkeypatch, wide):
    monkeypatch.setattr("dominosim._runs.execution.HAS_WIDE_VECTORS", wide)
    assert run().to_dict()["backend"] == ("lanes" if wide else "scalar")
    assert run(backend="Lanes").backend == "lanes"
    others = [{"backend": "scalar"}, {"log": "moves"}, {"agents": ["greedy", "heuristic"]}]
    assert {run(**how).backend for how in others} == {"scalar"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run block greedy heuristic", "the agent heuristic"),
        ("run block greedy random --log moves", "--log moves"),
        ("advantage mexican-train greedy --rule opening=longest", "opening=longest"),
        ("compare muggins greedy random --rule spinners=all --rule set=12", "spinners=all"),
        ("tournament block greedy random easy", "the agent easy"),
        ("tune block --against greedy --win-rate 40%", "the agent bot"),
        ("optimize block heuristic", "the agent heuristic"),
        ("experiment study.toml", "the agent heuristic"),
    ],
)
def test_lanes_that_do_not_apply_are_refused_before_any_game(
    tmp_path, monkeypatch, capsys, command, cause
):
    monkeypatch.chdir(tmp_path)
    study = 'command = "advantage"\nrules = "block"\nsweep.agent = ["greedy", "heuristic"]'
    (tmp_path / "study.toml").write_text(study)
    assert invoke([*command.split(), "--backend=lanes"]) == 2
    assert f"because of {cause}" in capsys.readouterr().err
    assert not (tmp_path / "results").exists()


def test_a_run_goes_on_under_another_back_end(tmp_path):
    for games, backend in ((50, "scalar"), (150, "lanes"), (200, "scalar")):
        mixed = run(tmp_path / "mixed", rules="muggins", games=games, log="rounds", backend=backend)
    assert mixed == run(tmp_path / "whole", rules="muggins", log="rounds", backend="lanes")
    assert_same_rows(tmp_path / "mixed", tmp_path / "whole")
    with pytest.raises(InputError, match="Did you mean 'lanes'"):
        run(backend="lane")


@pytest.mark.slow
def test_two_kinds_of_processor_share_a_cache_and_play_alike(tmp_path):
    def play(number, **processor):
        words = ["run", "muggins", *PAIR, "--backend=lanes", "--log=rounds", "--games=200"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | processor
        command = [*PROGRAM, *words, f"--out={tmp_path / str(number)}"]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stderr

    kinds = [{}, {"NUMBA_CPU_NAME": "generic"}] * 2
    assert [b"Compiling" in play(n, **kind) for n, kind in enumerate(kinds)] == [1, 1, 0, 0]
    run(tmp_path / "scalar", rules="muggins", log="rounds", backend="scalar")
    for number in range(4):
        assert_same_rows(tmp_path / str(number), tmp_path / "scalar")
