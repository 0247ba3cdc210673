"""What the commands that play games share: a checked plan, seating, and tallying."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from typing import ParamSpec, cast

from dominosim._commands import module_of
from dominosim._engine.rules import Rules
from dominosim._players.player import Player
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec, deals_for
from dominosim._stats.groups import GroupSums
from dominosim._stats.sequential import looks
from dominosim._stats.tally import Tally
from dominosim._store.result import Result

P = ParamSpec("P")
TABLE_COLUMNS = ("deal_id", "player", "win", "score")


@dataclass(frozen=True)
class Plan:
    """A command whose arguments have passed every check. Making one plays and stores nothing."""

    spec: RunSpec
    execution: Execution
    play: Callable[[Session], Result]

    def __post_init__(self) -> None:
        spec, execution = self.spec, self.execution
        for player in spec.agents:
            execution.backend_for(
                Match(spec.rules, (player,) * spec.rules.players, spec.seed, spec.log)
            )

    def run(self) -> Result:
        with Session(self.spec, self.execution) as session:
            return self.play(session)


def plays_games(planner: Callable[P, Plan]) -> Callable[P, Result]:
    """Make a command of a function that returns its plan. `planner_of` gives that back."""

    @wraps(planner)
    def command(*arguments: P.args, **keywords: P.kwargs) -> Result:
        return planner(*arguments, **keywords).run()

    command.__annotations__ = planner.__annotations__ | {"return": Result}
    signature = inspect.signature(planner).replace(return_annotation=Result)
    command.__signature__ = signature  # type: ignore[attr-defined]
    return command


def planner_of(command: str) -> Callable[..., Plan]:
    module = import_module(module_of(command))
    return cast(Callable[..., Plan], inspect.unwrap(getattr(module, command.replace("-", "_"))))


def fill_seats(rules: Rules, sides: Sequence[Player]) -> tuple[Player, ...]:
    """Return a line-up in which entry k plays for side k. With teams, a side is a pair."""
    return tuple(sides) * (rules.players // rules.sides)


def against_copies(rules: Rules, candidate: Player, opponent: Player) -> tuple[Player, ...]:
    """Return a line-up with the candidate first, and the opponent on every other side."""
    return fill_seats(rules, [candidate, *[opponent] * (rules.sides - 1)])


def seat_once(
    rules: Rules, one: Player, others: Player, partner: Player | None = None
) -> tuple[Player, ...]:
    """Return a line-up with `one` first, and `others` in every seat but that of any partner."""
    lineup = [one, *[others] * (rules.players - 1)]
    if rules.teams and partner:  # entries 0 and 2 are one side
        lineup[2] = partner
    return tuple(lineup)


def distinct_labels(players: Sequence[Player]) -> list[str]:
    """Return the labels, numbering any that several agents share, as two lambdas do."""
    labels = [player.label for player in players]
    return [
        f"{label} #{labels[: index + 1].count(label)}" if labels.count(label) > 1 else label
        for index, label in enumerate(labels)
    ]


def name_opponents(rules: Rules, label: str) -> str:
    """Say who holds the other sides."""
    if rules.teams:
        return f"a pair of {label}"
    return label if rules.sides == 2 else f"{rules.sides - 1} copies of {label}"


def name_table(rules: Rules, rivals: str, partner: str) -> str:
    """Say who sat with one seat's player."""
    alone = "alone " * (rules.players > 2)
    beside = f"with {partner} as partner, " if rules.teams else alone
    return f"{beside}against {name_opponents(rules, rivals)}"


def tally_games(
    session: Session, match: Match, games: int, name: str | None = None, aside: bool = False
) -> Tally:
    tally = Tally(match.rules.players, match.games_per_deal)
    with session.stream(match, name, read={"games": tally.columns}, aside=aside) as stream:
        for rows in stream.until(deals_for(match, games)):
            tally.add(rows.tables["games"])
    return tally


def play_table(session: Session, match: Match, deals: int, name: str) -> GroupSums:
    """Play one table of a round robin."""
    sums = GroupSums(match.rules.players)
    with session.stream(match, name, read={"games": TABLE_COLUMNS}) as stream:
        for rows in stream.until(deals):
            sums.add(*(rows.tables["games"][column] for column in TABLE_COLUMNS))
    return sums


@contextmanager
def tally_at_looks(
    session: Session, match: Match, most_games: int, name: str | None = None
) -> Iterator[Iterator[Tally]]:
    """For a search: an iterator over the tally at each look, which plays as it is advanced."""
    tally = Tally(match.rules.players, match.games_per_deal)
    with session.stream(match, name, read={"games": tally.columns}, aside=True) as stream:

        def tallies() -> Iterator[Tally]:
            for look in looks(deals_for(match, most_games)):
                for rows in stream.until(look):
                    tally.add(rows.tables["games"])
                yield tally

        yield tallies()
