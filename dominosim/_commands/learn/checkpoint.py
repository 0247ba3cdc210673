"""A trainer's state on disk, to resume from."""

import hashlib
import io
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dominosim._base.digests import json_digest
from dominosim._base.errors import StorageError
from dominosim._commands.learn.trainer import Trainer
from dominosim._network.network import WIDE
from dominosim._network.pilot import Measure, measure
from dominosim._network.weights import layers
from dominosim._players.networks.formats import format_1_measure, with_later_rows
from dominosim._store.files import write_file

CHECKPOINT = "checkpoint.npz"
METHOD = 2  # raise it when the same seed comes to give another network


def _run_of(trainer: Trainer) -> str:
    """A digest of all that fixes the training."""
    rules, opponent = trainer.start.rules, trainer.opponent
    against = opponent and (opponent.fingerprint(rules), opponent.inputs)
    start = hashlib.sha256(trainer.start.weights.data).hexdigest()
    mix = [each.to_dict() for each in trainer.mix.rules]
    return json_digest(mix, trainer.seed, against, start)


def save_checkpoint(trainer: Trainer, path: Path) -> None:
    file, state = io.BytesIO(), dict[str, Any](trainer.state)
    state |= {"run": _run_of(trainer), "measure": json.dumps(trainer.start.measure)}
    np.savez(file, method=METHOD, step=trainer.step, **state)
    write_file(path, file.getvalue())


def resume(trainer: Trainer, path: Path, most: int, say: Callable[[str], None]) -> bool:
    """Take up a checkpoint, if there is one. Return False if it is beyond `most` steps."""
    if not path.exists():
        return True
    try:
        with np.load(path, allow_pickle=False) as saved:
            if saved["method"] not in (1, METHOD):
                raise ValueError("a later release of dominosim made it")
            if saved["method"] == METHOD and saved["run"] != _run_of(trainer):
                raise ValueError("it is from a run with other rules, agents or seed")
            if saved["step"] > most:
                return False
            if saved["method"] == 1:
                _take_up_method_1(trainer, saved)
                say(f"'{path}' is from an earlier way of training. Carrying on from its network.")
            else:
                _take_up(trainer, saved)
            trainer.step = int(saved["step"])
    except Exception as error:  # zip and NumPy each have several ways to fail
        raise StorageError(
            f"Cannot resume from '{path}': {error}. Delete that file to train afresh."
        ) from None
    return True


def _take_up(trainer: Trainer, saved: Any) -> None:
    for name, array in trainer.state.items():
        array[:] = saved[name]
    measured = json.loads(str(saved["measure"]))
    trainer.start = replace(trainer.start, measure=measured and Measure(*measured))


def _take_up_method_1(trainer: Trainer, saved: Any) -> None:
    """Its arrays are the layers of a network file of format 1, end to end."""
    rules, small = trainer.start.rules, ("second", "second_bias", "output", "output_bias")
    for name, array in trainer.state.items():
        layer = layers(array)
        *parts, first = np.split(saved[name], np.cumsum([layer[key].size for key in small]))
        for key, part in zip(small, parts, strict=True):
            layer[key].flat[:] = part
        layer["first"][:] = with_later_rows(first.reshape(-1, WIDE), rules)
    today = measure(rules)
    trainer.start = replace(
        trainer.start, measure=format_1_measure(rules, today.spread, today.pace)
    )
