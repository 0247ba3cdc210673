"""A person's game against bots. All that is printed comes from the person's own view."""

import io
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from dominosim._base.errors import DominosimError, IllegalMoveError, InputError, StorageError
from dominosim._base.pieces import Move
from dominosim._base.text import printable
from dominosim._commands.play.coach import analysis, entry, hint
from dominosim._commands.play.undo import before_last_move
from dominosim._commands.saves import game_saved_in, goes_on_from, have_one_deal, write_save
from dominosim._game.game import Game, View
from dominosim._game.legality import find_move
from dominosim._game.replays.reckoning import account
from dominosim._game.table import rules_of, snapshot
from dominosim._players.player import Player
from dominosim._render.explain import wording_for
from dominosim._render.explain.account import Account
from dominosim._render.text import (
    headline,
    reckoning,
    table_text,
    turns_seen,
    verdict,
    wrapped,
)
from dominosim._review.record.writer import record_of, save_record
from dominosim._runs.progress import announcing_compilation

HELP = (
    "Type a move's number, or a tile such as 6-4 or 6-4 on the 6. "
    "Or type hint, undo, save FILE, record FILE, table, rules, help or quit."
)
_COMMANDS = {
    **dict.fromkeys(("hint", "h"), "hint"),
    **dict.fromkeys(("undo", "u"), "undo"),
    **dict.fromkeys(("table", "t"), "table"),
    **dict.fromkeys(("rules", "r"), "rules"),
    **dict.fromkeys(("help", "?"), "help"),
    **dict.fromkeys(("quit", "q", "exit"), "quit"),
}
_YES = ("", "y", "yes", "analyze", "analyse")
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
    file: str = ""  # where this game was last saved
    earlier: list[Game] = field(default_factory=list)  # before the person's moves in this sitting
    _rounds_told: int = 0
    _events_told: int = 0

    def play(self) -> None:
        """Play to the end of the game, unless the person leaves first."""
        while self._play_to_the_end():
            self._catch_up()
            self._say(verdict(snapshot(self.game)))
            self._offer_analysis()
            if self.game.over:
                return

    def _play_to_the_end(self) -> bool:
        while (turn := self.game.turn) is not None:
            self._catch_up()
            move = self._ask_person() if turn == self.seat else self._ask_bot(turn)
            if move is None:
                scores = ", ".join(map(str, self.game.scores))
                self._say(f"You left in round {self.game.round}. Scores by seat: {scores}.")
                return False
            if turn == self.seat:
                self.earlier.append(self.game.copy())
            self.game.play(move)
        return True

    def skip_finished_rounds(self) -> None:
        """Tell only the present round, from its start."""
        self._rounds_told, self._events_told = len(self.game.finished_rounds), 0

    def _offer_analysis(self) -> None:
        question = "See the analysis of your play? (Y/n, or undo, or save FILE): "
        while self.game.over and (typed := self._typed(question)) is not None:
            if typed.casefold() in _YES:
                with announcing_compilation():
                    self.console.write(analysis(self.game, self.seat, self.console.width()))
            if _COMMANDS.get(typed.casefold()) == "undo":
                self._undo()
            elif not self._saves(typed):
                return

    def _typed(self, prompt: str) -> str | None:
        try:
            return self.console.read(prompt).replace("\ufeff", "").strip()
        except EOFError:
            self.console.write("")
            return None

    def _saves(self, typed: str) -> bool:
        """Obey a `save` or `record` command, if that is what was typed."""
        word, *rest = typed.split(maxsplit=1) or [""]
        if word.casefold() == "record":
            self._record(rest[0].strip("'\"") if rest else _unused_file("txt"))
            return True
        if word.casefold() != "save":
            return False
        file = rest[0].strip("'\"") if rest else self.file or _unused_file("json")
        try:
            if not self._may_replace(file):
                self._say("Not saved. Give another name.")
                return True
            write_save(file, self.game, self.seat, self.bots)
        except (InputError, StorageError) as error:
            self._say(printable(error))
            return True
        self.file, command = file, "analyze" if self.game.over else "play --resume"
        self.console.write(printable(f"Saved. To open it: dominosim {command} {shlex.quote(file)}"))
        return True

    def _record(self, file: str) -> None:
        try:
            save_record(file, record_of(self.game, seat=self.seat))
        except (InputError, StorageError) as error:
            self._say(printable(error))
        else:
            self.console.write(printable(f"To see it: dominosim replay {shlex.quote(file)}"))

    def _may_replace(self, file: str) -> bool:
        """Ask, unless the file is new, is this game's own, or holds an earlier part of it."""
        saved = game_saved_in(file)
        if saved is None or goes_on_from(self.game, saved):
            return True
        if os.path.abspath(file) == os.path.abspath(self.file) and have_one_deal(self.game, saved):
            return True
        scores = ", ".join(map(str, saved.scores))
        question = (
            f"'{file}' holds another game: {saved.preset}, round {saved.round}, scores {scores}."
            " Replace it? (y/N): "
        )
        return (self._typed(printable(question)) or "").casefold() in ("y", "yes")

    def _undo(self) -> bool:
        with announcing_compilation():
            before = (
                self.earlier.pop()
                if self.earlier
                else before_last_move(self.game, self.seat, self.bots)
            )
        if before is None:
            self._say("There is no move of yours to take back.")
            return False
        self.game = before
        self._rounds_told, self._events_told = (
            len(self.game.finished_rounds),
            len(self.game.history),
        )
        self._say("Your last move is taken back, with all that followed it.")
        return True

    def _say(self, text: str) -> None:
        self.console.write(wrapped(text, self.console.width()))

    def _catch_up(self) -> None:
        # One move can end several rounds, if the next is blocked as dealt.
        for last in map(account, self.game.finished_rounds[self._rounds_told :]):
            self._tell(last)
            self.console.write("")
            self._say(headline(last))
            self.console.write(f"{reckoning(last, self.console.width())}\n")
            self._rounds_told, self._events_told = self._rounds_told + 1, 0
        game = self.game
        # A turn is told once it is whole, so that an opening chain takes one sentence.
        in_mid_turn = game.history and game.history[-1].seat == game.turn != self.seat
        if not game.over and not in_mid_turn:
            self._tell(account(game))

    def _tell(self, position: Account) -> None:
        for turn in turns_seen(position, self.seat, self._events_told):
            self._say(turn)
        self._events_told = len(position.history)

    def _ask_bot(self, seat: int) -> Move:
        with announcing_compilation():
            return self.game.ask(self.bots[seat])

    def _ask_person(self) -> Move | None:
        self._show(self.game.view(self.seat))
        while True:
            view = self.game.view(self.seat)
            forced = len(view.moves) == 1
            typed = self._typed(
                f"Your move ({'Enter for 1' if forced else f'1-{len(view.moves)}'}): "
            )
            if typed is None or (command := _COMMANDS.get(typed.casefold())) == "quit":
                return None
            if command == "hint":
                self._hint(view)
            elif command == "undo":
                if self._undo():
                    self._show(self.game.view(self.seat))
            elif command == "rules":
                for paragraph in wording_for(rules_of(view)).rule_words(rules_of(view)):
                    self._say(paragraph)
            elif command == "table":
                self._show(view)
            elif command == "help" or not (typed or forced):
                self._say(HELP)
            elif not self._saves(typed):
                try:
                    return _read_move(view, typed or "1")
                except (InputError, IllegalMoveError) as error:
                    self._say(str(error))

    def _show(self, view: View) -> None:
        width = self.console.width()
        entries = [entry(view, move) for move in view.moves]
        column = max(map(len, entries)) + 3
        abreast = max(1, (width + 3) // column)
        rows = [entries[start : start + abreast] for start in range(0, len(entries), abreast)]
        menu = "\n".join("".join(each.ljust(column) for each in row).rstrip() for row in rows)
        table = account(view)
        task = wrapped(" ".join(wording_for(table.rules).turn_words(table)), width)
        self.console.write(f"\n{table_text(table, width)}\n\n" + f"{task}\n{menu}".lstrip("\n"))

    def _hint(self, view: View) -> None:
        if len(view.moves) == 1:
            self._say("That is your only move.")
            return
        try:
            with announcing_compilation():
                self.console.write(hint(view, self.adviser(), self.console.width()))
        except DominosimError as error:
            self._say(f"There is no hint: {error}")


def _unused_file(suffix: str) -> str:
    """A bare `save` must not replace some other game."""
    files = (f"dominosim-game{f'-{number}' * (number > 1)}.{suffix}" for number in count(1))
    return next(file for file in files if not os.path.lexists(file))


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
