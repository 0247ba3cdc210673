"""Train the general evaluation by self-play, and write it where the agents load it from.

    python experiments/general_networks.py line
    python experiments/general_networks.py train

Each iteration plays rounds under a mix of rules, then fits the network to TD(lambda) returns.
The learner plays by the network so far, with some random moves; its opponents play by that
network, by the heuristic or greedily. Needs scikit-learn, from the `dev` extra.
"""

import argparse
import time
from typing import Annotated

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from dominosim._engine.records import MAX_EVENTS, PLAYING, Table, new_moves, set_rules
from dominosim._engine.rng import Rng, below, random_bits, uniform
from dominosim._engine.rounds import deal, settle, start_game, win_share
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._inference.clues import start_clues
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import F32, I32
from dominosim._jit.intrinsics import clear, on_stack
from dominosim._jit.records import Record, allocate, allocate_many
from dominosim._network.race import is_rival
from dominosim_agents._judgement.contract import spread
from dominosim_agents._judgement.general import aligned, forecast, network_file
from dominosim_agents._judgement.judge import Judges
from dominosim_agents._judgement.layers import NARROW, WIDE, new_forecast
from dominosim_agents._judgement.line.features import LineFeatures, describe_line
from dominosim_agents._judgement.ply import load_weights
from dominosim_agents._judgement.train.features import TrainFeatures, describe_train
from dominosim_agents._search.playout import (
    GREEDY,
    HEURISTIC,
    LEARNED,
    RANDOM,
    Style,
    World,
    advance_in,
    choose,
    play_in,
)

SEED = 20_000_000
EXPLORE = 0.05
LEARNING_RATE = 0.003
LAMBDA = 0.5
# So that both outputs are of about the same size:
MARGIN_UNIT = 30.0
WIN_SCALE = 2.0

Floats = NDArray[np.float32]

# Rules, players, changed options, and share of the examples. The variants keep the network
# sensible away from the presets.
Mix = list[tuple[str, int, dict[str, object], int]]
MIXES: dict[str, Mix] = {
    "line": [
        ("muggins", 2, {}, 16),
        ("all-fives", 2, {}, 5),
        ("five-up", 2, {}, 3),
        ("block", 2, {}, 2),
        *(
            (preset, n, {}, 1)
            for preset in ("muggins", "all-fives", "five-up", "block")
            for n in (3, 4)
        ),
        ("muggins", 4, {"teams": True}, 1),
        ("block", 4, {"teams": True}, 1),
        ("muggins", 2, {"multiple": 3, "spinners": "none"}, 1),
        ("muggins", 2, {"spinners": "all", "set": 9, "hand": 9}, 1),
        ("all-fives", 3, {"set": 13, "hand": 12}, 1),
        ("block", 2, {"draws": "all"}, 1),
    ],
    "train": [
        ("mexican-train", 4, {}, 12),
        ("mexican-train-standard", 4, {}, 10),
        *(
            (preset, n, {}, 1)
            for preset in ("mexican-train", "mexican-train-standard")
            for n in (2, 3, 6, 8)
        ),
        ("mexican-train", 4, {"opening": "single", "shared": True}, 1),
        ("mexican-train-standard", 3, {"set": 9, "hand": 10, "opening": "single"}, 1),
        ("mexican-train", 2, {"set": 6, "hand": 7, "cover": "self"}, 1),
        ("mexican-train-standard", 4, {"set": 15, "hand": 20, "blank": 50}, 1),
    ],
}


class Example(Record):
    """A position after a seat's play or pass. Its forecast becomes its target."""

    line: LineFeatures
    train: TrainFeatures
    margin: F32
    win: F32
    lead: F32
    seat: I32


class Seats(Record):
    style: Style
    policy: Annotated[list[int], MAX_PLAYERS]
    # While backing up: the returns from each seat's next example on, the lead so far included.
    margin: Annotated[list[float], MAX_PLAYERS]
    win: Annotated[list[float], MAX_PLAYERS]


new_seats = on_stack(Seats)


@inline
def mean_lead(table: Table, seat: int) -> float:
    total = rivals = 0
    for other in range(table.rules.players):
        total += (table.score[seat] - table.score[other]) * is_rival(table, seat, other)
        rivals += is_rival(table, seat, other)
    return total * table.rules.sign / rivals


@inline
def note_example(world: World, network: int, seat: int, example: Example) -> None:
    table, hand, expected = world.table, world.hidden.hands[seat], new_forecast()
    if table.rules.own_places:
        describe_train(table, world.clues.belief, seat, hand, example.train)
    else:
        describe_line(table, world.clues.belief, seat, hand, example.line)
    forecast(network, table, world.clues.belief, seat, hand, expected)
    example.margin, example.win = expected.margin, expected.win
    example.lead, example.seat = mean_lead(table, seat), seat


@inline
def back_up(table: Table, seats: Seats, examples: list[Example], blend: float) -> None:
    """Turn a finished round's forecasts into targets."""
    for seat in range(table.rules.players):
        seats.margin[seat], seats.win[seat] = mean_lead(table, seat), win_share(table, seat)
    for index in range(len(examples) - 1, -1, -1):
        example = examples[index]
        seat, margin, win = example.seat, example.margin + example.lead, example.win
        example.margin, example.win = seats.margin[seat] - example.lead, seats.win[seat]
        seats.margin[seat] = blend * seats.margin[seat] + (1 - blend) * margin
        seats.win[seat] = blend * seats.win[seat] + (1 - blend) * win


