"""A game record: the text in which a person notes who held and played what."""

import os

from dominosim._base.errors import InputError
from dominosim._base.inputs import Options, parse_path, read_text
from dominosim._engine.rulebook import RulesName
from dominosim._game.replays.replay import Replay
from dominosim._review.played import replay_from
from dominosim._review.record.following import followed
from dominosim._review.record.heading import read_rules, read_seats, split_heading
from dominosim._review.record.lines import lines_of
from dominosim._review.record.rounds import read_rounds

_MOST_BYTES = 8_000_000  # a thousand rounds of the largest set take half of that


def read_record(
    file: str | os.PathLike[str], rules: RulesName | None = None, options: Options = None
) -> Replay:
    """Raises InputError, naming the line, unless the game can have been played."""
    path = parse_path(file, "record")
    text = read_text(path, "record", _MOST_BYTES)
    try:
        heading, body = split_heading([*lines_of(text)])
        seats = read_seats(heading, body)
        resolved = read_rules(heading, len(seats.names), path.parent, rules, options)
        rounds = read_rounds(body, seats, resolved)
        if not any(each.events for each in rounds):
            raise InputError(f"nobody plays. Write each play as in '{seats.names[0]} 6-4'.")
        return replay_from(resolved, followed(rounds, resolved, seats.names), seats.names, "record")
    except InputError as error:
        raise InputError(f"In '{path}', {error}") from None
