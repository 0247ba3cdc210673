"""Taking back a move that was made before the game was saved."""

from collections.abc import Mapping

from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import start_streams
from dominosim._game.game import Game, state_of
from dominosim._game.table import name_seats, snapshot
from dominosim._players.player import Player
from dominosim._review.grading import rewound


def before_last_move(game: Game, seat: int, bots: Mapping[int, Player]) -> Game | None:
    """The game as it stood before a seat's last play, or None if it has made none."""
    plays_made = [
        (position.round, event.seat)
        for position in (*game.finished_rounds, *[game] * (not game.over))
        for event in position.history
        if event.action == "play"
    ]
    own = [index for index, (_, mover) in enumerate(plays_made) if mover == seat]
    if not own:
        return None
    (again, plays), (last_round, _) = rewound(game), plays_made[own[-1]]
    name_seats(again, snapshot(game).names)
    start_streams(address_of(state_of(again)))
    for move, (round, mover) in zip(plays[: own[-1]], plays_made, strict=False):
        # Asking moves a bot's stream on as it did then. Each round has new streams.
        if round == last_round and mover in bots:
            again.ask(bots[mover])
        again.play(move)
    return again