@inline
def play_round(
    world: World, seats: Seats, judges: Judges, learner: int, rng: Rng, examples: list[Example]
) -> int:
    """Play the round that was dealt, and count the learners' examples."""
    table, moves, count = world.table, new_moves(), 0
    while table.ending == PLAYING:
        seat = table.turn
        policy = seats.policy[seat]
        # Stopping at this seat's pass makes that an example too.
        finished = not advance_in(world, moves, seat)
        if not finished:
            seat = table.turn
            policy, choice = seats.policy[seat], 0
            if moves.count > 1:
                explores = policy == learner and uniform(rng) < EXPLORE
                way = RANDOM if explores else policy
                choice = choose(world, judges, seats.style, way, moves, rng)
            play_in(world, moves.move[choice])
            finished = not table.layout.chain
        if finished and policy == learner and table.ending == PLAYING:
            note_example(world, judges.general, seat, examples[count])
            count += 1
    settle(table, world.hidden)
    return count


@kernel
def self_play(world: World, judges: Judges, rng: Rng, learner: int, examples: list[Example]) -> int:
    """Fill nearly all of `examples` from one-round games, and count those filled."""
    table, seats, count = world.table, new_seats(), 0
    clear(seats)
    judges.network.spread = judges.network.pace = spread(table)
    while count + MAX_EVENTS < len(examples):
        start_game(table)
        table.round = below(rng, table.rules.highest + 1)  # for every engine and leader
        deal(table, world.hidden, random_bits(rng))
        start_clues(table, world.clues)
        world.path = random_bits(rng)
        opponents = (learner, learner, HEURISTIC, GREEDY)[below(rng, 4)]
        own_seat = below(rng, table.rules.players)
        for seat in range(table.rules.players):
            seats.policy[seat] = learner if seat == own_seat else opponents
        added = play_round(world, seats, judges, learner, rng, examples[count:])
        back_up(
            table, seats, examples[count : count + added], LAMBDA if learner == LEARNED else 1.0
        )
        count += added
    return count


def gather(
    family: str, network: Floats, learner: int, rng: Rng, size: int
) -> tuple[Floats, Floats]:
    """Features and targets of about `size` examples."""
    judges = allocate(Judges)
    load_weights(judges.weights)
    judges.general = network.ctypes.data
    features, targets = [], []
    whole = sum(share for *_, share in MIXES[family])
    for preset, players, options, share in MIXES[family]:
        endless = {"target": 0} if family == "line" else {}
        rules, world = resolve_rules(preset, players, options | endless), allocate(World)
        set_rules(world.table.rules, rules)
        examples = allocate_many(Example, size * share // whole + MAX_EVENTS)
        examples = examples[: self_play(world, judges, rng, learner, examples)]
        features.append(structured_to_unstructured(examples[family]).copy())
        targets.append(np.column_stack([examples.margin / MARGIN_UNIT, examples.win * WIN_SCALE]))
    return np.concatenate(features), np.concatenate(targets)


def export(model: MLPRegressor, scaler: StandardScaler) -> Floats:
    """Lay the weights out as the kernel reads them, with the scaling folded in."""
    weights, biases = list(model.coefs_), list(model.intercepts_)
    weights[0] = weights[0] / scaler.scale_[:, None]
    biases[0] = biases[0] - scaler.mean_ @ weights[0]
    units = np.array([MARGIN_UNIT, 1 / WIN_SCALE])
    weights[-1], biases[-1] = weights[-1] * units, biases[-1] * units
    rows = [np.vstack([bias, weight]).ravel() for bias, weight in zip(biases, weights, strict=True)]
    flat = np.concatenate(rows).astype(np.float32)
    flat[np.abs(flat) < 1e-12] = 0  # dead units decay to subnormals, which are slow to multiply
    network: Floats = aligned(flat)
    return network


def train(family: str, iterations: int, size: int) -> Floats:
    rng = allocate(Rng)
    rng.state = SEED
    model = MLPRegressor(
        hidden_layer_sizes=(WIDE, NARROW), batch_size=1024, alpha=1e-4, random_state=SEED
    )
    scaler = StandardScaler()
    network: Floats = aligned(np.zeros(2 * WIDE * WIDE, np.float32))
    for iteration in range(iterations):
        started = time.process_time()
        features, targets = gather(family, network, LEARNED if iteration else HEURISTIC, rng, size)
        if not iteration:
            scaler.fit(features)
        else:
            # scikit-learn has no schedule for Adam. This one falls to a hundredth.
            model._optimizer.learning_rate_init = (  # noqa: SLF001
                LEARNING_RATE * 0.01 ** (iteration / iterations) ** 2
            )
        model.set_params(learning_rate_init=LEARNING_RATE)
        model.partial_fit(scaler.transform(features), targets)
        network = export(model, scaler)
        print(
            f"{iteration + 1}: loss {model.loss_:.4f}, {time.process_time() - started:.0f} s",
            flush=True,
        )
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("family", choices=MIXES)
    parser.add_argument("--iterations", type=int, default=50)
    parser.add_argument("--examples", type=int, default=1_000_000, help="for each iteration")
    parser.add_argument("--out", help="default: the file that the agents load")
    args = parser.parse_args()
    with threadpool_limits(1):  # the result then does not depend on the number of cores
        network = train(args.family, args.iterations, args.examples)
    np.save(args.out or network_file(args.family), network)


if __name__ == "__main__":
    main()
