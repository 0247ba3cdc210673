"""An agent behind standard input and output: one JSON request a line, and one reply."""

import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import BinaryIO

from dominosim._base.errors import DominosimError
from dominosim._base.json_input import MAX_REQUEST_BYTES, read_json
from dominosim._game.protocol import SCHEMAS, answer
from dominosim._players.player import resolve_agent


def command(agent: str) -> None:
    replies = sys.stdout
    with redirect_stdout(sys.stderr):  # what an agent prints must not pass for a reply
        player = resolve_agent(agent)
        for line in _lines(sys.stdin.buffer):
            try:
                reply = answer(read_json(line, SCHEMAS["Request"]), player)
            except DominosimError as error:
                reply = {"error": str(error)}
            replies.write(json.dumps(reply) + "\n")
            replies.flush()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that it is."""
    room = MAX_REQUEST_BYTES + 2
    while line := stream.readline(room):
        rest = line
        while len(rest) == room and not rest.endswith(b"\n"):
            rest = stream.readline(room)
        yield line.removesuffix(b"\n")
