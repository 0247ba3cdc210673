"""`rl.batched`: a policy that is asked about many games at once."""

import numpy as np
import pytest
from running import assert_same_rows, printed, run

from dominosim import AgentError, Game, InputError, StorageError
from dominosim.rl import batched, decode, encode


def hashing(observations, masks):
    """Every part of the observation sways it, in whole numbers that no rounding touches."""
    key = observations.astype(np.int64) @ np.arange(observations.shape[1]) ** 2
    return ((key[:, None] * (1 + np.arange(masks.shape[1])) % 1009 + 1) * masks).argmax(axis=1)


def last_legal(observations, masks):
    return (masks * (1 + np.arange(masks.shape[1]))).argmax(axis=1)


def singly(policy, **how):
    def agent(view, rng):
        seen = encode(view, **how)
        return decode(view, policy(seen["observation"][None], seen["action_mask"][None])[0])

    agent.__name__ = policy.__name__
    return agent


def shuffler(view, rng):
    return rng.choice(view.moves)


@pytest.mark.parametrize(
    ("rules", "games", "others", "how"),
    [
        ("muggins", 130, ["random"], {"action_points": True}),  # more rows than the first room
        ("block", 30, [], {}),
        ("partnership", 12, ["greedy", shuffler, last_legal], {}),
        ("mexican-train", 12, [last_legal, "random"], {}),
    ],
)
def test_its_rows_are_those_of_the_policy_asked_singly(tmp_path, rules, games, others, how):
    for name, make in ("many", lambda *p, **k: batched(*p, batch_size=7, **k)), ("one", singly):
        agents = [make(hashing, **how), *(make(a) if a is last_legal else a for a in others)]
        lineup = agents if others else agents * 2
        run(tmp_path / name, rules=rules, agents=lineup, games=games, log="moves", threads=2)
    assert_same_rows(tmp_path / "many", tmp_path / "one")


def test_it_is_asked_about_hundreds_of_positions_in_batches_of_one_shape():
    def policy(observations, masks):
        shapes.add((observations.shape, observations.dtype.name, masks.shape, masks.dtype.name))
        distinct.append(len(np.unique(observations, axis=0)))
        return masks.argmax(axis=1)

    shapes, distinct = set(), []
    run(rules="block", agents=[batched(policy), "greedy"], games=2000, threads=1)
    assert np.median(distinct) > 200
    game = Game("block")
    assert game.ask(batched(policy)) in game.moves
    assert shapes == {((256, 161), "float32", (256, 56), "int8")}


def test_a_file_names_one_for_any_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "from dominosim import rl\nagent = rl.batched(lambda seen, masks: masks.argmax(1))\n"
    (tmp_path / "mine.py").write_text(source)
    assert "passes at 5 positions" in printed(
        "check-agent", "mine.py:agent", "block", "--positions", "5"
    )
    words = ("tournament", "block", "mine.py:agent", "greedy", "--out", "league", "--games")
    assert "20 games at one table" in printed(*words, "20")
    assert "40 games at one table" in printed(*words, "40")


@pytest.mark.parametrize(
    ("policy", "complaint"),
    [
        (lambda seen, masks: masks.argmin(axis=1), "is masked out"),
        (lambda seen, masks: masks * 1.0, "one whole number for each of its 256 rows"),
        (lambda seen, masks: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_failing_policy_is_named(policy, complaint):
    with pytest.raises(AgentError, match=rf"<lambda> failed in game \d+ of seed 0: .*{complaint}"):
        run(agents=[batched(policy), "greedy"])
    with pytest.raises(AgentError, match=complaint):
        Game("block").ask(batched(policy))


def test_a_failing_opponent_is_named():
    def divider(view, rng):
        return 1 / 0

    with pytest.raises(AgentError, match=r"divider failed in game \d+ of seed 0: ZeroDivision"):
        run(agents=[batched(last_legal), divider])
    with pytest.raises(InputError, match="A policy is a function"):
        batched("greedy")


def test_a_stored_run_knows_the_policy_and_its_weights(tmp_path):
    def with_weights(weights):
        def policy(observations, masks):
            return (masks * weights).argmax(axis=1)

        return batched(policy)

    rising = 1 + np.arange(56)
    run(tmp_path, agents=[with_weights(rising), "greedy"], games=10)
    run(tmp_path, agents=[with_weights(rising.copy()), "greedy"], games=20)
    with pytest.raises(StorageError, match="'policy' has been edited"):
        run(tmp_path, agents=[with_weights(rising * 2), "greedy"], games=30)


def test_a_pytorch_model_is_known_by_its_numbers(tmp_path):
    torch = pytest.importorskip("torch")

    def with_seed(seed):
        torch.manual_seed(seed)
        model = torch.nn.Linear(161, 56)

        @torch.no_grad()
        def policy(observations, masks):
            logits = model(torch.from_numpy(observations))
            return logits.masked_fill(torch.from_numpy(masks) == 0, -1e9).argmax(1)

        return batched(policy)

    first, alike, other = map(with_seed, (0, 0, 1))
    run(tmp_path, agents=[first, "greedy"], games=10)
    assert run(tmp_path, agents=[alike, "greedy"], games=20).games == 20
    with pytest.raises(StorageError, match="has been edited"):
        run(tmp_path, agents=[other, "greedy"], games=30)
