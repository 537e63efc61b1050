"""The frames of a run, as arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Named, Records, array, records, unknown

_FORCE_KINDS = "weight normal friction joint drag buoyancy gravitation electric magnetic applied".split()


@dataclass(frozen=True, eq=False)
class State:
    """Where a body is and how it moves. In a `Trajectory`, each array has a row for each frame.

    Attributes:
        position: m, of the shape's origin.
        orientation: A quaternion: w, x, y, z.
        velocity: m/s, of the centre of mass.
        spin: rad/s, about the world's axes.
    """

    position: Floats
    orientation: Floats
    velocity: Floats
    spin: Floats

    @property
    def speed(self) -> Floats:
        """m/s."""
        return np.asarray(np.linalg.norm(self.velocity, axis=-1))[()]


@dataclass(frozen=True, eq=False)
class JointState:
    """A joint. In a `Trajectory`, each array has a row for each frame.

    Attributes:
        position: A hinge's angle in degrees, or else a slider's travel or the joint's length in m.
        broken: Whether it has given way.
        force: N, on its first body. NaN in a run without `forces=True`.
        torque: N m, likewise.
    """

    position: Floats
    broken: NDArray[np.bool_]
    force: Floats
    torque: Floats


def _joined(runs: Sequence[tuple[list[str], int, _core.Block]], width: int) -> tuple[list[str], Floats]:
    """All the names that ever appear, and frames x names x width. What does not exist in a frame is NaN."""
    pieces = [array(block).reshape(frames, len(names), width) for names, frames, block in runs]
    if len(runs) == 1:
        return runs[0][0], pieces[0]
    places: dict[str, int] = {}
    columns = [[places.setdefault(name, len(places)) for name in names] for names, _, _ in runs]
    whole = np.full((sum(map(len, pieces)), len(places), width), np.nan)
    first = 0
    for piece, wanted in zip(pieces, columns, strict=True):
        whole[first : first + len(piece), wanted] = piece
        first += len(piece)
    return list(places), whole


def _by_name(runs: Sequence[tuple[list[str], int, _core.Block]], width: int) -> list[tuple[str, Floats]]:
    names, whole = _joined(runs, width)
    return [(name, whole[:, place]) for place, name in enumerate(names)]


def _table(table: tuple[_core.Block, _core.Block, list[str]], numbers: int, words: int) -> tuple[Floats, NDArray[Any]]:
    return array(table[0], numbers), np.array(table[2], np.str_)[array(table[1], words, dtype=np.int32)].T


def event_records(table: tuple[_core.Block, _core.Block, list[str]]) -> Records:
    numbers, (kind, a, b, joint) = _table(table, 9, 4)
    return records(
        time=numbers[:, 0],
        kind=kind,
        a=a,
        b=b,
        point=numbers[:, 1:4],
        normal=numbers[:, 4:7],
        speed=numbers[:, 7],
        impulse=numbers[:, 8],
        joint=joint,
    )


class Trajectory:
    """The frames of a run. `trajectory["ball"]` is one body's `State` in all of them.

    The first axis of every array but `events` and `forces` is the frame. A body is NaN while it does not exist, as is a
    measure while it has no value.

    Attributes:
        times: s.
        names: Of the bodies, in the order of the second axis of the next four.
        positions: m; frames x bodies x 3.
        orientations: Quaternions, as w, x, y, z.
        velocities: m/s.
        spins: rad/s.
        measures: The scene's measures, by name.
        theory: What each should be, where the scene says.
        joints: A `JointState` for each name.
        energy: J: "kinetic", "potential" and "total", and the parts "translation", "rotation", "gravity", "springs"
            and "fields".
        accounts: J of work done and energy lost, by cause. Empty without `accounts=True`.
        momentum: kg m/s, of all the bodies.
        angular_momentum: kg m^2/s, about the origin.
        events: A structured array in time order, with the fields `time`, `kind`, the bodies `a` and `b`, an impact's
            `point`, `normal`, `speed` and `impulse`, and the `joint` that broke.
        forces: A structured array with the fields `time`, `body`, `kind`, `source`, `force`, `point` and `torque`.
            Empty without `forces=True`. See `force_on`.
        stats: The counts of `steps`, `impacts` and so on, as `carom simulate` gives them.
    """

    def __init__(self, record: _core.Record, has_forces: bool, events: Records, stats: dict[str, float]) -> None:
        """Made by `Scene.run` and `Simulation.run`."""
        taken = record.take()
        self._has_forces = has_forces
        self.times: Floats = array(taken["times"])
        self.names, states = _joined(taken["bodies"], 13)
        self.positions: Floats = states[..., 0:3]
        self.orientations: Floats = states[..., 3:7]
        self.velocities: Floats = states[..., 7:10]
        self.spins: Floats = states[..., 10:13]
        self._places = Named("body", ((name, place) for place, name in enumerate(self.names)))

        measures = _by_name(taken["measures"], 2)
        self.measures: dict[str, Floats] = Named("measure", ((name, both[:, 0]) for name, both in measures))
        self.theory: dict[str, Floats] = Named("measure", ((name, both[:, 1]) for name, both in measures))
        joints = _by_name(taken["joints"], 8)
        self.joints: dict[str, JointState] = Named(
            "joint", ((name, JointState(j[:, 0], j[:, 1] == 1, j[:, 2:5], j[:, 5:8])) for name, j in joints)
        )
        self.energy: dict[str, Floats] = Named("energy", ((n, e[:, 0]) for n, e in _by_name(taken["energy"], 1)))
        self.accounts: dict[str, Floats] = Named("account", ((n, e[:, 0]) for n, e in _by_name(taken["accounts"], 1)))
        (_, self.momentum), (_, self.angular_momentum) = _by_name(taken["momenta"], 3)

        numbers, (body, kind, source) = _table(taken["forces"], 10, 3)
        self.forces: Records = records(
            time=numbers[:, 0],
            body=body,
            kind=kind,
            source=source,
            force=numbers[:, 1:4],
            point=numbers[:, 4:7],
            torque=numbers[:, 7:10],
        )
        self.events = events
        self.stats = stats

    def __getitem__(self, body: str) -> State:
        place = self._places[body]
        return State(*(whole[:, place] for whole in (self.positions, self.orientations, self.velocities, self.spins)))

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, body: object) -> bool:
        return body in self._places

    def force_on(self, body: str, kind: str | None = None) -> Floats:
        """The sum of the forces on a body in each frame, in N: all, or those of a kind such as "friction"."""
        if not self._has_forces:
            raise _core.Error("this run has no forces: run it with forces=True")
        if kind is not None and kind not in _FORCE_KINDS:
            raise unknown("kind of force", kind, _FORCE_KINDS)
        total = np.where(np.isnan(self[body].position), np.nan, 0.0)
        rows = self.forces[self.forces["body"] == body]
        rows = rows if kind is None else rows[rows["kind"] == kind]
        np.add.at(total, np.searchsorted(self.times, rows["time"]), rows["force"])
        return total

    def __repr__(self) -> str:
        measures = f"; measures {', '.join(self.measures)}" if self.measures else ""
        return (
            f"<Trajectory from {self.times[0]:g} to {self.times[-1]:g} s: {len(self.times)} frames, "
            f"{len(self.names)} bodies, {len(self.events)} events{measures}>"
        )
