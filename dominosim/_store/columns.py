"""Between the engine's NumPy columns and the Arrow tables that Parquet holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dominosim._engine.records import ACTIONS, ENDINGS
from dominosim._stats.tally import Columns

Selection: TypeAlias = Mapping[str, Sequence[str] | None]

_WORDS = {"ending": ENDINGS, "action": ACTIONS}
TEXT_IN = {"games": ["agent"], "rounds": ["agent", "ending"], "moves": ["action"]}
TEXT_COLUMNS = frozenset(name for names in TEXT_IN.values() for name in names)


@dataclass(frozen=True)
class Rows:
    """The rows of some whole, consecutive deals, as the engine gives them."""

    first_deal: int
    deals: int
    tables: Mapping[str, Columns]

    @property
    def end(self) -> int:
        return self.first_deal + self.deals


def select(tables: Mapping[str, Columns], read: Selection) -> dict[str, Columns]:
    return {
        table: {name: tables[table][name] for name in names or tables[table]}
        for table, names in read.items()
    }


def new_column(length: int, dtype: Any) -> NDArray[Any]:
    """Arrow's pool keeps freed memory, where NumPy would take fresh pages for every shard."""
    return np.frombuffer(pa.allocate_buffer(length * np.dtype(dtype).itemsize), dtype)


# pyarrow.array() and Array.to_numpy() import pandas, which adds half a second to every run,
# so arrays cross over as bare buffers.
def _array(values: NDArray[Any]) -> Any:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def _numpy(array: Any) -> NDArray[Any]:
    kind = "f" if pa.types.is_floating(array.type) else "i"
    values = np.frombuffer(array.buffers()[1], f"{kind}{array.type.bit_width // 8}")
    return values[array.offset : array.offset + len(array)]


def _coded(codes: NDArray[Any], words: Sequence[str]) -> Any:
    encoded = [word.encode(errors="replace") for word in words]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    dictionary = pa.Array.from_buffers(pa.string(), len(words), buffers)
    return pa.DictionaryArray.from_arrays(_array(codes), dictionary, safe=False)


def _agents(players: NDArray[Any], labels: Sequence[str]) -> Any:
    distinct = list(dict.fromkeys(labels))
    if len(distinct) == 1:
        players = np.zeros_like(players)
    elif len(distinct) < len(labels):
        players = np.array([distinct.index(label) for label in labels], players.dtype).take(players)
    return _coded(players, distinct)


def to_arrow(columns: Columns, labels: Sequence[str]) -> Any:
    """Return a record batch on the same memory, with words for codes and an `agent` column."""
    arrays = {}
    for name, values in columns.items():
        arrays[name] = _coded(values, _WORDS[name]) if name in TEXT_COLUMNS else _array(values)
        if name == "player":
            arrays["agent"] = _agents(values, labels)
    schema = pa.schema(pa.field(name, array.type, nullable=False) for name, array in arrays.items())
    return pa.RecordBatch.from_arrays(list(arrays.values()), schema=schema)


def to_numpy(table: Any) -> Columns:
    """Undo `to_arrow`."""
    columns = {}
    for name in table.column_names:
        if name == "agent":
            continue
        pieces = []
        for chunk in table[name].chunks:
            if name in TEXT_COLUMNS:
                codes = [_WORDS[name].index(word) for word in chunk.dictionary.to_pylist()]
                pieces.append(np.array(codes, np.int8)[_numpy(chunk.indices)])
            else:
                pieces.append(_numpy(chunk))
        columns[name] = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
    return columns
