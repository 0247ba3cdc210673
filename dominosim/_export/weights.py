"""The file that holds all that is particular to an export: its rules, agents and networks.

It is an image of memory, with offsets where addresses will be. A module takes only the one file
whose checksum it was sealed with, so the kernels can trust all that is in it.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from dominosim._engine.records import MAX_PARAMETERS, Entrant, InfoState, RuleSet, set_rules
from dominosim._engine.rng import subkey
from dominosim._engine.rules import Rules
from dominosim._game.game import call_python
from dominosim._game.history.follower import blank_follower
from dominosim._inference.history.follower import Leads
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import U8
from dominosim._jit.intrinsics import at_address
from dominosim._jit.records import Record, address_in_memory, allocate, dtype_of
from dominosim._network.network import Network
from dominosim._players.definition import Seating
from dominosim._players.networks.files import seat_network
from dominosim._players.networks.trained import TrainedNetwork
from dominosim._players.player import Player

MOST_AGENTS = 64
_ALIGNMENT = 64


class Exported(Record):
    entrant: Entrant  # its address is the index of its kernel
    relative: Annotated[list[U8], MAX_PARAMETERS]  # which words are offsets


class Contents(Record):
    """The start of the file. Only as many agents exist as it says, and the networks follow."""

    rules: RuleSet
    leads: Leads
    network: Network  # for beliefs
    agents: int
    agent: Annotated[list[Exported], MOST_AGENTS]


class Word(Record):
    value: int


contents_at, word_at = at_address(Contents), at_address(Word)


class Image(NamedTuple):
    data: bytes
    room: int  # with the working memory that follows it
    checksum: int


@inline
def checksum_of(address: int, size: int) -> int:
    total = size
    for offset in range(0, size, 8):
        total = subkey(total, word_at(address + offset).value)
    return total


@kernel
def _checksum(address: int, size: int) -> int:
    return checksum_of(address, size)


def _blocks(kept: object) -> Iterator[Any]:
    """The networks and the arrays of working memory, in what an agent's set-up has returned."""
    if isinstance(kept, tuple):
        for each in kept:
            yield from _blocks(each)
    elif isinstance(kept, TrainedNetwork | np.ndarray):
        yield kept


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT


def make_image(rules: Rules, players: Sequence[Player], kernel_of: Sequence[int]) -> Image:
    contents: Any = allocate(Contents)
    set_rules(contents.rules, rules)
    for name in dtype_of(Leads).names or ():
        contents.leads[name] = getattr(blank_follower(rules).leads, name)
    contents.agents, reading = len(players), seat_network(contents.network, "", rules)

    seating, agents = Seating(rules, allocate(InfoState), call_python, lanes=False), contents.agent
    kept = [
        p.definition.seat(agents[at].entrant, p.params, seating) for at, p in enumerate(players)
    ]
    networks = {
        each.address: each.memory
        for each in _blocks((reading, *kept))
        if isinstance(each, TrainedNetwork)
    }
    working = [each for each in _blocks(tuple(kept)) if isinstance(each, np.ndarray)]
    head = (
        address_in_memory(agents[len(players) - 1]) + agents.itemsize - address_in_memory(contents)
    )
    offsets, size = {}, _padded(head)
    for address, memory in networks.items():
        offsets[address], size = size, size + _padded(memory.nbytes)
    offsets |= {each.ctypes.data: size for each in working}  # one agent thinks at a time

    contents.network.weights = offsets[reading.address]
    for agent, index in zip(agents, kernel_of, strict=False):
        agent.entrant.address = index
        for at, word in enumerate(agent.entrant.params.word.tolist()):
            agent.entrant.params.word[at], agent.relative[at] = (
                offsets.get(word, word),
                word in offsets,
            )
    image = np.zeros(size, np.uint8)
    image[:head] = np.frombuffer(contents.tobytes(), np.uint8)[:head]
    for address, memory in networks.items():
        image[offsets[address] :][: memory.nbytes] = memory
    room = size + max((each.nbytes for each in working), default=0)
    return Image(image.tobytes(), room, _checksum(image.ctypes.data, size))
