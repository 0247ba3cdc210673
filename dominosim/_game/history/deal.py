"""A round that starts with chosen tiles."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_count
from dominosim._base.pieces import Tile, as_tiles
from dominosim._engine.game import GameState, set_deal, stream_key
from dominosim._engine.rules import Rules
from dominosim._game.bindings.codes import tile_code, tiles_from, whole_set
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import start_streams
from dominosim._game.history.follower import Follower
from dominosim._game.history.request import by_seat, read_round

Hand = str | Iterable[Tile | str]


def read_hands(hands: Iterable[Hand]) -> list[list[Tile]]:
    if isinstance(hands, str) or not isinstance(hands, Iterable):
        raise InputError(f"Give a list of hands, such as ['6-4 3-3', '5-1 2-0'], not {hands!r}.")
    return [_read_tiles(hand, "A hand") for hand in hands]


def _read_tiles(given: Hand, what: str) -> list[Tile]:
    if not isinstance(given, Iterable):
        raise InputError(f"{what} is text such as '6-4 3-3', or a list of tiles, not {given!r}.")
    return as_tiles(given)


def chosen_deal(
    rules: Rules,
    hands: list[list[Tile]],
    boneyard: Hand | None,
    leader: int,
    round: int,
    scores: Sequence[int] | None,
    outs: Sequence[int] | None,
    forced_lead: bool | None,
    seed: int,
) -> GameState:
    """The state before the round's first turn. The hands are as dealt, with any engine in them."""
    round, highest = read_round(rules, round), int(rules.options["set"])
    leader = parse_count(leader, "leader", low=0, high=rules.players - 1)
    front = [] if boneyard is None else _read_tiles(boneyard, "The boneyard")
    named = _check_tiles(rules, hands, front)

    follower = Follower(rules, round)
    state, due = follower.state, rules.due_leader(round)
    if scores is not None or round:
        follower.set_scores(
            [0] * rules.players if scores is None else by_seat(rules, "scores", scores)
        )
    if outs is not None:
        follower.table.outs[: rules.players] = by_seat(rules, "outs", outs, round)
    for seat, hand in enumerate(hands):
        follower.deal(seat, hand)
    follower.start_play(leader if due is None else due, forced=forced_lead)
    laid = tiles_from(follower.table.layout.tiles, highest)
    if rules.set_aside and laid[0] in front:
        raise InputError(f"The boneyard has {laid[0]}, which is set aside as this round's engine.")
    if leader not in (0, first := follower.table.first):
        raise InputError(f"With these rules and tiles, seat {first} moves first, not {leader}.")

    rest = [tile for tile in whole_set(highest) if tile not in named and tile not in laid]
    rest.sort(key=lambda tile: stream_key(seed, f"boneyard {tile}"))
    pile = [tile_code(tile) for tile in reversed(front + rest)]
    state.dealer.hidden.pile[: len(pile)] = pile
    set_deal(state.dealer, seed, 0)
    start_streams(address_of(state))
    return state


def _check_tiles(rules: Rules, hands: list[list[Tile]], front: list[Tile]) -> set[Tile]:
    """Check that the named tiles can be dealt, and return them."""
    size, highest = rules.options["hand"], int(rules.options["set"])
    if len(hands) != rules.players:
        raise InputError(f"Give a hand for each of the {rules.players} seats, not {len(hands)}.")
    for seat, hand in enumerate(hands):
        if len(hand) != size:
            raise InputError(
                f"These rules deal {size} tiles to each seat, but seat {seat} has"
                f" {len(hand)}. The option 'hand' sets that number."
            )
    named = Counter(chain(*hands, front))
    for tile, times in named.items():
        if tile.high > highest:
            raise InputError(f"The deal has {tile}, but the set is double-{highest}.")
        if times > 1:
            raise InputError(f"The deal has {tile} twice.")
    return set(named)
