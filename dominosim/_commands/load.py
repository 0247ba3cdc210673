"""Opening a stored run."""

import os
import warnings

from dominosim._inputs import parse_path
from dominosim._storage.stored import StoredRun
from dominosim._text import counted


def load(folder: str | os.PathLike[str]) -> StoredRun:
    """Open the run that any command stored in `folder`. No code that the folder names is run.

    A missing or damaged part raises StorageError. An unfinished run opens, with a warning.
    """
    run = StoredRun(parse_path(folder, "folder"))
    if not run.finished:
        warnings.warn(
            f"The run in '{run.folder}' is unfinished: it holds "
            f"{counted(run._games_stored, 'game')} so far. To finish it, run the command that "
            "made it again, with the same --out.",
            stacklevel=2,
        )
    return run
