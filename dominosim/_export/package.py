"""The files of an exported npm package."""

import json
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from dominosim._base import pieces
from dominosim._base.text import plain
from dominosim._base.version import VERSION
from dominosim._engine.records import ACTIONS, ENDINGS
from dominosim._engine.rules import Rules
from dominosim._export import exchange
from dominosim._export.module import module_for, sealed
from dominosim._export.weights import make_image
from dominosim._game.history import causes, request
from dominosim._game.protocol import SCHEMAS
from dominosim._inference.history import faults
from dominosim._jit.records import dtype_of
from dominosim._players.player import Player

MANIFEST = "bots.json"
_SOURCES = ("index.js", "index.d.ts", "host.js", "game.js", "words.js", "HOSTS.md")

# Python words the first few from the hands, which the module does not show.
_CAUSES = {
    faults.WRONG_ENGINE: "That is not this round's engine. Check its holder, and the round.",
    faults.ENGINE_HELD: "The hand has this round's engine, which is set aside or laid.",
    faults.IN_A_HAND: "That tile is still in the hand.",
    faults.ILLEGAL: "That tile cannot be played there. The ends are {ends}.",
    faults.WRONG_POINTS: "That play does not score those points.",
    faults.WRONG_ACTION: "With no move, a seat draws while the rules allow, and only then passes.",
    faults.NO_DEAL_FITS: "Given the hand, and the draws and passes before it, no deal allows that.",
    exchange.WRONG_WEIGHTS: "The weights file is damaged, or is from another export.",
    exchange.NOT_LOADED: "The weights have not been loaded.",
    exchange.NO_SUCH_AGENT: "This export has no such agent.",
    exchange.NO_SUCH_ROUND: "These rules have no such round. The first is 0.",
    exchange.BAD_HAND: "The hand has a tile twice, or one that is not in the double-{highest} set.",
    exchange.BAD_TOTALS: "A score or a count of outs is negative, or too large.",
    exchange.TOO_LONG: f"A history may have {exchange.MOST_HISTORY:,} events, and a game"
    f" {exchange.MOST_PLAYS:,} plays.",
    exchange.BAD_NUMBER: "A seed or a deal cannot be negative.",
    exchange.NOT_TO_MOVE: "There is no move to choose: it is {mover}'s turn.",
    exchange.SEVERAL_PLACES: "That tile has several moves. Name its place, as in 6-4@1.",
    exchange.AGENT_FAILED: "The agent failed.",
}


def _offsets(record: np.dtype[Any], start: int = 0, path: str = "") -> Iterator[tuple[str, int]]:
    for name, (field, offset, *_) in (record.fields or {}).items():
        if field.names:
            yield from _offsets(field, start + offset, f"{path}{name}.")
        else:
            yield path + name, start + offset


def _manifest(rules: Rules, agents: Mapping[str, Player]) -> dict[str, Any]:
    return {
        "dominosim": VERSION,
        "rules": plain(rules.to_dict()),
        "agents": [
            {"name": name, "spec": player.label, "network": player.network(rules)}
            for name, player in agents.items()
        ],
        "offsets": dict(_offsets(dtype_of(exchange.Exchange))),
        "actions": ACTIONS,
        "endings": ENDINGS,
        "causes": causes.CAUSES | request.CAUSES | _CAUSES,
        "keys": ["agent", *SCHEMAS["Request"]["properties"]],
        "limits": {"history": exchange.MOST_HISTORY, "plays": exchange.MOST_PLAYS},
        "places": {
            "words": {read: code for code, (_, read) in pieces.PLACES_IN_WORDS.items()},
            "spelled": pieces.SPELLED,
            "number": pieces.ON_NUMBER,
            "single": pieces.ON_SINGLE,
            "tile": pieces.ON_TILE,
        },
    }


def package_files(
    name: str, rules: Rules, agents: Mapping[str, Player], on_compile: Callable[[], object]
) -> dict[str, bytes]:
    players = [*agents.values()]
    compiled: list[Any] = [each.definition.compiled_as(each.params, rules) for each in players]
    kernels = sorted({each.kernel for each in compiled}, key=lambda kernel: kernel.__name__)
    module = module_for(kernels, on_compile)
    image = make_image(rules, players, [kernels.index(each.kernel) for each in compiled])
    manifest = json.dumps(_manifest(rules, agents), indent=2)
    about = {
        "name": name,
        "version": VERSION,
        "description": f"Domino bots for {rules.describe()}",
        "private": True,
        "type": "module",
        "types": "./index.d.ts",
        "exports": {".": {"types": "./index.d.ts", "default": "./index.js"}, "./*": "./*"},
        "sideEffects": False,
    }
    return {
        **{each: (files(__package__) / "npm" / each).read_bytes() for each in _SOURCES},
        "manifest.js": f"export default {manifest};\n".encode(),
        MANIFEST: f"{manifest}\n".encode(),
        "bots.wasm": sealed(module, image),
        "bots.weights": image.data,
        "package.json": f"{json.dumps(about, indent=2)}\n".encode(),
    }
