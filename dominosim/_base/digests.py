"""Digests of text, source folders and JSON: they key caches, and identify runs."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


@cache
def folder_digest(*folders: Path) -> str:
    """The digest of all the source files in some folders and their sub-folders."""
    files = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return digest(path.read_text("utf-8") for path in files)


def json_digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
