"""Beliefs about the hidden tiles: what the history proves, and what the plays suggest."""

from collections import Counter

import numba
import numpy as np
import pytest
from positions import choices, moments, probe, spread_out
from worlds import SMALL_GAMES, exact_worlds

import dominosim
from dominosim import Game, InputError, View, kit
from dominosim._engine.records import Hidden
from dominosim._engine.rng import new_rng
from dominosim._engine.rulebook import resolve_rules
from dominosim._game.beliefs import network_for
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import view_at
from dominosim._game.protocol import answer
from dominosim._inference.proved.sampler import fill_hidden, next_filling, start_sampler
from dominosim._inference.suggested.likelihood import weigh_seat
from dominosim._jit.records import dtype_of
from dominosim._network.network import Network
from dominosim._network.scrutiny import FOR_BELIEFS, _gain, new_scrutiny, start_scrutiny

pytestmark = pytest.mark.slow

# Seat 1 covers a 3 with another tile. It would have laid the 3-3, had it held that.
COVERED = {
    "rules": "dominican",
    "seat": 0,
    "hand": "5-5 4-4 4-1 2-0 1-0",
    "history": "0 plays 6-6; 1 plays 6-5; 2 plays 6-4; 3 plays 5-1; 0 plays 4-3; 1 plays 3-2; "
    "2 plays 2-2; 3 plays 1-1",
}


def others(view):
    return [seat for seat in range(view.players) if seat != view.seat]


@pytest.mark.parametrize("game", ["line, two draws", "line, four players", "train, heaviest"])
def test_without_reading_they_are_the_chances_that_brute_force_gives(game):
    for moment in spread_out(moments(SMALL_GAMES[game], 2), 4):
        worlds, beliefs = exact_worlds(moment), moment.view.beliefs(reads=False, samples=20_000)
        for seat in others(moment.view):
            held = Counter()
            for world, ways in worlds.items():
                held.update({f"{max(t)}-{min(t)}": ways / worlds.total() for t in world[seat]})
            expected = [held[tile] for tile in beliefs.index]
            assert beliefs[seat].tolist() == pytest.approx(expected, abs=0.03)


@probe
def _weigh_even_worlds(
    address: int, network: Network, worlds: list[Hidden], weights: list[float]
) -> None:
    view, scrutiny, rng = view_at(address), new_scrutiny(), new_rng()
    reader = scrutiny.reader
    start_sampler(view, reader.sampler)
    start_scrutiny(view, view.table.turn, network, FOR_BELIEFS, scrutiny)
    rng.state = 1
    for index in range(len(worlds)):
        next_filling(reader.sampler, rng)
        fill_hidden(view, reader.sampler.slots, reader.sampler.filling, worlds[index])
        weights[index] = 1.0
        for seat in range(view.table.rules.players):
            weigh_seat(reader.evidence, reader.sampler, seat, reader.seat[seat])
            weights[index] *= reader.seat[seat].total
        weights[index] *= _gain(scrutiny) if scrutiny.plays else 1.0


@pytest.mark.parametrize(
    ("rules", "options"),
    [("muggins", {}), ("dominican", {}), ("mexican-train", {"set": 6, "hand": 5})],
)
def test_the_chain_of_swaps_gives_each_world_the_weight_of_its_likelihood(rules, options):
    resolved, furthest = resolve_rules(rules, None, options), 0
    for view in spread_out((v for v in choices(resolved, 3) if len(v.history) > 7), 4):
        worlds, weights = np.zeros(60_000, dtype_of(Hidden)), np.zeros(60_000)
        _weigh_even_worlds(address_of(view._record), network_for(resolved, True), worlds, weights)
        read, even = (view.beliefs(reads=reads, samples=30_000) for reads in (True, False))
        a, b = np.array([[*map(int, tile.split("-"))] for tile in read.index]).T
        for seat in others(view):
            held = worlds["hands"]["suit"][:, seat, a] >> b & 1
            expected = np.average(held, axis=0, weights=weights)
            # A few of the even worlds may have most of the weight.
            error = 0.02 + 2 * np.sqrt((weights**2).sum()) / weights.sum()
            assert np.abs(read[seat] - expected).max() < error < 0.17
        furthest = max(furthest, (read - even).abs().max(axis=None))
    assert furthest > 0.1


def test_a_seat_that_covers_a_number_seldom_holds_its_double():
    view = View.from_history(**COVERED)
    read, even = (
        view.beliefs(reads=reads, samples=10_000).loc["3-3", 1] for reads in (True, False)
    )
    assert read < 0.6 * even
    rng = np.random.default_rng(0)
    held = np.mean([(3, 3) in view.sample(rng, reads=True).hands[1] for _ in range(1000)])
    assert held == pytest.approx(read, abs=0.045)


@pytest.mark.parametrize("rules", ["muggins", "dominican", "mexican-train"])
def test_they_add_up_and_owe_nothing_to_the_real_hands(rules):
    for view in spread_out(choices(resolve_rules(rules)), 3):
        beliefs, twin = view.beliefs(samples=200), view.sample(5).view(view.seat)
        assert [*beliefs.columns] == [*others(view), "boneyard"]
        assert np.allclose(beliefs.sum(axis=1), 1)
        assert np.allclose(beliefs.sum()[:-1], [view.tile_counts[seat] for seat in others(view)])
        assert beliefs.equals(twin.beliefs(samples=200))
    assert not beliefs.equals(view.beliefs(samples=200, seed=1))


def test_reading_comes_nearer_the_real_hands_of_good_players():
    errors = np.zeros(2)
    for seed in range(40):
        game = Game("dominican", seed=seed)
        while len(game.history) < 12 and not game.round:
            game.play(game.ask("neural"))
        view = game.view()
        for index, reads in enumerate((True, False)):
            beliefs = view.beliefs(reads=reads, samples=500)
            for seat in others(view):
                held = beliefs.index.isin([*map(str, game.hands[seat])])
                errors[index] += ((beliefs[seat] - held) ** 2).sum()
    assert errors[0] < 0.95 * errors[1]


def test_the_protocol_gives_them_only_when_asked():
    assert "beliefs" not in answer(COVERED, "greedy")
    told = answer(COVERED | {"beliefs": True, "seed": 4}, "greedy")["beliefs"]
    assert told == View.from_history(**COVERED).beliefs(seed=4).rename(columns=str).T.to_dict()


def test_the_kit_reads_as_a_view_does():
    @numba.njit
    def believer(view, rng, network=kit.NETWORK):
        kit.set_value(view, 0, kit.beliefs(kit.reader(network, view), rng, 10_000)[1, 3, 3])
        kit.set_value(view, 1, kit.move_policy(network, view).sum())
        return 0

    view = View.from_history(**COVERED)
    values = view.values(believer)
    expected = view.beliefs(samples=10_000).loc["3-3", 1]
    assert [values[move] for move in view.moves[:2]] == pytest.approx([expected, 1], abs=0.03)


def test_the_picture_has_a_panel_for_each_hand():
    figure = dominosim.plots.beliefs(View.from_history(**COVERED).beliefs(), names={1: "$East$"})
    titles = [axes.get_title() for axes in figure.axes[:3]]
    assert titles == [r"\$East\$: 5 tiles", "seat 2: 5 tiles", "seat 3: 5 tiles"]


@pytest.mark.parametrize("wrong", [{"samples": 0}, {"samples": 10**7}, {"reads": "no"}])
def test_bad_arguments_are_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        Game("muggins").view().beliefs(**wrong)
