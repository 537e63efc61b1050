"""Which part blocks which, and an order in which they come apart."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, Named, Records, array, column, optional_number, optional_vector, records, vector
from ._calls import PathLike, Sources, encoded, flattened, format_of, interruptibly, scene_path, warn
from ._parts import Parts, brief
from ._picture import Drawable
from ._report import Reported

PartName: TypeAlias = str | int
PartNames: TypeAlias = PartName | Iterable[PartName]
Table: TypeAlias = Literal["matrix", "sequence", "overlaps", "stuck", "clearances", "items"]


@dataclass(frozen=True, eq=False)
class Leg:
    """One even movement: `parts` go by `shift` while they turn `turn` degrees about `axis` through `through`."""

    parts: list[str]
    shift: Floats
    turn: float
    axis: Floats
    through: Floats


@dataclass(frozen=True, eq=False)
class Step:
    """One step of taking an assembly apart.

    Attributes:
        move: The parts that leave.
        rest: Those that they leave behind.
        direction: Of the last, straight pull.
        path: The legs that come before it, if a straight pull will not do.
        turn_over: Whether the assembly is turned upside down first.
        hold: Parts that lose their support.
    """

    move: list[str]
    rest: list[str]
    direction: Floats
    path: list[Leg]
    turn_over: bool
    hold: list[str]


@dataclass(frozen=True)
class Stuck:
    """Parts that were not separated, with the `reason` that `carom assembly` gives."""

    parts: list[str]
    reason: str


@dataclass(frozen=True, eq=False)
class Gap:
    """The least `distance` between two things, and the nearest `points` of each, as 2 x 3."""

    distance: float
    points: Floats


@dataclass(frozen=True, eq=False)
class Joint:
    """A joint of the machine, for `Assembly.choose`, in place of whatever would be found between two parts.

    Without a `second`, it is with the frame. The `axis`, and a point that it goes `through`, are found if not given.
    """

    kind: Literal["fixed", "hinge", "slider", "cylindrical", "contact"]
    first: PartName
    second: PartName = ""
    axis: ArrayLike | None = None
    through: ArrayLike | None = None

    def _row(self) -> tuple[Any, ...]:
        line = optional_vector("axis", self.axis), optional_vector("through", self.through)
        return self.kind, str(self.first), str(self.second), *line


class MachineCheck(Reported):
    """What `Assembly.run_machine` has found. It is true if it passes, and `print` gives the whole report.

    Attributes:
        passes: Whether it has joints, nothing clashes or jams, and no gear is out of mesh.
        verdict: With the ratio and the backlash. `as_dict()["motions"]` has them as numbers.
    """

    def __init__(self, passes: bool, verdict: str, reports: dict[str, str]) -> None:
        """Made by `Assembly.run_machine`."""
        super().__init__(reports)
        self.passes = passes
        self.verdict = verdict

    def __bool__(self) -> bool:
        return self.passes

    def __repr__(self) -> str:
        return f"<MachineCheck {'passes' if self.passes else 'fails'}: {self.verdict}>"


def _names(parts: PartNames) -> list[str]:
    return [str(part) for part in parts] if isinstance(parts, Iterable) and not isinstance(parts, str) else [str(parts)]


def _part_or_point(end: PartName | ArrayLike) -> str | list[float]:
    return str(end) if np.ndim(end) == 0 else vector("point", end)


def _rows(name: str, rows: Iterable[Sequence[Any]], lengths: range, example: str) -> list[Sequence[Any]]:
    listed = list(rows)
    if any(isinstance(row, str) or not isinstance(row, Sequence) or len(row) not in lengths for row in listed):
        raise _core.Error(f"{name}: expected a list such as [{example}], not {rows!r}")
    return listed


class Assembly(Drawable):
    """Parts in their assembled positions, and what you know about them.

    assembly = carom.Assembly("gearbox.step", tolerance=0.1)
    assembly.choose(base="housing", threads=[("bolt*", "housing")])
    check = assembly.check()
    assert check.passes, check.verdict
    """

    def __init__(self, *sources: Sources, tolerance: float | None = None) -> None:
        """Opens part files and folders, or a saved assembly, or the preset "worm_gearbox" or "shaft_in_bearing".

        Overlaps and gaps up to `tolerance` count as touching. Without one it is chosen from the parts.
        """
        paths = flattened(sources)
        self._held = interruptibly(lambda progress: _core.Assembly(paths, tolerance, progress))
        warn(self._held.warnings())

    @property
    def names(self) -> list[str]:
        """Of the parts, in the order of the matrices' rows."""
        return self._held.names()

    def choose(
        self,
        *,
        base: PartName | None = None,
        extract: PartName | None = None,
        clearance: float | None = None,
        threads: Iterable[tuple[PartName, PartName]] = (),
        press_fits: Iterable[tuple[PartName, PartName]] = (),
        accept: Iterable[tuple[PartName, PartName, float] | tuple[PartName, PartName, float, str]] = (),
        groups: Iterable[PartNames] = (),
        units: str | Iterable[str] = (),
        leave_out: PartNames = (),
        flexible: PartNames = (),
        directions: Iterable[ArrayLike] = (),
        find_directions: bool | None = None,
        up: str | None = None,
        method: Literal["refined", "paper", "geometric"] | None = None,
        joints: Iterable[Joint] = (),
        input: PartName | None = None,
        friction: float | None = None,
    ) -> Assembly:
        """Adds to the choices made so far, and returns the assembly. Parts go by name, number, path or wildcard.

        Args:
            base: The part that never moves.
            extract: The order is then the fewest steps that get this part out.
            clearance: Pairs that are nearer than this are listed, and fail the check.
            threads: Pairs that are screwed together.
            press_fits: Pairs that are pressed together.
            accept: Two parts, the depth to which they may overlap, and any note.
            groups: Lists of parts that stay together.
            units: Subassemblies to take as one, and not look inside.
            leave_out: Parts to ignore.
            flexible: Parts that can spring, as circlips and seals do.
            directions: To slide both ways along, as well as the axes.
            find_directions: Whether those of bores and faces are tried on stuck parts.
            up: Which way is up on the bench, such as "z" or "-y".
            method: How the matrices are computed.
            joints: For `run_machine`, those that it would not find by itself.
            input: For `run_machine`, the part that is driven.
            friction: For `run_machine`, the coefficient where parts push each other. It is 0.1 until it is chosen.
        """
        pair = range(2, 3), '("bolt", "nut")'
        accepted = _rows("accept", accept, range(3, 5), '("rib", "lid", 0.2)')
        self._held.choose(
            {
                "base": "" if base is None else str(base),
                "extract": "" if extract is None else str(extract),
                "clearance": optional_number(clearance),
                "threads": [_names(row) for row in _rows("threads", threads, *pair)],
                "press_fits": [_names(row) for row in _rows("press_fits", press_fits, *pair)],
                "accept": [(str(row[0]), str(row[1]), float(row[2]), "".join(row[3:])) for row in accepted],
                "groups": [_names(group) for group in ([groups] if isinstance(groups, str) else groups)],
                "units": _names(units),
                "leave_out": _names(leave_out),
                "flexible": _names(flexible),
                "directions": [vector("directions", direction) for direction in directions],
                "find_directions": find_directions,
                "up": up or "",
                "method": method or "",
                "joints": [joint._row() for joint in joints],
                "input": "" if input is None else str(input),
                "friction": optional_number(friction),
            }
        )
        return self

    def check(
        self, *, search_effort: float = 1, accept_suggested: bool = False, compare: Sources = (), threads: int = 0
    ) -> AssemblyCheck:
        """Works out the matrices, the overlaps and an order, as `carom assembly` does.

        Args:
            search_effort: Multiplies the work of the search for paths. Zero tries straight pulls only.
            accept_suggested: Declares every thread and press fit that is suggested, for this check.
            compare: An earlier revision. The check then fails only on clashes that are new or deeper.
            threads: Of the processor. Zero is one for each core, and the results are the same.
        """
        earlier = flattened([compare])
        return AssemblyCheck(
            interruptibly(
                lambda progress: self._held.check(search_effort, accept_suggested, earlier, threads, progress)
            )
        )

    def run_machine(self, travel: float | None = None) -> MachineCheck:
        """Finds the joints and drives the input, as `carom machine` does.

        `travel` is in degrees or the parts' unit. Without it, every wheel goes round.
        """
        return MachineCheck(*interruptibly(lambda progress: self._held.run_machine(optional_number(travel), progress)))

    def save(self, path: PathLike) -> None:
        """Writes the sources and the choices as a scene file, which the window opens too."""
        self._held.save(scene_path(path))

    def _drawing(self) -> Callable[[_core.Sitting], _core.Block]:
        return lambda sitting: sitting.draw_assembly(self._held)

    def __repr__(self) -> str:
        return f"<Assembly: {brief(self.names)}>"


