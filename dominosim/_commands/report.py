"""A stored result as a web page."""

import os
from dataclasses import replace
from pathlib import Path

from dominosim._base.disk import save_file
from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import Out, parse_path
from dominosim._commands import Printout
from dominosim._commands.run import summarise
from dominosim._report.page import render
from dominosim._store.differences import seating_flaw
from dominosim._store.files import writing
from dominosim._store.result import Result
from dominosim._store.stored import StoredRun

_UNFINISHED = (
    "This run is unfinished. The page covers only the games stored so far, so the command under "
    '"To reproduce" can give other numbers.'
)


FLAGS = {"out": ("--out FILE", "The page to write. Default: DIR/report.html.")}


def report(folder: str | os.PathLike[str], *, out: Out = None) -> Path:
    """Write one self-contained HTML page of the result in `folder`, and return its path.

    It goes to the file `out`, or to report.html in the folder. No agent is loaded.
    """
    run = StoredRun(parse_path(folder, "folder"))
    path = run.folder / "report.html" if out is None else parse_path(out, "out")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out names the page, so it must end in .html, unlike '{path}'.")
    result = _result_of(run)
    if flaw := seating_flaw(run.folder, run.info):
        warning = f"This run was made by dominosim {run.info['version']}, and {flaw}. Play it anew."
        result = replace(result, notes=[warning, *result.notes])
    try:
        page = render(result, run)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise StorageError(
            f"The summary in '{run.folder}' is damaged ({type(error).__name__}: {error}). "
            "Run the command that made it again to rewrite it."
        ) from error
    # In somebody else's folder this name could be a link to a file of the user's.
    if out is None and (path.is_symlink() or not path.is_file()):
        with writing(path.parent):
            path.unlink(missing_ok=True)
    save_file(path, page.encode(errors="replace"), "report")
    return path


def command(folder: str, *, out: str | None = None) -> Printout:
    path = str(report(folder, out=out))
    return Printout([path], lambda: {"path": path})


def _result_of(run: StoredRun) -> Result:
    if run.result is not None:
        return run.result
    if run.info["command"] == "run":
        result = summarise(run)
        return result if run.finished else replace(result, notes=[_UNFINISHED, *result.notes])
    raise StorageError(
        f"The {run.info['command']} in '{run.folder}' has not finished, so it has no result yet. "
        "Run the command that made it again, with the same --out."
    )
