"""Whether components stay inside a shell."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Named, Records, array, column, records, vector
from ._calls import PathLike, Sources, flattened, interruptibly, scene_path, warn
from ._parts import brief
from ._picture import Drawable
from ._report import Reported

_STRAY_POINT = np.dtype([("point", np.float64, 3), ("vector", np.float64, 3), ("depth", np.float64)])


@dataclass(frozen=True, eq=False)
class ComponentFit:
    """How one component stands in the shell.

    Attributes:
        verdict: "inside", or what is most wrong, such as "pokes out".
        position: With `orientation` (w, x, y, z), it takes the component from where its file has it.
        severity: Zero only if it fits.
        push: The shortest shift that was found to mend it.
        push_fits: Whether that is enough.
        vertices: Those beyond the wall, as a structured array: `point`, the `vector` back, and `depth`.
        faces: Likewise, points within faces.
        escaped: Likewise, points that have left through an opening.
    """

    verdict: str
    position: Floats
    orientation: Floats
    severity: float
    push: Floats
    push_fits: bool
    vertices: Records = field(repr=False)
    faces: Records = field(repr=False)
    escaped: Records = field(repr=False)


class Fit(Drawable):
    """Components in a shell, which may be an open scan. One thread at a time may use it.

    check = carom.Fit("battery.stl", "receiver.stl", "canal.ply").check(clearance=0.2, place=True)
    """

    def __init__(self, *sources: Sources) -> None:
        """Opens the components' files and then the shell's, or a saved fit scene, or the preset "ear_canal"."""
        paths = flattened(sources)
        self._held = interruptibly(lambda progress: _core.Fit(paths, progress))
        warn(self._held.warnings())

    @property
    def names(self) -> list[str]:
        """Of the components."""
        return self._held.names()

    def pose(self, component: str) -> tuple[Floats, Floats]:
        """The position and the orientation (w, x, y, z) that take a component from where its file has it."""
        position, orientation = self._held.pose(component)
        return np.array(position), np.array(orientation)

    def set_pose(self, component: str, position: ArrayLike | None = None, orientation: ArrayLike | None = None) -> None:
        """Changes what is given of a component's pose."""
        old_position, old_orientation = self.pose(component)
        self._held.set_pose(
            component,
            vector("position", old_position if position is None else position),
            vector("orientation", old_orientation if orientation is None else orientation, 4),
        )

    def lock(self, component: str, locked: bool = True) -> None:
        """Keeps placement from moving a component."""
        self._held.lock(component, locked)

    def check(
        self, *, clearance: float | None = None, method: Literal["medial", "exact"] | None = None, place: bool = False
    ) -> FitCheck:
        """Checks the components where they stand, as `carom fit` does. The first call prepares the shell.

        Args:
            clearance: The gap that must be left to the wall. It stays for later checks, as `method` does.
            method: How depths are measured. "medial", the fast estimate, is the default.
            place: First search for poses in which everything fits, and move the components there.
        """
        found = interruptibly(lambda progress: self._held.check(method or "", clearance, place, progress))
        return FitCheck(self.names, found)

    def save(self, path: PathLike) -> None:
        """Writes the sources, the poses and the choices as a scene file, which the window opens too."""
        self._held.save(scene_path(path))

    def _drawing(self) -> Callable[[_core.Sitting], _core.Block]:
        return lambda sitting: sitting.draw_fit(self._held)

    def __repr__(self) -> str:
        return f"<Fit: {brief(self.names)}>"


def _component(
    verdict: str, position: Any, orientation: Any, severity: float, push: Any, push_fits: bool, *points: _core.Block
) -> ComponentFit:
    strays = (array(block, dtype=_STRAY_POINT) for block in points)
    return ComponentFit(
        verdict, np.array(position), np.array(orientation), severity, np.array(push), push_fits, *strays
    )


class FitCheck(Reported):
    """What `Fit.check` has found. It is true if everything fits, and `print` gives the whole report.

    Attributes:
        fits: Whether every component is inside the shell and clear of the others.
        severity: Zero only if so. Lengths are in the files' unit.
        components: A `ComponentFit` for each name.
        clashes: Components that reach into each other, as a structured array: `first`, `second`, `depth` and `point`.
        notes: Sentences about the shell.
    """

    def __init__(self, names: list[str], found: dict[str, Any]) -> None:
        """Made by `Fit.check`."""
        super().__init__(found["reports"])
        self.fits: bool = found["fits"]
        self.severity: float = found["severity"]
        components = (_component(*component) for component in found["components"])
        self.components: dict[str, ComponentFit] = Named("component", zip(names, components, strict=True))
        rows = found["clashes"]
        first, second = (np.array(names)[column(rows, place, dtype=np.intp)] for place in (0, 1))
        self.clashes: Records = records(first=first, second=second, depth=column(rows, 2), point=column(rows, 3, 3))
        self.notes: list[str] = found["notes"]

    def __bool__(self) -> bool:
        return self.fits

    def __repr__(self) -> str:
        verdicts = "; ".join(f"{name}: {component.verdict}" for name, component in self.components.items())
        return f"<FitCheck {'fits' if self.fits else 'does not fit'}. {verdicts}>"
