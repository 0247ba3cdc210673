"""Matching names as people type them."""

import difflib
import re
from collections.abc import Iterable

from dominosim._errors import InputError


def _squash(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u2010-\u2015]+", "", name).casefold()


def match_name(typed: object, names: Iterable[str], what: str) -> str:
    """Return the name meant, whatever the case, spaces and hyphens, or suggest the nearest."""
    choices = list(names)
    if typed in choices:
        return str(typed)
    squashed = {_squash(name): name for name in choices}
    wanted = _squash(str(typed))
    if wanted in squashed:
        return squashed[wanted]
    nearest = difflib.get_close_matches(wanted, squashed, n=1)
    hint = f" Did you mean '{squashed[nearest[0]]}'?" if nearest else ""
    known = f" Choose from: {', '.join(choices)}." if choices else " There are none."
    raise InputError(f"Unknown {what} '{typed}'.{hint}{known}")
