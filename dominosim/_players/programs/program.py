"""The agent `exec:COMMAND`: a program that is sent the requests of `dominosim engine`."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np

from dominosim._base.digests import digest
from dominosim._base.errors import InputError
from dominosim._base.pieces import Event
from dominosim._players.definition import AgentDefinition
from dominosim._players.functions import PythonAgent
from dominosim._players.programs.process import ProgramError, Words, process_for, quoted
from dominosim._players.provenance import files_digest

PREFIX = "exec:"
_ON_WINDOWS = os.name == "nt"
_SEEDS = 2**31  # which any language can hold


def is_program(spec: object) -> bool:
    return isinstance(spec, str) and spec.lstrip()[: len(PREFIX)].lower() == PREFIX


def _split(command: str) -> Words:
    """As this system's shell would: on Windows, a backslash or an apostrophe is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if _ON_WINDOWS:
        words.escape, words.quotes = "", '"'
    return tuple(map(os.path.expanduser, words))


def files_named(words: Words) -> list[str]:
    """Whole words, and their parts as in `bot.py:name` or `--weights=file`."""
    parts = (part for word in words for part in dict.fromkeys([word, *re.split("[:=,]", word)]))
    return [*filter(os.path.isfile, parts)]


class _Asker(PythonAgent):
    def _think(self, choose: Callable[[int], int], entropy: int) -> int:
        return choose(entropy)  # a program cannot draw from our generators, so it waits for none


@dataclass(frozen=True)
class Program:
    """It is identified by its command, and by the contents of the files that the command names."""

    origin: ClassVar[str] = "program"
    words: Words

    @staticmethod
    def read(spec: str) -> "Program":
        try:
            words = _split(spec.strip()[len(PREFIX) :])
        except ValueError as error:
            raise InputError(f"The command in '{spec}' cannot be split: {error}.") from None
        if not words or "\0" in spec:
            raise InputError("Give a command after exec:, as in 'exec:node bot.js'.")
        if shutil.which(words[0]) is None:
            raise InputError(
                f"There is no program '{words[0]}' on the PATH, or it is not executable. Start a"
                " path with ./, or name the interpreter, as in 'exec:node bot.js'."
            )
        return Program(words)

    @property
    def name(self) -> str:
        return PREFIX + (subprocess.list2cmdline if _ON_WINDOWS else shlex.join)(self.words)

    @property
    def fingerprint(self) -> str:
        return digest(list(self.words))

    @cached_property
    def inputs(self) -> str:
        return files_digest(files_named(self.words))

    @cached_property
    def definition(self) -> AgentDefinition:
        return _Asker(self._ask, self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.words,)  # a worker reads its own files

    def _ask(self, view: Any, rng: np.random.Generator) -> str:
        """Another program, which is sent one JSON request a line."""
        request = request_for(view, int(rng.bit_generator.random_raw()) % _SEEDS)
        process = process_for(self.words, self.inputs)
        try:
            return _move_in(process.exchange(json.dumps(request).encode() + b"\n"))
        except BaseException:
            process.end()  # or a late reply would be taken for the next one
            raise


def request_for(view: Any, seed: int) -> dict[str, Any]:
    """`view` is a `View`, which is made in the layer above."""
    return {
        "rules": view.preset,
        "players": view.players,
        "options": dict(view.options),
        "round": view.round,
        "seat": view.seat,
        "hand": [*map(str, view.hand)],
        "history": [*map(_text_of, view.history)],
        "scores": view.scores,
        "start_scores": view.start_scores,
        "outs": view.outs,
        "forced_lead": view.forced_lead,
        "moves": [*map(str, view.moves)],
        "seed": seed,
    }


@lru_cache(maxsize=4096)
def _text_of(event: Event) -> str:
    return str(event._replace(points=0)).removeprefix("seat ")


def _move_in(line: bytes) -> str:
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        raise ProgramError(
            f"it wrote {quoted(line)}, which is not JSON. Send anything but replies to standard"
            " error."
        ) from None
    if not isinstance(reply, dict) or not isinstance(move := reply.get("move"), str):
        raise ProgramError(f'it replied {quoted(line)}, and not as in {{"move": "4-5@1"}}.')
    return move
