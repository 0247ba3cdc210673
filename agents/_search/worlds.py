"""Made-up worlds for a search: the hidden tiles, and how each seat will play."""

from typing import Annotated, Any

from dominosim._engine.records import Hidden, InfoState
from dominosim._engine.rng import Rng
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._inference.proved.sampler import fill_hidden, reshuffle, start_sampler
from dominosim._inference.suggested.likelihood import GRASPING
from dominosim._inference.suggested.reader import NO_MODEL, draw_kind, start_reading
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I8
from dominosim._jit.intrinsics import on_stack
from dominosim._jit.records import Record
from dominosim._network.scrutiny import BY_POLICY_ALONE, Scrutiny, next_read_world, start_scrutiny
from dominosim._players.definition import parameter

from .._judgement.evaluators import Judges
from .._judgement.judge import on_side_of
from .target import explaining_world, study_target, target_at

POLICIES = ("random", "greedy", "heuristic", "learned", "evaluator", "read")
RANDOM, GREEDY, HEURISTIC, LEARNED, EVALUATOR, READ, TARGET = range(7)


class Style(Record):
    """How a search makes its worlds, and plays in them."""

    reads: bool
    looseness: float  # of the reading by the network's values
    policy: int  # for its own side
    opponents: int
    horizon: int  # its turns before the evaluator judges the rest; 0 plays the round out
    target: int  # the address of a `Target`, if the opponents are that


class World(Record):
    hidden: Hidden
    policy: Annotated[list[I8], MAX_PLAYERS]


new_style, new_world = on_stack(Style), on_stack(World)


def policy_parameter(default: str, who: str) -> Any:
    return parameter(default, f"the policy of {who} in a playout", choices=POLICIES)


def horizon_parameter(default: int) -> Any:
    summary = "own turns before the evaluator judges a playout; 0 plays the round out"
    return parameter(default, summary, low=0, high=MAX_TILES)


def reads_parameter() -> Any:
    return parameter(True, "weigh worlds by how well they explain the plays that the others chose")


@inline
def set_style(style: Style, reads: bool, policy: int, opponents: int, horizon: int) -> None:
    style.reads, style.policy, style.opponents = reads, policy, opponents
    style.horizon, style.looseness, style.target = horizon, BY_POLICY_ALONE, 0


@routine
def start_worlds(view: InfoState, judges: Judges, style: Style, source: Scrutiny, rng: Rng) -> None:
    start_sampler(view, source.reader.sampler)
    if style.reads:
        start_scrutiny(view, view.table.turn, judges.network, style.looseness, source)
    else:
        start_reading(view, view.table.turn, NO_MODEL, source.reader)
        source.plays = 0
    if style.target:
        study_target(view, target_at(style.target), rng)


@routine
def draw_world(
    view: InfoState, judges: Judges, style: Style, source: Scrutiny, rng: Rng, world: World
) -> None:
    table, reader, sampler = view.table, source.reader, source.reader.sampler
    if style.target:
        explaining_world(view, target_at(style.target), sampler, rng)
    elif reader.evidence.places or not reshuffle(sampler, rng):
        next_read_world(source, rng)
    fill_hidden(view, sampler.slots, sampler.filling, world.hidden)
    for seat in range(table.rules.players):
        policy = style.policy if on_side_of(table, table.turn, seat) else style.opponents
        if policy == READ:  # one who looks careless may only be cleverer than the policy
            policy = GREEDY if draw_kind(reader, seat, rng) == GRASPING else LEARNED
        world.policy[seat] = policy
