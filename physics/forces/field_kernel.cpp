// Compiled once for each instruction set. Each lane adds up its own points in the same order, so all give the same
// bits.

#include "physics/forces/field_kernel.h"

#include "collision/base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/forces/field_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::physics::HWY_NAMESPACE {

void sum_in_lanes(std::span<const FieldPoint> near, std::span<const FieldPoint> far, FieldGroup& group) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<float, 8> d;
    const auto zero = hn::Zero(d), half = hn::Set(d, 0.5F);
    for (std::size_t at = 0; at < field_group; at += hn::Lanes(d)) {
        const auto x = hn::Load(d, &group.position[0][at]), y = hn::Load(d, &group.position[1][at]),
                   z = hn::Load(d, &group.position[2][at]), own_core = hn::Load(d, &group.core[at]);
        auto pull_x = zero, pull_y = zero, pull_z = zero, potential = zero, steepest = zero;
        for (const FieldPoint& point : far) {
            const auto dx = hn::Set(d, point.position.x) - x, dy = hn::Set(d, point.position.y) - y,
                       dz = hn::Set(d, point.position.z) - z;
            const auto square = dx * dx + dy * dy + dz * dz;
            const auto steepness = hn::Set(d, point.weight) / (square * hn::Sqrt(square));
            pull_x = pull_x + dx * steepness;
            pull_y = pull_y + dy * steepness;
            pull_z = pull_z + dz * steepness;
            potential = potential + square * steepness;
        }
        for (const FieldPoint& point : near) {
            const auto dx = hn::Set(d, point.position.x) - x, dy = hn::Set(d, point.position.y) - y,
                       dz = hn::Set(d, point.position.z) - z, core = hn::Set(d, point.core) + own_core;
            const auto square = dx * dx + dy * dy + dz * dz, outer = hn::Max(square, core * core);
            const auto steepness =
                hn::IfThenElseZero(square > zero, hn::Set(d, point.weight) / (outer * hn::Sqrt(outer)));
            pull_x = pull_x + dx * steepness;
            pull_y = pull_y + dy * steepness;
            pull_z = pull_z + dz * steepness;
            potential = potential + (outer + half * (outer - square)) * steepness;
            steepest = hn::Max(steepest, hn::Abs(steepness));
        }
        hn::Store(pull_x, d, &group.pull[0][at]);
        hn::Store(pull_y, d, &group.pull[1][at]);
        hn::Store(pull_z, d, &group.pull[2][at]);
        hn::Store(potential, d, &group.potential[at]);
        hn::Store(steepest, d, &group.steepest[at]);
    }
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::physics {

HWY_EXPORT(sum_in_lanes);

void sum_points(std::span<const FieldPoint> near, std::span<const FieldPoint> far, FieldGroup& group) {
    HWY_DYNAMIC_DISPATCH(sum_in_lanes)(near, far, group);
}

} // namespace carom::physics
#endif
