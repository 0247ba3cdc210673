"""Compiled Monte Carlo search. Try: dominosim run muggins examples/numba_search.py:search greedy"""

import numba
import numpy as np

from dominosim import kit


@numba.njit
def search(view, rng, samples=200, win_bonus=50.0):
    """Plays every move out on the same sampled worlds, and takes the best mean margin."""
    seat, sampler = kit.own_seat(view), kit.sampler(view)
    totals = np.zeros(kit.move_count(view))
    for _ in range(samples):
        sampled = kit.sample(sampler, rng)
        for index in range(len(totals)):
            world = kit.copy(sampled)
            kit.play(world, index)
            kit.playout(world, rng, 0.0)
            totals[index] += kit.margin(world, seat)
            if kit.is_over(world):
                totals[index] += win_bonus * (2 * kit.win_share(world, seat) - 1)
    for index in range(len(totals)):
        kit.set_value(view, index, totals[index] / samples)
    return totals.argmax()
