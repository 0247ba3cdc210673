"""The plainest Python agent, for timing."""

from dominosim import Move, View


def agent(view: View, rng: object) -> Move:
    return view.moves[0]
