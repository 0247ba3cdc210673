import copy
import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, new_game, seeded

from dominosim import AgentError, Game, IllegalMoveError, InputError
from dominosim.rl import DominoEnv, DominoVectorEnv, decode, encode

SHORT = {"options": {"rounds": 1}}


def shuffler(view, rng):
    return rng.choice(view.moves)


def any_legal(observations, rng):
    masks = observations["action_mask"]
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


def row(observations, index):
    return {key: rows[index] for key, rows in observations.items()}


def margin(game, seat):
    sides = 2 if game.options.get("teams") else game.players
    others = [score for other, score in enumerate(game.scores) if other % sides != seat % sides]
    return (game.scores[seat] - np.mean(others)) * (1 if game.family == "line" else -1)


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(20)
@given(
    data=st.data(),
    opponents=st.sampled_from(["random", "greedy", shuffler, None]),
    reward=st.sampled_from(["win", "points"]),
    seed=st.integers(0, 2**32),
)
def test_each_episode_is_its_deal_seen_through_the_encoding(family, data, opponents, reward, seed):
    rules, rng = data.draw(any_rules(family, (2, 4, 6, 9), 2)), np.random.default_rng(seed)
    table = {"players": rules.players, "options": rules.options, "action_points": bool(seed % 2)}
    env = DominoVectorEnv(rules.preset, 3, opponents=opponents, reward=reward, **table)

    def reach_learner(game, seat):
        while opponents and not game.over and game.turn != seat:
            game.play(game.ask(opponents))
        return game

    def start(index):
        deal = int(info["deal"][index])
        assert deal not in dealt
        dealt.add(deal)
        paid[index] = 0
        games[index] = reach_learner(new_game(rules, seed=seed, deal=deal), deal % rules.players)
        assert not games[index].over

    games, dealt, paid, finished = {}, set(), np.zeros((3, rules.players)), 0
    observations, info = env.reset(seed=seed)
    [*map(start, range(3))]
    while finished < 4:
        actions, movers = any_legal(observations, rng), info["seat"]
        observations, rewards, over, cut_short, info = env.step(actions)
        assert not cut_short.any()
        for index, game in games.items():
            seat = info["seat"][index]
            if game.over:
                start(index)
                assert rewards[index] == 0
            else:
                game.play(decode(game.view(), actions[index]))
                reach_learner(game, seat)
            game = games[index]
            assert (
                seat == info["deal"][index] % rules.players
                if opponents
                else game.turn in (seat, None)
            )
            expected = encode(game.view(seat), action_points=table["action_points"])
            np.testing.assert_equal(row(observations, index), expected)
            assert env.single_observation_space.contains(expected)
            assert over[index] == info["_score"][index] == game.over
            if opponents:
                paid[index, seat] += rewards[index]
            else:
                paid[index] += info["rewards"][index]
                assert rewards[index] == info["rewards"][index, movers[index]]
            if game.over:
                finished += 1
                assert info["score"][index] == game.scores[seat]
                for each in [seat] if opponents else range(rules.players):
                    due = (
                        game.wins[each] - 1 / rules.sides if reward == "win" else margin(game, each)
                    )
                    assert paid[index, each] == pytest.approx(due)
            elif reward == "win":
                assert not paid[index].any()


@pytest.mark.parametrize("reward", ["win", "points"])
def test_self_play_gives_what_the_single_environment_does(reward):
    settings = {"players": 3, "reward": reward, "action_points": True}
    many, one = (
        DominoVectorEnv("muggins", 1, opponents=None, **settings),
        DominoEnv("muggins", **settings),
    )
    (observations, info), rng = many.reset(seed=5), np.random.default_rng(0)
    one.reset(seed=5)
    owed = np.zeros(3)
    while not any(one.terminations.values()):
        seat, (seen, since_last_turn, *_) = info["seat"][0], one.last()
        np.testing.assert_equal(row(observations, 0), seen)
        assert since_last_turn == pytest.approx(owed[seat])
        actions = any_legal(observations, rng)
        one.step(actions[0])
        observations, _, _, _, info = many.step(actions)
        assert info["rewards"][0].tolist() == [*one.rewards.values()]
        owed[seat] = 0
        owed += info["rewards"][0]
    assert info["_score"].all()


def test_an_actions_points_are_those_of_its_move():
    view, part = Game("muggins", seed=1).view(), DominoEnv("muggins", action_points=True).sections
    seen = encode(view, action_points=True)
    points = seen["observation"][part["action_points"]]
    legal = np.flatnonzero(seen["action_mask"])
    assert points[legal].tolist() == [view.points(decode(view, action)) for action in legal]
    assert points[legal].sum() == points.sum() > 0
    np.testing.assert_equal(seen["observation"][:183], encode(view)["observation"])


def episodes_in(env, wanted=12):
    """By deal, the last observation, the reward and the score of a fixed policy."""
    (observations, info), found = env.reset(seed=2), {}
    while not found.keys() >= set(range(wanted)):
        observations, rewards, over, _, info = env.step(observations["action_mask"].argmax(axis=1))
        final = info.get("final_info", info)
        for index in np.flatnonzero(over):
            last = info["final_obs"][index] if "final_obs" in info else row(observations, index)
            found[final["deal"][index]] = (last, rewards[index], final["score"][index])
        if env.autoreset_mode.value == "Disabled" and over.any():
            with pytest.raises(IllegalMoveError, match="autoreset is disabled"):
                env.step(np.zeros(env.num_envs, int))
            observations, info = env.reset(options={"reset_mask": over})
            assert info["_deal"].tolist() == over.tolist()
        assert observations in env.observation_space
    return [found[deal] for deal in range(wanted)]


