# mypy: allow-untyped-calls
"""Run the notebooks that are named, or all of them, and store their outputs in place."""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def _lasts(output: nbformat.NotebookNode) -> bool:
    """A progress bar leaves an empty output, and only a machine's first run compiles."""
    return output.get("data") != {} and not output.get("text", "").startswith("Compiling.")


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    modules = str(path.resolve().parent)
    # In an empty folder, its games are played anew. Without timings, a notebook whose numbers are
    # the same is the same file.
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, record_timing=False)
        client.execute(cwd=folder, env=os.environ | {"PYTHONPATH": modules})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [*filter(_lasts, cell.outputs)]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or sorted(Path(__file__).parent.glob("*.ipynb")):
        refresh(path)
