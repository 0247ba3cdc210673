"""What an agent's move costs."""

import math

from dominosim._players.player import Player
from dominosim._runs.match import Match
from dominosim._runs.session import Session

_ENOUGH = ((100, 0.1), (10, 1.0))  # moves and seconds: a slow agent is timed over fewer moves
_MOST_DEALS = 1 << 18


def seconds_per_move(session: Session, player: Player) -> float:
    """Return the CPU time of self-play, over the moves that had a choice.

    The games are whole, since a network for many rounds does not fit a game of one.
    """
    rules = session.spec.rules
    match = Match(rules, (player,) * rules.players, session.spec.seed)

    def decisions_in(first: int, deals: int) -> int:
        played = session.play([(match, first, deals)], counts=False)
        return sum(sum(batch.decisions) for _, batch in played)

    decisions_in(0, 1)  # to warm up
    before, deals, moves = session.cpu_seconds, 1, 0
    while deals < _MOST_DEALS:
        moves += decisions_in(deals, deals)
        deals *= 2
        spent = session.cpu_seconds - before
        if any(moves >= least and spent >= seconds for least, seconds in _ENOUGH):
            break
    return (session.cpu_seconds - before) / moves if moves else math.nan
