"""Fits a coefficient of friction to a block's measured travel down a 25 degree slope.

python3 fit_friction.py [READINGS.csv]
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import carom

readings = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("slide.csv")
times, measured = np.loadtxt(readings, delimiter=",", unpack=True)
scene = carom.Scene("incline").with_parameters(angle=25)


def travel(friction: float) -> NDArray[np.float64]:
    run = scene.with_parameters(friction=friction).run(times.max(), every=0.001)
    position = run["block"].position
    distance = np.linalg.norm(position - position[0], axis=1)
    return np.asarray(np.interp(times, run.times, distance))


# Least squares, by Gauss and Newton. The first guess must let the block slide.
friction, nudge = 0.0, 1e-4
for _ in range(4):
    model = travel(friction)
    slope = (travel(friction + nudge) - model) / nudge
    friction += slope @ (measured - model) / (slope @ slope)

scatter = np.sqrt(np.sum((measured - travel(friction)) ** 2) / (len(times) - 1))
print(f"friction = {friction:.4f} +- {scatter / np.linalg.norm(slope):.4f}, with a scatter of {1000 * scatter:.1f} mm")
