"""Two ways to go on from one position, each played out by `neural` to the end of the round."""

from collections.abc import Iterator

from dominosim import Game, Move

AGENT = "neural"


def positions(rules: str, seed: int, deals: int) -> Iterator[tuple[int, Game]]:
    """Yield each position of some games of self-play, with its deal. Do not play on it."""
    for deal in range(deals):
        game = Game(rules, seed=seed, deal=deal)
        while not game.over:
            yield deal, game
            game.play(game.ask(AGENT))


def after(game: Game, move: Move) -> Game:
    following = game.copy()
    following.play(move)
    return following


def lead_at_the_end(game: Game, round_number: int, seat: int) -> int:
    """Return how far ahead of the other side a seat is once that round is over."""
    over = game.over or game.round > round_number
    scores = (game.finished_rounds[-1] if over else game.playout(AGENT, until="round")).scores
    return scores[seat] - scores[(seat + 1) % len(scores)]
