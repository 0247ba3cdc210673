"""The bytes of a network file: NumPy arrays with no pickles, and a JSON text about them."""

import io
import json
import zipfile
from typing import Any

import numpy as np

from dominosim._base.errors import InputError
from dominosim._engine.rulebook import restore_rules
from dominosim._engine.rules import Rules
from dominosim._inference.suggested.model import MODEL_ROWS, NAT
from dominosim._network.network import STRONGEST, TRAITS, WIDE_ONE
from dominosim._network.pilot import Measure
from dominosim._network.race import FORMAT_1_RACE_ROWS, RACE_ROWS
from dominosim._network.weights import FIRST_DEAL, MODEL_GAIN, Floats, blank_weights, layers
from dominosim._players.networks.trained import TrainedNetwork, family_inputs

FORMAT = 2
MAX_BYTES = 16 << 20
_STORED = ("model", "second", "second_bias", "output", "output_bias", "first")
_FORMAT_1_STEEPNESS = 1.7
_ROOMY = 2.0  # a first layer with no larger weight is in no danger of overflow


def to_bytes(network: TrainedNetwork) -> bytes:
    about = {"format": FORMAT, "rules": network.rules.to_dict(), "games": network.games}
    about |= {"by_tile": network.by_tile, "measure": network.measure and network.measure._asdict()}
    arrays: Any = {name: layers(network.weights)[name] for name in _STORED}
    # Play tells no finer differences apart, and without them the file is half the size.
    for name, one in (("first", WIDE_ONE), ("model", MODEL_GAIN * NAT)):
        arrays[name] = np.rint(arrays[name] * one) / one + 0
    file, halves = io.BytesIO(), {name: each.astype(np.float16) for name, each in arrays.items()}
    np.savez_compressed(file, about=json.dumps(about), **halves)
    return file.getvalue()


def from_bytes(data: bytes, name: str) -> TrainedNetwork:
    """One of format 1 comes with a blank model of players."""
    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).filelist) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MiB")
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        about = json.loads(str(arrays["about"]))
        if about["format"] == 1:
            return _checked(*_upgraded(about, arrays))
        if about["format"] == FORMAT:
            return _checked(about, arrays)
    except Exception as error:  # zip, NumPy and JSON each have several ways to fail
        raise InputError(
            f"'{name}' is damaged, or is not a network from `dominosim learn`: {error}"
        ) from None
    raise InputError(
        f"The network '{name}' is in format {about['format']!r}, but this dominosim reads formats "
        f"up to {FORMAT}. Upgrade dominosim."
    )


def _checked(about: dict[str, Any], arrays: Any) -> TrainedNetwork:
    rules, by_tile, games = restore_rules(about["rules"]), bool(about["by_tile"]), about["games"]
    weights = blank_weights(family_inputs(rules).row_count(rules, by_tile))
    for name in _STORED:
        stored, layer = arrays[name], layers(weights)[name]
        if stored.shape != layer.shape or stored.dtype.kind != "f":
            raise ValueError(f"its array '{name}' should hold floats, in the shape {layer.shape}")
        layer[:] = stored
    measured = None if about["measure"] is None else Measure(**about["measure"])
    if measured:
        measured = measured._replace(traits=tuple(measured.traits))
    in_range = type(games) is int and 0 <= games < FIRST_DEAL and np.all(abs(weights) < 1e5)
    if not in_range or (measured and not _is_sound(measured)):
        raise ValueError("some of its numbers are out of range")
    return TrainedNetwork(rules, measured, by_tile, games, weights)


def _is_sound(measured: Measure) -> bool:
    sizes = (measured.spread, measured.pace, measured.pips, measured.steepness)
    return (
        all(1e-3 < size < 1e6 for size in sizes)
        and 0 <= measured.pip_worth <= 1
        and measured.pooled in (True, False)
        and len(measured.traits) <= TRAITS
        and all(abs(trait) < STRONGEST for trait in measured.traits)
    )


def _upgraded(about: dict[str, Any], arrays: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    rules = restore_rules(about["rules"])
    measured = format_1_measure(rules, about["spread"], about["pace"])
    first = with_later_rows(arrays["first"], rules).astype(np.float32)
    # A network that was trained only briefly has weights that whole numbers would round away. To
    # scale its hidden units up and its output down changes nothing else.
    gain = next((each for each in (16, 8, 4, 2) if each * abs(first).max() <= _ROOMY), 1)
    added = {"first": first * gain, "model": np.zeros(MODEL_ROWS)}
    added["second_bias"] = arrays["second_bias"].astype(np.float32) * gain
    added["output"] = arrays["output"].astype(np.float32) / gain
    return about | {"by_tile": True, "measure": measured._asdict()}, {**arrays, **added}


def format_1_measure(rules: Rules, spread: float, pace: float) -> Measure:
    family = family_inputs(rules)
    pip_worth = family.pips_score(rules) / max(spread, rules.fields["highest"])
    return Measure(spread, pace, family.FORMAT_1_PIPS, pip_worth, _FORMAT_1_STEEPNESS, False, ())


def with_later_rows(first: Floats, rules: Rules) -> Floats:
    """A first layer of format 1, with zeros for the inputs that have been added since."""
    family = family_inputs(rules)
    race, own = FORMAT_1_RACE_ROWS, family.FORMAT_1_ROWS
    added = (RACE_ROWS - race, family.row_count(rules, False) - RACE_ROWS - own)
    return np.insert(first, np.repeat([race, race + own], added), 0, axis=0)
