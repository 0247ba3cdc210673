"""The bot with human slips: `neural`, but for lapses of attention that grow as skill falls."""

from dominosim._engine.contract import points_of
from dominosim._engine.greed import greed
from dominosim._engine.records import (
    NO_TILE,
    TARGET,
    InfoState,
    Tiles,
    new_moves,
    new_table,
    new_tiles,
)
from dominosim._engine.rng import Rng, below, uniform
from dominosim._engine.tiles import add, contains, showing, touching
from dominosim._engine.turn import list_moves
from dominosim._inference.suggested.clues import start_clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import clear
from dominosim._jit.records import Record
from dominosim._network.judge import Chances, new_chances
from dominosim._players.definition import compiled_agent, parameter

from ._judgement.judge import (
    Judges,
    Opinion,
    form_opinion,
    judge_choice,
    load_judges,
    network_parameter,
    new_opinion,
)
from ._judgement.ply import try_move
from ._search.choice import BEYOND


class SlipSettings(Record):
    skill: float = parameter(0.5, "as the bot's", low=0, high=1)
    network: int = network_parameter()
    judges: Judges


@inline
def _same_tile(one: int, other: int) -> bool:
    turned = touching(other) == showing(one) and showing(other) == touching(one)
    return turned or (touching(other) == touching(one) and showing(other) == showing(one))


@routine
def _finishing_move(view: InfoState, chances: Chances) -> int:
    """The best of the moves that reach the target or go out in this turn, or else -1."""
    table, after, rest, follow_ups = view.table, new_table(), new_tiles(), new_moves()
    best, best_rank = -1, -BEYOND
    for index in range(view.moves.count):
        move = view.moves.move[index]
        try_move(table, view.hand, move, after, rest)
        if after.ending == TARGET:
            return index
        left = after.held[table.turn]
        covers = left == 1 and after.turn == table.turn and list_moves(after, rest, follow_ups) > 0
        # With the award to come, more points may be the win, unless they can overshoot.
        rank = chances.of[index] + (0 if table.rules.exact else points_of(table, move))
        if (left == 0 or covers) and rank > best_rank:
            best, best_rank = index, rank
    return best


@routine
def _notice(view: InfoState, rng: Rng, overlooks: float, missed: int, noticed: Tiles) -> None:
    """Overlook each playable tile by chance, and `missed` if there is any other, but never all."""
    looked_at, tiles, seen, spare = new_tiles(), 0, 0, missed
    clear(looked_at)
    clear(noticed)
    if missed != NO_TILE:
        add(looked_at, missed)
    for index in range(view.moves.count):
        move = view.moves.move[index]
        if not contains(looked_at, move):
            add(looked_at, move)
            tiles += 1
            spare = move if below(rng, tiles) == 0 else spare
            if uniform(rng) >= overlooks:
                add(noticed, move)
                seen += 1
    if not seen:
        add(noticed, spare)


@inline
def _size_up(
    view: InfoState, rng: Rng, judges: Judges, opinion: Opinion, lapse: float, worths: Chances
) -> None:
    """What each move seems to be worth. This may wipe the opinion's clues."""
    if uniform(rng) < lapse:  # it ignores the reply, and looks only at points and pips
        for index in range(view.moves.count):
            worths.of[index] = greed(view.table, view.moves.move[index], True)
    elif uniform(rng) < 2 * lapse:  # it forgets what draws and passes have shown
        start_clues(view.table, judges.network.weights, 0, opinion.clues)
        judge_choice(judges, view.table, opinion.clues, view.hand, view.moves, worths)
    else:
        for index in range(view.moves.count):
            worths.of[index] = opinion.chances.of[index]


@inline
def _best_noticed(view: InfoState, rng: Rng, noticed: Tiles, worths: Chances) -> int:
    best, best_worth, ties = 0, -BEYOND, 0
    for index in range(view.moves.count):
        if contains(noticed, view.moves.move[index]) and worths.of[index] >= best_worth:
            ties = ties + 1 if worths.of[index] == best_worth else 1
            best, best_worth = index if below(rng, ties) == 0 else best, worths.of[index]
    return best


@inline
def _where_it_scores(view: InfoState, chances: Chances, choice: int) -> int:
    """Move a tile that scores nothing to an end where it does, unless that is really worse."""
    table, chosen = view.table, view.moves.move[choice]
    for index in range(view.moves.count * (points_of(table, chosen) == 0)):
        move = view.moves.move[index]
        scores = _same_tile(chosen, move) and points_of(table, move) > 0
        if scores and chances.of[index] >= chances.of[choice]:
            choice = index
    return choice


@compiled_agent(version=2, setup=load_judges)
def slipping(view: InfoState, rng: Rng, params: SlipSettings) -> int:
    opinion, noticed, worths = new_opinion(), new_tiles(), new_chances()
    form_opinion(view, params.judges, view.table.turn, opinion)
    finishing = _finishing_move(view, opinion.chances)
    if finishing >= 0:
        return finishing
    lapse = 1 - params.skill
    overlooks = lapse * lapse
    # Missing the best tile in particular is what takes the lowest skills below random play.
    blind = uniform(rng) < overlooks * overlooks / 2
    _notice(view, rng, overlooks, view.moves.move[opinion.best] if blind else NO_TILE, noticed)
    _size_up(view, rng, params.judges, opinion, lapse, worths)
    return _where_it_scores(view, opinion.chances, _best_noticed(view, rng, noticed, worths))
