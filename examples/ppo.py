"""Masked PPO on the CPU: train against `greedy`, then enter a tournament.

pip install "dominosim[ppo]"
python ppo.py
"""

import argparse
import time

import numpy as np
import torch
from torch import nn

import dominosim
from dominosim import rl

ENVS, STEPS, MINIBATCH, EPOCHS = 1024, 32, 2048, 2
DISCOUNT, TRACE, CLIP, ENTROPY, RATE = 0.9, 0.8, 0.2, 0.01, 1e-3
POINTS = 20  # about one good play; rewards are in this unit
# Training, the checks on its progress and the tournament each have deals of their own.
TRAINING_SEED, CHECKING_SEED, FINAL_SEED = 0, 1, 2
# What brings each section of raw counts to about 1.
SIZES = {
    **dict.fromkeys(["worth", "may_hold", "tile_counts"], 7),
    **dict.fromkeys(["boneyard", "count", "action_points"], POINTS),
    **dict.fromkeys(["scores", "outs", "rounds_left"], 1000),
}


class Network(nn.Module):
    def __init__(self, env, width=128):
        super().__init__()
        scale = torch.ones(env.single_observation_space["observation"].shape)
        for name, size in SIZES.items():
            scale[env.sections[name]] = 1 / size
        self.register_buffer("scale", scale)
        self.points = env.sections["action_points"]
        self.body = nn.Sequential(
            nn.Linear(len(scale), width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.policy, self.value = nn.Linear(width, env.single_action_space.n), nn.Linear(width, 1)
        # One weight, from zero, lets what is learned about points apply to every action.
        self.greed = nn.Parameter(torch.zeros(()))

    def forward(self, observations, masks):
        """The log chance of each action, and the value of the position."""
        hidden = self.body(observations * self.scale)
        logits = self.policy(hidden) + self.greed * observations[:, self.points]
        return logits.masked_fill(masks == 0, -1e9).log_softmax(1), self.value(hidden)[:, 0]


def as_agent(network):
    @torch.no_grad()
    def ppo(observations, masks):
        return network(torch.from_numpy(observations), torch.from_numpy(masks))[0].argmax(1)

    return rl.batched(ppo, action_points=True)


def tensors(seen):
    return torch.from_numpy(seen["observation"]), torch.from_numpy(seen["action_mask"])


@torch.no_grad()
def collect(env, network, seen):
    """Play `STEPS` steps. Return the columns to learn from, and the latest observation."""
    steps, outcomes = [], []
    for _ in range(STEPS):
        log_chances, value = network(*tensors(seen))
        action = (log_chances - torch.rand_like(log_chances).log().neg().log()).argmax(1)
        steps.append((*tensors(seen), action, log_chances.gather(1, action[:, None])[:, 0], value))
        seen, reward, over, _, _ = env.step(action.numpy())
        outcomes.append((torch.from_numpy(reward / POINTS).float(), torch.from_numpy(~over)))
    advantage, following, rows = 0, network(*tensors(seen))[1], []
    for (*step, value), (reward, goes_on) in zip(steps[::-1], outcomes[::-1], strict=True):
        advantage = reward - value + DISCOUNT * goes_on * (following + TRACE * advantage)
        rows.append((*step, advantage, advantage + value))
        following = value
    return [torch.cat(column) for column in zip(*rows, strict=True)], seen


def improve(network, optimizer, columns):
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(columns[0])).split(MINIBATCH):
            observations, masks, action, before, advantage, target = (c[rows] for c in columns)
            log_chances, value = network(observations, masks)
            ratio = (log_chances.gather(1, action[:, None])[:, 0] - before).exp()
            advantage = (advantage - advantage.mean()) / advantage.std()
            gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
            entropy = -(log_chances.exp() * log_chances).sum(1)
            loss = (0.5 * (value - target) ** 2 - gain - ENTROPY * entropy).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


def train(goal, most_updates):
    """Train until the win rate against `greedy` reaches the goal."""
    torch.manual_seed(TRAINING_SEED)
    env = rl.DominoVectorEnv(
        "muggins", ENVS, reward="points", action_points=True, autoreset_mode="SameStep"
    )
    network, (seen, _) = Network(env), env.reset(seed=TRAINING_SEED)
    optimizer = torch.optim.Adam(network.parameters(), RATE)
    for update in range(1, most_updates + 1):
        columns, seen = collect(env, network, seen)
        improve(network, optimizer, columns)
        if update % 10 == 0:
            lineup = [as_agent(network), "greedy"]
            check = dominosim.run(
                "muggins", lineup, games=2000, seed=CHECKING_SEED, threads=1, progress=False
            )
            rate, low, high = np.ravel(check.players.loc[0, ["win_rate", "low", "high"]])
            print(
                f"{update * ENVS * STEPS:>11,} steps {time.process_time():4.0f} CPU s:"
                f" wins {rate:.1%} ({low:.1%} to {high:.1%})"
            )
            if rate >= goal:
                break
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--goal", type=float, default=0.6, help="the win rate to stop at")
    parser.add_argument("--updates", type=int, default=1000, help="the most to train for")
    parser.add_argument("--games", type=int, default=4000, help="at each table of the tournament")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    entrants = [as_agent(train(arguments.goal, arguments.updates)), "greedy", "random"]
    print(
        dominosim.tournament(
            "muggins", entrants, games=arguments.games, seed=FINAL_SEED, threads=1, progress=False
        )
    )
