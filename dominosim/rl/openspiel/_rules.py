"""A set of rules, with its tiles and moves numbered as in the environments."""

from collections.abc import Mapping
from functools import cached_property
from math import comb

from dominosim._base.pieces import Move, Tile
from dominosim._game.game import Game
from dominosim.rl.actions import encode


def number_of(tile: Tile) -> int:
    return tile.high * (tile.high + 1) // 2 + tile.low


class NumberedRules:
    def __init__(self, rules: str, players: int | None, options: Mapping[str, object]) -> None:
        game = Game(rules, players=players, options=options)
        self.preset, self.players, self.is_train = game.preset, game.players, game.family == "train"
        self.options = dict(game.options)
        self.highest, self.hand, self.rounds = (
            int(self.options[key]) for key in ("set", "hand", "rounds")
        )
        self.tiles = [
            Tile(high, low) for high in range(self.highest + 1) for low in range(high + 1)
        ]
        seen = encode(game.view())
        self.observations, self.actions = len(seen["observation"]), len(seen["action_mask"])
        self.places = self.actions // len(self.tiles)

    def action(self, seat: int, move: Move) -> int:
        """Personal trains are numbered from the mover's own."""
        is_personal = self.is_train and move.place < self.players
        place = (move.place - seat) % self.players if is_personal else move.place
        return number_of(move.tile) * self.places + place

    def in_play(self, round: int) -> list[Tile]:
        """The tiles that a round deals or leaves in the boneyard."""
        engine = self.highest - round % (self.highest + 1)
        aside = Tile(engine, engine) if self.options.get("engine") == "countdown" else None
        return [tile for tile in self.tiles if tile != aside]

    def next_dealt(self, free: list[Tile], dealt: tuple[Tile, ...]) -> dict[Tile, float]:
        """The chance of each. A hand is dealt in ascending order, so each deal has one path."""
        more = self.hand - 1 - len(dealt) % self.hand  # for this hand, after the next tile
        later = self.players * self.hand - len(dealt) - 1 - more  # for the hands after it
        # A deal with no double for an engine would be dealt again.
        needs_double = self.options.get("engine") == "heaviest"
        needs_double &= not any(tile.is_double for tile in dealt)
        singles, weights = sum(not tile.is_double for tile in free), {}
        for index, tile in enumerate(free):
            if len(dealt) % self.hand and tile < dealt[-1]:
                continue
            above = free[index + 1 :]
            deals = comb(len(above), more) * comb(len(free) - 1 - more, later)
            if needs_double and not tile.is_double and singles > more:
                hands = comb(sum(not each.is_double for each in above), more)
                deals -= hands * comb(singles - 1 - more, later)
            if deals:
                weights[tile] = deals
        total = sum(weights.values())
        return {tile: deals / total for tile, deals in weights.items()}

    def sides(self) -> list[range]:
        step = 2 if self.options.get("teams") else self.players
        return [range(first, self.players, step) for first in range(step)]

    @cached_property
    def highest_score(self) -> int:
        """A bound, which no game comes near."""
        option = self.options.get
        pips = sum(tile.pips for tile in self.tiles)
        play = pips * (option("multiple", 0) != 0) + int(option("pass_bonus", 0))
        award = pips * (1 + (option("doubles") == "twice")) + int(option("multiple", 0) != 0) * 2
        award += int(option("capicua", 0)) + int(option("blank", 0))
        if target := int(option("target", 0)):
            return target + max(play, award)
        return int(option("head_start", 0)) + self.rounds * (len(self.tiles) * play + award)
