"""What an agent's move costs."""

import math

from dominosim._lineup import Player
from dominosim._match import Match
from dominosim._rules import Rules, resolve_rules
from dominosim._runner import Session

_ENOUGH_SECONDS = 0.05
_ENOUGH_MOVES = 40
_MOST_DEALS = 1 << 18


def seconds_per_move(session: Session, rules: Rules, player: Player, seed: int) -> float:
    """Return the CPU time of one-round games of self-play, over the moves that had a choice."""
    one_round = resolve_rules(rules.preset, rules.players, {**rules.changes, "rounds": 1})
    match = Match(one_round, (player,) * rules.players, seed, "games")
    deals = 1
    while True:
        # Only the last and longest trial counts, so that warming up does not.
        before = session.cpu_seconds
        moves = sum(int(sum(batch.decisions)) for _, batch in session.play([(match, 0, deals)]))
        seconds = session.cpu_seconds - before
        enough = deals > 1 and seconds >= _ENOUGH_SECONDS and moves >= _ENOUGH_MOVES
        if enough or deals >= _MOST_DEALS:
            return seconds / moves if moves else math.nan
        deals *= 2