@pytest.mark.parametrize("mode", gymnasium.vector.AutoresetMode)
def test_every_autoreset_mode_and_size_plays_the_same_episodes(mode):
    env = DominoVectorEnv("muggins", 5, autoreset_mode=mode, **SHORT)
    assert env.metadata["autoreset_mode"] is mode
    np.testing.assert_equal(episodes_in(env), episodes_in(DominoVectorEnv("muggins", 1, **SHORT)))


def test_gymnasiums_wrappers_take_it():
    wrappers = gymnasium.wrappers.vector
    env = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(DominoVectorEnv("block", 4)))
    (observations, _), rng, ended = env.reset(seed=0), np.random.default_rng(0), []
    while len(ended) < 8:
        observations, rewards, over, _, infos = env.step(any_legal(observations, rng))
        assert ["score" in info for info in infos] == over.tolist()
        ended += [infos[index]["episode"]["r"] - rewards[index] for index in np.flatnonzero(over)]
    assert not any(ended)


def test_mistakes_are_named_and_change_nothing():
    env, twin = DominoVectorEnv("muggins", 3), DominoVectorEnv("muggins", 3)
    with pytest.raises(IllegalMoveError, match="Call reset"):
        env.step([0, 0, 0])
    masks = env.reset(seed=1)[0]["action_mask"]
    legal = masks.argmax(axis=1)
    with pytest.raises(IllegalMoveError, match="in game 2 is masked out"):
        env.step([*legal[:2], masks[2].argmin()])
    with pytest.raises(InputError, match="from 0 to 111, not -1"):
        env.step([*legal[:2], -1])
    for actions in (legal[:2], legal * 1.0, None):
        with pytest.raises(InputError, match="3 whole numbers"):
            env.step(actions)
    with pytest.raises(InputError, match="one seed"):
        env.reset(seed=[1, 2, 3])
    with pytest.raises(InputError, match="3 booleans"):
        env.reset(options={"reset_mask": [1, 0, 1]})
    twin.reset(seed=1)
    np.testing.assert_equal(env.step(legal), twin.step(legal))
    for wrong in ({"num_envs": 0}, {"num_envs": 10**9}, {"reward": "x"}, {"autoreset_mode": "x"}):
        with pytest.raises(InputError):
            DominoVectorEnv("muggins", **{"num_envs": 1} | wrong)


def test_a_failing_opponent_is_named_and_ends_the_games():
    def divider(view, rng):
        return 1 / 0

    env = DominoVectorEnv("muggins", 8, opponents=divider)
    with pytest.raises(AgentError, match="divider failed: ZeroDivisionError"):
        env.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="Call reset"):
        env.step(np.zeros(8, int))


DUPLICATES = [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


@pytest.mark.parametrize("duplicate", DUPLICATES)
def test_a_copy_of_a_seeded_environment_has_the_same_future(duplicate):
    env = DominoVectorEnv("five-up", 6, opponents="random", reward="points", options={"rounds": 2})
    observations, twins = env.reset(seed=3)[0], []
    for _ in range(25):
        twins = [*twins[:3], duplicate(env)]
        actions = observations["action_mask"].argmax(axis=1)
        observations, *rest = env.step(actions)
        for twin in twins:
            np.testing.assert_equal(twin.step(actions), (observations, *rest))


def first_hand(env, seed=None):
    if isinstance(env, DominoEnv):
        env.reset(seed=seed)
        return env.last()[0]["observation"].tobytes()
    return env.reset(seed=seed)[0]["observation"].tobytes()


@pytest.mark.parametrize("make", [DominoEnv, lambda rules: DominoVectorEnv(rules, 2)])
def test_any_seed_is_taken_and_copies_of_an_unseeded_environment_deal_their_own_tiles(make):
    env = make("mexican-train")
    for _ in range(2):  # before its first reset, and after
        twins = [duplicate(env) for duplicate in DUPLICATES]
        assert len({first_hand(each) for each in (*twins, env)}) == 3
    seeds = [0, 2**63 - 1, 2**63, 2**64, 10**5000]
    hands = [first_hand(env, seed) for seed in seeds]
    assert len(set(hands)) == len(seeds)
    assert hands == [first_hand(make("mexican-train"), seed) for seed in seeds]
    assert first_hand(env, np.uint64(2**63)) == hands[2]
    assert first_hand(copy.deepcopy(env)) == first_hand(env) != hands[2]
    with pytest.raises(InputError, match="seed must be"):
        env.reset(seed=-1)


def test_a_seed_gives_a_game_the_same_deal_whichever_others_are_reset_with_it():
    env = DominoVectorEnv("muggins", 4)
    first, info = env.reset(seed=1)
    last = {"reset_mask": np.arange(4) == 3}
    again, same = env.reset(seed=1, options=last)
    assert [*same["deal"]] == [*info["deal"]] == [0, 1, 2, 3]
    np.testing.assert_equal(again, first)
    assert [*env.reset(options={"reset_mask": np.arange(4) == 0})[1]["deal"]] == [4, 1, 2, 3]
    env.reset(seed=1, options=last)
    assert [*env.reset(options=last)[1]["deal"]] == [4, 1, 2, 5]
