"""What part files hold."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, array
from ._calls import Sources, flattened, interruptibly, warn
from ._picture import Drawable


@dataclass(frozen=True, eq=False)
class Part:
    """One rigid piece, in its assembled position.

    Attributes:
        name: Unlike any other's that was read with it.
        file: That it came from.
        vertices: n x 3.
        triangles: m x 3 places in `vertices`, facing outwards. A point cloud has none.
        volume: None unless it is closed.
        colour: sRGB from 0 to 1, where the file gives one.
        defects: In words; empty for a sound part.
    """

    name: str
    file: str
    vertices: Floats = field(repr=False)
    triangles: NDArray[np.uint32] = field(repr=False)
    volume: float | None
    colour: Floats | None = field(repr=False)
    defects: str

    @property
    def bounds(self) -> Floats:
        """The lowest corner and the highest."""
        return np.array([self.vertices.min(axis=0), self.vertices.max(axis=0)])


class Parts(Drawable):
    """The parts in some files, as `carom inspect` reads them. Take one by its name, its number or a wildcard."""

    def __init__(self, *sources: Sources, tolerance: float | None = None) -> None:
        """Reads STL, OBJ, PLY, XYZ, 3MF, glTF and STEP files, and folders of them.

        Curved STEP faces are meshed to well within `tolerance` (mm), or else by the model's size.
        """
        paths = flattened(sources)
        self._set = interruptibly(lambda progress: _core.PartSet(paths, tolerance, progress))
        self._names = self._set.names()
        warn(self._set.warnings())

    @classmethod
    def _of(cls, read: _core.PartSet) -> Parts:
        parts = object.__new__(cls)
        parts._set, parts._names = read, read.names()
        return parts

    @property
    def names(self) -> list[str]:
        """In the order in which they were read."""
        return list(self._names)

    @property
    def unit(self) -> str | None:
        """Is "mm" if every file states a unit. Otherwise lengths are the files' own."""
        return self._set.unit() or None

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, part: int | str) -> Part:
        place = self._set.find(part) if isinstance(part, str) else range(len(self))[part]
        name, file, vertices, triangles, volume, colour, defects = self._set.part(place)
        mesh = array(vertices, 3), array(triangles, 3, dtype=np.uint32)
        return Part(name, os.fsdecode(file), *mesh, volume, None if colour is None else np.array(colour), defects)

    def __iter__(self) -> Iterator[Part]:
        return (self[place] for place in range(len(self)))

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def _drawing(self) -> Callable[[_core.Sitting], _core.Block]:
        return lambda sitting: sitting.draw_parts(self._set)

    def __repr__(self) -> str:
        return f"<Parts: {brief(self._names)}>"


def brief(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 8 else f"{', '.join(names[:7])} and {len(names) - 7} others"
