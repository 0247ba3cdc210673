"""A person's game against bots. All that is printed comes from the person's own view."""

import io
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from dominosim._base.errors import AgentError, IllegalMoveError, InputError
from dominosim._base.pieces import Move
from dominosim._base.text import printable
from dominosim._game.game import Game
from dominosim._game.legality import find_move
from dominosim._game.table import rules_of, snapshot
from dominosim._game.view import View, advise
from dominosim._players.player import Player
from dominosim._render.snapshot import Snapshot
from dominosim._render.text import (
    headline,
    move_words,
    reckoning,
    table_text,
    turns_seen,
    verdict,
    wrapped,
)
from dominosim._runs.progress import announcing_compilation

HELP = "Type a move's number, or a tile such as 6-4 or 6-4@1. Or type hint, table, help or quit."
_COMMANDS = {
    **dict.fromkeys(("hint", "h"), "hint"),
    **dict.fromkeys(("table", "t"), "table"),
    **dict.fromkeys(("help", "?"), "help"),
    **dict.fromkeys(("quit", "q", "exit"), "quit"),
}
_LONGEST_ENTRY = 60


@dataclass(frozen=True)
class Console:
    """`read` takes a prompt, and raises EOFError at the end of input."""

    read: Callable[[str], str]
    write: Callable[[str], object]
    width: Callable[[], int]


def terminal_console() -> Console:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a stray byte is one more mistyped move
    return Console(_read, print, lambda: shutil.get_terminal_size().columns)


def _read(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    if not sys.stdin.isatty():
        typed = input(prompt)
        print()  # nothing echoes the end of a piped line
        return typed
    with suppress(ImportError):
        import readline  # noqa: F401 (loading it gives `input` its line editing)
    return input(prompt)


@dataclass
class Sitting:
    game: Game
    seat: int
    bots: Mapping[int, Player]
    adviser: Callable[[], Player]
    console: Console
    _rounds_told: int = 0
    _events_told: int = 0

    def play(self) -> None:
        """Play to the end of the game, unless the person leaves first."""
        game = self.game
        while (turn := game.turn) is not None:
            self._catch_up()
            move = self._ask_person() if turn == self.seat else self._ask_bot(turn)
            if move is None:
                scores = ", ".join(map(str, game.scores))
                self._say(f"You left in round {game.round}. Scores by seat: {scores}.")
                return
            game.play(move)
        self._catch_up()
        self._say(verdict(snapshot(game)))

    def _say(self, text: str) -> None:
        self.console.write(wrapped(text, self.console.width()))

    def _catch_up(self) -> None:
        # One move can end several rounds, if the next is blocked as dealt.
        for last in map(snapshot, self.game.finished_rounds[self._rounds_told :]):
            self._tell(last)
            self.console.write("")
            self._say(headline(last))
            self.console.write(f"{reckoning(last)}\n")
            self._rounds_told, self._events_told = self._rounds_told + 1, 0
        game = self.game
        # A turn is told once it is whole, so that an opening chain takes one sentence.
        in_mid_turn = game.history and game.history[-1].seat == game.turn != self.seat
        if not game.over and not in_mid_turn:
            self._tell(snapshot(game))

    def _tell(self, position: Snapshot) -> None:
        for turn in turns_seen(position, self.seat, self._events_told):
            self._say(turn)
        self._events_told = len(position.history)

    def _ask_bot(self, seat: int) -> Move:
        with announcing_compilation():
            return self.game.ask(self.bots[seat])

    def _ask_person(self) -> Move | None:
        view = self.game.view(self.seat)
        self._show(view)
        forced = len(view.moves) == 1
        prompt = "Your move (Enter for 1): " if forced else f"Your move (1-{len(view.moves)}): "
        while True:
            try:
                typed = self.console.read(prompt).replace("\ufeff", "").strip()
            except EOFError:
                self.console.write("")
                return None
            command = _COMMANDS.get(typed.casefold())
            if command == "quit":
                return None
            if command == "hint":
                self._hint(view)
            elif command == "table":
                self._show(view)
            elif command == "help" or not (typed or forced):
                self._say(HELP)
            else:
                try:
                    return _read_move(view, typed or "1")
                except (InputError, IllegalMoveError) as error:
                    self._say(str(error))

    def _show(self, view: View) -> None:
        width = self.console.width()
        entries = [_entry(view, move) for move in view.moves]
        column = max(map(len, entries)) + 3
        abreast = max(1, (width + 3) // column)
        rows = [entries[start : start + abreast] for start in range(0, len(entries), abreast)]
        menu = "\n".join("".join(entry.ljust(column) for entry in row).rstrip() for row in rows)
        self.console.write(f"\n{table_text(snapshot(view), width)}\n\n{menu}")

    def _hint(self, view: View) -> None:
        if len(view.moves) == 1:
            self._say("That is your only move.")
            return
        try:
            with announcing_compilation():
                adviser = self.adviser()
                # The view's own stream, so that asking for a hint does not change the game.
                advice = advise(view, adviser)
        except AgentError as error:
            self._say(f"There is no hint: {error}")
            return
        self._say(f"{adviser.label} would play {_entry(view, advice.move).strip()}.")
        if advice.values:
            self._say("Its value of each move, best first:")
        for move, value in advice.values.items():
            self.console.write(f"{value:10.4g}  {_entry(view, move)}")


def _entry(view: View, move: Move) -> str:
    number = str(view.moves.index(move) + 1).rjust(len(str(len(view.moves))))
    return f"{number}) {move_words(rules_of(view), move, view.points(move), lead=not view.ends)}"


def _read_move(view: View, typed: str) -> Move:
    typed = printable(typed[:_LONGEST_ENTRY].replace("\t", " "))
    if (digits := typed.removesuffix(")").removesuffix(".")).isdecimal():
        if not 1 <= int(digits) <= len(view.moves):
            numbers = f"1 to {len(view.moves)}" if len(view.moves) > 1 else "1"
            raise InputError(f"There is no move {digits}. Type {numbers}, or a tile such as 6-4.")
        return view.moves[int(digits) - 1]
    try:
        move = Move.parse(typed)
    except InputError:
        raise InputError(f"'{typed}' is not a move. {HELP}") from None
    return find_move(view, move)[1]
