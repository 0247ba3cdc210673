"""Network files: those that ship in this folder, and those that users name.

`experiments/networks.py` trains the first kind.
"""

import hashlib
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_path
from dominosim._base.text import listed
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import Rules
from dominosim._network.network import Network
from dominosim._network.weights import layers
from dominosim._players.definition import Parameter
from dominosim._players.networks.formats import MAX_BYTES, from_bytes
from dominosim._players.networks.trained import TrainedNetwork, family_inputs

SHIPPED = Path(__file__).parent


@lru_cache(maxsize=32)
def _parse(data: bytes, name: str) -> TrainedNetwork:
    network = from_bytes(data, name)
    if not (model := layers(network.weights)["model"]).any():
        model[:] = layers(shipped_for(network.rules).network.weights)["model"]
    return network


class NetworkFile(str):
    """A path as the user gave it. What it held goes with it, to Dask's workers too."""

    data: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    @cached_property
    def network(self) -> TrainedNetwork:
        return _parse(self.data, str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unread, (str(self), self.data)

    def for_rules(self, rules: Rules) -> TrainedNetwork:
        if found := self.network.misfits(rules):
            raise InputError(
                f"The network '{self}' does not fit these rules: it was trained for "
                f"{self.network.rules.preset} with {listed(found)}. `dominosim learn` trains one."
            )
        return self.network


def _unread(path: str, data: bytes) -> NetworkFile:
    file = NetworkFile(path)
    file.data = data
    return file


def holding(path: str, data: bytes) -> NetworkFile:
    _parse(data, path)
    return _unread(path, data)


def open_network(path: str) -> NetworkFile:
    try:
        with parse_path(path, "network").open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the network '{path}': {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"The network '{path}' is over the limit of {MAX_BYTES >> 20} MiB.")
    return holding(path, data)


class NetworkParameter(Parameter):
    is_network = True

    def parse(self, name: str, given: object) -> str:
        if isinstance(given, NetworkFile):
            return given
        return open_network(path) if (path := str(given).strip()) else ""


@cache
def _shipped(name: str) -> NetworkFile:
    return _unread(name, (SHIPPED / f"{name}.npz").read_bytes())


@lru_cache(maxsize=256)
def shipped_for(rules: Rules) -> NetworkFile:
    """A preset's own network under just its rules, and otherwise a general one. By name."""
    for preset in rules.presets:
        usual = resolve_rules(preset)
        same = (usual.players, usual.options) == (rules.players, rules.options)
        if same and (SHIPPED / f"{preset}.npz").exists():
            return _shipped(preset)
    return _shipped(family_inputs(rules).general_network(rules))


def seat_network(record: Network, given: object, rules: Rules) -> TrainedNetwork:
    """Fill a record from the value of a `NetworkParameter`. Keep the result while it plays."""
    trained = (
        given.for_rules(rules) if isinstance(given, NetworkFile) else shipped_for(rules).network
    )
    trained.fill(record, rules)
    return trained
