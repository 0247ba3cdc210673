"""One module for each command. Listing them here loads none, so that `--help` is quick.

The command line calls the module's function `command` or, failing that, the one of the module's
name. That function's signature gives the arguments, the flags and their defaults, and the module's
`FLAGS` describes those that `_cli/flags.py` does not.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Command(NamedTuple):
    summary: str
    plays: bool = False  # its function is decorated with `plays_games`, so it can be swept
    plots: bool = False  # it takes --plots
    json: bool = True
    verdict: str = ""  # a value of its result: the exit code is 1 if that is false
    package: str = __name__  # where its module is


COMMANDS = {
    "run": Command("Play one line-up, one agent a player, and store the games.", plays=True),
    "tournament": Command(
        "Find which strategy is best, by a round robin on shared deals.", plays=True, plots=True
    ),
    "compare": Command(
        "Play two agents until one is clearly better, or they are equal.", plays=True, plots=True
    ),
    "advantage": Command(
        "Measure what moving first is worth, with one agent in every seat.", plays=True, plots=True
    ),
    "exploit": Command(
        "Find how far an agent can be beaten, by a search that knows its policy.",
        plays=True,
        plots=True,
    ),
    "tune": Command(
        "Find the bot against which a person wins a given share. Exits 1 if it misses.",
        plays=True,
        plots=True,
        verdict="reached",
    ),
    "ladder": Command(
        "Fit bots at even steps of rating for any rules, and confirm them on fresh deals.",
        plays=True,
        plots=True,
    ),
    "analyze": Command(
        "Grade every decision in games that were played, and find each player's level.", plots=True
    ),
    "optimize": Command(
        "Fit an agent's numeric parameters by self-play, and confirm them on fresh deals.",
        plays=True,
    ),
    "learn": Command(
        "Train a network for any rules by self-play, and confirm it on fresh deals.",
        plays=True,
        plots=True,
    ),
    "experiment": Command(
        "Run a command over the sweep in a TOML file, and stack the results.", plots=True
    ),
    "report": Command("Turn a stored result into one self-contained HTML page."),
    "export": Command("Write bots as an npm package that needs no Python."),
    "agents": Command("List the installed agents and their parameters."),
    "check-agent": Command(
        "Test that an agent is legal, repeatable and fair. Exits 1 if it is not."
    ),
    "play": Command("Play a game against bots in the terminal.", json=False),
    "replay": Command("Show a stored, saved or recorded game turn by turn."),
    "engine": Command("Answer JSON requests for moves, one a line, for any program.", json=False),
    "serve": Command(
        "Serve moves over HTTP, and a table to play at in the browser.",
        json=False,
        package="dominosim._web",
    ),
    "rules": Command("List the presets and their options, or check one set of rules."),
}


def module_of(command: str) -> str:
    return f"{COMMANDS[command].package}.{command.replace('-', '_')}"


class Printout(NamedTuple):
    """What a command that has no `Result` gives the command line."""

    lines: Iterable[str]
    to_dict: Callable[[], object]
    notice: str = ""  # for standard error
    exit_code: int = 0
