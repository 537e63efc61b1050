"""Scenes as they start: loaded, built and changed."""

from __future__ import annotations

import bisect
import copy
import os
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, SupportsFloat

from . import _core
from ._arrays import Named, unknown
from ._calls import PathLike, Sources, encoded, flattened, interruptibly, scene_path, warn
from ._picture import Drawable
from ._simulation import Simulation
from ._toml import toml_value
from ._trajectory import Trajectory

# Checking reads the whole scene again, so tables after these wait until the scene is used.
_TABLES_CHECKED_AT_ONCE = 100


def presets() -> list[str]:
    """The names of the scenes and lessons that are built in."""
    return _core.presets()


def _settings(values: Mapping[str, object] | None) -> list[str]:
    return [f"{key}={toml_value(value)}" for key, value in (values or {}).items()]


class Scene(Drawable):
    """A scene as it starts. Running it leaves it as it is.

    Its tables and keys are those of a scene file. Lengths are in metres, and y points up. Any number may be a formula
    of the parameters, such as "10 * cos(radians(angle))". A change that is refused raises `Error` and changes nothing.

        scene = carom.Scene()
        scene.add_body("floor", "plane")
        scene.add_body("ball", "sphere", radius=0.1, position=[0, 2, 0])
        scene.set("world.gravity", [0, -1.62, 0])
        height = scene.run(5, every=0.01)["ball"].position[:, 1]
    """

    def __init__(
        self,
        source: PathLike | None = None,
        *,
        text: str | None = None,
        settings: Mapping[str, object] | None = None,
        allow_scripts: Sources = (),
    ) -> None:
        """Opens a scene, or makes an empty one.

        Args:
            source: A scene file, a recording, or one of `presets()`.
            text: The text of a scene file. The files that it names are found from the folder of `source`, if given.
            settings: As for `update`, before the scene is checked.
            allow_scripts: Scripts that it may read although they are hidden, or outside its folder.
        """
        if source is None and text is None:
            text = "version = 2\n"
        written = None if text is None else text.encode()
        self._open(encoded(source or ""), written, _settings(settings), flattened([allow_scripts]))
        warn(self._checked.warnings())

    def _open(self, source: bytes, text: bytes | None, settings: list[str], scripts: list[bytes]) -> None:
        self._checked = interruptibly(lambda _: _core.Document(source, text, settings, scripts))
        self._place = os.path.abspath(source or b"scene")
        self._waiting: list[str] = []
        self._added = 0

    def _read_with(self, settings: list[str]) -> _core.Document:
        return interruptibly(lambda _: self._checked.with_settings(settings))

    def _take(self, changed: _core.Document) -> None:
        known = set(self._checked.warnings())
        self._checked, self._waiting = changed, []
        warn(text for text in changed.warnings() if text not in known)

    def _change(self, settings: list[str]) -> None:
        self._settle()
        self._take(self._read_with(settings))

    def _refuses(self, count: int) -> bool:
        try:
            self._read_with(self._waiting[:count])
        except _core.Error:
            return True
        return False

    def _settle(self) -> None:
        """Checks the tables that wait. The first that is refused is dropped, as if it had been checked at once."""
        if not self._waiting:
            return
        try:
            self._take(self._read_with(self._waiting))
        except _core.Error:
            bad = bisect.bisect_left(range(1, len(self._waiting)), True, key=self._refuses)
            self._read_with([*self._waiting[:bad], self._waiting.pop(bad)])
            raise

    @property
    def _document(self) -> _core.Document:
        self._settle()
        return self._checked

    def set(self, key: str, value: object) -> None:
        """Replaces or adds one value, as `--set` does: `scene.set("body.ball.restitution", 0.8)`.

        A step into a list is a name, a number from 1, or * for all. One into a vector is x, y or z.
        """
        self.update({key: value})

    def update(self, settings: Mapping[str, object]) -> None:
        """Sets several values, and only then checks the scene."""
        self._change(_settings(settings))

    @property
    def names(self) -> list[str]:
        """Of the bodies that it starts with, those that its script then makes included."""
        return self.start().names

    @property
    def parameters(self) -> Mapping[str, float]:
        """The parameters' values. `set_parameters` changes them."""
        return MappingProxyType(Named("parameter", self._document.parameters()))

    def set_parameters(self, /, **values: SupportsFloat | str) -> None:
        """Changes parameters, and so every number that is a formula of them."""
        known = self.parameters
        for name in values.keys() - known.keys():
            raise unknown("parameter", name, known)
        self.update({f"parameter.{name}.value": value for name, value in values.items()})

    def with_parameters(self, /, **values: SupportsFloat | str) -> Scene:
        """A copy with other parameters: `scene.with_parameters(angle=30).run(2)`."""
        changed = self.copy()
        changed.set_parameters(**values)
        return changed

    def copy(self) -> Scene:
        """One that can be changed apart from this. It shares the solids, so it is cheap."""
        return copy.copy(self)

    def add(self, table: str, /, **keys: object) -> None:
        """Adds a table to any list of a scene file, such as "fluid", "pair" or "track".

        The first hundred are checked as they come, so add a thing after those that it names. Later ones are checked
        together when the scene is next used.
        """
        setting = f"{table}.+={toml_value(keys)}"
        if self._added < _TABLES_CHECKED_AT_ONCE:
            self._change([setting])
        else:
            self._waiting.append(setting)
        self._added += 1

    def add_body(self, name: str | None, shape: str, **keys: object) -> None:
        """Adds a body: `scene.add_body("ball", "sphere", radius=0.1, position=[0, 2, 0], material="rubber")`.

        Args:
            name: With None, it is numbered after its shape.
            shape: "sphere" (`radius`), "box" (`size`), "cylinder", "cone" or "capsule" (`radius`, `height`), "plane"
                (`normal`), "hull" (`vertices`), "mesh" (`file`), "function" (`formula`, `bounds`) or "compound"
                (`piece`).
            keys: Those, and `position`, `rotation`, `velocity`, `spin`, `mass`, `friction`, `restitution` and the rest.
        """
        self.add("body", name=name, shape=shape, **keys)

    def add_joint(self, name: str | None, kind: str, **keys: object) -> None:
        """Adds a joint: `scene.add_joint("string", "rope", bodies=["bob"], anchors=[[1, 2, 0], [0, 2, 0]])`.

        `kind` is "rod", "rope", "spring", "ball", "hinge", "slider", "weld", "pulley" or "gear".
        """
        self.add("joint", name=name, kind=kind, **keys)

    def add_force(self, body: str, **keys: object) -> None:
        """Adds a force that stays: `scene.add_force("ball", force=["2 * sin(6 * t)", "-4 * ball.position.y", 0])`."""
        self.add("force", body=body, **keys)

    def add_parameter(self, name: str, value: SupportsFloat | str, **keys: object) -> None:
        """Adds a number that formulas can use. With a `range`, the window shows a slider for it."""
        self.add("parameter", name=name, value=value, **keys)

    def add_measure(self, name: str, value: str, **keys: object) -> None:
        """Adds a reading: `scene.add_measure("range", "ball.position.x", when="ball.velocity.y", keep="first")`."""
        self.add("measure", name=name, value=value, **keys)

    @property
    def text(self) -> str:
        """As a scene file: the text that was read, with the changes written into it."""
        document = self._document
        return interruptibly(lambda _: document.text())

    def save(self, path: PathLike) -> None:
        """Writes a scene file, which the window opens too. Comments and formulas stay."""
        self._document.save(scene_path(path))

    def start(self, *, threads: int = 0, events: bool = True, accounts: bool = False) -> Simulation:
        """A simulation at time 0.

        Args:
            threads: Zero is one for each core. The results are the same.
            events: Whether events are listed.
            accounts: Whether the work done and the energy lost are counted.
        """
        return Simulation(self, threads=threads, events=events, accounts=accounts)

    def run(
        self,
        duration: float | None = None,
        *,
        every: float | None = None,
        forces: bool = False,
        threads: int = 0,
        events: bool = True,
        accounts: bool = False,
    ) -> Trajectory:
        """Runs from time 0, as `carom simulate` does. The arguments are those of `Simulation.run` and `start`."""
        simulation = self.start(threads=threads, events=events, accounts=accounts or forces)
        return simulation.run(duration, every=every, forces=forces)

    def _drawing(self) -> Callable[[_core.Sitting], _core.Block]:
        return self.start()._drawing()

    def __copy__(self) -> Scene:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _checked=self._document, _waiting=[])
        return twin

    def __getstate__(self) -> tuple[Any, ...]:
        return self._place, *self._document.definition()[1:]

    def __setstate__(self, definition: tuple[Any, ...]) -> None:
        self._open(*definition)

    def __repr__(self) -> str:
        source = os.fsdecode(self._checked.definition()[0])
        values = ", ".join(f"{name}={value:g}" for name, value in self._checked.parameters())
        return "<Scene" + (f" {source!r}" if source else "") + (f": {values}" if values else "") + ">"
