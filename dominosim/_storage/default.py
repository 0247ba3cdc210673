"""Where the command line stores a run when it is given no --out."""

import os
from pathlib import Path

from dominosim._inputs import Out, parse_path


class _DefaultFolder(os.PathLike[str]):
    def __fspath__(self) -> str:
        return os.path.join("results", "runs")


DEFAULT_FOLDER = _DefaultFolder()


def resolve_folder(out: Out, name: str) -> Path | None:
    """Return the folder that `out` means, for a run that would be called `name`."""
    if out is None:
        return None
    return Path(out, name) if out is DEFAULT_FOLDER else parse_path(out, "out")
