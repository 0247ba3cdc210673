"""A command at work: its folder, its pool and its progress bar."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from dominosim._base.errors import StorageError
from dominosim._base.inputs import Out
from dominosim._base.text import counted
from dominosim._jit.decorators import compile_notice
from dominosim._players.player import Player
from dominosim._runs.caveats import Caveats
from dominosim._runs.execution import Execution
from dominosim._runs.executors.pool import Request
from dominosim._runs.match import Batch, Match
from dominosim._runs.progress import Progress
from dominosim._runs.shards import Pace, play_in_order
from dominosim._runs.spec import RunSpec, safe_name
from dominosim._runs.stream import Stream
from dominosim._store.columns import Selection
from dominosim._store.folder import Folder, holds, inspect, resolve_folder
from dominosim._store.growth import ROSTER, Tables, as_enrolled
from dominosim._store.journal import Journal
from dominosim._store.manifest import lineups_in, stored_entrants
from dominosim._store.result import (
    Result,
    ResultTable,
    build_result,
    read_summary,
    values_of,
    write_summary,
)


class Session:
    """Plays the matches of one run, inside a `with` block. Take the agents from its `spec`."""

    def __init__(self, spec: RunSpec, execution: Execution) -> None:
        self.cpu_seconds = 0.0
        self.execution = execution
        self.path = _folder_of(spec, execution.out)
        self.spec = spec.as_stored(stored_entrants(self.path), copies=True) if self.path else spec
        self._progress = Progress(execution.progress)
        self._paces: dict[object, Pace] = {}
        self._folder: Folder | None = None
        self._tables: Tables | None = None
        self._caveats = Caveats(spec.rules)
        self._surplus = 0

    def __enter__(self) -> Self:
        self._wanted = wanted = self.spec.manifest()
        if self.path:
            wanted = as_enrolled(wanted, self.path) if self.spec.grows else wanted
            inspect(self.path, wanted)
        with ExitStack() as stack:
            stack.callback(self._progress.close)
            self._pool = stack.enter_context(closing(self.execution.open_pool(self._progress.say)))
            if self.path:
                self._folder = stack.enter_context(closing(Folder(self.path, wanted)))
                if self.spec.grows:
                    self._tables = Tables(self.path, self._folder.manifest)
            self._journal = Journal(self.path)
            self._stack = stack.pop_all()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stack.close()
        if isinstance(error, KeyboardInterrupt) and self.path:
            error.add_note(self.execution.resume_hint(self.spec.command_line, self.path))

    def expect(self, games: int) -> None:
        """Add to the progress bar's total."""
        self._progress.expect(games)

    def count(self, games: int, played: bool = True) -> None:
        """Move the progress bar on, for games that the command plays, or has played, by itself."""
        (self._progress.advance if played else self._progress.skip)(games)

    def say(self, notice: str) -> None:
        self._progress.say(notice)

    def compiling(self) -> AbstractContextManager[None]:
        """Inside this block, say so if a kernel has to be compiled."""
        return compile_notice(self._progress.compiling)

    def leave_unused(self, games: int) -> None:
        """Note that the folder holds so many more games than this result rests on."""
        self._surplus += games

    def credit(self, players: Iterable[Player]) -> None:
        """Name their networks in the result, though no stored game is theirs."""
        self._caveats.add_agents(player.to_dict(self.spec.rules) for player in players)

    def reopen(self) -> None:
        """Mark the run as unfinished, before the command adds files of its own."""
        if self._folder:
            self._folder.reopen()

    @contextmanager
    def stream(
        self, match: Match, name: str | None = None, *, read: Selection, aside: bool = False
    ) -> Iterator[Stream]:
        """Open a match whose games are stored: in the run's folder, or in `name` inside it.

        They are among the result's `games` unless they are `aside`, as a search's trials are.
        """
        match = replace(match, backend=self.execution.backend_for(match))
        with ExitStack() as stack:
            folders = [self._folder] if self._folder else []
            if self._folder and name is not None:
                folders.append(stack.enter_context(closing(self._lineup_folder(match, name))))
            agents = [player.to_dict(match.rules) for player in match.players]
            if folders:
                folders[-1].require(
                    agents=agents,
                    fingerprint=match.fingerprint,
                    games_per_deal=match.games_per_deal,
                )
            caveats = Caveats(match.rules) if aside else self._caveats
            caveats.add_agents(folders[-1].manifest["agents"] if folders else agents)
            stream = Stream(match, read, folders, self._pool, self._progress, caveats)
            with closing(stream):
                stream.recheck()
                yield stream
            self.cpu_seconds += stream.cpu_seconds
            games = stream.deals * match.games_per_deal
            if not stream.covers_folder:
                self._surplus += stream.stored_games - games
                return
            stream.tidy()
            if len(folders) > 1:
                line = _as_run(match, games).command_line
                folders[-1].complete(deals=stream.deals, games=games, command_line=line)
            elif folders:
                folders[-1].update(deals=stream.deals)

    def play(
        self, requests: Iterable[tuple[Match, int, int]], counts: bool = True, aside: bool = True
    ) -> Iterator[tuple[int, Batch]]:
        """Play some deals of matches that are not stored, one game at a time.

        Each request is a match, its first deal and a count. Batches come with its index.
        Only games that the bar was told to expect should count towards it. `aside` is as above.
        """
        asked = [Request(*request) for request in requests]
        if not aside:
            self.credit(player for request in asked for player in request[0].players)
        paced = ((request, self._pace(request[0])) for request in asked)
        with closing(play_in_order(self._pool, paced, lambda: self._progress.advance(0))) as shards:
            for index, played in shards:
                self.cpu_seconds += played.cpu_seconds
                games = played.batch.deals * asked[index][0].games_per_deal
                self._progress.advance(games * counts)
                if not aside:
                    self._caveats.add(played.batch.tables["games"])
                yield index, played.batch

    @property
    def can_replay(self) -> bool:
        """Whether what the folder holds was played by today's versions."""
        return not (self._folder and self._folder.outdated)

    def stored_values(self) -> dict[str, Any]:
        """The single values of the result that the folder holds, if it holds a sound one."""
        with suppress(StorageError):
            if self.path and (result := read_summary(self.path)):
                return values_of(result)
        return {}

    def recall(self, key: str) -> Any:
        return self._journal.steps.get(key)

    def remember(self, key: str, compute: Callable[[], Any]) -> Any:
        """Return what `compute` gives, as JSON, unless the folder's journal has it already."""
        if key not in self._journal.steps:
            if self._folder:
                self._folder.refuse_if_outdated()
            self._journal.add(key, compute())
        return self._journal.steps[key]

    def finish(
        self,
        *,
        tables: Mapping[str, ResultTable],
        values: Mapping[str, Any],
        answer: str = "",
        notes: Sequence[str] = (),
    ) -> Result:
        """Return the run's result, and store it beside the games."""
        spec, folder, caveats = self.spec, self._folder, self._caveats
        about = (spec.command, spec.command_line, spec.rules, spec.seed, self.path)
        values, notes = {**values, **caveats.values()}, [*caveats.notes(), *notes]
        result = build_result(*about, tables=tables, values=values, answer=answer, notes=notes)
        if folder is None:
            return result
        self._store(folder, result)
        if self._surplus:
            more = counted(self._surplus, "more game")
            notes.append(f"The folder holds {more} than this result uses, and keeps them.")
        if folder.outdated:
            notes.append(f"Since these games were played, {'; '.join(folder.outdated)}.")
        return replace(result, notes=notes)

    def _store(self, folder: Folder, result: Result) -> None:
        """Complete the folder, unless it describes more games than this result and must stay so."""
        stored = folder.manifest
        added = len(self.spec.agents) - len(stored["entrants"])
        if (self._surplus or added < 0) and (stored["finished"] or stored["parts"]):
            return
        changes = {"lineups": [*lineups_in(folder.path, stored)]} if self._tables else {}
        if added:  # they are recorded only now, so that an entrant that fails leaves no trace
            folder.refuse_if_outdated()
            changes |= {key: self._wanted[key] for key in ROSTER}
        write_summary(folder.path, result)
        folder.complete(**changes)

    def _pace(self, match: Match) -> Pace:
        """Prepare a match. Those that differ only in parameters are taken to be alike in cost."""
        key = (match.log, *sorted({(player.name, player.origin) for player in match.players}))
        self._pool.prepare(match, self._progress.compiling)
        return self._paces.setdefault(key, Pace())

    def _lineup_folder(self, match: Match, name: str) -> Folder:
        assert self._folder is not None
        name, wanted = safe_name(name), _as_run(match, None).manifest()
        if self._tables:
            name = self._tables.name_for(name, wanted)
        self._folder.enlist(name)
        return Folder(self._folder.path / name, wanted)


def _folder_of(spec: RunSpec, out: Out) -> Path | None:
    def is_this_run(path: Path) -> bool:
        return holds(path, spec.as_stored(stored_entrants(path), copies=False).manifest())

    name, reuse = spec.folder_name(), not spec.has_program
    return resolve_folder(out, name, spec.folder_pattern, is_this_run, reuse)


def _as_run(match: Match, games: int | None) -> RunSpec:
    """Return the `run` command that plays the same games as one line-up of a larger command."""
    return RunSpec(
        "run", match.rules, match.players, match.seed, match.log, limits={"games": games}
    )
