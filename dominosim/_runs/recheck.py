"""Playing some stored deals again, since a user's agent can change in ways that leave no trace."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from dominosim._base.errors import StorageError
from dominosim._base.text import listed
from dominosim._players.player import Player
from dominosim._runs.match import Batch, Match
from dominosim._store.parts import Parts

# A change to 5% of the deals is missed in so many less than once in 100 times: 0.95**90 < 0.01.
ENOUGH_DEALS = 90
_WINDOWS = (ENOUGH_DEALS // 2, 256, 1024)  # each twice: the oldest deals and the newest
_ENOUGH_SECONDS = 0.5


def users_agents(players: Iterable[Player]) -> list[str]:
    return [*dict.fromkeys(player.label for player in players if player.runs_users_code)]


def plays_differently(folder: Path, players: Iterable[Player], what: str) -> StorageError:
    return StorageError(
        f"'{folder}' holds another run: played again, {what} comes out differently. Either "
        f"{listed(users_agents(players), 'or')} or something that it reads has changed, or it "
        "depends on more than its view and rng. The folder is left as it is; give another as --out."
    )


def recheck(match: Match, parts: Parts, play: Callable[[int, int], Iterable[Batch]]) -> None:
    """Raise unless enough deals, and any more that there is time for, give their stored rows."""
    started, done, middle = time.monotonic(), 0, parts.deals // 2
    for size in _WINDOWS:
        oldest = range(done, min(size, middle))
        newest = range(max(parts.deals - size, middle), parts.deals - done)
        for window in (*_deals_at(parts, oldest), *_deals_at(parts, newest)):
            for batch in play(window.start, len(window)):
                if (game := _first_other_game(parts, batch)) is not None:
                    raise plays_differently(parts.folder, match.players, f"game {game}")
        done = size
        if time.monotonic() - started > _ENOUGH_SECONDS:
            return


def _deals_at(parts: Parts, places: range) -> Iterator[range]:
    """The deals at these places among those stored, which may have gaps between them."""
    before = 0
    for part in parts.whole:
        deals = range(part.first, part.end)
        if window := deals[max(places.start - before, 0) : max(places.stop - before, 0)]:
            yield window
        before += len(deals)


def _first_other_game(parts: Parts, batch: Batch) -> int | None:
    read = {table: [*columns] for table, columns in batch.tables.items()}
    pieces = [*parts.scan(read, batch.first_deal, batch.first_deal + batch.deals)]
    for table, columns in batch.tables.items():
        for name, now in columns.items():
            stored = np.concatenate([rows.tables[table][name] for rows in pieces])
            if not np.array_equal(stored, now):
                shared = min(len(stored), len(now))
                rows = np.flatnonzero(stored[:shared] != now[:shared])
                return int(columns["game_id"][rows[0] if len(rows) else shared - 1])
    return None
