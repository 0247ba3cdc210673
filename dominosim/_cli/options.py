"""The arguments that commands share. They stay text, for the Python functions to parse."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Option

from dominosim import _inputs
from dominosim._errors import InputError
from dominosim._storage.default import DEFAULT_FOLDER

_SPEC = "NAME or FILE.py:NAME, then optionally :KEY=VALUE,KEY=VALUE. See `dominosim agents`."

Rules = Annotated[
    str, Argument(metavar="RULES", help="A preset, such as muggins. See `dominosim rules`.")
]
Agent = Annotated[str, Argument(metavar="AGENT", help=_SPEC)]
Agents = Annotated[list[str], Argument(metavar="AGENT", help=_SPEC)]
Folder = Annotated[str, Argument(metavar="DIR", help="The folder of a stored run.")]

Games = Annotated[
    str, Option("--games", metavar="N", help="How many games, such as 5000, 250k or 1e6.")
]
Players = Annotated[
    str | None,
    Option(
        "--players", metavar="N", help="Players at the table. Default: 2; 4 for trains or teams."
    ),
]
Seed = Annotated[str, Option("--seed", metavar="S", help="The same seed gives the same games.")]
Rule = Annotated[
    list[str] | None,
    Option("--rule", metavar="KEY=VALUE", help="Change an option of the preset. Repeatable."),
]
Out = Annotated[
    str | None,
    Option(
        "--out",
        metavar="DIR",
        help="The folder to store in, or to resume. Default: one under results/runs/.",
    ),
]
Log = Annotated[
    str,
    Option("--log", metavar="LEVEL", help="games, rounds or moves; each includes those before it."),
]
Threads = Annotated[
    str | None, Option("--threads", metavar="N", help="Threads to play on. Default: every core.")
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object instead of text.")]


def rule_options(pairs: list[str] | None) -> dict[str, str]:
    """Turn repeated `--rule KEY=VALUE` flags into a mapping."""
    options: dict[str, str] = {}
    for pair in pairs or []:
        key, equals, value = (piece.strip() for piece in pair.partition("="))
        if not (key and equals and value):
            raise InputError(f"--rule takes KEY=VALUE, such as target=100, not '{pair}'.")
        if options.setdefault(key, value) != value:
            raise InputError(f"--rule gives {key} twice, as {options[key]} and {value}. Keep one.")
    return options


def folder(out: str | None) -> _inputs.Out:
    return DEFAULT_FOLDER if out is None else out


def _shared(
    *,
    seed: Seed = "0",
    rule: Rule = None,
    out: Out = None,
    log: Log = "games",
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> dict[str, Any]:
    passed = {"seed": seed, "log": log, "threads": threads, "scheduler": scheduler}
    return passed | {"options": rule_options(rule), "out": folder(out)}


def plays_games(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags of every command that plays games. They arrive as its `**shared` keywords."""
    flags = inspect.signature(_shared).parameters
    *own, _ = inspect.signature(command).parameters.values()

    @wraps(command)
    def with_flags(**given: Any) -> None:
        shared = _shared(**{name: given.pop(name) for name in flags})
        command(**given, **shared)

    # Typer reads the flags from these two.
    parameters = [*own, *flags.values()]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_flags
