"""The top of a record: its rules, and who sat where."""

import re
from collections.abc import Sequence
from pathlib import Path

from dominosim._base.errors import InputError
from dominosim._base.inputs import Options
from dominosim._engine.rulebook import RuleBook, RulesName, is_rules_file, open_rules
from dominosim._engine.rules import Rules
from dominosim._review.record.lines import RecordLine, Seats

_KEYS = {"rules": "rules", "rule": "rules", "preset": "rules", "game": "rules"}
_KEYS |= {"options": "options", "option": "options", "house rules": "options"}
_KEYS |= {"seats": "seats", "players": "seats", "names": "seats"}
_KEYS |= dict.fromkeys(("date", "event", "note", "notes", "place", "title"), "")
_ENTRY = re.compile(rf"({'|'.join(_KEYS)}) ?[:=]")
_TITLE = re.compile(r"[^:=]*:?")


def split_heading(
    lines: Sequence[RecordLine],
) -> tuple[dict[str, RecordLine], Sequence[RecordLine]]:
    """The heading's lines by their keys, and all the lines after it. A title may come first."""
    heading: dict[str, RecordLine] = {}
    for at, line in enumerate(lines):
        if entry := _ENTRY.match(line.text):
            key = _KEYS[entry[1]]
            if key and heading.setdefault(key, line) != line:
                with line.blamed():
                    raise InputError(f"Line {heading[key].number} gives the {key}. Keep one.")
        elif heading or not _TITLE.fullmatch(line.text):
            return heading, lines[at:]
    return heading, []


def is_heading(line: RecordLine) -> bool:
    return bool(_ENTRY.match(line.text))


def _value(line: RecordLine) -> str:
    return re.split("[:=]", line.typed, maxsplit=1)[1].strip(' *`".,;')


def read_seats(heading: dict[str, RecordLine], body: Sequence[RecordLine]) -> Seats:
    if "seats" not in heading:
        where = f"line {body[0].number} comes before" if body else "there is no line with"
        raise InputError(
            f"{where} the seats. Start with the rules, and the players in the order of their "
            "turns: 'rules: dominican', and then 'seats: North, East, South, West'."
        )
    with heading["seats"].blamed():
        typed = _value(heading["seats"])
        names = re.split(r"(?i) ?[,;] ?(?:and )?| and | vs\.? ", typed)
        if len(names := names if len(names) > 1 else typed.split()) < 2:
            raise InputError("Name each player, in the order of their turns: 'seats: Ana, Ben'.")
        return Seats([name.strip('"') for name in names])


def read_rules(
    heading: dict[str, RecordLine],
    players: int,
    folder: Path,
    rules: RulesName | None,
    options: Options,
) -> Rules:
    """`rules` and `options` are the user's, and override the record's."""
    book = _own_rules(heading, folder) if rules is None else open_rules(rules)
    if "options" in heading:
        with heading["options"].blamed():
            written = book.changed(_options(_value(heading["options"])))
            book = written if rules is None else written.changed(book.changes)
    book = book.changed(options)
    try:
        return book.resolve(players)
    except InputError as error:
        raise InputError(
            f"with the {players} seats of line {heading['seats'].number}: {error}"
        ) from None


def _own_rules(heading: dict[str, RecordLine], folder: Path) -> RuleBook:
    if "rules" not in heading:
        raise InputError("no line gives the rules. Start with one such as 'rules: muggins'.")
    with heading["rules"].blamed():
        name = _value(heading["rules"])
        return open_rules(folder / name if is_rules_file(name) else name)


def _options(text: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in re.split(r"[,;]? |[,;](?![0-9])", re.sub(" ?[=:] ?", "=", text)):
        key, equals, value = pair.partition("=")
        if pair and not (key and equals and value):
            raise InputError("Write each option as in 'options: target=150 capicua=30'.")
        if pair and options.setdefault(key, value) != value:
            raise InputError(f"It gives {key} twice. Keep one.")
    return options
