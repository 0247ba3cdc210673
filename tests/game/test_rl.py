import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import PRESETS, any_rules, new_game, seeded
from pettingzoo.test import api_test, seed_test

import dominosim
from dominosim import Game, IllegalMoveError, InputError, View
from dominosim.rl import DominoEnv, decode, encode

pytestmark = pytest.mark.slow


def legal_actions(observation):
    return np.flatnonzero(observation["action_mask"]).tolist()


def assert_same(first, second):
    for key in ("observation", "action_mask"):
        np.testing.assert_array_equal(first[key], second[key])


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")
@pytest.mark.parametrize("preset", PRESETS)
def test_pettingzoos_own_tests_pass(preset):
    api_test(DominoEnv(preset), num_cycles=300)
    seed_test(lambda: DominoEnv(preset), num_cycles=50)


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(20)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_the_environment_is_the_game_seen_through_the_encoding(family, data, seed):
    rules, rng = data.draw(any_rules(family, most_rounds=2)), random.Random(seed)
    env, game = (
        DominoEnv(rules.preset, players=rules.players, options=rules.options),
        new_game(rules, seed=seed),
    )
    env.reset(seed=seed)
    while not game.over:
        assert env.agent_selection == f"player_{game.turn}"
        for seat in (game.turn, rng.randrange(rules.players)):
            observation = env.observe(f"player_{seat}")
            assert_same(observation, encode(game.view(seat)))
            assert env.observation_space(f"player_{seat}").contains(observation)
        view, actions = game.view(), legal_actions(env.last()[0])
        assert sorted(decode(view, action) for action in actions) == sorted(game.moves)
        action = rng.choice(actions)
        env.step(action)
        game.play(decode(view, action))
    assert list(env.rewards.values()) == [win - 1 / rules.sides for win in game.wins]
    assert sum(env.rewards.values()) == pytest.approx(0)
    assert tuple(info["score"] for info in env.infos.values()) == game.scores


@pytest.mark.parametrize("preset", ["muggins", "mexican-train"])
def test_observations_need_nothing_hidden_and_their_bounds_are_true(preset):
    """A view rebuilt from public events cannot hold what is hidden, and encodes the same."""
    game, env = Game(preset, players=3, options={"rounds": 1}, seed=5), DominoEnv(preset, players=3)
    narrowed = 0
    while not game.over:
        view = game.view()
        rebuilt = View.from_history(
            preset,
            players=3,
            options={"rounds": 1},
            seat=view.seat,
            hand=view.hand,
            history=view.history,
        )
        assert_same(encode(view), encode(rebuilt))
        bounds = encode(view)["observation"][env.sections["may_hold"]].reshape(3, -1)
        for offset, row in enumerate(bounds):
            hand = game.hands[(view.seat + offset) % 3]
            for number, most in enumerate(row):
                assert sum(number in tile for tile in hand) <= most <= len(hand)
                narrowed += most == 0
        game.play(game.ask("random"))
    assert narrowed


def sections_of(view):
    observation = encode(view)["observation"]
    env = DominoEnv(view.preset, players=view.players, options=view.options)
    return {name: observation[part].tolist() for name, part in env.sections.items()}


def test_a_line_observation_is_as_documented():
    view = View.from_history(
        "muggins",
        options={"set": 2, "hand": 2, "rounds": 3},
        seat=1,
        hand="0-0 1-0",
        history="0 plays 2-2; 1 draws; 1 plays 2-1@0",
        scores=[15, 25],
    )
    assert sections_of(view) == {
        "hand": [1, 1, 0, 0, 0, 0],
        "table": [0, 0, 0, 0, 1, 1],
        "played": [0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1],
        "ends": [0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0],
        "worth": [1, 4, 0, 0],
        "doubles": [0, 1, 0, 0],
        "spinners": [0, 1, 0, 0],
        "markers": [0, 0, 0, 0],
        "opening": [0, 0],
        "may_hold": [2, 2, 0, 1, 1, 1],
        "tile_counts": [2, 1],
        "scores": [25, 15],
        "outs": [0, 0],
        "turn": [0, 1],
        "boneyard": [1],
        "count": [5],
        "rounds_left": [2],
    }


def test_trains_and_their_actions_are_numbered_from_the_viewer():
    view = View.from_history(
        "mexican-train-standard",
        players=3,
        options={"set": 4, "hand": 2},
        seat=1,
        hand="4-1 0-0",
        history="0 draws; 0 passes",
    )
    sections = sections_of(view)
    assert (sections["markers"], sections["opening"]) == ([0, 0, 1, 0], [1, 1, 0])
    tile, places = 4 * 5 // 2 + 1, 4
    assert legal_actions(encode(view)) == [tile * places + 0]


def episode(env, choose):
    actions = []
    for _ in env.agent_iter():
        observation, _, over, _, _ = env.last()
        actions.append(None if over else choose(observation))
        env.step(actions[-1])
    return actions


def test_resets_run_through_the_deals_of_a_seed_and_agents_play_as_in_a_run():
    env = DominoEnv("muggins", players=3)
    for deal in range(3):
        env.reset(seed=None if deal else 9)
        game = Game("muggins", players=3, seed=9, deal=deal)
        while not game.over:
            action = env.ask("random")
            assert decode(game.view(), action) == game.ask("random")
            game.play(game.ask("random"))
            env.step(action)
        assert all(env.terminations.values())


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copied_environment_is_independent(duplicate):
    env = DominoEnv("five-up")
    env.reset(seed=1)
    twin = duplicate(env)
    first, second = (episode(each, lambda seen: legal_actions(seen)[0]) for each in (env, twin))
    assert first == second
    assert len(first) > 10


def test_a_policy_enters_a_run_through_the_encoding(tmp_path):
    def policy(observation):
        return legal_actions(observation)[-1]

    def agent(view, rng):
        return decode(view, policy(encode(view)))

    env = DominoEnv("muggins")
    env.reset(seed=3)
    while not any(env.terminations.values()):
        env.step(policy(env.last()[0]))
    dominosim.run("muggins", [agent, agent], games=1, seed=3, out=tmp_path, progress=False)
    scores = dominosim.load(tmp_path).games["score"].tolist()
    assert scores == [info["score"] for info in env.infos.values()]


def test_mistakes_are_named_and_change_nothing():
    env = DominoEnv("block", render_mode="ansi")
    with pytest.raises(IllegalMoveError, match="reset"):
        env.step(0)
    env.reset(seed=0)
    before = env.last()[0]
    masked = int(np.flatnonzero(before["action_mask"] == 0)[0])
    with pytest.raises(IllegalMoveError, match="masked out"):
        env.step(masked)
    with pytest.raises(IllegalMoveError, match="masked out"):
        decode(Game("block").view(), masked)
    for action in (None, -1, 56, 2**70, 1.0):
        with pytest.raises(InputError, match="from 0 to 55"):
            env.step(action)
    assert_same(env.last()[0], before)
    assert env.render() == str(Game("block"))
    with pytest.raises(InputError, match="render_mode"):
        DominoEnv("block", render_mode="rgb_array")
