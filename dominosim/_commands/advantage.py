"""What moving first is worth."""

from dominosim._errors import InputError
from dominosim._inputs import (
    Count,
    Options,
    Out,
    parse_games,
    parse_log,
    parse_players,
    parse_rate,
    parse_seed,
)
from dominosim._lineup import resolve_agent
from dominosim._match import Match
from dominosim._questions.first_move import Turns, answer, split_table
from dominosim._result import Result
from dominosim._rules import Rules, resolve_rules
from dominosim._runner import Job, Session
from dominosim._stats.sequential import looks, precise_enough
from dominosim._text import counted

_DEFAULT_GAMES = 100_000
_LEAST_PRECISION = 0.00005
# More than the least precision can need.
_MOST_GAMES = 500_000_000
_COLUMNS = {
    "games": ["deal_id", "turn_order", "win", "score"],
    "rounds": ["deal_id", "turn_order", "points"],
}
# For each family: the tile that picks the first mover, and the rule that takes that job from it.
_CONTROLS = {"line": ("highest double", "lead", "lot"), "train": ("engine", "starter", "rotate")}


def advantage(
    rules: str,
    agent: object,
    *,
    players: Count | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    seed: Count = 0,
    options: Options = None,
    out: Out = None,
    log: str = "games",
    threads: Count | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> Result:
    """Measure the worth of each turn order when `agent` holds every seat.

    It plays `games` games (100,000 by default) or, with `precision`, until every win rate per game
    is known that closely, `games` then being the most to play. The result has the tables
    `turn_orders` and `rounds` and, where the tiles choose the first mover, `split`.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    lineup = (resolve_agent(agent),) * resolved.players
    reach = None if precision is None else _parse_precision(precision)
    asked = None if games is None else parse_games(games)
    most = asked or (_MOST_GAMES if reach else _DEFAULT_GAMES)
    job = Job(
        "advantage",
        resolved,
        lineup[:1],
        parse_seed(seed),
        "moves" if parse_log(log) == "moves" else "rounds",
        settings={"players": resolved.players},
        limits={"games": asked if reach else most, "precision": reach},
    )
    tile, key, value = _CONTROLS[resolved.family]
    split = resolved.tiles_choose_first
    with Session(job, out=out, threads=threads, scheduler=scheduler, progress=progress) as session:

        def play(rules: Rules, name: str | None, games: int, reach: float | None) -> Turns:
            turns = Turns(rules)
            with session.stream(
                Match(rules, lineup, job.seed, job.log), name, read=_COLUMNS
            ) as stream:
                for look in looks(games) if reach else [games]:
                    for rows in stream.until(look):
                        turns.add(rows.tables["games"], rows.tables["rounds"])
                    if reach and precise_enough(turns.tally, reach):
                        break
            return turns

        session.expect((1 + split) * _likely_games(most, reach, resolved.sides))
        played = play(resolved, "as-ruled" if split else None, most, reach)
        tables = {"turn_orders": played.table("game"), "rounds": played.table("round")}
        count = played.tally.games
        notes = [f"Played {counted(count, 'game')} with {lineup[0].label} in every seat."]
        control = None
        if split:
            changed = resolve_rules(rules, resolved.players, {**resolved.changes, key: value})
            control = play(changed, f"{key}-{value}", count, None)
            tables["split"] = split_table(played, control, tile)
            notes.append(f"Moving first alone was measured on the same deals, with {key}={value}.")
        if reach and not precise_enough(played.tally, reach):
            notes.append("The limit on games came before the precision; raise --games to carry on.")
        return session.finish(
            tables=tables,
            values={"games": count, "par": 1 / resolved.sides, "tiles_choose_first": split},
            answer=answer(resolved, played, control, tile),
            notes=notes,
        )


def _parse_precision(precision: float | str) -> float:
    reach = parse_rate(precision, "precision")
    if reach < _LEAST_PRECISION:
        raise InputError(
            f"A precision of {reach:g} could take billions of games. "
            f"The finest is {_LEAST_PRECISION:.5f}; 0.001 means 0.1 percentage point."
        )
    return reach


def _likely_games(most: int, reach: float | None, sides: int) -> int:
    """Guess the length of the run, for the progress bar."""
    return most if reach is None else min(most, round(4.2 * (sides - 1) / (sides * reach) ** 2))
