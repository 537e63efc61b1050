"""A scene in motion."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Named, Records, array, optional_number, optional_vector, vector
from ._calls import PathLike, interruptibly, scene_path, warn
from ._picture import Drawable
from ._trajectory import JointState, State, Trajectory, event_records

if TYPE_CHECKING:
    from ._scene import Scene


class Simulation(Drawable):
    """A scene in motion, from `Scene.start`. `simulation["ball"]` is one body's `State`.

    The arrays that it gives are copies: change a body with `set_state`. Those for all the bodies have a row for each of
    `names`. One thread at a time may use it.
    """

    def __init__(self, scene: Scene, *, threads: int = 0, events: bool = True, accounts: bool = False) -> None:
        """The same as `scene.start(...)`."""
        document = scene._document
        self._run = interruptibly(lambda _: _core.Run(document, threads, events, accounts))
        warn(self._run.remarks())

    def _advance(
        self, duration: float | None, steps: int, record: _core.Record | None, every: float | None, forces: bool
    ) -> _core.Statistics:
        try:
            statistics = self._run.advance(duration, steps, record, every, forces)
        finally:
            warn(self._run.remarks())
        if statistics.unresolved:
            warn(["some solves stayed over the bounds on error, so these results may be less exact than usual"])
        return statistics

    def step(self, count: int = 1) -> None:
        """Takes so many steps, each of the scene's `world.step`: 1/60 s unless it says otherwise.

        Ctrl-C leaves the simulation between two steps, ready to go on.
        """
        if not isinstance(count, (int, np.integer)):
            raise TypeError(f"step takes a count of steps, not {count!r}; run takes a duration")
        self._advance(None, count, None, None, False)

    def run(self, duration: float | None = None, *, every: float | None = None, forces: bool = False) -> Trajectory:
        """Goes on, and gives the frames: the first, the last, and one at each multiple of `every` between.

        Asking for frames never changes a run.

        Args:
            duration: s. If it is no whole number of steps, the last is shorter. A recording runs to its end without it.
            every: s. It may be shorter than a step.
            forces: Whether to find every force in each frame, which costs about a step for each.
        """
        steps = self._run.recorded_steps()
        if duration is None and steps == 0:
            raise _core.Error("a duration is required, except for a recording")
        record = _core.Record()
        statistics = self._advance(optional_number(duration), steps, record, optional_number(every), forces)
        return Trajectory(record, forces, self.events, statistics.as_dict())

    def _present(self, forces: bool) -> Trajectory:
        record = _core.Record()
        self._run.record(record, forces)
        return Trajectory(record, forces, np.empty(0, np.void), {})

    @property
    def time(self) -> float:
        """s."""
        return self._run.time()

    @property
    def names(self) -> list[str]:
        """Of the bodies that exist now."""
        return self._run.names()

    @property
    def positions(self) -> Floats:
        """m; bodies x 3."""
        return array(self._run.positions(), 3)

    @property
    def orientations(self) -> Floats:
        """Quaternions, as w, x, y, z; bodies x 4."""
        return array(self._run.orientations(), 4)

    @property
    def velocities(self) -> Floats:
        """m/s; bodies x 3."""
        return array(self._run.velocities(), 3)

    @property
    def spins(self) -> Floats:
        """rad/s; bodies x 3."""
        return array(self._run.spins(), 3)

    @property
    def masses(self) -> Floats:
        """kg."""
        return array(self._run.masses())

    def __getitem__(self, body: str) -> State:
        return State(*map(np.array, self._run.state(str(body))))

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, body: object) -> bool:
        return body in self.names

    @property
    def events(self) -> Records:
        """Those of the last call of `step` or `run`, as in `Trajectory.events`."""
        return event_records(self._run.events())

    @property
    def forces(self) -> Records:
        """All that act now, as in `Trajectory.forces`. Finding them costs about as much as a step."""
        return self._present(True).forces

    def force_on(self, body: str, kind: str | None = None) -> Floats:
        """The sum of the forces on a body, in N: all, or those of a kind such as "friction"."""
        return np.asarray(self._present(True).force_on(body, kind)[0])

    @property
    def joints(self) -> dict[str, JointState]:
        """By name, with their forces."""
        joints = self._present(True).joints.items()
        return Named("joint", ((n, JointState(j.position[0], j.broken[0], j.force[0], j.torque[0])) for n, j in joints))

    @property
    def measures(self) -> dict[str, float]:
        """The scene's measures, by name. NaN while one has no value."""
        return Named("measure", ((name, float(values[0])) for name, values in self._present(False).measures.items()))

    def read(self, formula: str) -> float:
        """The present value of a formula like a measure's, such as "ball.speed" or "world.energy"."""
        return self._run.read(formula)

    def set_state(
        self,
        body: str,
        *,
        position: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
    ) -> None:
        """Changes what is given of a body's `State`, at once."""
        self._run.set_state(
            body,
            optional_vector("position", position),
            optional_vector("orientation", orientation, 4),
            optional_vector("velocity", velocity),
            optional_vector("spin", spin),
        )

    def apply_force(self, body: str, force: ArrayLike, torque: ArrayLike = (0, 0, 0)) -> None:
        """Holds a force (N) through the centre of mass and a torque (N m) for the next step alone.

        A force that follows a law, such as a spring's, belongs in `Scene.add_force`, which acts within the step.
        """
        self._run.apply_force(body, vector("force", force), vector("torque", torque))

    def apply_impulse(self, body: str, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Gives an impulse (N s) at once, at a point of the world or else the centre of mass."""
        self._run.apply_impulse(body, vector("impulse", impulse), optional_vector("point", point))

    def snapshot(self) -> _core.Snapshot:
        """This instant, with the script's variables and what the measures remember."""
        return self._run.snapshot()

    def restore(self, snapshot: _core.Snapshot) -> None:
        """Returns to one of this simulation's snapshots. Going on from there repeats the run bit for bit."""
        self._run.restore(snapshot)

    def save(self, path: PathLike) -> None:
        """Writes a scene file that starts with every body as it is now."""
        self._run.save(scene_path(path))

    def _drawing(self) -> Callable[[_core.Sitting], _core.Block]:
        return lambda sitting: sitting.draw_run(self._run)

    def __repr__(self) -> str:
        return f"<Simulation at {self.time:g} s: {len(self.masses)} bodies>"
