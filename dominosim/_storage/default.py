"""Where the command line stores a run when it is given no --out."""

import os
from collections.abc import Callable
from pathlib import Path

from dominosim._inputs import Out, parse_path


class _DefaultFolder(os.PathLike[str]):
    def __fspath__(self) -> str:
        return os.path.join("results", "runs")


DEFAULT_FOLDER = _DefaultFolder()


def resolve_folder(out: Out, name: str, pattern: str, holds: Callable[[Path], bool]) -> Path | None:
    """Return the folder that `out` means, for a run that would be called `name`.

    An earlier release may have called it anything that matches `pattern`.
    """
    if out is None:
        return None
    if out is not DEFAULT_FOLDER:
        return parse_path(out, "out")
    if os.path.exists(usual := Path(out, name)):
        return usual
    return next(filter(holds, sorted(Path(out).glob(pattern))), usual)
