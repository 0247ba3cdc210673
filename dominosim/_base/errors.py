"""The errors that a user can cause and cure. The command line prints them without a traceback."""

from dominosim._base import public


@public
class DominosimError(Exception):
    """The base of every error that dominosim raises on purpose."""


@public
class InputError(DominosimError, ValueError):
    """An unknown name, a bad number, impossible rules, or text that does not parse."""


@public
class IllegalMoveError(DominosimError, ValueError):
    """A well-formed move or event that the rules do not allow in this position."""


@public
class AgentError(DominosimError):
    """An agent failed to load or compile, raised an exception, or chose an illegal move."""


@public
class StorageError(DominosimError):
    """A folder holds something else, is in use, is damaged, or cannot be written."""


@public
class ClusterError(DominosimError):
    """A Dask scheduler cannot be reached, or its workers cannot play this run."""
