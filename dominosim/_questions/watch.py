"""Tallying a line-up: to the end, or from look to look for the commands that stop early."""

from collections.abc import Iterator
from contextlib import contextmanager

from dominosim._match import Match
from dominosim._runner import Session, deals_for
from dominosim._stats.sequential import looks
from dominosim._stats.tally import Tally


def tally_games(session: Session, match: Match, games: int, name: str | None = None) -> Tally:
    tally = Tally(match.rules.players, match.games_per_deal)
    with session.stream(match, name, read={"games": tally.columns}) as stream:
        for rows in stream.until(deals_for(match, games)):
            tally.add(rows.tables["games"])
    return tally


@contextmanager
def watch(
    session: Session, match: Match, most_games: int, name: str | None = None
) -> Iterator[Iterator[Tally]]:
    """Give an iterator over the tally at each look. Games are played only as it is advanced."""
    tally = Tally(match.rules.players, match.games_per_deal)
    with session.stream(match, name, read={"games": tally.columns}) as stream:

        def tallies() -> Iterator[Tally]:
            for look in looks(deals_for(match, most_games)):
                for rows in stream.until(look):
                    tally.add(rows.tables["games"])
                yield tally

        yield tallies()
