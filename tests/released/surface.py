"""The documented names, signatures, flags and JSON keys, a line each.

`PYTHONPATH=tests python tests/released/surface.py` rewrites their snapshot, surface.txt. It drops
a line only once the unreleased part of the changelog names what has gone.
"""

import contextlib
import inspect
import json
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from running import printed

import dominosim

SNAPSHOT = Path(__file__).with_suffix(".txt")
ROOT = Path(__file__).parents[2]
MODULES = (
    "dominosim",
    "dominosim.kit",
    "dominosim.plots",
    "dominosim.rl",
    "dominosim.rl.openspiel",
)
# Users are handed these, and never construct one.
HANDED_OUT = ("Position", "Replay", "Result", "StoredRun", "View")
SWEEP = 'command = "advantage"\nrules = "block"\nagent = "greedy"\ngames = 4\nsweep.seed = [1, 2]'
COMMAND_LINES = (
    "run block greedy random --games 4 --log moves --out run",
    "tournament block greedy random --games 4",
    "compare block greedy random --games 4",
    "advantage mexican-train greedy --games 4",
    "tune block --against greedy --win-rate 45% --games 20",
    "optimize block heuristic --param pips --games 20",
    "ladder block --levels 2 --games 20",
    "experiment sweep.toml",
    "analyze run",
    "report run",
    "replay run 0",
    "check-agent greedy block --positions 1",
    "rules",
    "rules muggins",
    "rules mexican-train",
    "agents",
)


def arguments_of(name, function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if each.kind is each.KEYWORD_ONLY else f"argument {position}"
        default = "" if each.default is each.empty else f" = {each.default!r}"
        yield f"{name} {place}: {each.name}{default}"


def members_of(name, cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("dominosim")]
    if issubclass(cls, Exception):
        yield from (f"{name} is a {base.__name__}" for base in cls.__mro__[1:])
        return
    if cls.__name__ not in HANDED_OUT:
        yield from arguments_of(name, cls)
    for member in {key for base in own for key in (*vars(base), *inspect.get_annotations(base))}:
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if callable(found := getattr(cls, member, None)):
                yield from arguments_of(f"{name}.{member}", found)


def python_names():
    for module in map(import_module, MODULES):
        for key in module.__all__:
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            yield name
            if callable(value):
                yield from (members_of if inspect.isclass(value) else arguments_of)(name, value)


def flags():
    for command in re.findall(r"^  ([a-z-]+)  ", printed("--help").split("Commands:")[1], re.M):
        usage, _, page = printed(command, "--help").partition("\n")
        yield " ".join([command, *re.findall(r"[A-Z][A-Z_]+|\.\.\.", usage)])
        for entry in re.split(r"\n  (?=-)", page)[1:]:
            default = re.search(r"\[(default: .*?|required)\]", " ".join(entry.split()))
            flag = entry.split("  ")[0].strip()
            yield f"{command} {flag} {default[0] if default else ''}".strip()


def keys_of(name, value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{name}.{key}"
            yield from keys_of(f"{name}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from keys_of(f"{name}[]", item)


def json_keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("sweep.toml").write_text(SWEEP)
        for words in map(str.split, COMMAND_LINES):
            yield from keys_of(f"{words[0]} --json ", json.loads(printed(*words, "--json")))
        yield from keys_of("run.json ", dominosim.load("run").info)


def name_in(line):
    """The last flag or identifier, before any default."""
    subject = re.split(r" = | \[(?=default|required)", line)[0]
    flags = re.findall(r"--[a-z-]+", subject) if "--json ." not in subject else []
    return (flags or re.findall(r"\w[\w-]*", subject))[-1]


def names_in_code(markdown):
    spans = re.findall(r"(?s)(```|`)(.+?)\1", markdown)
    return {name for _, code in spans for name in re.findall(r"[\w-]+", code)}


def surface():
    """Every public name is in the API reference, and every flag in the manual. Not so every key."""
    pages = (page.read_text("utf-8") for page in ROOT.glob("docs/**/*.md"))
    manual = {word for page in pages for word in re.findall(r"[\w-]+", page)}
    keys = (key for key in json_keys() if {*re.findall(r"\.([\w-]+)", key.split()[-1])} <= manual)
    return {*python_names(), *flags(), *keys}


def unannounced(gone, changelog):
    announced = names_in_code(changelog.split("\n## ")[1])
    return sorted(line for line in gone if name_in(line) not in announced)


if __name__ == "__main__":
    old, new = {*SNAPSHOT.read_text("utf-8").splitlines()}, surface()
    kept = unannounced(old - new, (ROOT / "CHANGELOG.md").read_text("utf-8"))
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted({*new, *kept})), "utf-8")
    if kept:
        sys.exit("\n".join(["These have gone, and the changelog does not say so:", *kept]))
