"""The rows of a CSV or Parquet file of moves, as numbers, a piece at a time."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import webencodings

from dominosim._base.errors import InputError
from dominosim._base.inputs import decode_text, parse_whole
from dominosim._base.pieces import UNUSED, Tile
from dominosim._base.text import listed, printable
from dominosim._engine.records import ACTIONS, ENGINE, PASS, PLAY
from dominosim._inference.history.follow import SCORE

REQUIRED = ("game_id", "round_id", "seat", "action", "a", "b", "place")
_COLUMNS = (*REQUIRED, "tile", "step", "points", "name")
_HEADINGS = {name.replace("_", ""): name for name in _COLUMNS}
_HEADINGS |= {"game": "game_id", "round": "round_id", "domino": "tile"}
_CODES = {action: code for code, action in enumerate(ACTIONS)} | {"score": SCORE}
_VERBS = {"dealt": "deal", "drew": "draw", "played": "play", "passed": "pass", "passes": "pass"}
_VERBS |= {word: action for action in _CODES for word in (action, f"{action}s")}
_NOTHING = {"", "?", "-", "--", "\u2013", "\u2014", r"\n"}
_NOTHING |= {"na", "<na>", "n/a", "#n/a", "nan", "none", "null", "(null)"}
_GIVEN_NAMES = ("Na", "Nan")  # no program writes an empty cell so
_LARGEST = {"round_id": 30_000, "step": 10**12, "points": 30_000}
_SMALL = 99  # more than any seat, number or place
_NONSENSE = UNUSED - 1  # an empty cell is UNUSED
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50
_PIECE_ROWS = 50_000
_LONGEST_LINE = 1 << 17
_BYTES_A_ROW = 16  # or more


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def is_log(path: Path) -> bool:
    """Whether a file is meant as one, and not as a game record."""
    if is_parquet(path):
        return True
    with path.open("rb") as file:
        start = decode_text(file.read(_LONGEST_LINE), "replace")
    with suppress(csv.Error):
        headers = (_header_in(io.StringIO(start, newline=""), each) for each in _SEPARATORS)
        if max(headers)[0] > len(REQUIRED) // 2:
            return True
    names_seats = re.search(r"(?im)^\W*(seats|players)\W*[:=]", start)
    return path.suffix.lower() in (".csv", ".tsv", ".parquet") and not names_seats


def most_rows(path: Path) -> int:
    if is_parquet(path):
        return int(_open_parquet(path).metadata.num_rows)
    return path.stat().st_size // _BYTES_A_ROW


def read_pieces(path: Path) -> Iterator[pd.DataFrame]:
    """Each has every column, `row` as a spreadsheet counts, and what is unreadable in `fault`."""
    for cells in _parquet_cells(path) if is_parquet(path) else _csv_cells(path):
        yield _as_numbers(cells)


def _column_of(cell: object) -> str | None:
    return _HEADINGS.get(re.sub(r"[\W_]+", "", str(cell)).casefold())


def _find_columns(path: Path, cells: Sequence[str]) -> dict[str, int]:
    names = [*map(_column_of, cells)]
    has_halves = "a" in names and "b" in names
    unneeded = ("a", "b") if "tile" in names and not has_halves else ("tile",)
    names = [None if name in unneeded else name for name in names]
    if missing := [name for name in REQUIRED if name not in (*names, *unneeded)]:
        raise InputError(
            f"'{path}' has no column {listed(missing, 'or')}. A log of games needs "
            f"{listed(REQUIRED)}, and may have step, points and name. One column, tile, "
            "can stand for a and b."
        )
    if twice := [name for name in _COLUMNS if names.count(name) > 1]:
        raise InputError(f"'{path}' has two columns for {twice[0]}. Rename or remove one.")
    return {name: index for index, name in enumerate(names) if name}


def _open_parquet(path: Path) -> Any:
    try:
        return pq.ParquetFile(path, pre_buffer=False)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"The Parquet file '{path}' is damaged: {error}") from None


def _parquet_cells(path: Path) -> Iterator[pd.DataFrame]:
    with _open_parquet(path) as file:
        headings, first = file.schema_arrow.names, 1
        columns = {name: headings[at] for name, at in _find_columns(path, headings).items()}
        try:
            for batch in file.iter_batches(_PIECE_ROWS, columns=[*columns.values()]):
                # As text, a long id that sits beside nulls is not rounded.
                texts = {k: batch[at].cast(pa.string()).to_pandas() for k, at in columns.items()}
                yield pd.DataFrame(texts).set_axis(range(first, first + len(batch)))
                first += len(batch)
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"Cannot read the Parquet file '{path}': {error}") from None


def _csv_cells(path: Path) -> Iterator[pd.DataFrame]:
    with path.open("rb") as start:
        encoding = webencodings.decode(start.read(3), webencodings.UTF8)[1].name
    first, piece = 1, list[list[str]]()
    try:
        with path.open(encoding=encoding, newline="") as file:
            separator = max(_SEPARATORS, key=lambda each: _header_in(file, each)[0])
            _, above, header = _header_in(file, separator)
            columns, first = _find_columns(path, header), above + 2
            # Unless strict, a reader takes all the rows after a stray quotation mark for one cell.
            lines = _lines(file)
            deque(islice(_records(lines, separator), above + 1), maxlen=0)
            rows = _records(lines, separator, strict=True)
            while True:
                piece.extend(islice(rows, _PIECE_ROWS))  # it keeps those before a faulty row
                if not piece:
                    return
                numbers = range(first, first + len(piece))
                yield _named_cells(piece, columns, len(header)).set_axis(numbers)
                first, piece = numbers.stop, []
    except UnicodeError:
        raise InputError(
            f"'{path}' is neither Parquet nor UTF-8 text. Save it as CSV in UTF-8."
        ) from None
    except csv.Error as error:
        raise InputError(
            f"Cannot read '{path}' as CSV, at row {first + len(piece):,}: {error}. Look for a "
            "quotation mark that is never closed, or is closed before the end of its cell."
        ) from None


def _lines(file: TextIO) -> Iterator[str]:
    file.seek(0)
    return iter(lambda: file.readline(_LONGEST_LINE).lstrip("\ufeff"), "")


def _records(lines: Iterator[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _header_in(file: TextIO, separator: str) -> tuple[int, int, list[str]]:
    """The row near the top that names the most columns: how many, the rows above it, its cells."""
    top = enumerate(islice(_records(_lines(file), separator), _TITLE_ROWS))
    found = ((len({*map(_column_of, cells)} - {None}), above, cells) for above, cells in top)
    return max(found, key=lambda each: each[0], default=(0, 0, []))


def _named_cells(rows: list[list[str]], columns: dict[str, int], width: int) -> pd.DataFrame:
    spills = [len(row) > width and any(map(str.strip, row[width:])) for row in rows]
    even = [row if len(row) == width else (row + [""] * width)[:width] for row in rows]
    grid = np.array(even, object)
    cells = pd.DataFrame({name: grid[:, at] for name, at in columns.items()}, dtype=object)
    return cells.assign(spills=spills)


def _each(cells: pd.Series, read: Callable[[str], object], kind: Any) -> Any:
    """Read each distinct text once."""
    codes, texts = pd.factorize(cells)
    values = [read(_unless_empty(text.strip())) for text in [*texts, ""]]
    return np.array(values, kind)[codes]


def _unless_empty(text: str) -> str:
    """Each program has its own way to write an empty cell."""
    return "" if text.casefold() in _NOTHING and text not in _GIVEN_NAMES else text


def _action(text: str) -> int:
    word = normalize("NFKC", text).casefold()
    if word in _VERBS:
        return _CODES[_VERBS[word]]
    return _NONSENSE if re.search(r"[^\W\d]", word) and "total" not in word else UNUSED


def _number(largest: int, text: str) -> int:
    if not text:
        return UNUSED
    number = int(text) if re.fullmatch("[0-9]{1,15}", text) else parse_whole(text)
    return number if number is not None and UNUSED <= number <= largest else _NONSENSE


def _halves(text: str) -> tuple[int, int]:
    try:
        return Tile.parse(text) if text else (UNUSED, UNUSED)
    except InputError:
        return _NONSENSE, _NONSENSE


def _game_name(text: str) -> str:
    """A spreadsheet may write game 7 as 7.0 in some rows only."""
    return re.sub(r"^([0-9]+)[.,]0{1,2}$", r"\1", text)


def _unreadable(column: str, cell: object) -> str:
    shown = printable(cell.strip()[:40] if isinstance(cell, str) else "")
    cure = " Write one as 6|4, since a spreadsheet takes 6-4 for a date." * (column == "tile")
    return f"Its {column} is '{shown}', which cannot be read.{cure}"


def _as_numbers(cells: pd.DataFrame) -> pd.DataFrame:
    """A row whose `action` is UNUSED may be a total, which only the rest of the log can tell."""
    one_tile_column = "tile" in cells
    cells = cells.assign(**{name: "" for name in _COLUMNS if name not in cells})
    rows = {"row": cells.index.to_numpy(), "game": _each(cells["game_id"], _game_name, object)}
    rows["name"] = _each(cells["name"], partial(normalize, "NFC"), object)
    for name in ("points", "step", "place", "b", "a", "seat", "round_id"):
        rows[name] = _each(cells[name], partial(_number, _LARGEST.get(name, _SMALL)), np.int64)
    rows["action"] = _each(cells["action"], _action, np.int64)
    unread = {name: rows[name] == _NONSENSE for name in ("points", "step", "place", "b", "a")}
    if one_tile_column:
        rows["a"], rows["b"] = _each(cells["tile"], _halves, np.int64).T
        unread["tile"] = rows["a"] == _NONSENSE
    unread["seat"] = rows["seat"] == _NONSENSE
    unread |= {name: rows[name] < 0 for name in ("round_id", "action")}
    faults = np.full(len(cells), "", object)
    for name, mask in unread.items():
        faults[mask] = [_unreadable(name, cell) for cell in cells[name][mask]]
    no_tile = (rows["a"] == UNUSED) | (rows["b"] == UNUSED)
    half_given = (rows["a"] != rows["b"]) & (rows["action"] != PASS)
    needs_tile = np.isin(rows["action"], (ENGINE, PLAY)) | half_given
    faults[no_tile & needs_tile & (faults == "")] = "It does not say which tile."
    faults[(rows["seat"] == UNUSED) & (rows["action"] != ENGINE)] = "It does not say which seat."
    faults[rows["game"] == ""] = "It has no game_id."
    if "spills" in cells:
        faults[cells["spills"].to_numpy()] = "It has more cells than the header."
    # A row with no seat and no tile is blank, a note, or the header of a second file.
    empty = (rows["action"] < 0) & (rows["seat"] < 0) & (rows["a"] < 0) & (rows["b"] < 0)
    return pd.DataFrame(rows | {"fault": faults})[~empty]
