"""Whether any deal at all could have led to a history.

Every tile of the set came to be in one slot: dealt to a seat, drawn by a seat at some event, or
left in the boneyard. The events rule out some tiles for each slot, so a deal exists exactly when
tiles and slots have a perfect matching.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from dominosim._rules import Rules
from dominosim._step.codes import tile_code, whole_set
from dominosim._step.follow import Miss
from dominosim._step.kernels import rank_as_lead
from dominosim._step.pieces import Event, Tile

_AT_THE_DEAL = -1
_NEVER = 2**30
_UNKNOWN = -1


@dataclass(frozen=True)
class Evidence:
    rules: Rules
    seat: int
    hand: Collection[Tile]  # after all the events
    events: Sequence[Event]
    misses: Sequence[Miss]
    best_dealt: Tile | None  # a forced lead, or an engine from a hand: no dealt tile outranks it
    set_aside: Tile | None

    def allows(self, last: int) -> bool:
        """Whether some deal fits the viewer's own tiles and the events up to number `last`."""
        tiles = [t for t in whole_set(int(self.rules.options["set"])) if t != self.set_aside]
        halves, row = np.array(tiles), {tile: index for index, tile in enumerate(tiles)}
        owner, laid_at = np.full(len(tiles), _UNKNOWN), np.full(len(tiles), _NEVER)
        owner[[row[tile] for tile in self.hand]] = self.seat
        known = [(i, e) for i, e in enumerate(self.events) if i <= last or e.seat == self.seat]
        for index, event in known:
            if event.action in ("play", "engine") and event.tile != self.set_aside:
                tile = row[Tile(event.a, event.b)]
                owner[tile], laid_at[tile] = event.seat, index
        slots = []
        for seat in range(self.rules.players):
            arrival = self._earliest_arrival(tiles)
            for miss in self.misses:
                if miss.seat == seat and miss.before <= last:
                    fits = np.isin(halves, list(miss.numbers)).any(axis=1)
                    arrival[fits & (laid_at > miss.before)] = miss.before
            may_hold = (owner == seat) | ((owner == _UNKNOWN) & (seat != self.seat))
            slots += [may_hold & (arrival == _AT_THE_DEAL)] * int(self.rules.options["hand"])
            for index, event in known:
                if (event.seat, event.action) == (seat, "draw"):
                    slot = may_hold & (arrival <= index) & (index < laid_at)
                    if event.tile is not None and index <= last:
                        slot &= np.arange(len(tiles)) == row[event.tile]
                    slots.append(slot)
        slots += [owner == _UNKNOWN] * (len(tiles) - len(slots))
        return bool((maximum_bipartite_matching(csr_array(np.array(slots))) >= 0).all())

    def _earliest_arrival(self, tiles: Sequence[Tile]) -> NDArray[np.int64]:
        arrival = np.full(len(tiles), _AT_THE_DEAL)
        if self.best_dealt is not None:
            best = rank_as_lead(tile_code(self.best_dealt))
            arrival[[rank_as_lead(tile_code(tile)) > best for tile in tiles]] = 0
        return arrival
