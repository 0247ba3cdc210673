"""Steps per CPU second of the environments, beside OpenSpiel's block dominoes.

A step is one tile: reading the mover's observation and legal actions, choosing one, and playing it.
Dealing, the ends of episodes and an opponent's moves are in the time but not in the count. Single
games choose at random, and vectors take the first legal action. OpenSpiel is driven through its
bare state API, which is its fastest.
"""

import random
import statistics
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from dominosim.rl import DominoEnv, DominoVectorEnv

Episode = Callable[[], int]


def dominosim_episode(rules: str, opponent: str | None = None) -> Episode:
    env, rng = DominoEnv(rules), random.Random(0)
    env.reset(seed=0)

    def episode() -> int:
        env.reset()
        steps = 0
        for name in env.agent_iter():
            if opponent and name != "player_0" and not env.terminations[name]:
                env.step(env.ask(opponent))
                continue
            observation, _, over, _, _ = env.last()
            env.step(None if over else rng.choice(observation["action_mask"].nonzero()[0]))
            steps += not over
        return steps

    return episode


def vector_step(rules: str, opponent: str | None = None) -> Episode:
    env = DominoVectorEnv(rules, 1024, opponents=opponent)
    seen = env.reset(seed=0)[0]

    def step() -> int:
        nonlocal seen
        seen, _, over, _, _ = env.step(seen["action_mask"].argmax(axis=1))
        return len(over) - int(over.sum())  # each of those spends a step on its reset

    return step


def openspiel_episode(observe: bool = True) -> Episode:
    import_module("open_spiel.python.games")  # registers the game
    game, rng = import_module("pyspiel").load_game("python_block_dominoes"), random.Random(0)

    def episode() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.chance_outcomes())[0])
            else:
                if observe:
                    state.observation_tensor()
                state.apply_action(rng.choice(state.legal_actions()))
                steps += 1
        return steps

    return episode


def _steps_per_second(episode: Episode, seconds: float) -> float:
    start, steps = time.thread_time(), 0
    while (spent := time.thread_time() - start) < seconds:
        steps += episode()
    return steps / spent


def measure(seconds: float = 1.0, repeats: int = 5) -> dict[str, float]:
    """The median steps per CPU second of each environment. OpenSpiel's needs the bench extra."""
    episodes = {
        f"dominosim {rules}": dominosim_episode(rules)
        for rules in ("block", "muggins", "mexican-train")
    }
    episodes["dominosim muggins against greedy"] = dominosim_episode("muggins", "greedy")
    episodes["vector muggins against greedy"] = vector_step("muggins", "greedy")
    episodes |= {f"vector {rules}": vector_step(rules) for rules in ("block", "mexican-train")}
    if find_spec("pyspiel"):
        episodes["OpenSpiel block"] = openspiel_episode()
    for episode in episodes.values():
        episode()  # compiles
    # In turns, so that a busy spell on the machine slows all alike.
    laps = [[_steps_per_second(e, seconds) for e in episodes.values()] for _ in range(repeats)]
    return dict(zip(episodes, map(statistics.median, zip(*laps, strict=True)), strict=True))


if __name__ == "__main__":
    speeds = measure()
    for name, speed in speeds.items():
        print(f"{name:<34} {speed:>9,.0f} steps a second")
    one, many = (speeds[f"{kind} muggins against greedy"] for kind in ("dominosim", "vector"))
    print(f"vector over single, against greedy: {many / one:.1f}")
    if "OpenSpiel block" in speeds:
        for kind in ("dominosim", "vector"):
            ratio = speeds[f"{kind} block"] / speeds["OpenSpiel block"]
            print(f"{kind} over OpenSpiel, on block: {ratio:.1f}")
