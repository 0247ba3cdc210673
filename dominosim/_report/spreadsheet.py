"""A table as CSV in which text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence


def to_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    headings = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    lines: list[Sequence[object]] = [
        headings,
        *([row.get(heading) for heading in headings] for row in rows),
    ]
    csv.writer(text).writerows(map(_inert, line) for line in lines)
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula else cell
