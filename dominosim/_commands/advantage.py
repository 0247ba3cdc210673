"""What moving first is worth."""

from dominosim._base.errors import InputError
from dominosim._base.inputs import (
    Count,
    Options,
    Out,
    parse_flag,
    parse_games,
    parse_log,
    parse_players,
    parse_rate,
    parse_seed,
)
from dominosim._base.text import counted, listed
from dominosim._commands.plan import Plan, plays_games
from dominosim._engine.rulebook import RulesName, changed_rules, resolve_rules
from dominosim._engine.rules import Rules
from dominosim._players.player import resolve_agent
from dominosim._runs.execution import Execution
from dominosim._runs.match import Match
from dominosim._runs.session import Session
from dominosim._runs.spec import RunSpec
from dominosim._stats.formatting import columns, par_text, rate_cells, rate_text, signed_text
from dominosim._stats.groups import Mean, TurnSums
from dominosim._stats.intervals import Estimate
from dominosim._stats.sequential import looks, precise_enough
from dominosim._stats.tally import Columns, Tally
from dominosim._store.result import Result, ResultTable

_DEFAULT_GAMES = 100_000
_LEAST_PRECISION = 0.00005
# More than the least precision can need.
_MOST_GAMES = 500_000_000
_COLUMNS = {
    "games": ["deal_id", "turn_order", "win", "score"],
    "rounds": ["deal_id", "turn_order", "points"],
}
_TURNS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")

FLAGS = {
    "games": (
        "--games N",
        "Default: 100k. With --precision, the most to play. A split doubles it.",
    ),
    "precision": ("--precision P", "Play until win rates are known to this, such as 0.001."),
    "split": (
        "--split/--no-split",
        "Where the tiles choose the first mover, play again to tell the turn from the tile.",
    ),
}


@plays_games
def advantage(
    rules: RulesName,
    agent: object,
    *,
    players: Count | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    split: bool = True,
    seed: Count = 0,
    options: Options = None,
    out: Out = None,
    log: str = "games",
    threads: Count | None = None,
    scheduler: object = None,
    worker_timeout: Count = 60,
    backend: str = "auto",
    progress: bool = True,
) -> Plan:
    """Measure the worth of each turn order when `agent` holds every seat.

    It plays `games` games (100,000 by default) or, with `precision`, until every win rate per game
    is known that closely, `games` then being the most to play. The result has the tables
    `turn_orders` and `rounds` and, where the tiles choose the first mover, `split`. That takes as
    many games again, which `split=False` saves.
    """
    resolved = resolve_rules(rules, parse_players(players), options)
    player = resolve_agent(agent)
    reach = None if precision is None else _parse_precision(precision)
    asked = None if games is None else parse_games(games)
    if (apart := parse_flag(split)) is None:
        raise InputError(f"split must be true or false, not '{split}'.")
    most = asked or (_MOST_GAMES if reach else _DEFAULT_GAMES)
    spec = RunSpec(
        "advantage",
        resolved,
        (player,),
        parse_seed(seed),
        "moves" if parse_log(log) == "moves" else "rounds",
        settings={"players": resolved.players},
        limits={"games": asked if reach else most, "precision": reach, "no_split": not apart},
    )
    tile = resolved.first_tile
    tiles_choose = tile is not None

    def play(session: Session) -> Result:
        lineup = tuple(session.spec.agents) * resolved.players

        def self_play(rules: Rules, name: str | None, games: int, reach: float | None) -> Turns:
            turns, match = Turns(rules), Match(rules, lineup, spec.seed, spec.log)
            with session.stream(match, name, read=_COLUMNS, aside=rules != resolved) as stream:
                for look in looks(games) if reach else [games]:
                    for rows in stream.until(look):
                        turns.add(rows.tables["games"], rows.tables["rounds"])
                    if reach and precise_enough(turns.tally, reach):
                        break
            return turns

        runs = 2 if tiles_choose and apart else 1
        if tile and apart:
            session.say(
                f"The holder of the {tile.name} moves first, so each deal is played twice, to tell "
                "the turn from the tile. --no-split plays only the games asked for."
            )
        session.expect(runs * _likely_games(most, reach, resolved.sides))
        played = self_play(resolved, "as-ruled" if tiles_choose else None, most, reach)
        tables = {"turn_orders": played.table("game"), "rounds": played.table("round")}
        count = played.tally.games
        notes = [f"Played {counted(count, 'game')} with {lineup[0].label} in every seat."]
        control = None
        if tile and apart:
            words = [f"{key}={value}" for key, value in tile.without.items()]
            name = "-".join(words).replace("=", "-")
            control = self_play(changed_rules(resolved, tile.without), name, count, None)
            tables["split"] = split_table(played, control, tile.name)
            notes.append(
                f"Moving first alone was measured on the same deals, with {listed(words)}."
            )
        if reach and not precise_enough(played.tally, reach):
            notes.append("The limit on games came before the precision; raise --games to carry on.")
        return session.finish(
            tables=tables,
            values={"games": count, "par": 1 / resolved.sides, "tiles_choose_first": tiles_choose},
            answer=answer(resolved, played, control),
            notes=notes,
        )

    return Plan(spec, Execution(out, threads, scheduler, progress, backend, worker_timeout), play)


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


