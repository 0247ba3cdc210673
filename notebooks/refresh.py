# mypy: allow-untyped-calls
"""Run the notebooks that are named, or all of them, and store their outputs in place."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    # Without timings, a notebook whose numbers are the same is the same file.
    NotebookClient(notebook, record_timing=False).execute(cwd=path.parent)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or sorted(Path(__file__).parent.glob("*.ipynb")):
        refresh(path)
