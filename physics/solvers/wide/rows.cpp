// Compiled once for each instruction set, all of which give the same bits; see kernels.cpp.

#include "physics/solvers/wide/rows.h"

#include "collision/base/simd.h"
#include "collision/pipeline/tolerances.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/solvers/wide/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/solvers/wide/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::physics::HWY_NAMESPACE {
namespace {

using Mask = hn::Mask<Tag>;

/// The share of an overlap that one step removes.
constexpr float correction_share = 0.4F;
/// A contact that bears a force counts as shut within this many slops. Closing every tiny gap that easing or ringing
/// opens would feed the ringing.
constexpr float play = 4;
/// N. A force that has died away over many short rounds is too small to divide by.
constexpr float least_force = 1e-30F;

HWY_INLINE V length(const V3& v) {
    return hn::Sqrt(dot(v, v));
}
HWY_INLINE V inverse(Mask present, V value) {
    return hn::IfThenElseZero(present, all(1) / value);
}
HWY_INLINE V3 choose(Mask mask, const V3& yes, const V3& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE void store_contact(NormalState& contact, int at, const ContactSource& source, const RowTimes& times, V size,
                              V mass, V bias) {
    const V separation = load(source.separation, at), force = load(source.force, at);
    const V slop = all(times.slop) * size, clearance = separation + slop;
    store(contact.mass, at, mass);
    store(contact.impulse, at, force * all(times.substep));
    store(contact.separation, at, separation - hn::IfThenElseZero(force > all(0), all(play) * slop));
    store(contact.total, at, all(0));
    store(contact.allowance, at, hn::Max(clearance, all(correction_share) * clearance) + bias * all(times.duration));
    store(contact.gap, at, positive(separation) + bias * all(times.duration));
}

/// The lanes of a ManifoldBatch from `at` on that one vector holds.
class ManifoldRows {
public:
    HWY_INLINE ManifoldRows(const ManifoldSources& sources, const RowTimes& times, ManifoldBatch& batch, int at)
        : normal_(load(batch.head.normal, at)), count_(load(sources.count, at)),
          mobility_(load(sources.a.parts, at) * load(batch.head.inverse_mass_a, at) +
                    load(sources.b.parts, at) * load(batch.head.inverse_mass_b, at)),
          sources_(sources), times_(times), batch_(batch), at_(at) {}

    HWY_INLINE void make() const {
        const auto [centre_a, centre_b] = centre_of_pressure();
        const V rolling_arm = batch_.rolls ? load(sources_.rolling, at_) * rolling_radius(centre_a, centre_b) : all(0);
        store(batch_.rolling_arm, at_, rolling_arm);
        for (int k = 0; k < batch_.count; ++k)
            make_point(k, centre_a, rolling_arm);
        make_friction(centre_a, centre_b);
    }

private:
    struct Row {
        V3 a, b;
        V bias, compliance; ///< The latter of turning alone.
    };

    HWY_INLINE Mask has_point(int k) const { return count_ > all(static_cast<float>(k)); }

    /// Where the last step's forces acted or, without any, the middle of the nearest points.
    HWY_INLINE std::array<V3, 2> centre_of_pressure() const {
        const V3 first_a = load(sources_.points[0].arm_a, at_), first_b = load(sources_.points[0].arm_b, at_);
        if (batch_.count == 1)
            return {first_a, first_b};
        V greatest = all(0), sum = all(0);
        for (int k = 0; k < batch_.count; ++k)
            greatest = hn::Max(greatest, load(sources_.points[k].contact.force, at_));
        const V slack = all(static_cast<float>(tolerance::slack)) * load(sources_.size, at_);
        V3 a{all(0), all(0), all(0)}, b = a;
        for (int k = 0; k < batch_.count; ++k) {
            const ManifoldSources::Point& point = sources_.points[k];
            const V weight =
                hn::IfThenElse(greatest > all(least_force), load(point.contact.force, at_),
                               inverse(has_point(k), slack + positive(load(point.contact.separation, at_))));
            a = a + load(point.arm_a, at_) * weight;
            b = b + load(point.arm_b, at_) * weight;
            sum = sum + weight;
        }
        const V share = all(1) / sum;
        return {choose(has_point(1), a * share, first_a), choose(has_point(1), b * share, first_b)};
    }

    /// The rule of contact_law.h, for all lanes.
    HWY_INLINE V rolling_radius(const V3& centre_a, const V3& centre_b) const {
        const V a = hn::Abs(dot(centre_a, normal_)), b = hn::Abs(dot(centre_b, normal_));
        return hn::Min(hn::IfThenElse(load(batch_.head.inverse_mass_a, at_) > all(0), a, b),
                       hn::IfThenElse(load(batch_.head.inverse_mass_b, at_) > all(0), b, a));
    }

    HWY_INLINE V3 scaled(const ManifoldSources::End& end, const V3& angular) const {
        if (sources_.isotropic)
            return angular * load(end.scale[0].x, at_);
        return load(end.scale[0], at_) * angular.x + load(end.scale[1], at_) * angular.y +
               load(end.scale[2], at_) * angular.z;
    }

    /// Fills a row from its unscaled parts.
    HWY_INLINE Row make_row(WideRow& out, const V3& linear, const V3& angular_a, const V3& angular_b) const {
        const auto drive = [&](const ManifoldSources::End& end, const V3& angular) HWY_ATTR {
            return dot(load(end.drive, at_), linear) + dot(load(end.spin_drive, at_), angular);
        };
        const V3 a = scaled(sources_.a, angular_a), b = scaled(sources_.b, angular_b);
        const V bias = sources_.driven ? drive(sources_.a, angular_a) + drive(sources_.b, angular_b) : all(0);
        store(out.angular_a, at_, a);
        store(out.angular_b, at_, b);
        store(out.bias, at_, bias);
        return {a, b, bias, load(sources_.a.parts, at_) * dot(a, a) + load(sources_.b.parts, at_) * dot(b, b)};
    }

    HWY_INLINE void make_point(int k, const V3& centre_a, V rolling_arm) const {
        const ManifoldSources::Point& source = sources_.points[k];
        ManifoldPoint& point = batch_.points[k];
        const Mask present = has_point(k);
        const V3 arm_a = load(source.arm_a, at_), normal = choose(present, normal_, {all(0), all(0), all(0)});
        const Row row = make_row(point.row, normal, cross(arm_a, normal), cross(load(source.arm_b, at_), normal));
        store_contact(point.contact, at_, source.contact, times_, hn::IfThenElseZero(present, load(sources_.size, at_)),
                      inverse(present, mobility_ + row.compliance), row.bias);
        store(point.twist_arm, at_,
              hn::IfThenElseZero(present, load(batch_.head.sliding, at_) * length(arm_a - centre_a) + rolling_arm));
        store(point.approach, at_, all(0));
    }

    /// One mass serves both rows of a block, so that friction is the same in every heading.
    HWY_INLINE V block_mass(const Row& first, const Row& second, V mobility) const {
        const V coupling = dot(first.a, second.a) + dot(first.b, second.b);
        return inverse(has_point(0), mobility + hn::Max(first.compliance, second.compliance) + hn::Abs(coupling));
    }

    HWY_INLINE void make_friction(const V3& centre_a, const V3& centre_b) const {
        const V zero = all(0), substep = all(times_.substep);
        const V3 aside = choose(hn::Abs(normal_.x) > all(0.6F), {normal_.y, hn::Neg(normal_.x), zero},
                                {zero, normal_.z, hn::Neg(normal_.y)});
        const V3 across = aside * inverse(has_point(0), length(aside)), along = cross(normal_, across);
        const V3 friction = load(sources_.friction, at_), torque = load(sources_.torque, at_);
        const auto slide = [&](int k, const V3& tangent) HWY_ATTR {
            store(batch_.tangents[k], at_, tangent);
            store(batch_.friction[k].impulse, at_, dot(friction, tangent) * substep);
            return make_row(batch_.friction[k].row, tangent, cross(centre_a, tangent), cross(centre_b, tangent));
        };
        const auto turn = [&](FrictionRow& row, const V3& axis) HWY_ATTR {
            store(row.impulse, at_, dot(torque, axis) * substep);
            return make_row(row.row, {zero, zero, zero}, axis, axis);
        };
        store(batch_.tangent_mass, at_, block_mass(slide(0, across), slide(1, along), mobility_));
        if (batch_.rolls)
            store(batch_.rolling_mass, at_,
                  block_mass(turn(batch_.rolling[0], across), turn(batch_.rolling[1], along), zero));
        if (batch_.twists)
            store(batch_.twist_mass, at_, inverse(has_point(0), turn(batch_.twist, normal_).compliance));
    }

    V3 normal_;
    V count_, mobility_;
    const ManifoldSources& sources_;
    const RowTimes& times_;
    ManifoldBatch& batch_;
    int at_;
};

} // namespace

void make_ball_rows(const BallSources& sources, const RowTimes& times, BallBatch& batch) {
    for (int at = 0; at < batch_lanes; at += width) {
        const Mask present = load(sources.count, at) > all(0);
        const V mobility = load(batch.head.inverse_mass_a, at) + load(batch.head.inverse_mass_b, at);
        const V arm_a = load(batch.arm_a, at), arm_b = load(batch.arm_b, at);
        const V3 normal = load(batch.head.normal, at), friction = load(sources.friction, at);
        store(batch.tangent_mass, at, inverse(present, mobility + arm_a * arm_a + arm_b * arm_b));
        store(batch.friction, at, (friction - normal * dot(friction, normal)) * all(times.substep));
        store_contact(batch.contact, at, sources.contact, times, load(sources.size, at), inverse(present, mobility),
                      all(0));
    }
}

void make_manifold_rows(const ManifoldSources& sources, const RowTimes& times, ManifoldBatch& batch) {
    for (int at = 0; at < batch_lanes; at += width)
        ManifoldRows(sources, times, batch, at).make();
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::physics {

HWY_EXPORT(make_ball_rows);
HWY_EXPORT(make_manifold_rows);

void make_rows(const BallSources& sources, const RowTimes& times, BallBatch& batch) {
    HWY_DYNAMIC_DISPATCH(make_ball_rows)(sources, times, batch);
}

void make_rows(const ManifoldSources& sources, const RowTimes& times, ManifoldBatch& batch) {
    HWY_DYNAMIC_DISPATCH(make_manifold_rows)(sources, times, batch);
}

} // namespace carom::physics
#endif
