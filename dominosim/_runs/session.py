"""A command at work: its folder, its pool and its progress bar."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from dominosim._base.errors import InputError, StorageError
from dominosim._base.inputs import (
    DEFAULT_FOLDER,
    Count,
    Out,
    match_name,
    parse_count,
    parse_threads,
)
from dominosim._base.text import counted
from dominosim._engine.rulebook import corrected_since
from dominosim._engine.rules import rule_flags
from dominosim._jit.decorators import compile_notice
from dominosim._jit.lanes import HAS_WIDE_VECTORS
from dominosim._runs.match import Batch, Match
from dominosim._runs.pool import Pool, Request, ThreadPool
from dominosim._runs.progress import Progress
from dominosim._runs.shards import Pace, play_in_order
from dominosim._runs.spec import RunSpec, safe_name
from dominosim._runs.stream import Stream
from dominosim._store.columns import Selection
from dominosim._store.folder import Folder, Journal, holds, inspect, resolve_folder, unused_folder
from dominosim._store.growth import ROSTER, Tables, as_enrolled, labels_of
from dominosim._store.manifest import MANIFEST, differences, read_manifest, stored_entrants
from dominosim._store.result import (
    Result,
    ResultTable,
    build_result,
    read_summary,
    values_of,
    write_summary,
)

BACKENDS = ("auto", "lanes", "scalar")


@dataclass(frozen=True)
class Venue:
    """Where a run is played and stored. None of it changes the rows."""

    out: Out = None
    threads: Count | None = None
    scheduler: object = None
    progress: bool = True
    backend: str = "auto"
    worker_timeout: Count = 60

    def __post_init__(self) -> None:
        if self.threads is not None and self.scheduler is not None:
            raise InputError(
                "Give threads or a scheduler, not both: a cluster's workers set their own threads."
            )
        parse_threads(self.threads)
        seconds = parse_count(self.worker_timeout, "worker-timeout")
        object.__setattr__(self, "worker_timeout", seconds)
        object.__setattr__(self, "backend", match_name(self.backend, BACKENDS, "back end"))

    def backend_for(self, match: Match) -> str:
        """Return `lanes` or `scalar`. Raises if lanes were asked for and cannot play the match."""
        obstacle = match.lanes_obstacle()
        if self.backend == "auto":
            return "scalar" if obstacle or not HAS_WIDE_VECTORS else "lanes"
        if self.backend == "lanes" and obstacle:
            raise InputError(
                f"The lanes back end cannot play this run, because of {obstacle}. It takes random "
                "and greedy, at --log games or rounds. Use --backend auto."
            )
        return self.backend


def resume_hint(command_line: str, folder: Path, scheduler: object) -> str:
    cluster = ["--scheduler", scheduler] if isinstance(scheduler, str) else []
    kept = f"What was finished is kept in '{folder}'" if folder.exists() else "No game had finished"
    return (
        f"Stopped. {kept}. To resume, run:\n"
        f"  {command_line} {shlex.join(['--out', str(folder), *cluster])}"
    )


class Session:
    """Plays the matches of one run, inside a `with` block. Take the agents from its `spec`."""

    def __init__(self, spec: RunSpec, venue: Venue) -> None:
        self.cpu_seconds = 0.0
        self.venue = venue
        self.path = _folder_of(spec, venue.out)
        self.spec = spec.as_stored(stored_entrants(self.path), copies=True) if self.path else spec
        self._progress = Progress(venue.progress)
        self._paces: dict[object, Pace] = {}
        self._folder: Folder | None = None
        self._tables: Tables | None = None
        self._surplus = 0

    def __enter__(self) -> Self:
        self._wanted = wanted = self.spec.manifest()
        if self.path:
            wanted = as_enrolled(wanted, self.path) if self.spec.grows else wanted
            inspect(self.path, wanted)
        if self.venue.out is DEFAULT_FOLDER and self.path and not self.path.exists():
            self._point_out_old_rules()
        with ExitStack() as stack:
            stack.callback(self._progress.close)
            self._pool = stack.enter_context(closing(self._open_pool()))
            if self.path:
                self._folder = stack.enter_context(closing(Folder(self.path, wanted)))
                if self.spec.grows:
                    self._tables = Tables(self._folder, self._neighbours(self.path))
            self._journal = Journal(self.path)
            self._stack = stack.pop_all()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stack.close()
        if isinstance(error, KeyboardInterrupt) and self.path:
            error.add_note(resume_hint(self.spec.command_line, self.path, self.venue.scheduler))

    def expect(self, games: int) -> None:
        """Add to the progress bar's total."""
        self._progress.expect(games)

    def count(self, games: int, played: bool = True) -> None:
        """Move the progress bar on, for games that the command plays, or has played, by itself."""
        (self._progress.advance if played else self._progress.skip)(games)

    def compiling(self) -> AbstractContextManager[None]:
        """Inside this block, say so if a kernel has to be compiled."""
        return compile_notice(self._progress.compiling)

    def leave_unused(self, games: int) -> None:
        """Note that the folder holds so many more games than this result rests on."""
        self._surplus += games

    def reopen(self) -> None:
        """Mark the run as unfinished, before the command adds files of its own."""
        if self._folder:
            self._folder.reopen()

    @contextmanager
    def stream(
        self, match: Match, name: str | None = None, *, read: Selection | None = None
    ) -> Iterator[Stream]:
        """Open a match whose games are stored: in the run's folder, or in `name` inside it."""
        match = replace(match, backend=self.venue.backend_for(match))
        with ExitStack() as stack:
            folders = [self._folder] if self._folder else []
            if self._folder and name is not None:
                folders.append(stack.enter_context(closing(self._lineup_folder(match, name))))
            if folders:
                _claim(folders[-1], match)
            stream = Stream(match, read or {"games": None}, folders, self._pool, self._progress)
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
        self, requests: Iterable[tuple[Match, int, int]], counts: bool = True
    ) -> Iterator[tuple[int, Batch]]:
        """Play some deals of matches that are not stored, one game at a time.

        Each request is a match, its first deal and a count. Batches come with its index.
        Only games that the bar was told to expect should count towards it.
        """
        asked = [Request(*request) for request in requests]
        paced = ((request, self._pace(request[0])) for request in asked)
        with closing(play_in_order(self._pool, paced, lambda: self._progress.advance(0))) as shards:
            for index, played in shards:
                self.cpu_seconds += played.cpu_seconds
                games = played.batch.deals * asked[index][0].games_per_deal
                self._progress.advance(games * counts)
                yield index, played.batch

    @property
    def can_replay(self) -> bool:
        """Whether what the folder holds was played by today's versions."""
        return not (self._folder and self._folder.outdated)

    @property
    def entrants_changed(self) -> bool:
        """Whether the folder lists more entrants than this command has, or fewer."""
        return self._entrants_added != 0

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
        spec = self.spec
        about = (spec.command, spec.command_line, spec.rules, spec.seed, self.path)
        result = build_result(*about, tables=tables, values=values, answer=answer, notes=notes)
        if self._folder and not self._holds_a_longer_run(self._folder):
            roster = self._roster(self._folder) if self.spec.grows else {}
            write_summary(self._folder.path, result)
            self._folder.complete(**roster)
        if not self._surplus:
            return result
        more = counted(self._surplus, "more game")
        note = f"The folder holds {more} than this result uses, and keeps them."
        return replace(result, notes=[*result.notes, note])

    def _point_out_old_rules(self) -> None:
        """Name a folder that this command made under a rule that has since been corrected."""
        rules = self.spec.rules
        old = rules.before_correction
        path = old and _folder_of(
            replace(self.spec, rules=replace(rules, options={**rules.options, **old})),
            DEFAULT_FOLDER,
        )
        if path and path.exists() and corrected_since(read_manifest(path)["rules"]):
            self._progress.say(
                f"This preset has been corrected since '{path}' was played, so this is a new run. "
                f"{rule_flags(old)} carries that one on."
            )

    def _holds_a_longer_run(self, folder: Folder) -> bool:
        """Whether run.json and the summary describe more games than this result, and must stay."""
        is_part = self._surplus > 0 or self._entrants_added < 0
        return is_part and bool(folder.manifest["finished"] or folder.manifest["parts"])

    @property
    def _entrants_added(self) -> int:
        return len(self.spec.agents) - len(labels_of(self._folder.manifest)) if self._folder else 0

    def _roster(self, folder: Folder) -> dict[str, Any]:
        """New entrants are recorded only at the end, so one that fails leaves no trace."""
        lineups = folder.manifest["lineups"]
        kept = [name for name in lineups if (folder.path / name / MANIFEST).exists()]
        if not self.entrants_changed:
            return {"lineups": kept}
        folder.refuse_if_outdated()
        return {"lineups": kept} | {key: self._wanted[key] for key in ROSTER}

    def _neighbours(self, path: Path) -> Iterable[Path]:
        """A default folder is named for its entrants, so it takes tables from others instead."""
        by_default = self.venue.out is DEFAULT_FOLDER and not self.spec.has_program
        return path.parent.glob(self.spec.folder_pattern) if by_default else ()

    def _open_pool(self) -> Pool:
        if self.venue.scheduler is None:
            return ThreadPool(parse_threads(self.venue.threads))
        from dominosim._runs.cluster import ClusterPool  # Dask is optional, and slow to load

        return ClusterPool(self.venue.scheduler, int(self.venue.worker_timeout), self._progress.say)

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

    if out is DEFAULT_FOLDER and spec.has_program:
        return unused_folder(spec.folder_name())
    return resolve_folder(out, spec.folder_name(), spec.folder_pattern, is_this_run)


def _as_run(match: Match, games: int | None) -> RunSpec:
    """Return the `run` command that plays the same games as one line-up of a larger command."""
    return RunSpec(
        "run", match.rules, match.players, match.seed, match.log, limits={"games": games}
    )


def _claim(folder: Folder, match: Match) -> None:
    if differences(
        folder.manifest, {"rules": match.rules.to_dict(), "seed": match.seed, "log": match.log}
    ):
        raise ValueError("A match in the run's own folder needs the run's rules, seed and log.")
    folder.require(
        agents=[player.to_dict(match.rules) for player in match.players],
        fingerprint=match.fingerprint,
        games_per_deal=match.games_per_deal,
    )
