"""Results go to standard output, everything else to standard error."""

import json
import sys

from dominosim._result import Result, plain


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(plain(value), indent=2))


def show(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)
