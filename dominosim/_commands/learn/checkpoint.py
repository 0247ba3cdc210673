"""A trainer's state on disk, to resume from."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np

from dominosim._base.digests import json_digest
from dominosim._base.errors import StorageError
from dominosim._commands.learn.trainer import Trainer
from dominosim._store.files import write_file

CHECKPOINT = "checkpoint.npz"
METHOD = 2  # raise it when the same seed comes to give another network


def _run_of(trainer: Trainer) -> str:
    """A digest of all that fixes the training."""
    rules, opponent = trainer.start.rules, trainer.opponent
    against = opponent and (opponent.fingerprint(rules), opponent.inputs)
    start = hashlib.sha256(trainer.start.weights).hexdigest()
    mix = [each.to_dict() for each in trainer.mix.rules]
    return json_digest(mix, trainer.seed, against, start)


def save_checkpoint(trainer: Trainer, path: Path) -> None:
    file, state = io.BytesIO(), dict[str, Any](trainer.state)
    np.savez(file, method=METHOD, run=_run_of(trainer), step=trainer.step, **state)
    write_file(path, file.getvalue())


def resume(trainer: Trainer, path: Path, most: int) -> bool:
    """Take up a checkpoint, if there is one. Return False if it is beyond `most` steps."""
    if not path.exists():
        return True
    try:
        with np.load(path, allow_pickle=False) as saved:
            if saved["method"] != METHOD:
                raise ValueError("a later release of dominosim made it")
            if saved["run"] != _run_of(trainer):
                raise ValueError("it is from a run with other rules, agents or seed")
            if saved["step"] > most:
                return False
            for name, array in trainer.state.items():
                array[:] = saved[name]
            trainer.step = int(saved["step"])
    except Exception as error:  # zip and NumPy each have several ways to fail
        raise StorageError(
            f"Cannot resume from '{path}': {error}. Delete that file to train afresh."
        ) from None
    return True
