"""A line position as a network's inputs: the hands, the ends, and how the round might end."""

from dominosim._engine.line.award import NO_CONTEST, block_pips, find_award, new_award
from dominosim._engine.records import (
    NO_TILE,
    NOBODY,
    PLAYING,
    Leftovers,
    Table,
    Tiles,
    new_leftovers,
)
from dominosim._engine.rules import MAX_TILES, NO_TARGET, SUITS
from dominosim._engine.tiles import (
    make_move,
    partner,
    pips_in,
    showing,
    side_of,
    touching,
    turn_order,
    up_to,
    weight,
)
from dominosim._inference.suggested.clues import Clues
from dominosim._inference.suggested.guesses import guess_hands
from dominosim._inference.unseen import unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import BYTE
from dominosim._jit.intrinsics import lowest_bit, popcount, without_lowest
from dominosim._network.line.replies import describe_own_moves, describe_replies, new_own_moves
from dominosim._network.line.rows import (
    ALL_PASS,
    AWARD,
    AWARD_REACHES,
    BLOCK,
    BONEYARD_SIZE,
    BOTH_WAYS,
    COUNT,
    COUNTS,
    COVERED,
    DRAWABLE,
    END,
    END_LACKED,
    END_TOLD,
    GOES_OUT,
    HAND_SIZE,
    HELD,
    HOLDER,
    HOLDING,
    KNOTS,
    NO_SPINNER,
    OWN_FITS,
    OWN_PIPS,
    PASSED,
    PIP_LEAD,
    PIPS,
    ROLE_FITS,
    ROLE_HAND,
    ROLE_PIPS,
    ROLE_SHUT_OUT,
    ROLE_STUCK,
    SHOWN,
    STUCK,
    SUIT,
    TEMPO,
    TIP,
    UNDEALT,
    VARIETY,
    role_of,
    tile_row,
)
from dominosim._network.network import Inputs, Survey, feed, feed_between, squashed
from dominosim._network.race import is_rival


@inline
def _feed_numbers(inputs: Inputs, row: int, numbers: int) -> None:
    while numbers:
        feed(inputs, row + lowest_bit(numbers), 1.0)
        numbers = without_lowest(numbers)


@inline
def _double_of(table: Table, hand: Tiles, number: int) -> int:
    """1 if the number's double is in the hand, 2 if it is unseen, and 0 if it has been laid."""
    return (hand.suit[number] >> number & 1) + 2 * (unseen_suit(table, hand, number) >> number & 1)


@inline
def _feed_holding(
    table: Table, hand: Tiles, number: int, spent: int, strength: float, inputs: Inputs
) -> None:
    """How a suit stands in the hand, with `spent` for the half of a tile that was in it too."""
    suit, unseen = hand.suit[number] | spent, unseen_suit(table, hand, number)
    if suit:
        double = (suit >> number & 1) + 2 * (unseen >> number & 1)
        kind = (min(popcount(suit), 4) - 1) * 6 + min(popcount(unseen), 5)
        feed(inputs, HOLDING + kind * 3 + double, strength)


@inline
def _describe_other(table: Table, clues: Clues, survey: Survey, other: int, inputs: Inputs) -> None:
    guesses, scales, held = survey.guesses, survey.scales, table.held[other]
    guess, later = guesses.seat[other], turn_order(table, other, survey.seat)
    if scales.by_tile:
        for index in range(guesses.count):
            tile = guesses.unseen[index & BYTE]
            feed(inputs, tile_row(tile) + HOLDER + later, guess.chance[tile])
        if not table.rules.multiple:  # where plays score, they say little about a player's suits
            _feed_numbers(inputs, SHOWN + (later - 1) * SUITS, clues.tells.seat[other].shown)
            _feed_numbers(inputs, COVERED + (later - 1) * SUITS, clues.tells.seat[other].covered)
    role = role_of(table, survey.seat, other)
    feed(inputs, PIPS + later, guess.pips / scales.pips)
    feed(inputs, ROLE_PIPS + role, guess.pips * scales.pip_worth)
    feed(inputs, HAND_SIZE + later * HELD + min(held, HELD - 1), 1.0)
    feed(inputs, ROLE_HAND + role * 9 + min(held, 8), 1.0)


@inline
def _drawable(table: Table) -> int:
    return max(table.boneyard - table.rules.reserve, 0) if table.rules.draws else 0


