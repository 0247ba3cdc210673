"""The features of a line position, for the seat that has just played or passed."""

from dominosim._engine.contract import points_of
from dominosim._engine.line.play import MAX_COUNT, count_after, score_of
from dominosim._engine.line.rules import AWARD_DIFFERENCE, AWARD_NET, AWARD_NONE, AWARD_POINT, BOTH
from dominosim._engine.line.scoring import PERIOD, REMAINDER, SCORING_HALVES, scoring_halves
from dominosim._engine.records import RuleSet, Table, Tiles
from dominosim._engine.tiles import make_move, partner
from dominosim._inference.proved.voids import Belief, SeatBelief, candidates_for
from dominosim._inference.unseen import none_of, unseen_count, unseen_suit
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import F32
from dominosim._jit.intrinsics import clear, lowest_bit, on_stack, popcount, without_lowest
from dominosim._jit.records import Record


class LineFeatures(Record):
    """The network reads every field by position, so changing any means training it again."""

    # The next player's reply:
    reply: F32  # the points to expect
    reply_chance: F32
    worst_reply: F32
    fatal_reply: F32  # the chance that it reaches the target
    stuck: F32  # the chance that they have no move
    goes_out: F32
    # The hand against the ends:
    fits: F32
    open_ends: F32  # numbers showing that it can play on
    private_ends: F32  # those that nobody else can
    own_points: F32  # the most that it could score on these ends
    remainders: F32  # the share of counts that it could turn into a score
    can_repeat: F32  # it could score again after a score
    doubles_fit: F32
    # The hand alone:
    tiles: F32
    pips: F32
    doubles: F32
    numbers: F32
    links: F32  # pairs of tiles that share a number
    repeaters: F32  # tiles that leave a scoring count scoring, such as 0-5 and 1-6
    control: F32  # of each number that it holds, its share of the tiles left
    # The table:
    count: F32
    count_scores: F32
    places: F32
    spinner_to_come: F32
    unseen_weight: F32
    next_tiles: F32
    fewest_tiles: F32
    partner_tiles: F32
    boneyard: F32
    # The rules:
    plays_score: F32
    award: F32
    award_is_difference: F32
    draws: F32
    players: F32
    highest: F32


new_line_features = on_stack(LineFeatures)


@inline
def points_in_a_unit(rules: RuleSet) -> float:
    """The weights and the network expect plays to score their count, and awards to be pips."""
    if rules.award != AWARD_NONE and rules.award != AWARD_POINT:
        return 1.0
    if rules.multiple == BOTH:
        return 0.3
    return 1.0 if rules.multiple else 0.04


@inline
def _describe_reply(
    table: Table, seat_belief: SeatBelief, seat: int, hand: Tiles, out: LineFeatures
) -> None:
    layout, held = table.layout, table.held[table.turn]
    # Less half the hand, which makes up for drawing without replacement.
    per_candidate = 1 / max(unseen_count(table, seat) - 0.5 * held, 0.5)
    needed = table.rules.target - table.score[table.turn]
    fits = threats = points = fatal = 0.0
    places, seen, worst = table.playable, 0, 0
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), layout.end[place]
        unseen = unseen_suit(table, hand, end)
        fits += popcount(unseen & ~seen) * (~seen >> end & 1) * seat_belief.candidates[end]
        seen |= 1 << end
        scoring = unseen & scoring_halves(table, place)
        while scoring:
            move = make_move(place, end, lowest_bit(scoring))
            scoring = without_lowest(scoring)
            scored, likely = points_of(table, move), candidates_for(seat_belief, move)
            threats += likely
            points += likely * scored
            fatal += likely * (scored >= needed)
            worst = max(worst, scored * (likely > 0))
    out.reply_chance = 1 - none_of(threats * per_candidate)
    out.reply = out.reply_chance * points / (threats + 1e-9)
    out.worst_reply = worst
    out.fatal_reply = 1 - none_of(fatal * per_candidate)
    out.stuck = none_of(fits * per_candidate)
    out.goes_out = (held == 1) * (1 - out.stuck)


