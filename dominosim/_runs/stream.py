"""One line-up's deals in order: read from its folder where they are stored, played where not."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

from dominosim._base.text import counted
from dominosim._runs.caveats import Caveats
from dominosim._runs.executors.pool import Played, Pool, Request
from dominosim._runs.match import Batch, Match
from dominosim._runs.progress import Progress
from dominosim._runs.recheck import recheck, users_agents
from dominosim._runs.shards import Pace, play_in_order
from dominosim._store.columns import Rows, Selection, select
from dominosim._store.folder import Folder
from dominosim._store.parts import Parts
from dominosim._store.writer import PartWriter


class Stream:
    """Delivers deals from 0 on. `deals` is how many it has delivered."""

    def __init__(
        self,
        match: Match,
        read: Selection,
        folders: list[Folder],
        pool: Pool,
        progress: Progress,
        caveats: Caveats,
    ) -> None:
        """`folders` are the command's own and then, if it is another, the line-up's."""
        self.match = match
        self.deals = 0
        self.cpu_seconds = 0.0
        self._read = read
        self._folders = folders
        self._pool = pool
        self._progress = progress
        self._caveats = caveats
        self._pace = Pace()
        self._parts = Parts(folders[-1].path, folders[-1].manifest) if folders else None
        self._writer: PartWriter | None = None
        self._playing: Generator[Rows, None, None] | None = None

    @property
    def stored_games(self) -> int:
        return self._parts.deals * self.match.games_per_deal if self._parts else 0

    @property
    def covers_folder(self) -> bool:
        """Whether no stored deal lies beyond those delivered."""
        return not self._parts or all(part.end <= self.deals for part in self._parts.whole)

    def recheck(self) -> None:
        """Refuse stored games that a user's agent would not play today."""
        if not (self._parts and self._parts.whole and users_agents(self.match.players)):
            return
        self._folders[-1].refuse_if_outdated("checked against your agent")
        self._pool.prepare(self.match, self._progress.compiling)

        def play(first: int, deals: int) -> list[Batch]:
            request = (Request(self.match, first, deals), self._pace)
            return [each.batch for _, each in play_in_order(self._pool, [request], lambda: None)]

        recheck(self.match, self._parts, play)

    def until(self, deals: int) -> Iterator[Rows]:
        """Yield the deals from `self.deals` up to `deals`. No later one is played."""
        while self.deals < deals:
            ahead = [p for p in self._parts.whole if p.end > self.deals] if self._parts else []
            if self._parts and ahead and ahead[0].first <= self.deals:
                for rows in self._parts.scan(self._read, self.deals, min(deals, ahead[0].end)):
                    self._progress.skip(rows.deals * self.match.games_per_deal)
                    yield self._delivered(rows)
            else:
                self._playing = self._play(min([deals, *(part.first for part in ahead)]), deals)
                yield from self._playing

    def close(self) -> None:
        """Stop playing, and store what is finished."""
        if self._playing:
            self._playing.close()
        if self._writer:
            self._writer.commit()

    def tidy(self) -> None:
        """Clear up after a crash in the middle of a commit, even if nothing was left to play."""
        if self._parts and not self._writer:
            self._writer = PartWriter(self._folders[-1], self._parts)

    def _play(self, end: int, goal: int) -> Generator[Rows, None, None]:
        self._pool.prepare(self.match, self._progress.compiling)
        self._start_writing(goal)
        keep = self._read if self._writer else None
        request = Request(self.match, self.deals, end - self.deals, keep)
        shards = play_in_order(self._pool, [(request, self._pace)], self._wait, self._store)
        with closing(shards):
            for _, played in shards:
                rows = self._store(played)
                self.cpu_seconds += played.cpu_seconds
                self._progress.advance(rows.deals * self.match.games_per_deal)
                yield self._delivered(replace(rows, tables=select(rows.tables, self._read)))

    def _delivered(self, rows: Rows) -> Rows:
        self.deals = rows.end
        self._caveats.add(rows.tables["games"])
        return rows

    def _start_writing(self, goal: int) -> None:
        if self._parts is None or self._writer is not None:
            return
        *parents, folder = self._folders
        for name, fault in self._parts.broken.items():
            if name in folder.manifest["parts"]:
                self._progress.say(f"{fault}, so its games are played again.")
        if self.stored_games:
            kept = counted(self.stored_games, "game")
            self._progress.say(f"Carrying on from the {kept} in '{folder.path}'.")
        for parent in parents:
            parent.reopen()
        folder.reopen(deals=goal)
        self._writer = PartWriter(folder, self._parts)

    def _store(self, played: Played) -> Rows:
        batch = played.batch
        rows = Rows(batch.first_deal, batch.deals, batch.tables)
        if self._writer:
            self._writer.add(rows, played.encoded)
        return rows

    def _wait(self) -> None:
        self._progress.advance(0)
        if self._writer:
            self._writer.commit_if_due()
