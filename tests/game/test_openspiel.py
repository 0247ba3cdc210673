"""The presets as an OpenSpiel game."""

import pickle
from collections import Counter
from itertools import combinations

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts
from open_spiel.python.policy import TabularPolicy
from running import assert_same_rows, run
from scipy.stats import chisquare

from dominosim import Game, IllegalMoveError, InputError, Tile
from dominosim._engine.families import PRESETS
from dominosim.rl import encode
from dominosim.rl.openspiel import bot_agent, policy_agent

SHORT = {"line": "rounds=2", "train": "set=6 hand=5 rounds=2"}
TABLES = [
    *((name, 0, SHORT[Game(name).family]) for name in PRESETS),
    ("muggins", 3, "set=4 hand=3 target=40 spinners=all lead=trailer head_start=5"),
    ("draw", 2, "set=3 hand=3 draws=0 reserve=0 after_block=double target=12"),
    ("jamaican", 4, "set=3 hand=2 target=4"),
    ("mexican-train", 2, "set=5 hand=4 opening=longest starter=rotate rounds=3"),
]


def load(rules, players=0, options="", reward="win"):
    params = {"rules": rules, "players": players, "options": options, "reward": reward}
    return pyspiel.load_game("dominosim", params)


def step(state, rng):
    if state.is_chance_node():
        actions, chances = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(rng.choice(actions, p=chances))
    else:
        state.apply_action(rng.choice(state.legal_actions()))


def decisions(game, rng):
    state = game.new_initial_state()
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        step(state, rng)


@pytest.mark.parametrize(("rules", "players", "options"), TABLES)
def test_it_passes_openspiels_own_test(rules, players, options):
    for reward in ("win", "points"):
        game = load(rules, players, options, reward)
        pyspiel.random_sim_test(game, num_sims=1, serialize=reward == "win", verbose=False)


@pytest.mark.parametrize(("rules", "players", "options"), TABLES)
def test_it_follows_a_game_of_the_engine(rules, players, options):
    spiel, settings = load(rules, players, options), dict(w.split("=") for w in options.split())
    for seed in range(3):
        game = Game(rules, players=players or None, options=settings, seed=seed)
        game.playout("random")
        state = spiel.new_initial_state()
        for ended in game.finished_rounds:
            hands = [set(hand) for hand in ended.hands]
            for event in ended.history:
                if event.tile and event.seat >= 0:
                    hands[event.seat] ^= {event.tile}
            words = [str(tile) for hand in hands for tile in sorted(hand)]
            if "leads" in state.action_to_string(state.legal_actions()[0]):
                words.insert(0, f"seat {ended.history[0].seat} leads")
            for word in words:
                state.apply_action(state.string_to_action(word))
            for event in ended.history:
                if event.action == "play":
                    assert state.current_player() == event.seat
                    mask = encode(state.view())["action_mask"]
                    assert state.legal_actions_mask() == mask.tolist()
                    state.apply_action(state.string_to_action(f"{event.tile}@{event.place}"))
                elif event.action == "draw":
                    state.apply_action(state.string_to_action(str(event.tile)))
        assert state.is_terminal()
        assert state.view(0).scores == game.scores
        assert np.subtract(game.wins, state.returns()) == pytest.approx(np.mean(game.wins))


@pytest.mark.parametrize(
    ("rules", "needs_double"), [("block", False), ("mexican-train", True)], ids=["any", "a double"]
)
def test_each_deal_has_one_path_and_the_same_chance(rules, needs_double):
    def chances(state, dealt):
        if dealt == 4:
            return [1.0]
        outcomes = state.chance_outcomes()
        return [p * rest for a, p in outcomes for rest in chances(state.child(a), dealt + 1)]

    tiles = [Tile(high, low) for high in range(4) for low in range(high + 1)]
    fours = [f for f in combinations(tiles, 4) if not needs_double or any(t.is_double for t in f)]
    found = chances(load(rules, 2, "set=3 hand=2").new_initial_state(), 0)
    assert found == pytest.approx([1 / (6 * len(fours))] * 6 * len(fours))


