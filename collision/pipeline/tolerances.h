#pragma once

// The tolerances of collision and contact. Each is a share of the pair's size, the lesser of the two shapes'
// half thicknesses, so that a scene behaves alike at every scale.
namespace carom::tolerance {

/// Rounding error in a separation. An impact is placed this closely.
inline constexpr double noise = 1e-9;
/// How closely the exact solver keeps a resting contact or a joint shut.
inline constexpr double shut = 1e-6;
/// Points this near count as touching, so that a face that lands flat strikes with all its corners at once.
inline constexpr double touch = 1e-4;
/// A sliding body may graze this deep without an impact, so that it does not catch on a seam.
inline constexpr double skin = 2e-4;
/// An approach slower than this share of the sliding speed is a graze. It is a slope, and no share of the size.
inline constexpr double graze = 0.05;
/// Likewise the slope by which one facet of a tooth or a thread may differ from the next.
inline constexpr double facet = 0.15;
/// The overlap that the wide solver leaves alone, so that contacts in a pile do not open and shut.
inline constexpr double slop = 1e-3;
/// In the wide solver, a face lies on all of a much larger round body that is this near to it.
inline constexpr double bedding = 4e-3;
/// A rebound lower than this is not followed any further.
inline constexpr double rebound = 1e-3;
/// The relative motion after which a pair's cached points are found afresh.
inline constexpr double reuse = 0.03;
/// Added to the margins, for what the solver may do to a velocity within a step.
inline constexpr double slack = 0.02;
/// How far into an obstacle a body of the bulk may be knocked, where no contact held it, before that is an impact.
inline constexpr double dent = 0.06;
/// Bodies that overlap more than this were put there, and are parted by position correction, without impacts.
inline constexpr double deep = 0.25;

} // namespace carom::tolerance
