"""NumPy arrays from the compiled module's memory, and vectors for it."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core

Floats: TypeAlias = NDArray[np.float64]
Records: TypeAlias = NDArray[np.void]
Value = TypeVar("Value")


def array(block: _core.Block, *row: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """As many rows of that shape as the block holds. Nothing is copied."""
    return np.frombuffer(cast(Any, block), dtype).reshape(-1, *row)


def records(**columns: NDArray[Any]) -> Records:
    """A structured array of columns that are equally long."""
    length = len(next(iter(columns.values())))
    rows = np.empty(length, [(name, column.dtype, column.shape[1:]) for name, column in columns.items()])
    for name, column in columns.items():
        rows[name] = column
    return rows


def column(rows: Sequence[Sequence[Any]], place: int, *shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """One item of each row. It has its shape even if there are no rows."""
    return np.array([row[place] for row in rows], dtype).reshape(-1, *shape)


def optional_number(value: float | None) -> float | None:
    return None if value is None else float(value)


def vector(name: str, value: ArrayLike, length: int = 3) -> list[float]:
    numbers = np.asarray(value, np.float64)
    if numbers.shape != (length,):
        raise _core.Error(f"{name}: expected {length} numbers, not {value!r}")
    return list(numbers.tolist())


def optional_vector(name: str, value: ArrayLike | None, length: int = 3) -> list[float] | None:
    return None if value is None else vector(name, value, length)


class UnknownNameError(_core.Error, KeyError):
    """Both what Carom raises for a bad name, and what a mapping does."""

    __str__ = Exception.__str__


def unknown(noun: str, name: object, known: Iterable[str]) -> UnknownNameError:
    names = list(known)
    if 1 < len(names) <= 12 and not difflib.get_close_matches(str(name), names):
        return UnknownNameError(f"there is no {noun} named {name!r}; there are {', '.join(map(repr, names))}")
    nearest = difflib.get_close_matches(str(name), names, 1, 0)
    return UnknownNameError(f"there is no {noun} named {name!r}" + "".join(f"; did you mean {n!r}?" for n in nearest))


class Named(dict[str, Value]):
    """A dictionary that answers a wrong name with the nearest right one."""

    def __init__(self, noun: str, items: Iterable[tuple[str, Value]]) -> None:
        super().__init__(items)
        self._noun = noun

    def __missing__(self, name: str) -> Value:
        raise unknown(self._noun, name, self)
