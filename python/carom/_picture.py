"""Pictures, drawn with no display."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import array, optional_vector
from ._calls import PathLike, encoded, format_of, interruptibly

View: TypeAlias = Literal["front", "back", "right", "left", "top", "bottom", "corner"]


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of height x width x 3 bytes: red, green and blue, from the top row down. A notebook shows it."""

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        if not self._is_whole():
            raise _core.Error(f"an array of {self.dtype} with the shape {self.shape} is no picture")
        return _core.png(self.shape[1], self.shape[0], self.tobytes())

    def save(self, path: PathLike) -> None:
        """Writes a PNG file."""
        format_of(path, "png")
        _core.write_file(encoded(path), self.png())

    def _is_whole(self) -> bool:
        return self.ndim == 3 and self.shape[2] == 3 and self.size > 0 and self.dtype == np.uint8

    def _repr_png_(self) -> bytes | None:
        return self.png() if self._is_whole() else None

    def __repr__(self) -> str:
        return f"<Picture {self.shape[1]} x {self.shape[0]}>" if self._is_whole() else repr(np.asarray(self))

    def __array_wrap__(self, result: Any, *_: Any, **__: Any) -> Any:
        """What is calculated from a picture is a plain array or a number."""
        return np.asarray(result)[()]


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class Drawable:
    """Has `draw`."""

    def _drawing(self) -> Callable[[_core.Sitting], _core.Block]:
        raise NotImplementedError

    def draw(
        self,
        size: tuple[int, int] = (960, 540),
        *,
        view: View | None = None,
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        follow: str | None = None,
        zoom: float = 1,
        fov: float | None = None,
        orthographic: bool = False,
        overlays: str | Iterable[str] = (),
        select: str | Iterable[str] = (),
        plain: bool = False,
    ) -> Picture:
        """Draws it as it stands, as `carom render` does. It needs OpenGL 3.3, and no display.

        Args:
            size: The width and the height, in pixels.
            view: Frames everything from this side.
            eye: Where the camera stands.
            target: The point that it looks at.
            follow: A body or a part to have in the middle.
            zoom: Goes this many times nearer.
            fov: The vertical field of view, in degrees.
            orthographic: No perspective.
            overlays: Switches of the window's View panel, such as "free-body diagrams", besides the scene's own.
            select: The bodies that those are shown for.
            plain: Only the bodies and joints, which is quicker.
        """
        width, height = round(size[0]), round(size[1])
        place, aim = optional_vector("eye", eye), optional_vector("target", target)
        shown = _listed(overlays), _listed(select), plain
        sitting = _core.Sitting(width, height, view or "", place, aim, follow or "", zoom, fov, orthographic, *shown)
        drawing = self._drawing()
        return array(interruptibly(lambda _: drawing(sitting)), width, 3, dtype=np.uint8).view(Picture)