@pytest.mark.parametrize(("rules", "players", "options"), [TABLES[0], *TABLES[-5:]])
def test_a_resampled_state_looks_the_same_and_can_be_reached(rules, players, options):
    game, rng, others = load(rules, players, options), np.random.default_rng(1), 0
    for state in decisions(game, rng):
        seat = int(rng.integers(game.num_players()))
        twin, again = state.resample_from_infostate(seat, rng.random), game.new_initial_state()
        assert twin.information_state_string(seat) == state.information_state_string(seat)
        assert twin.observation_tensor(seat) == state.observation_tensor(seat)
        for action in twin.history():
            again.apply_action(action)
        assert str(again) == str(twin)
        others += str(twin) != str(state)
    assert others


def test_resampling_is_uniform_over_the_hidden_hands():
    rng = np.random.default_rng(0)
    state = next(decisions(load("block", 2, "set=2 hand=2"), rng))
    seen = Counter(str(state.resample_from_infostate(0, rng.random)) for _ in range(300))
    assert len(seen) == 6
    assert chisquare([*seen.values()]).pvalue > 0.001


def test_an_information_state_recalls_all_that_its_seat_saw_and_did():
    game, rng = load("draw", 2, "set=2 hand=1 reserve=0 rounds=2"), np.random.default_rng(0)
    paths = {}
    for _ in range(150):
        seen = [(), ()]
        for state in decisions(game, rng):
            seat, known = state.current_player(), state.information_state_string()
            assert paths.setdefault(known, seen[seat]) == seen[seat]
            seen[seat] += (known,)


def test_a_game_and_a_state_can_be_pickled():
    game = load("block", 2, "set = 3, hand=3, target=1,000")
    state = next(decisions(game, np.random.default_rng(0)))
    assert str(pickle.loads(pickle.dumps(game))) == str(game)
    assert pickle.loads(pickle.dumps(state)).legal_actions() == state.legal_actions()
    assert state.view().options["target"] == 1000


def test_mistakes_are_named():
    with pytest.raises(InputError, match="Did you mean 'hand'"):
        load("block", 2, "hnad=3")
    with pytest.raises(InputError, match="set=3 hand=3"):
        load("block", 2, "hand")
    state = next(decisions(load("block"), np.random.default_rng(0)))
    with pytest.raises(IllegalMoveError, match="legal"):
        state.apply_action(1)


def test_a_tabular_policy_plays_in_a_run_as_it_does_in_openspiel():
    game = load("block", 2, "set=2 hand=2")
    policy = TabularPolicy(game)
    for row, mask in zip(policy.action_probability_array, policy.legal_actions_mask, strict=True):
        row[:] = np.arange(len(row)) == np.flatnonzero(mask)[-1]

    def last(view, rng):
        return max(view.moves, key=lambda move: (move.tile, move.place))

    ours, theirs = (
        run(agents=[agent, "random"], options={"set": 2, "hand": 2}, games=60).players
        for agent in (last, policy_agent(policy))
    )
    assert list(ours.score) == list(theirs.score)


@pytest.mark.parametrize("rules", ["muggins", "mexican-train"])
def test_its_search_plays_the_same_games_on_any_threads(rules, tmp_path):
    def search(game, seat, seed):
        rng = np.random.RandomState(seed)
        return ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 3, random_state=rng)

    how = {"rules": rules, "options": {"set": 4, "hand": 4, "rounds": 2}, "log": "moves"}
    for threads in (1, 2):
        agents = [bot_agent(search), "greedy"]
        run(tmp_path / str(threads), agents=agents, games=4, threads=threads, **how)
    assert_same_rows(tmp_path / "1", tmp_path / "2")


def test_our_agents_can_be_asked_there():
    state = next(decisions(load("mexican-train"), np.random.default_rng(0)))
    move = state.view().ask("greedy")
    assert state.action_to_string(state.ask("greedy")) == f"{move.tile}@{move.place}"
