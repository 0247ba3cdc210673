"""Who sits with whom in a round robin."""

import math
from itertools import combinations

# Past this, mixed tables give way to tables of two agents, if those are fewer.
_MOST_MIXED_TABLES = 70


def balanced_tables(agents: int, sides: int) -> list[tuple[int, ...]]:
    """Return the agent on each side of each table.

    Every agent has the same number of seats, and every two agents meet equally often.
    """
    each, spare = divmod(sides, agents)
    splits = sorted({sides // 2, (sides + 1) // 2})
    if math.comb(agents, spare) <= max(_MOST_MIXED_TABLES, math.comb(agents, 2) * len(splits)):
        everyone = tuple(range(agents)) * each
        return [everyone + extra for extra in combinations(range(agents), spare)]
    return [
        (one,) * split + (other,) * (sides - split)
        for one, other in combinations(range(agents), 2)
        for split in splits
    ]