@routine
def describe_hands(table: Table, clues: Clues, survey: Survey, inputs: Inputs) -> None:
    hand = survey.hand
    guess_hands(table, clues, survey.seat, hand, survey.guesses)
    for high in range(table.rules.highest + 1):
        _feed_holding(table, hand, high, 0, 1.0, inputs)
        lows = hand.suit[high] & up_to(high) if survey.scales.by_tile else 0
        while lows:
            feed(inputs, tile_row(make_move(0, high, lowest_bit(lows))) + HOLDER, 1.0)
            lows = without_lowest(lows)
    survey.guesses.seat[survey.seat].pips = pips_in(table, hand)
    feed(inputs, BONEYARD_SIZE + min(table.boneyard, 15), 1.0)
    feed(inputs, DRAWABLE + min(_drawable(table), 7), 1.0)
    feed(inputs, UNDEALT, table.boneyard / max(survey.guesses.count, 1))
    for other in range(table.rules.players):
        if other != survey.seat:
            _describe_other(table, clues, survey, other, inputs)


@inline
def _describe_laid(table: Table, survey: Survey, hand: Tiles, laid: int, inputs: Inputs) -> None:
    """Take a tile out of what `describe_hands` said."""
    a, b = touching(laid), showing(laid)
    if survey.scales.by_tile:
        feed(inputs, tile_row(laid) + HOLDER, -1.0)
    _feed_holding(table, hand, a, 1 << b, -1.0, inputs)
    _feed_holding(table, hand, a, 0, 1.0, inputs)
    if a != b:
        _feed_holding(table, hand, b, 1 << a, -1.0, inputs)
        _feed_holding(table, hand, b, 0, 1.0, inputs)


@inline
def _describe_ends(table: Table, hand: Tiles, inputs: Inputs) -> int:
    """Return the mask of the numbers that show."""
    layout, ends, twice = table.layout, 0, 0
    for place in range(layout.places):
        feed(inputs, TIP + layout.tip[place], 1.0)
        twice |= ends & 1 << layout.end[place]
        ends |= 1 << layout.end[place]
    numbers = ends
    while numbers:
        end, numbers = lowest_bit(numbers), without_lowest(numbers)
        held, unseen = min(popcount(hand.suit[end]), 3), popcount(unseen_suit(table, hand, end))
        feed(inputs, SUIT + min(unseen, 6) * 4 + held, 1.0)
        feed(inputs, END + (held * 3 + _double_of(table, hand, end)) * 2 + (twice >> end & 1), 1.0)
    if table.rules.multiple:
        feed(inputs, COUNT + min(layout.count, COUNTS - 1), 1.0)
    if layout.spinners < table.rules.spinners:
        feed(inputs, NO_SPINNER, 1.0)
    return ends


@inline
def _describe_prospects(
    table: Table, clues: Clues, survey: Survey, hand: Tiles, other: int, ends: int, inputs: Inputs
) -> float:
    """How the ends suit another seat, by what it has played. Return its chance of being stuck."""
    guess, tells = survey.guesses.seat[other], clues.tells.seat[other]
    role, later = role_of(table, survey.seat, other), turn_order(table, other, survey.seat) - 1
    stuck, fits, lacked, lacked_of_own, numbers = 1.0, 0.0, 0.0, 0.0, ends
    while numbers:
        end, numbers = lowest_bit(numbers), without_lowest(numbers)
        halves = unseen_suit(table, hand, end) & ~numbers  # a tile may fit two ends
        while halves:
            chance = guess.chance[make_move(0, end, lowest_bit(halves)) & BYTE]
            stuck, fits, halves = stuck * (1 - chance), fits + chance, without_lowest(halves)
        lacked += guess.lacks[end]
        lacked_of_own += guess.lacks[end] * (hand.suit[end] != 0)
        told = (tells.shown >> end & 1) + 2 * (tells.covered >> end & 1)
        if told and not table.rules.multiple:
            feed(inputs, END_TOLD + role * 8 + told + 4 * (tells.last_shown >> end & 1), 1.0)
    shut_out = 0.0  # by the tiles that the seat has yet to play
    for number in range(table.rules.highest + 1):
        shut_out += guess.lacks[number] * min(popcount(hand.suit[number]), 2)
    feed(inputs, END_LACKED + 2 * role, lacked)
    feed(inputs, END_LACKED + 2 * role + 1, lacked_of_own)
    feed(inputs, ROLE_SHUT_OUT + role, min(shut_out, 8.0) / 2)
    feed(inputs, STUCK + later, stuck)
    feed(inputs, ROLE_STUCK + role * 3 + min(table.held[other], 3) - 1, stuck)
    feed(inputs, ROLE_FITS + role, min(fits, 4.0) / 2)
    if table.held[other] == 1:
        feed(inputs, GOES_OUT + later, fits)
    return stuck


