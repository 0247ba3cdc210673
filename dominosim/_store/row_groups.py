"""Encoding row groups apart, on any thread or machine, and joining them into one Parquet file.

Arrow encodes a file on one thread, and cannot copy a row group. But pages do not depend on where
they lie, so a row group moves with only the offsets in its footer changed.
"""

import io
import struct
from collections.abc import Mapping
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from dominosim._store.columns import TEXT_COLUMNS

# For every Parquet file that we write: fastparquet misreads pages of version 2, in silence.
PAGE_VERSION = "1.0"

_MAGIC = b"PAR1"
# Where these repeat or hardly vary, compression alone makes them small.
_REPETITIVE = {
    "games": ("seat",),
    "rounds": ("seat", "round_id"),
    "moves": ("game_id", "round_id", "step", "points"),
}

# The footer is in Thrift's compact protocol. These are its types, and the paths of field numbers
# to the offsets: a row group's, a column chunk's, and those of its data and dictionary pages.
_BYTE, _I16, _I64, _DOUBLE, _BINARY, _LIST, _STRUCT = 3, 4, 6, 7, 8, 9, 12
_OFFSETS = {(4, 5), (4, 1, 2), (4, 1, 3, 9), (4, 1, 3, 11)}
_ORDINAL = (4, 7)  # a row group's place in its file


def encode(table: str, rows: Any) -> bytes:
    """Return an Arrow table as a Parquet file of one row group."""
    sink = pa.BufferOutputStream()
    with _writer(sink, table, rows.schema) as writer:
        writer.write_table(rows, row_group_size=len(rows))
    return bytes(sink.getvalue())


def _writer(sink: Any, table: str, schema: Any) -> Any:
    """These are the cheapest compact encodings that every reader knows."""
    encodings = {
        field.name: "DELTA_BINARY_PACKED"
        if pa.types.is_integer(field.type) and field.name not in _REPETITIVE[table]
        else "PLAIN"
        for field in schema
        if field.name not in TEXT_COLUMNS
    }
    return pq.ParquetWriter(
        sink,
        schema,
        use_dictionary=[name for name in schema.names if name in TEXT_COLUMNS],
        column_encoding=encodings,
        compression="lz4",
        data_page_version=PAGE_VERSION,
        write_statistics=["game_id"],
        write_batch_size=1 << 14,
        write_page_checksum=True,
        write_page_index=False,
        # Without Arrow's own schema, every reader sees the coded columns as plain strings.
        store_schema=False,
    )


class JoinedFile:
    """A Parquet file that grows by encoded row groups."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._footers: list[Any] = []
        file.write(_MAGIC)

    def append(self, encoded: bytes) -> None:
        start = len(encoded) - 8 - struct.unpack_from("<i", encoded, len(encoded) - 8)[0]
        shifts = dict.fromkeys(_OFFSETS, self._file.tell() - len(_MAGIC))
        footer = _FooterShift(encoded[start:-8], shifts | {_ORDINAL: len(self._footers)}).shifted()
        self._footers.append(pq.read_metadata(pa.BufferReader(_framed(footer))))
        self._file.write(memoryview(encoded)[len(_MAGIC) : start])

    def finish(self, notes: Mapping[str, str]) -> None:
        """Write the footer, with some key-value metadata."""
        sink = pa.BufferOutputStream()
        schema = self._footers[0].schema.to_arrow_schema()
        with pq.ParquetWriter(sink, schema, store_schema=False) as empty:
            empty.add_key_value_metadata(notes)
        whole = pq.read_metadata(pa.BufferReader(sink.getvalue()))
        for footer in self._footers:
            whole.append_row_groups(footer)
        framed = io.BytesIO()
        whole.write_metadata_file(framed)
        self._file.write(framed.getvalue()[len(_MAGIC) :])


def _framed(footer: bytes) -> bytes:
    return _MAGIC + footer + struct.pack("<i", len(footer)) + _MAGIC


class _FooterShift:
    """Copies a footer, adding to the numbers at some paths."""

    def __init__(self, footer: bytes, shifts: Mapping[tuple[int, ...], int]) -> None:
        self._footer, self._shifts = footer, shifts
        self._at = self._copied = 0
        self._out = bytearray()

    def shifted(self) -> bytes:
        self._value(_STRUCT, ())
        return bytes(self._out + self._footer[self._copied :])

    def _value(self, kind: int, path: tuple[int, ...]) -> None:
        if kind == _STRUCT:
            field = 0
            while header := self._byte():
                field = field + (header >> 4) if header >> 4 else self._varint() >> 1
                self._value(header & 15, (*path, field))
        elif kind == _LIST:
            header = self._byte()
            for _ in range(header >> 4 if header >> 4 < 15 else self._varint()):
                self._value(max(header & 15, _BYTE), path)  # in a list, a flag takes a byte
        elif _I16 <= kind <= _I64:
            start, number = self._at, self._varint()
            if path in self._shifts and (number or path == _ORDINAL):  # an offset of 0 is none
                self._replace(start, number + 2 * self._shifts[path])  # the lowest bit is the sign
        else:
            size = self._varint() if kind == _BINARY else {_BYTE: 1, _DOUBLE: 8}.get(kind, 0)
            self._at += size

    def _byte(self) -> int:
        self._at += 1
        return self._footer[self._at - 1]

    def _varint(self) -> int:
        byte = self._byte()
        return byte if byte < 128 else byte - 128 | self._varint() << 7

    def _replace(self, start: int, number: int) -> None:
        self._out += self._footer[self._copied : start]
        while number >= 128:
            self._out.append(number & 127 | 128)
            number >>= 7
        self._out.append(number)
        self._copied = self._at
