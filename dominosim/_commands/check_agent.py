"""The contract that every agent keeps, tested on positions from random play."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from dominosim._base.errors import AgentError, InputError
from dominosim._base.inputs import Count, Options, parse_count, parse_players, parse_seed
from dominosim._commands import Printout
from dominosim._engine.families import PRESETS
from dominosim._engine.game import GameState
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import Rules
from dominosim._game.asking.advice import Adviser
from dominosim._game.bindings.codes import tile_code, tiles_record
from dominosim._game.bindings.memory import bytes_of, clone, overwrite
from dominosim._game.game import Game, Position, call_python, state_of
from dominosim._game.table import record_of, rules_of
from dominosim._players.compiling import WritesToView
from dominosim._players.player import Player, resolve_agent

CHECKS = {
    "legal": "its moves are legal",
    "repeatable": "it repeats under a seed",
    "read_only": "it does not alter the table",
    "fair": "what it cannot see never changes its move",
}
MAX_POSITIONS = 10_000
_POSITIONS_A_GAME = 10
# Under some rules, such as hand=1, there is never a choice to test.
_MOST_GAMES_WITHOUT_A_CHOICE = 200


@dataclass
class Verdict:
    """`failures` has the first failure of each check."""

    agent: str
    positions: int = 0
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def untested(self) -> set[str]:
        """The checks that another's failure leaves without an answer."""
        if "legal" in self.failures or not self.positions:
            return set(CHECKS) - set(self.failures)
        return {"fair"} - set(self.failures) if "repeatable" in self.failures else set()

    def printout(self) -> Printout:
        results = dict.fromkeys(CHECKS, "passed") | dict.fromkeys(self.untested, "untested")
        results |= dict.fromkeys(self.failures, "failed")
        lines = []
        for check, result in results.items():
            lines.append(f"{result:<9} {CHECKS[check]}")
            if check in self.failures:
                lines.append(f"{'':<9} {self.failures[check]}")
        passes = f"passes at {self.positions:,} positions"
        lines.append(f"\n{self.agent} {'fails' if self.failures else passes}.")
        found = vars(self) | {"passed": not self.failures, "checks": results}
        return Printout(lines, lambda: found, exit_code=int(bool(self.failures)))


FLAGS = {
    "rules": ("RULES", "Test only this preset or rules file. Default: all."),
    "positions": ("--positions N", "Positions to test at each table."),
}


def check_agent(
    agent: object,
    rules: str | None = None,
    *,
    players: Count | None = None,
    options: Options = None,
    positions: Count = 50,
    seed: Count = 0,
) -> Printout:
    """Test an agent at `positions` positions of one set of rules, or of each preset."""
    wanted, seed = parse_count(positions, "positions", high=MAX_POSITIONS), parse_seed(seed)
    player = resolve_agent(agent)
    verdict, rng = Verdict(player.label), np.random.default_rng(seed)
    for table in _tables(rules, parse_players(players), options):
        try:
            _check_table(player, _sample(table, wanted, seed, rng), rng, verdict)
        except WritesToView as error:
            verdict.failures["read_only"] = str(error)
        if "legal" in verdict.failures or not verdict.positions:
            break
    if "repeatable" in verdict.failures:
        verdict.failures.pop("fair", None)  # it changes its move anyway
    return verdict.printout()


def _tables(preset: str | None, players: int | None, options: Options) -> Iterator[Rules]:
    if preset is not None:
        yield resolve_rules(preset, players, options)
        return
    if players or options:
        raise InputError("--rule and --players need a preset, as in: check-agent AGENT muggins")
    for name, family in PRESETS.items():
        if not resolve_rules(name).teams:
            yield resolve_rules(name, min(family.table_sizes))
        yield resolve_rules(name, max(family.table_sizes))
    yield resolve_rules("muggins", options={"teams": True})


