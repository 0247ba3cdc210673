"""A command's arguments and flags, from its function's signature. Their values stay text."""

import ast
import inspect
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated, Any

from typer import Argument, Option

from dominosim._base.errors import InputError
from dominosim._base.inputs import DEFAULT_FOLDER
from dominosim._commands import COMMANDS, module_of

_SPEC = (
    "NAME or FILE.py:NAME, then optionally :KEY=VALUE,KEY=VALUE; or 'exec:COMMAND'."
    " See `dominosim agents`."
)

# By parameter: how it is written, with "..." if it repeats, and its help.
_SHARED = {
    "rules": ("RULES", "A preset, such as muggins, or a rules file. See `dominosim rules`."),
    "agent": ("AGENT", _SPEC),
    "agents": ("AGENT...", _SPEC),
    "folder": ("DIR", "The folder of a stored run."),
    "players": ("--players N", "Players at the table. Default: 2; 4 for trains or teams."),
    "seed": ("--seed S", "The same seed gives the same games."),
    "options": ("--rule KEY=VALUE...", "Change an option of the preset. Repeatable."),
    "out": ("--out DIR", "The folder to store in, or to resume. Default: one under results/runs/."),
    "log": ("--log LEVEL", "games, rounds or moves; each includes those before it."),
    "threads": ("--threads N", "Threads to play on. Default: every core."),
    "scheduler": (
        "--scheduler ADDRESS",
        "A Dask cluster's address, or threads to keep Python agents in this process.",
    ),
    "worker_timeout": ("--worker-timeout S", "Seconds to wait while a cluster has no workers."),
    "backend": ("--backend NAME", "auto, lanes or scalar. It changes the speed, never the rows."),
    "plots": ("--plots DIR", "Save the plots in this folder, as PNG."),
    "as_json": ("--json", "Print one JSON object instead of text."),
}
_ONLY_IN_PYTHON = ("progress",)
_REQUIRED = inspect.Parameter.empty


class Interface:
    """Read from the command's source, since importing that would make `--help` load Numba."""

    def __init__(self, name: str) -> None:
        self._command, self._module = COMMANDS[name], module_of(name)
        found: Any = find_spec(self._module)
        source = ast.parse(found.loader.get_source(self._module)).body
        functions = {node.name: node for node in source if isinstance(node, ast.FunctionDef)}
        self._function = functions.get("command") or functions[self._module.rpartition(".")[2]]
        assigned = {ast.unparse(n.targets[0]): n.value for n in source if isinstance(n, ast.Assign)}
        self._own = ast.literal_eval(assigned["FLAGS"]) if "FLAGS" in assigned else {}

    def parameters(self) -> list[inspect.Parameter]:
        """As Typer wants them."""
        defaults = [item for item in self._defaults().items() if item[0] not in _ONLY_IN_PYTHON]
        at = [name for name, _ in defaults].index("seed") if self._command.plays else len(defaults)
        defaults[at:at] = [("plots", None)] * self._command.plots + [
            ("as_json", False)
        ] * self._command.json
        return [self._parameter(name, default) for name, default in defaults]

    def call(self, given: dict[str, Any]) -> Any:
        arguments = {name: value for name, value in given.items() if value is not None}
        if "options" in arguments:
            arguments["options"] = _rule_options(arguments["options"])
        if "out" in given and "out" not in self._own:
            arguments.setdefault("out", DEFAULT_FOLDER)
        if "scheduler" in given:  # a caller in Python might want to read its agents afterwards
            arguments.setdefault("scheduler", "processes")
        return getattr(import_module(self._module), self._function.name)(**arguments)

    def _defaults(self) -> dict[str, Any]:
        declared = self._function.args
        without = [None] * (len(declared.args) - len(declared.defaults))
        nodes = [*without, *declared.defaults, *declared.kw_defaults]
        return {
            argument.arg: _REQUIRED if node is None else ast.literal_eval(node)
            for argument, node in zip([*declared.args, *declared.kwonlyargs], nodes, strict=True)
        }

    def _parameter(self, name: str, default: Any) -> inspect.Parameter:
        about = self._own.get(name, name)
        usage, text = _SHARED[about] if isinstance(about, str) else about
        flag, _, value = usage.removesuffix("...").partition(" ")
        kind: Any = list[str] if usage.endswith("...") else bool if type(default) is bool else str
        if flag.startswith("--"):
            how = Option(flag, metavar=value or None, help=text)
        else:
            how = Argument(metavar=flag, help=text)
        return inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=_as_flag(default),
            annotation=Annotated[kind, how],
        )


def _as_flag(default: Any) -> Any:
    """A default as a user would type it."""
    if isinstance(default, float):
        return f"{100 * default:g}%"
    if type(default) is not int:
        return None if default == () else default
    for suffix, size in (("M", 10**6), ("k", 1000)):
        if default >= 10_000 and default % size == 0:
            return f"{default // size}{suffix}"
    return str(default)


def _rule_options(pairs: list[str]) -> dict[str, str]:
    """Turn repeated `--rule KEY=VALUE` flags into a mapping."""
    options: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = (piece.strip() for piece in pair.partition("="))
        if not (key and equals and value):
            raise InputError(f"--rule takes KEY=VALUE, such as target=100, not '{pair}'.")
        if options.setdefault(key, value) != value:
            raise InputError(f"--rule gives {key} twice, as {options[key]} and {value}. Keep one.")
    return options
