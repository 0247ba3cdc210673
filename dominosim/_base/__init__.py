"""Errors, typed input, text and the pieces. Nothing here knows the rules or loads Numba."""

from typing import TypeVar

_Class = TypeVar("_Class", bound=type)


def public(cls: _Class) -> _Class:
    """Give a class its public path, so that pickles of it outlive any move of its file."""
    cls.__module__ = "dominosim"
    return cls