def _sample(rules: Rules, wanted: int, seed: int, rng: np.random.Generator) -> list[Position]:
    """Positions with a choice, from all stages of whole games."""
    found: list[Position] = []
    deal = 0
    while len(found) < wanted:
        if deal == _MOST_GAMES_WITHOUT_A_CHOICE and not found:
            raise InputError("These rules leave an agent no choice to make. Use a larger hand.")
        game = Game(
            rules.preset, players=rules.players, options=rules.options, seed=seed, deal=deal
        )
        kept: list[Position] = []
        choices = 0
        while moves := game.moves:
            if len(moves) > 1:
                choices += 1
                state_of(game).dealer.streams[record_of(game).table.turn].state = _random_word(rng)
                # Reservoir sampling: a game may have far too many positions to keep them all.
                slot = len(kept) if len(kept) < _POSITIONS_A_GAME else int(rng.integers(choices))
                if slot < _POSITIONS_A_GAME:
                    kept[slot : slot + 1] = [Position(rules, clone(state_of(game)))]
            game.play(moves[rng.integers(len(moves))])
        found += kept
        deal += 1
    return found[:wanted]


def _random_word(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))


def _check_table(
    player: Player, positions: list[Position], rng: np.random.Generator, verdict: Verdict
) -> None:
    rules = rules_of(positions[0])
    first, second = (Adviser(player, rules, record_of(positions[0]), call_python) for _ in range(2))

    def fail(check: str, position: Position, what: str) -> None:
        verdict.failures.setdefault(check, f"{what} ({_describe(position)})")

    def choose(adviser: Adviser, position: Position, state: GameState) -> str:
        overwrite(adviser.state, state)
        try:
            move = position.view().moves[adviser.choose()]
        except AgentError as error:
            fail("legal", position, str(error))
            raise
        if _altered(state, adviser.state):
            fail("read_only", position, "It wrote to its view or to the game")
        return str(move)

    try:
        moves = [choose(first, position, state_of(position)) for position in positions]
        # Backwards and at another table, to expose anything that it keeps between moves.
        for position, move in reversed(list(zip(positions, moves, strict=True))):
            if (again := choose(second, position, state_of(position))) != move:
                fail("repeatable", position, f"With one seed it played {move}, then {again}")
            elif (other := choose(second, position, _reshuffled(position, rng))) != move:
                fail("fair", position, f"It played {move}, but {other} after a reshuffle")
            verdict.positions += 1
    except AgentError:
        return


def _describe(position: Position) -> str:
    view = position.view()
    changes = "".join(f", {key}={value}" for key, value in rules_of(position).changes.items())
    return (
        f"{view.preset}, {view.players} players{changes}; seat {view.seat} holds"
        f" {' '.join(map(str, view.hand))}; the ends show {list(view.ends)}"
    )


def _altered(before: GameState, after: GameState) -> bool:
    """Whether anything changed but the agent's values, its count of work and its own stream."""
    expected, seat = clone(before), before.shown.table.turn
    overwrite(expected.shown.hand, before.dealer.hidden.hands[seat])
    overwrite(expected.shown.values, after.shown.values)
    expected.shown.work = after.shown.work
    expected.dealer.streams[seat].state = after.dealer.streams[seat].state
    return bytes_of(expected) != bytes_of(after)


def _reshuffled(position: Position, rng: np.random.Generator) -> GameState:
    """The same position to the mover, with all else changed."""
    state, view = clone(state_of(position)), position.view()
    dealer, unseen = state.dealer, view.unseen
    swap = {tile: unseen[i] for tile, i in zip(unseen, rng.permutation(len(unseen)), strict=True)}
    for seat, hand in enumerate(position.hands):
        if seat != view.seat:
            overwrite(dealer.hidden.hands[seat], tiles_record(swap[tile] for tile in hand))
            dealer.streams[seat].state = _random_word(rng)
    codes = {tile_code(old): tile_code(new) for old, new in swap.items()}
    dealer.hidden.pile[:] = [codes.get(code, code) for code in dealer.hidden.pile]
    dealer.deal_key = _random_word(rng)
    return state
