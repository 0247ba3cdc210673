"""Compiling a user's Numba function of a view, which it can read and cannot overrun."""

import re
from typing import Any

from numba.core.errors import NumbaError

from dominosim._base.errors import AgentError
from dominosim._engine.records import InfoState
from dominosim._jit.read_only import REFUSAL, ReadOnly
from dominosim._jit.records import numba_type


class WritesToView(AgentError):
    pass


def compile_for_view(function: Any, name: str, *others: Any) -> tuple[Any, Any]:
    """Return the function to call in its place, and the type of its result."""
    from dominosim._jit.checked import compile_checked  # built-in agents start sooner without it

    arguments = (ReadOnly(numba_type(InfoState)), *others)
    try:
        checked = compile_checked(function, arguments)
    except (NumbaError, TypeError) as error:
        raise _not_compiled(name, str(error)) from error
    except KeyError as error:  # how Numba reports a field that a record lacks
        raise _not_compiled(name, f"Unknown attribute {error}") from error
    except AttributeError as error:
        cause = f"{error}. It fails so at `+=` on a read-only array, such as those of the view."
        raise _not_compiled(name, cause) from error
    return checked, checked.overloads[arguments].signature.return_type


def draws_globally(compiled: Any) -> bool:
    """Whether it, or anything that it calls, uses `random` or `numpy.random`."""
    listings = (each.library.get_llvm_str() for each in compiled.overloads.values())
    return any(re.search("numba_get_(np|py)_random_state", each) for each in listings)


def _not_compiled(name: str, message: str) -> AgentError:
    """Numba's own account would spell out the view's whole type."""
    place = re.search(r'File "(.+)", line (\d+)', message)
    place = place or re.search(r'lowering ".*" at (.+) \((\d+)\)', message)
    where = f" ({place[1]}, line {place[2]})" if place else ""
    cure = "A Numba agent uses its view and rng through the functions of dominosim.kit."
    if REFUSAL in message:
        return WritesToView(f"{REFUSAL}, but {name} writes to it{where}. {cure}")
    if lacking := re.search(r"Unknown attribute ('\w+')( of type read-only|$)", message):
        message = f"there is no attribute {lacking[1]}{where}. {cure}"
    view = str(ReadOnly(numba_type(InfoState)))
    return AgentError(f"Numba cannot compile {name}: {message.replace(view, 'view')}")
