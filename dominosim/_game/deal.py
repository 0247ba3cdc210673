"""A round that starts with chosen tiles."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_count
from dominosim._base.pieces import Event, Tile, as_tiles
from dominosim._engine.game import set_deal, stream_key
from dominosim._engine.rules import Rules
from dominosim._game.codes import tile_code, tiles_record, whole_set
from dominosim._game.follow import Follower
from dominosim._game.history import MAX_SCORE, by_seat, check_start_scores, is_forced
from dominosim._game.memory import address_of, overwrite
from dominosim._game.steps import GameState, rank_as_lead, start_streams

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
    round = parse_count(round, "round", low=0, high=int(rules.options["rounds"]) - 1)
    leader = parse_count(leader, "leader", low=0, high=rules.players - 1)
    before = None if scores is None else by_seat(rules, "scores", scores, MAX_SCORE)
    gone_out = [] if outs is None else by_seat(rules, "outs", outs, round)
    follower = Follower(rules, round, before or (), gone_out)
    front = [] if boneyard is None else _read_tiles(boneyard, "The boneyard")
    rest = _unnamed_tiles(follower, hands, front)
    rest.sort(key=lambda tile: stream_key(seed, f"boneyard {tile}"))

    hands = _open(follower, hands, leader, before, forced_lead)
    state, first = follower.state, follower.table.first
    if leader not in (0, first):
        raise InputError(f"With these rules and tiles, seat {first} moves first, not {leader}.")
    if before is None:
        before = rules.opening_scores(first) if round == 0 else [0] * rules.players
    check_start_scores(rules, before)
    state.shown.table.score[: rules.players] = state.shown.start.score[: rules.players] = before
    for seat, hand in enumerate(hands):
        overwrite(state.dealer.hidden.hands[seat], tiles_record(hand))
    pile = [tile_code(tile) for tile in reversed(front + rest)]
    state.dealer.hidden.pile[: len(pile)] = pile
    set_deal(state.dealer, seed, 0)
    start_streams(address_of(state))
    return state


def _unnamed_tiles(follower: Follower, hands: list[list[Tile]], front: list[Tile]) -> list[Tile]:
    """Check that the named tiles can be dealt, and return the others that are in play."""
    rules, known = follower.rules, follower.table.rules
    if len(hands) != rules.players:
        raise InputError(f"Give a hand for each of the {rules.players} seats, not {len(hands)}.")
    for seat, hand in enumerate(hands):
        if len(hand) != known.hand:
            raise InputError(
                f"These rules deal {known.hand} tiles to each seat, but seat {seat} has"
                f" {len(hand)}. The option 'hand' sets that number."
            )
    engine = follower.countdown_engine().tile if rules.set_aside else None
    named = Counter(chain(*hands, front))
    for tile, times in named.items():
        if tile not in whole_set(known.highest):
            raise InputError(f"The deal has {tile}, but the set is double-{known.highest}.")
        if times > 1:
            raise InputError(f"The deal has {tile} twice.")
        if tile == engine:
            raise InputError(f"The deal has {tile}, which is set aside as this round's engine.")
    return [tile for tile in whole_set(known.highest) if tile not in named and tile != engine]


def _open(
    follower: Follower,
    hands: list[list[Tile]],
    leader: int,
    scores: list[int] | None,
    forced_lead: bool | None,
) -> list[list[Tile]]:
    """Set the table for the first turn, and return the hands as they then are."""
    rules, round = follower.rules, follower.table.round
    best = max(chain(*hands), key=lambda tile: rank_as_lead(tile_code(tile)))
    holder = next(seat for seat, hand in enumerate(hands) if best in hand)
    if rules.set_aside:
        follower.lay_engine(follower.countdown_engine())
    elif rules.has_engine:
        if not best.is_double:
            raise InputError("With engine=heaviest some hand must hold a double, to be the engine.")
        follower.lay_engine(Event(holder, "engine", *best))
        return [[tile for tile in hand if tile != best] for hand in hands]
    elif is_forced(
        rules,
        round == 0 and scores in (None, rules.opening_scores(holder)),
        forced_lead,
        may_be_first=round == 0,
        led=True,
    ):
        follower.seat_leader(holder, best)
    else:
        due = rules.due_leader(round)
        follower.seat_leader(leader if due is None else due, None)
    return hands