@inline
def _describe_fits(table: Table, hand: Tiles, out: LineFeatures) -> None:
    layout, multiple = table.layout, table.rules.multiple & 7
    places, seen, remainders, best = table.playable, 0, 0, 0
    fits = open_ends = private_ends = doubles = 0
    while places:
        place = lowest_bit(places)
        places, end = without_lowest(places), layout.end[place]
        halves = hand.suit[end] & 0xFFFF
        usable = (halves != 0) & ~seen >> end
        fits += popcount(halves & ~seen) * usable
        open_ends += usable
        private_ends += usable & (unseen_suit(table, hand, end) == 0)
        doubles += usable & halves >> end
        seen |= 1 << end
        while halves:
            count = count_after(layout, make_move(place, end, lowest_bit(halves)))
            halves = without_lowest(halves)
            remainders |= 1 << REMAINDER[multiple, count & MAX_COUNT]
            best = max(best, score_of(table, count))
    out.fits, out.open_ends, out.private_ends = fits, open_ends, private_ends
    out.doubles_fit, out.own_points = doubles, best
    if multiple:
        out.remainders = popcount(remainders) / PERIOD[multiple]
        out.can_repeat = remainders >> REMAINDER[multiple, layout.count & MAX_COUNT] & 1


@inline
def _describe_hand(table: Table, seat: int, hand: Tiles, out: LineFeatures) -> None:
    multiple = table.rules.multiple & 7
    pips = unseen_pips = doubles = numbers = links = repeaters = 0
    control = 0.0
    for number in range(table.rules.highest + 1):
        suit, unseen = hand.suit[number] & 0xFFFF, unseen_suit(table, hand, number)
        length, double = popcount(suit), suit >> number & 1
        pips += number * (length + double)
        unseen_pips += number * (popcount(unseen) + (unseen >> number & 1))
        doubles += double
        numbers += length > 0
        links += length * (length - 1)
        control += length * length / (length + popcount(unseen) + 1)
        repeaters += popcount(suit >> number + 1 & SCORING_HALVES[multiple, 1])
        repeaters += double & SCORING_HALVES[multiple, number]
    out.tiles, out.pips, out.doubles, out.numbers = table.held[seat], pips, doubles, numbers
    out.links, out.repeaters, out.control = links >> 1, repeaters, control
    out.unseen_weight = unseen_pips / max(unseen_count(table, seat), 1)


@routine
def describe_line(table: Table, belief: Belief, seat: int, hand: Tiles, out: LineFeatures) -> None:
    rules, layout = table.rules, table.layout
    clear(out)
    _describe_reply(table, belief.seat[table.turn], seat, hand, out)
    _describe_fits(table, hand, out)
    _describe_hand(table, seat, hand, out)
    unit = points_in_a_unit(rules)
    if unit != 1:
        out.reply /= unit
        out.worst_reply /= unit
        out.own_points /= unit
    out.count, out.count_scores = layout.count, score_of(table, layout.count) > 0
    out.places, out.spinner_to_come = layout.places, layout.spinners < rules.spinners
    fewest = table.held[table.turn]
    for other in range(rules.players):
        if other != seat and other != partner(table, seat):
            fewest = min(fewest, table.held[other])
    out.next_tiles, out.fewest_tiles = table.held[table.turn], fewest
    out.partner_tiles = rules.teams * table.held[partner(table, seat)]
    out.draws = min(rules.draws, 4)
    out.boneyard = min(max(table.boneyard - rules.reserve, 0), 16) * (rules.draws > 0)
    out.plays_score = 5 / (3 if rules.multiple == BOTH else rules.multiple) if rules.multiple else 0
    # Beside plays that score their count, an award of one point is as good as none.
    out.award = rules.award != AWARD_NONE and not (rules.award == AWARD_POINT and rules.multiple)
    out.award_is_difference = rules.award == AWARD_DIFFERENCE or rules.award == AWARD_NET
    out.players, out.highest = rules.players, rules.highest