class Turns:
    """Self-play, summed by turn order."""

    def __init__(self, rules: Rules) -> None:
        self.tally = Tally(rules.players, 1, by="turn_order")
        self.per = {
            unit: TurnSums(rules.players, rules.sides, rules.sign) for unit in ("game", "round")
        }
        self._sides = rules.sides

    def add(self, games: Columns, rounds: Columns) -> None:
        self.tally.add(games)
        self.per["game"].add_games(games)
        self.per["round"].add_rounds(rounds)

    @property
    def single_rounds(self) -> bool:
        return self.per["round"].count == self.tally.games

    def win_rate(self, unit: str, turn: int) -> Estimate:
        if unit == "game":
            return self.tally.win_rate(turn)
        return self.per[unit].wins(turn, self.tally.deals).share()

    def points(self, unit: str, turn: int) -> Estimate:
        return self.per[unit].lead(turn, self.tally.deals).points(self.per[unit].spare)

    def edge(self, unit: str, turn: int) -> Estimate:
        """Return the win rate less par."""
        return Estimate(*(rate - 1 / self._sides for rate in self.win_rate(unit, turn)))

    def first_mover(self, unit: str) -> tuple[Mean, Mean]:
        sums, deals = self.per[unit], self.tally.deals
        return sums.wins(0, deals), sums.lead(0, deals)

    def table(self, unit: str) -> ResultTable:
        rows, shown = [], []
        for turn in range(self.tally.players):
            rate, points = self.win_rate(unit, turn), self.points(unit, turn)
            edge = self.edge(unit, turn).value
            rows.append(
                {
                    "turn_order": turn,
                    **columns("win_rate", rate),
                    "edge": edge,
                    **columns("points", points),
                }
            )
            shown.append(
                {
                    "moves": _TURNS[turn],
                    **rate_cells(rate),
                    "against par": f"{100 * edge:+z.2f}",
                    "points ahead": signed_text(points),
                }
            )
        if unit == "game":
            return ResultTable(rows, shown, "Games, by turn order in the first round")
        if self.single_rounds:
            return ResultTable(rows)
        return ResultTable(rows, shown, "Rounds, by turn order in that round")


def split_table(played: Turns, control: Turns, tile: str) -> ResultTable:
    """Split the first mover's edge into what the turn alone gives and what the tile adds."""
    labels = {"move": "moving first", "tile": f"holding the {tile}", "both": "both"}
    rows, shown = [], []
    for unit in ("game", "round"):
        parts = {
            "move": (control.edge(unit, 0), control.points(unit, 0)),
            "tile": _tile_worth(played, control, unit),
            "both": (played.edge(unit, 0), played.points(unit, 0)),
        }
        for part, (edge, points) in parts.items():
            rows.append(
                {"per": unit, "part": part, **columns("edge", edge), **columns("points", points)}
            )
            if unit == "game" or not played.single_rounds:
                shown.append(
                    {
                        "per": unit,
                        "worth of": labels[part],
                        "against par": signed_text(edge, scale=100),
                        "points ahead": signed_text(points),
                    }
                )
    return ResultTable(rows, shown, "The turn and the tile")


def _tile_worth(played: Turns, control: Turns, unit: str) -> tuple[Estimate, Estimate]:
    (wins, lead), (plain_wins, plain_lead) = played.first_mover(unit), control.first_mover(unit)
    return (wins - plain_wins).gap(), (lead - plain_lead).points(played.per[unit].spare)


def answer(rules: Rules, played: Turns, control: Turns | None) -> str:
    """Say what the first mover wins, and claim no advantage that luck could explain."""
    edge = played.edge("game", 0)
    who = "the side that moves first" if rules.teams else "the first mover"
    if edge.holds(0):
        finding = f"{counted(played.tally.games, 'game')} cannot tell that from no advantage at all"
    else:
        finding = f"that is a real {'advantage' if edge.value > 0 else 'disadvantage'}"
    rate = rate_text(played.win_rate("game", 0), 1 / rules.sides)
    sentence = (
        f"Between equal players, {who} wins {rate} of games, "
        f"where par is {par_text(rules.sides)}: {finding}. "
        f"The lead is worth {signed_text(played.points('round', 0))} points a round."
    )
    if control is None or rules.first_tile is None:
        return sentence
    return (
        f"{sentence} Here the tiles choose who starts: the holder of the {rules.first_tile.name}. "
        f"Moving first alone changes the win rate by "
        f"{signed_text(control.edge('game', 0), scale=100)} percentage points, and holding and "
        "laying that tile by "
        f"{signed_text(_tile_worth(played, control, 'game')[0], scale=100)}."
    )
