import io
import shutil
import sys
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

from dominosim._cli import options as opt

Opponents = Annotated[
    list[str] | None,
    Argument(
        metavar="AGENT",
        help="One agent for each opponent, or one for them all. Default: heuristic.",
    ),
]
Players = Annotated[
    str | None, Option("--players", metavar="N", help="Players at the table, you included.")
]
Seat = Annotated[str, Option("--seat", metavar="N", help="Your seat, from 0.")]
Seed = Annotated[
    str | None, Option("--seed", metavar="S", help="Fixes the tiles. Default: new ones each time.")
]
Hint = Annotated[
    str | None, Option("--hint", metavar="AGENT", help="Who gives hints. Default: expert.")
]


def command(
    rules: opt.Rules,
    agents: Opponents = None,
    players: Players = None,
    seat: Seat = "0",
    seed: Seed = None,
    rule: opt.Rule = None,
    hint: Hint = None,
) -> None:
    """Play a game against bots in the terminal."""
    from dominosim._commands.play import play
    from dominosim._show.terminal import Console

    console = Console(_read, print, lambda: shutil.get_terminal_size().columns)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a stray byte is one more mistyped move
    options = opt.rule_options(rule)
    play(
        rules,
        agents or [],
        console,
        players=players,
        options=options,
        seat=seat,
        seed=seed,
        hint=hint,
    )


def _read(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    if not sys.stdin.isatty():
        typed = input(prompt)
        print()  # nothing echoes the end of a piped line
        return typed
    with suppress(ImportError):
        import readline  # noqa: F401 (loading it gives `input` its line editing)
    return input(prompt)