class AssemblyCheck:
    """What `Assembly.check` has found. It is true if it passes, and `print` gives the whole report.

    Attributes:
        passes: Whether nothing is stuck, clashes, is too near or leaves no room for a tool.
        verdict: In a few sentences.
        parts: Their meshes.
        names: Of the parts.
        tolerance: As it was given or chosen. Lengths are in the parts' unit.
        matrices: By direction: "+x" to "-z", then "+d1" and so on. `[i, j]` is what part i meets in part j as it slides
            that way: 0 is free, 1 contact and 2 collision.
        directions: The unit vector of each.
        sequence: The steps that take it apart. Read backwards, they put it together.
        order: A structured array with a row for each part of each step: `step` from 0, `part` and `direction`.
        stuck: The groups that do not come apart.
        overlaps: A structured array: `first`, `second`, `depth`, `volume`, `point`, and whether it is `excused`.
        clearances: A structured array, the nearest first: `first`, `second`, `distance` and `points`.
        suggested_threads: Pairs that look screwed together, ready for `Assembly.choose`.
        suggested_press_fits: Likewise.
    """

    def __init__(self, check: _core.AssemblyCheck) -> None:
        """Made by `Assembly.check`."""
        found = check.findings()
        warn(found["notes"])
        self._check = check
        self.passes: bool = found["passes"]
        self.verdict: str = found["verdict"]
        self.parts = Parts._of(check.parts())
        self.names = self.parts.names
        self.tolerance: float = found["tolerance"]
        self.directions: dict[str, Floats] = Named("direction", ((n, np.array(v)) for n, v in found["directions"]))
        entries = array(found["matrices"], len(self.names), len(self.names), dtype=np.uint8)
        self.matrices: dict[str, NDArray[np.uint8]] = Named("direction", zip(self.directions, entries, strict=True))

        self.sequence = [self._step(*step) for step in found["sequence"]]
        rows = [(k, part, step.direction) for k, step in enumerate(self.sequence) for part in step.move]
        self.order: Records = records(
            step=column(rows, 0, dtype=np.int64), part=column(rows, 1, dtype=np.str_), direction=column(rows, 2, 3)
        )
        self.stuck = [Stuck(self._named(parts), reason) for parts, reason in found["stuck"]]

        rows = found["overlaps"]
        self.overlaps: Records = records(
            **self._pairs(rows),
            depth=column(rows, 2),
            volume=column(rows, 3),
            point=column(rows, 4, 3),
            excused=column(rows, 5, dtype=np.bool_),
        )
        rows = found["clearances"]
        self.clearances: Records = records(**self._pairs(rows), distance=column(rows, 2), points=column(rows, 3, 2, 3))
        suggested = [(self.names[first], self.names[second], kind) for first, second, kind in found["suggested"]]
        self.suggested_threads = [(first, second) for first, second, kind in suggested if kind == "thread"]
        self.suggested_press_fits = [(first, second) for first, second, kind in suggested if kind == "press"]

    def _named(self, parts: Iterable[int]) -> list[str]:
        return [self.names[part] for part in parts]

    def _pairs(self, rows: Sequence[Any]) -> dict[str, NDArray[np.str_]]:
        names = np.array(self.names)
        return {"first": names[column(rows, 0, dtype=np.intp)], "second": names[column(rows, 1, dtype=np.intp)]}

    def _step(self, move: Any, rest: Any, direction: Any, path: Any, turn_over: bool, hold: Any) -> Step:
        legs = [
            Leg(self._named(parts), np.array(shift), turn, np.array(axis), np.array(through))
            for parts, shift, turn, axis, through in path
        ]
        return Step(self._named(move), self._named(rest), np.array(direction), legs, turn_over, self._named(hold))

    def gap(self, first: PartName | ArrayLike, second: PartName | ArrayLike) -> Gap:
        """The least distance between two parts, or a part and a point. It is zero if they touch or overlap."""
        one, other = _part_or_point(first), _part_or_point(second)
        _, _, distance, points = interruptibly(lambda _: self._check.gap(one, other))
        return Gap(distance, np.array(points))

    def write(self, path: PathLike, *, table: Table = "matrix") -> None:
        """Writes what the name's ending asks for, as `carom assembly` would.

        That is a report as .html, .json or .txt, one `table` as .csv, or the animation as .glb or .mp4.
        """
        form, name = format_of(path, "html", "json", "txt", "csv", "glb", "mp4"), encoded(path)
        if not interruptibly(lambda progress: self._check.write(name, form, table, progress)):
            warn(["OpenGL is not available, so the report has no pictures"])

    def _written(self, ending: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "report." + ending)
            self.write(path)
            return path.read_text("utf-8")

    def as_dict(self) -> dict[str, Any]:
        """Everything in the JSON of `carom assembly`, where parts go by number."""
        return dict(json.loads(self._written("json")))

    def save(self, path: PathLike) -> None:
        """As `Assembly.save`, with the suggestions that were accepted."""
        self._check.save(scene_path(path))

    def __bool__(self) -> bool:
        return self.passes

    def __str__(self) -> str:
        return self._written("txt")

    def __repr__(self) -> str:
        return f"<AssemblyCheck {'passes' if self.passes else 'fails'}: {self.verdict}>"
