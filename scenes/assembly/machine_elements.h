#pragma once

#include "collision/mesh/builders.h"

/// The standard pieces that the assembly presets are made of. Each lies along the z axis.
namespace carom::build {

/// A circle with a slot at its top (+y) that reaches to y = `slot_end`: inwards for a shaft, outwards for a hub.
Outline keyed_circle(double radius, int segments, double slot_width, double slot_end);

/// Involute teeth with a pressure angle of 20 degrees, and a gap at the top. Each is thinner by `backlash`.
Outline gear_outline(int teeth, double module, double backlash);

/// `count` points round a circle, the first half a step from +x.
Outline bolt_circle(double radius, int count);

/// Both rings and the balls between them.
TriangleMesh ball_bearing(double bore_radius, double outer_radius, double bottom, double top, int segments);

/// A hexagon head on a washer that lies on z = `seat`, with a shank below it.
TriangleMesh hexagon_screw(double radius, double length, double seat);

struct Thread {
    double root_radius = 0;
    double tip_radius = 0;
    double root_width = 0;
    double tip_width = 0;
    double pitch = 0;
    int turns = 0;
    int segments = 0; ///< In each turn.
};

/// The ridge of a right-hand thread, without its core. It starts on +x at z = 0 and runs out at both ends.
TriangleMesh thread_ridge(const Thread& thread);

} // namespace carom::build
