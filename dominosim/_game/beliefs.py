"""The chance that each other hand, and the boneyard, holds each tile that a seat cannot see."""

from functools import lru_cache

import numpy as np

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_whole
from dominosim._base.pieces import Tile
from dominosim._engine.game import stream_key
from dominosim._engine.records import InfoState
from dominosim._engine.rules import SUITS, Rules
from dominosim._engine.shuffle import ALL_TILES
from dominosim._game.bindings.memory import address_of
from dominosim._game.sample import count_worlds
from dominosim._inference.proved.sampler import Holders
from dominosim._inference.proved.slots import BONEYARD
from dominosim._jit.records import address_in_memory, allocate
from dominosim._network.network import Network
from dominosim._players.networks.files import shipped_for

USUAL_SAMPLES, MAX_SAMPLES = 2000, 1_000_000

Beliefs = dict[str, dict[int | str, float]]


@lru_cache(maxsize=256)
def _fitted(rules: Rules | None) -> Network:
    network = allocate(Network)
    if rules:
        shipped_for(rules).network.fill(network, rules)
    return network


def network_for(rules: Rules, reads: object) -> Network:
    """The one that reads the plays; or if they are not to be read, one with no weights."""
    if not isinstance(reads, bool | np.bool_):
        raise InputError(f"reads takes True or False; got {reads!r}.")
    return _fitted(rules if reads else None)


def find_beliefs(
    record: InfoState, seat: int, mover_has_move: bool, network: Network, samples: object, seed: int
) -> Beliefs:
    """By tile from the highest down, and then by owner."""
    holders, worlds = allocate(Holders), parse_whole(samples)
    if worlds is None or not 1 <= worlds <= MAX_SAMPLES:
        raise InputError(
            f"samples takes a whole number from 1 to {MAX_SAMPLES:,}; got {samples!r}."
        )
    holders.worlds = worlds
    key = stream_key(seed, f"beliefs {record.table.round} {record.events}")
    count_worlds(address_of(record), seat, mover_has_move, address_in_memory(network), key, holders)
    seats = [other for other in range(record.table.rules.players) if other != seat]
    counts = np.asarray(holders.owner)["tile"][[*seats, BONEYARD]].T
    owners: list[int | str] = [*seats, "boneyard"]
    return {
        str(Tile(*divmod(int(tile), SUITS))): dict(
            zip(owners, (row / worlds).tolist(), strict=True)
        )
        for tile, row in zip(ALL_TILES[::-1], counts[::-1], strict=True)
        if row.any()
    }
