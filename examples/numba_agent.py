"""A compiled agent. Try: dominosim run muggins examples/numba_agent.py:flexible greedy"""

import numba

from dominosim import kit


@numba.njit
def flexible(view, rng, follow_up=2.0):
    """Takes points, sheds pips, and likes to leave a number that it can follow."""
    best, best_value = 0, -1e9
    for index in range(kit.move_count(view)):
        move = kit.move_at(view, index)
        followers = kit.suit_length(view, kit.showing(move)) - 1
        value = kit.points(view, move) + 0.1 * kit.weight(move) + follow_up * followers
        kit.set_value(view, index, value)
        value += 0.001 * kit.uniform(rng)  # breaks ties
        if value > best_value:
            best, best_value = index, value
    return best
