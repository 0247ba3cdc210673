"""The memory that a host and an exported module share. The package lists its fields' offsets."""

from typing import Annotated

from dominosim._engine.records import MAX_EVENTS, MAX_MOVES
from dominosim._engine.rules import MAX_PLACES, MAX_PLAYERS, MAX_TILES
from dominosim._inference.history.follow import Step
from dominosim._inference.proved.sampler import Holders
from dominosim._jit.fields import F32, I32
from dominosim._jit.records import Record

MOST_HISTORY, MOST_PLAYS = 2000, 50_000  # of a request, and of a game
NOT_GIVEN = -1

# What a call returns, where it is none of the `faults` of a history.
(
    WRONG_WEIGHTS,
    NOT_LOADED,
    NO_SUCH_AGENT,
    NO_SUCH_ROUND,
    BAD_HAND,
    BAD_TOTALS,
    TOO_LONG,
    BAD_NUMBER,
    NOT_TO_MOVE,
    SEVERAL_PLACES,
    AGENT_FAILED,
) = range(100, 111)


class Question(Record):
    """For `ask`, a request. For `game`, the seed, the deal, the round to stop after, and plays."""

    seed: int
    deal: int
    agent: I32
    seat: I32
    round: I32
    forced_lead: I32  # 0, 1 or NOT_GIVEN
    beliefs: I32
    # Each of the next three is absent if its first number is NOT_GIVEN.
    scores: Annotated[list[I32], MAX_PLAYERS]
    start_scores: Annotated[list[I32], MAX_PLAYERS]
    outs: Annotated[list[I32], MAX_PLAYERS]
    tiles: I32
    hand: Annotated[list[I32], MAX_TILES]
    steps: I32
    step: Annotated[list[Step], MOST_PLAYS]


class Reply(Record):
    culprit: I32  # the index of the step at fault, or -1
    choice: I32  # the index of the agent's move; or -1, and then `action` is its draw or pass
    action: I32
    round: I32
    turn: I32
    ending: I32
    over: I32
    forced_lead: I32
    boneyard: I32
    count: I32
    markers: I32  # a bit for each train
    places: I32
    ends: Annotated[list[I32], MAX_PLACES]
    scores: Annotated[list[I32], MAX_PLAYERS]
    start_scores: Annotated[list[I32], MAX_PLAYERS]
    outs: Annotated[list[I32], MAX_PLAYERS]
    held: Annotated[list[I32], MAX_PLAYERS]
    wins: Annotated[list[F32], MAX_PLAYERS]
    holder: Annotated[list[I32], MAX_TILES]  # by tile, from 0-0, 1-0, 1-1 up: its seat, or -1
    moves: I32
    move: Annotated[list[I32], MAX_MOVES]
    points: Annotated[list[I32], MAX_MOVES]
    values: Annotated[list[F32], MAX_MOVES]
    events: I32
    event: Annotated[list[Step], MAX_EVENTS]
    beliefs: Holders


class Exchange(Record):
    question: Question
    reply: Reply
