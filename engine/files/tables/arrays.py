"""Between numpy and Arrow, by buffers: Arrow's own converters import pandas if it is installed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.maths.dataset import Array

Strings = Any  # a pyarrow string array without nulls
Mask = NDArray[np.bool_]
Integers = NDArray[np.integer]

pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own holds on to tens of megabytes


def to_arrow(values: NDArray) -> Any:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(array: Any) -> NDArray:
    if array.type == pa.bool_():
        return to_numpy(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array) if len(array) else np.empty(0, str(array.type))


def cut(utf8: bytes | NDArray[np.uint8], ends: Integers) -> Strings:
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    return pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(utf8))


def strings(texts: Sequence[str]) -> Strings:
    encoded = [text.encode(errors="replace") for text in texts]
    return cut(b"".join(encoded), np.cumsum(list(map(len, encoded))))


def joined(cells: Strings) -> bytes:
    """All the text at once, for a quick look at which characters occur."""
    return cells.buffers()[2].to_pybytes()


def lengths(cells: Strings) -> Integers:
    return to_numpy(pc.binary_length(cells))


def split_at(cells: Strings, pattern: str) -> tuple[Strings, Strings]:
    """Each cell up to its first match, and the rest."""
    sizes, found = lengths(cells), to_numpy(pc.find_substring_regex(cells, pattern))
    ends = np.cumsum(sizes)
    middles = np.where(found < 0, ends, ends - sizes + found)
    halves = cut(joined(cells), np.column_stack([middles, ends]).ravel())
    heads = np.arange(0, len(halves), 2)
    return halves.take(to_arrow(heads)), halves.take(to_arrow(heads + 1))


def matches(cells: Strings, pattern: str) -> Mask:
    return to_numpy(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def select(cells: Any, mask: Mask) -> Any:
    return cells if mask.all() else cells.take(to_arrow(np.flatnonzero(mask)))


def floats(cells: Any) -> Array:
    """Correctly rounded. Raises ArrowInvalid unless every cell is a plain number."""
    return to_numpy(cells.cast(pa.float64()))


def spread(values: Array, mask: Mask) -> Array:
    """Undoes `select`, with NaN in the gaps."""
    result = np.full(len(mask), np.nan)
    result[mask] = values
    return result
