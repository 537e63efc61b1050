"""Carom: exact rigid-body physics, and checks of CAD assemblies.

    >>> import carom
    >>> run = carom.Scene("projectile").with_parameters(angle=30).run(2, every=0.01)
    >>> run["ball"].position.shape
    (201, 3)
    >>> carom.Assembly("worm_gearbox").check().passes
    True

A `Scene` is loaded or built. Running it gives a `Trajectory`, and starting it a `Simulation` to step by hand.
`Parts` reads part files, `Assembly` finds how they come apart, and `Fit` whether they stay inside a shell.
The results are those of the `carom` program, bit for bit.
"""

from . import _core
from ._assembly import Assembly, AssemblyCheck, Gap, Joint, Leg, MachineCheck, Step, Stuck
from ._calls import CaromWarning
from ._core import Error, Snapshot
from ._fit import ComponentFit, Fit, FitCheck
from ._parts import Part, Parts
from ._picture import Picture
from ._scene import Scene, presets
from ._simulation import Simulation
from ._trajectory import JointState, State, Trajectory

__version__: str = _core.version

__all__ = [
    "Assembly",
    "AssemblyCheck",
    "CaromWarning",
    "ComponentFit",
    "Error",
    "Fit",
    "FitCheck",
    "Gap",
    "Joint",
    "JointState",
    "Leg",
    "MachineCheck",
    "Part",
    "Parts",
    "Picture",
    "Scene",
    "Simulation",
    "Snapshot",
    "State",
    "Step",
    "Stuck",
    "Trajectory",
    "presets",
]

for _name in __all__:
    globals()[_name].__module__ = __name__
