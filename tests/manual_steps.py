"""What a reader does with a page's blocks that are not Python to run. See project/test_docs.py."""

import subprocess
from pathlib import Path

_printed = ""


def save(name: str, text: str) -> None:
    Path(name).write_text(text, encoding="utf-8")


def shell(commands: str) -> None:
    global _printed
    bash = ["bash", "-e", "-o", "pipefail", "-c", commands]
    _printed = subprocess.check_output(bash, stdin=subprocess.DEVNULL, encoding="utf-8")


def expect(shown: str) -> None:
    """The last shell block printed this, spacing aside. `...` stands for anything."""
    for piece in shown.split("..."):
        assert " ".join(piece.split()) in " ".join(_printed.split()), _printed