@inline
def _expect_leftovers(table: Table, survey: Survey, own_pips: int, left: Leftovers) -> None:
    for seat in range(table.rules.players):
        left.pips[seat] = int(survey.guesses.seat[seat].pips + 0.5)
    left.pips[survey.seat] = own_pips


@inline
def _describe_award(table: Table, survey: Survey, left: Leftovers, inputs: Inputs) -> None:
    """Of a round that has ended, if the hands are as expected."""
    award, scales = new_award(), survey.scales
    find_award(table, left, award)
    if award.winner != NOBODY:
        lost = is_rival(table, survey.seat, award.winner)
        feed(inputs, AWARD, (-award.points if lost else award.points) / scales.spread)
        if table.rules.target != NO_TARGET:
            beyond = table.score[award.winner] + award.points - table.rules.target + 0.5
            feed_between(
                inputs, AWARD_REACHES + lost * KNOTS, KNOTS, squashed(beyond, scales.spread / 3)
            )


@inline
def _describe_outcome(
    table: Table, survey: Survey, left: Leftovers, all_pass: float, fits: bool, inputs: Inputs
) -> None:
    """The race to go out, and who would win a block."""
    seat, rules, scales = survey.seat, table.rules, survey.scales
    own_side, fewest, lightest, total = side_of(table, seat), MAX_TILES, NO_CONTEST, 0
    for other in range(rules.players):
        total += left.pips[other]
        if is_rival(table, seat, other):
            fewest = min(fewest, table.held[other])
            lightest = min(lightest, block_pips(table, left, side_of(table, other)))
    tempo = fewest - min(table.held[seat], table.held[partner(table, seat)])
    lead = squashed(lightest - block_pips(table, left, own_side), 1.5 * rules.highest)
    feed(inputs, TEMPO + min(max(tempo, -4), 4) + 4, 1.0)
    feed_between(inputs, PIP_LEAD, KNOTS, lead)
    if _drawable(table):
        all_pass *= 0.25
    if fits:
        feed(inputs, ALL_PASS + (table.held[seat] == 1), all_pass)
        feed(inputs, ALL_PASS + 2, 2 * all_pass * rules.pass_bonus / scales.spread)
    else:
        feed(inputs, BLOCK, all_pass)
        feed(inputs, BLOCK + 1, 2 * all_pass * lead)
        feed(inputs, BLOCK + 2, all_pass * lead * total * scales.pip_worth)


@inline
def _describe_own_hand(
    table: Table, survey: Survey, hand: Tiles, fits: int, ends: int, inputs: Inputs
) -> None:
    held, numbers = table.held[survey.seat], 0
    for number in range(table.rules.highest + 1):
        numbers |= hand.suit[number]
    feed(inputs, OWN_FITS + min(fits, 4) * 4 + min(held, 4) - 1, 1.0)
    feed(inputs, VARIETY + min(held, 7) * 8 + min(popcount(numbers), 7), 1.0)
    if held == 1 and popcount(numbers) == 2:
        bonus = 2 * table.rules.capicua / survey.scales.spread
        feed(inputs, BOTH_WAYS + (numbers & ends == numbers), bonus)


@routine
def describe_table(
    table: Table, clues: Clues, survey: Survey, hand: Tiles, laid: int, inputs: Inputs
) -> None:
    seat, scales, left = survey.seat, survey.scales, new_leftovers()
    pips = int(survey.guesses.seat[seat].pips)
    if laid == NO_TILE:
        feed(inputs, PASSED, 1.0)
    else:
        pips -= weight(laid)
        _describe_laid(table, survey, hand, laid, inputs)
    feed(inputs, PIPS, pips / scales.pips)
    feed(inputs, OWN_PIPS, pips * scales.pip_worth)
    feed(inputs, HAND_SIZE + min(table.held[seat], HELD - 1), 1.0)
    _expect_leftovers(table, survey, pips, left)
    if table.ending != PLAYING:
        _describe_award(table, survey, left, inputs)
        return
    ends, own, all_pass = _describe_ends(table, hand, inputs), new_own_moves(), 1.0
    describe_own_moves(table, survey, hand, own, inputs)
    describe_replies(table, survey, hand, own, inputs)
    for other in range(table.rules.players):
        if other != seat:
            all_pass *= _describe_prospects(table, clues, survey, hand, other, ends, inputs)
    _describe_own_hand(table, survey, hand, own.count, ends, inputs)
    _describe_outcome(table, survey, left, all_pass, own.count > 0, inputs)


@inline
def finish_turn(table: Table, hand: Tiles) -> None:
    """A turn lays one tile."""
