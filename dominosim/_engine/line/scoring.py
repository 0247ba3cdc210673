"""Which plays would score, for whoever judges a position without listing its moves."""

import numpy as np

from dominosim._engine.line.play import MAX_COUNT, score_of
from dominosim._engine.line.rules import BOTH, points_for_count
from dominosim._engine.records import Table
from dominosim._engine.rules import SUITS
from dominosim._jit.decorators import inline
from dominosim._jit.fields import BYTE

# By multiple: how often the counts that score repeat. Then by multiple and count: the count's
# remainder, and the mask of the halves that make it score.
PERIOD = np.array([*range(BOTH), 15], np.int8)
REMAINDER = (np.arange(MAX_COUNT + 1) % np.maximum(PERIOD, 1)[:, None]).astype(np.int8)
SCORING_HALVES = np.array(
    [
        [
            sum(1 << half for half in range(SUITS) if points_for_count(m, n + half + 15 * m))
            for n in range(15)
        ]
        for m in range(BOTH + 1)
    ],
    np.int32,
)[np.arange(BOTH + 1)[:, None], REMAINDER]


@inline
def scoring_halves(table: Table, place: int) -> int:
    """The mask of the halves that would score if they were left showing at a place."""
    end, base = table.layout.end[place], table.layout.count - table.layout.worth[place]
    singles: int = SCORING_HALVES[table.rules.multiple & BYTE, base & MAX_COUNT]
    return singles & ~(1 << end) | (score_of(table, base + 2 * end) > 0) << end
