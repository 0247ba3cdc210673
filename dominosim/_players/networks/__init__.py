"""Network files, and the ones that ship in this folder. `experiments/networks.py` trains those."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_path
from dominosim._base.text import as_typed, listed
from dominosim._engine.rulebook import resolve_rules, restore_rules
from dominosim._engine.rules import Rules
from dominosim._network.network import INPUTS, NARROW, WIDE, Network
from dominosim._players.definition import Parameter

Floats = NDArray[np.float32]

FORMAT = 1
MAX_BYTES = 16 << 20
SHIPPED = Path(__file__).parent
_CACHE_LINE = 64


def shapes(rules: Rules) -> dict[str, tuple[int, ...]]:
    """The arrays of a network, in the order of `Layers`."""
    rows = import_module(INPUTS.format(rules.family)).row_count(rules)
    small = dict.fromkeys(("second_bias", "output", "output_bias"), (NARROW,))
    return {"second": (WIDE, NARROW), **small, "first": (rows, WIDE)}


def blank_weights(rules: Rules) -> Floats:
    """Zeros, in rows that do not straddle cache lines."""
    size = sum(int(np.prod(shape)) for shape in shapes(rules).values())
    memory = np.zeros(size + _CACHE_LINE, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[start : start + size]


def layers(weights: Floats, rules: Rules) -> dict[str, Floats]:
    """Views of the weights, by name."""
    parts = np.split(weights, np.cumsum([np.prod(shape) for shape in shapes(rules).values()]))
    return {
        name: part.reshape(shape)
        for (name, shape), part in zip(shapes(rules).items(), parts, strict=False)
    }


def _essentials(rules: Rules) -> dict[str, object]:
    """What a network's judgement rests on. Other options, such as the target, may differ."""
    keys = import_module(INPUTS.format(rules.family)).KEY_OPTIONS
    manner = {"draws": rules.fields["draws"] > 0, "rounds": rules.options["rounds"] == 1}
    return {"players": rules.players, **{key: rules.options[key] for key in keys}, **manner}


def misfits(trained: Rules, rules: Rules) -> list[str]:
    """The settings of the rules that a network was trained for which rule it out for others."""
    if trained.family != rules.family:
        return [f"{trained.family} games"]
    settings, wanted = {"players": trained.players, **trained.options}, _essentials(rules)
    differing = [key for key, value in _essentials(trained).items() if value != wanted[key]]
    return [f"{key}={as_typed(settings[key])}" for key in differing]


@dataclass(frozen=True)
class TrainedNetwork:
    rules: Rules
    spread: float
    pace: float
    games: int  # that it has been trained on, in all
    weights: Floats

    def fill(self, record: Network) -> None:
        """The record points into this object, which must outlive it."""
        record.weights = self.weights.ctypes.data
        record.spread, record.pace = self.spread, self.pace

    def to_bytes(self) -> bytes:
        about = {"format": FORMAT, "rules": self.rules.to_dict(), "games": self.games}
        about |= {"spread": self.spread, "pace": self.pace}
        arrays: Any = layers(self.weights.astype(np.float16), self.rules)
        file = io.BytesIO()
        np.savez_compressed(file, about=json.dumps(about), **arrays)
        return file.getvalue()


@lru_cache(maxsize=16)
def _parse(data: bytes, name: str) -> TrainedNetwork:
    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).filelist) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MiB")
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        about = json.loads(str(arrays["about"]))
        if about["format"] == FORMAT:
            return _checked(about, arrays)
    except Exception as error:  # zip, NumPy and JSON each have several ways to fail
        raise InputError(
            f"'{name}' is damaged, or is not a network from `dominosim learn`: {error}"
        ) from None
    raise InputError(
        f"The network '{name}' is in format {about['format']!r}, but this dominosim reads format "
        f"{FORMAT}. Upgrade dominosim."
    )


def _checked(about: dict[str, Any], arrays: Any) -> TrainedNetwork:
    rules = restore_rules(about["rules"])
    weights = blank_weights(rules)
    for name, layer in layers(weights, rules).items():
        stored = arrays[name]
        if stored.shape != layer.shape or stored.dtype.kind != "f":
            raise ValueError(f"its array '{name}' should hold floats, in the shape {layer.shape}")
        layer[:] = stored
    spread, pace = float(about["spread"]), float(about["pace"])
    if not (np.all(abs(weights) < 1e5) and 1e-3 < spread < 1e6 and 1e-3 < pace < 1e6):
        raise ValueError("some of its numbers are out of range")
    return TrainedNetwork(rules, spread, pace, int(about["games"]), weights)


class NetworkFile(str):
    """A path as the user gave it. What it held goes with it, to Dask's workers too."""

    data: bytes

    @property
    def network(self) -> TrainedNetwork:
        return _parse(self.data, str(self))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    def for_rules(self, rules: Rules) -> TrainedNetwork:
        if found := misfits(self.network.rules, rules):
            raise InputError(
                f"The network '{self}' does not fit these rules: it was trained for "
                f"{self.network.rules.preset} with {listed(found)}. `dominosim learn` trains one."
            )
        return self.network


def holding(path: str, data: bytes) -> NetworkFile:
    file = NetworkFile(path)
    file.data = data
    _parse(data, path)
    return file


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
    def parse(self, name: str, given: object) -> str:
        if isinstance(given, NetworkFile):
            return given
        return open_network(path) if (path := str(given).strip()) else ""


@lru_cache(maxsize=256)
def shipped_for(rules: Rules) -> TrainedNetwork | None:
    """Of those that fit, the one whose preset is nearest."""
    presets = [resolve_rules(name) for name in rules.presets if (SHIPPED / f"{name}.npz").exists()]
    fitting = [each for each in presets if not misfits(each, rules)]
    if not fitting:
        return None
    nearest = min(fitting, key=lambda each: len(each.options.items() - rules.options.items()))
    return open_network(str(SHIPPED / f"{nearest.preset}.npz")).network
