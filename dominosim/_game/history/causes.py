"""The words for what is wrong with a step of a history."""

from collections.abc import Sequence

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.pieces import UNUSED, Event, Move, Tile
from dominosim._engine.records import ACTIONS, ANY_RANK, END_CHAIN, ENDINGS, NOBODY
from dominosim._engine.rules import Rules
from dominosim._game.bindings.codes import move_from, tiles_from, tiles_record
from dominosim._game.bindings.memory import address_of
from dominosim._game.bindings.steps import action_if_stuck, points_for
from dominosim._game.legality import seat_name, why_illegal
from dominosim._game.table import SeatTable
from dominosim._inference.history import faults
from dominosim._inference.history.follow import SCORE
from dominosim._inference.history.follower import FollowerState

ACTION_WORDS = dict(enumerate(ACTIONS)) | {END_CHAIN: "end chain", SCORE: "score"}

# These lie in the settings of a round, and no one event is to blame.
_OF_SETTINGS = {
    faults.NO_SCORES: "Give every seat's score as round {round} began: the rounds before it do not"
    " show them.",
    faults.PARTNERS_DIFFER: "Partners share a score, so give seats 0 and 2, and 1 and 3, the same.",
    faults.TARGET_PASSED: "With these scores the game was over before this round began.",
    faults.NO_DOUBLE: "With engine=heaviest some hand must hold a double, to be the engine.",
    faults.LEAD_NOT_AS_TOLD: "Under these rules, forced_lead cannot be as given in this round.",
}
_OF_EVENTS = {
    faults.NO_SUCH_SEAT: "The seats are 0 to {last_seat}.",
    faults.NO_SUCH_TILE: "The set is double-{highest}.",
    faults.MISPLACED: "Only a play, a draw or a pass can come here.",
    faults.WRONG_DEAL: "Each seat is first dealt {hand} tiles.",
    faults.NO_ENGINE: "Start the history with the engine, which is the highest double dealt, and"
    " its holder: '2 engine 9-9'.",
    faults.NO_LEAD: "A round starts with a play.",
    faults.WRONG_LEADER: "Under these rules, {mover} leads this round.",
    faults.ROUND_OVER: "The round is over ({ending}).",
    faults.WRONG_TURN: "It is {mover}'s turn.",
    faults.ON_TABLE: "That tile is on the table already.",
    faults.MUST_PLAY: "A tile in {mover}'s hand fits, so the seat has to play.",
    faults.UNNAMED_DRAW: "It does not say which tile was drawn, as it must where {mover}'s hand is"
    " known.",
    faults.ROUND_UNFINISHED: "The moves of round {round} stop before its end.",
    faults.ROUND_MISSING: "The round before this one is missing.",
    faults.GAME_UNFINISHED: "The moves stop before the end of the game.",
    faults.GAME_OVER: "The game was over after round {round}.",
}
CAUSES = _OF_SETTINGS | _OF_EVENTS


class Causes:
    """Reads a follower that has just refused a step. `names` stand for "seat 0" and so on."""

    def __init__(self, rules: Rules, follower: FollowerState, names: Sequence[str] = ()) -> None:
        self._rules, self._follower, self._names = rules, follower, names
        self._view = follower.game.shown

    def error(self, fault: int, event: Event | None) -> InputError | IllegalMoveError:
        table = self._view.table
        words = CAUSES.get(fault)
        if fault == faults.ENGINE_HELD:
            engine = self._first_tile()
            return InputError(
                f"{engine} is set aside or laid as this round's engine, so it cannot be in"
                f" {self._holder(engine)}'s hand."
            )
        if words is None:
            return IllegalMoveError(self._particular(fault, event or self._last_event()))
        cause = words.format(
            last_seat=self._rules.players - 1,
            highest=table.rules.highest,
            hand=table.rules.hand,
            round=table.round,
            mover=self._who(table.turn),
            ending=ENDINGS[table.ending],
        )
        return InputError(cause) if fault in _OF_SETTINGS else IllegalMoveError(cause)

    def view_with(self, tile: Tile) -> SeatTable:
        """The mover's view. If their hand is unknown, it is taken to be this one tile."""
        game, seat = self._follower.game, self._view.table.turn
        hand = tiles_record([tile]) if game.unknown >> seat & 1 else game.dealer.hidden.hands[seat]
        return SeatTable(self._rules, self._view, seat, hand)

    def _particular(self, fault: int, event: Event) -> str:
        table, tile = self._view.table, Tile(event.a, event.b)
        match fault:
            case faults.ILLEGAL:
                move = Move(event.a, event.b, event.place)
                return why_illegal(self.view_with(tile), move, self._names)
            case faults.WRONG_POINTS:
                points = points_for(address_of(self._view), self._follower.move)
                return f"That play scores {points}, not {event.points}."
            case faults.WRONG_ACTION:
                if (action := action_if_stuck(address_of(table))) == END_CHAIN:
                    return "An opening chain ends with neither a draw nor a pass."
                return f"With no move here, the seat has to {ACTIONS[action]}."
            case faults.IN_A_HAND:
                return f"That tile is still in {self._holder(tile)}'s hand."
            case faults.NOT_IN_BONEYARD:
                return f"That tile is not in the boneyard: it is in {self._holder(tile)}'s hand."
            case faults.WRONG_SCORE:
                at_least = "" if self._follower.reckoned else "at least "
                score = f"{at_least}{table.score[event.seat]}"
                return (
                    f"The rounds before give {self._who(event.seat)} {score}, not {event.points}."
                )
            case faults.NO_DEAL_FITS:
                return self._no_deal(event)
        return self._wrong_engine()

    def _no_deal(self, event: Event) -> str:
        if self._view.start.best_dealt != ANY_RANK and event.tile == self._first_tile():
            proof = f"nobody was dealt a tile that outranks {event.tile}"
        elif event.action == "play":
            proof = f"{self._who(event.seat)} plays {event.tile} here"
        else:
            proof = f"{self._who(event.seat)} has to {event.action} here"
        return (
            "Given the tiles that are known, and the draws and passes before it, there is no deal"
            f" in which {proof}."
        )

    def _wrong_engine(self) -> str:
        engine, holder = self._first_tile(), self._view.history[0].seat
        if holder != NOBODY:
            return f"The highest double dealt is {engine}, which {self._who(holder)} lays."
        return (
            f"Round {self._view.table.round} starts with 'engine {engine}', which no seat lays."
            " Check the number of the round."
        )

    def _last_event(self) -> Event:
        """What was implied, where that is at fault and not the step that led to it."""
        last = self._view.history[max(self._view.events - 1, 0)]
        move = move_from(last.move)
        return Event(last.seat, ACTION_WORDS[last.action], move.a, move.b, UNUSED)

    def _first_tile(self) -> Tile:
        return move_from(self._view.history[0].move).tile

    def _holder(self, tile: Tile) -> str:
        hands, highest = self._follower.game.dealer.hidden.hands, self._view.table.rules.highest
        seats = range(self._rules.players)
        return self._who(next(seat for seat in seats if tile in tiles_from(hands[seat], highest)))

    def _who(self, seat: int) -> str:
        return seat_name(seat, self._names)


def impossible(where: str, event: Event, cause: object) -> str:
    return f"{where}, '{event}', cannot have happened. {cause}"
