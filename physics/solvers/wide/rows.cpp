// Compiled once for each instruction set, all of which give the same bits; see kernels.cpp.

#include "physics/solvers/wide/rows.h"

#include "collision/base/simd.h"
#include "collision/pipeline/tolerances.h"

#include <cstddef>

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
/// So is a coefficient of friction under this.
constexpr float least_friction = 1e-6F;

HWY_INLINE V length(const V3& v) {
    return hn::Sqrt(dot(v, v));
}
HWY_INLINE V inverse(Mask present, V value) {
    return hn::IfThenElseZero(present, all(1) / value);
}

HWY_INLINE void store_contact(NormalState& contact, int at, V separation, V force, const RowTimes& times, V size,
                              V mass, V bias) {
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
        : count_(load(sources.count, at)), mobility_(load(sources.a.parts, at) * load(batch.head.inverse_mass_a, at) +
                                                     load(sources.b.parts, at) * load(batch.head.inverse_mass_b, at)),
          sources_(sources), times_(times), batch_(batch), at_(at) {}

    HWY_INLINE void make() {
        read_manifolds();
        for (int k = 0; k < batch_.count; ++k)
            read_point(k);
        read_scale(sources_.a, scale_a_);
        read_scale(sources_.b, scale_b_);
        const auto [centre_a, centre_b, spread] = centre_of_pressure();
        for (int k = 0; k < batch_.count; ++k)
            make_point(k);
        make_friction(centre_a, centre_b, load(batch_.head.sliding, at_) * spread + load(batch_.rolling_arm, at_));
    }

private:
    struct Row {
        V3 a, b;
        V bias, compliance; ///< The latter of turning alone.
    };

    struct Centre {
        V3 arm_a, arm_b;
        V spread; ///< The mean distance of the pressure from it.
    };

    struct Point {
        V3 arm_a, arm_b;
        V separation, force;
    };

    using Columns = std::array<V3, 3>;

    HWY_INLINE void read_manifolds() {
        const auto read = [&](std::size_t offset) HWY_ATTR {
            return gather_quads([&](int lane) { return floats_at(*sources_.manifolds[at_ + lane], offset); }).xyz;
        };
        normal_ = read(offsetof(Manifold, normal));
        friction_ = read(offsetof(Manifold, friction));
        torque_ = read(offsetof(Manifold, torque));
        static_assert(offsetof(Manifold, sliding) == offsetof(Manifold, size) + 2 * sizeof(float));
        const V3 numbers = read(offsetof(Manifold, size));
        size_ = numbers.x;
        store(batch_.restitution, at_, numbers.y);
        store(batch_.head.sliding, at_, numbers.z);
        store(batch_.head.normal, at_, normal_);
    }

    /// A lane without such a point reads its first, and gets zeros.
    HWY_INLINE void read_point(int k) {
        std::array<const CachedPoint*, width> points;
        for (int lane = 0; lane < width; ++lane)
            points[lane] =
                sources_.points[at_ + lane] + k * static_cast<int>(k < sources_.manifolds[at_ + lane]->count);
        static_assert(sizeof(CachedPoint) == 8 * sizeof(float));
        const V4 first = gather_quads([&](int lane) { return floats_at(*points[lane], 0); }),
                 second = gather_quads([&](int lane) { return floats_at(*points[lane], 4 * sizeof(float)); });
        const V present = hn::IfThenElseZero(has_point(k), all(1));
        const V3 kept = V3{all(sources_.plane.x), all(sources_.plane.y), all(sources_.plane.z)} * present;
        points_[k] = {{first.xyz.x * kept.x, first.xyz.y * kept.y, first.xyz.z * kept.z},
                      {first.w * kept.x, second.xyz.x * kept.y, second.xyz.y * kept.z},
                      second.xyz.z * present,
                      second.w * present};
    }

    HWY_INLINE void read_scale(const ManifoldSources::End& end, Columns& out) const {
        const V scale = out[0].x = load(end.scale, at_);
        if (sources_.isotropic)
            return;
        const auto from = [&](int entry) HWY_ATTR {
            return gather_quads([&](int lane) { return floats_at(*end.matrices[at_ + lane], entry * sizeof(float)); });
        };
        const V4 last = from(5);
        out = {from(0).xyz * scale, from(3).xyz * scale, V3{last.xyz.y, last.xyz.z, last.w} * scale};
    }

    HWY_INLINE Mask has_point(int k) const { return count_ > all(static_cast<float>(k)); }

    /// Where the last step's forces acted or, without any, the middle of the nearest points.
    HWY_INLINE Centre centre_of_pressure() const {
        const V3 first_a = points_[0].arm_a, first_b = points_[0].arm_b;
        if (batch_.count == 1)
            return {first_a, first_b, all(0)};
        V greatest = all(0), sum = all(0);
        for (int k = 0; k < batch_.count; ++k)
            greatest = hn::Max(greatest, points_[k].force);
        const V slack = all(static_cast<float>(tolerance::slack)) * size_;
        std::array<V, 4> weights;
        V3 a{all(0), all(0), all(0)}, b = a;
        for (int k = 0; k < batch_.count; ++k) {
            const Point& point = points_[k];
            const V weight = weights[k] = hn::IfThenElse(greatest > all(least_force), point.force,
                                                         inverse(has_point(k), slack + positive(point.separation)));
            a = a + point.arm_a * weight;
            b = b + point.arm_b * weight;
            sum = sum + weight;
        }
        const V share = all(1) / sum;
        V spread = all(0);
        for (int k = 0; k < batch_.count; ++k)
            spread = spread + weights[k] * length(points_[k].arm_a - a * share);
        return {choose(has_point(1), a * share, first_a), choose(has_point(1), b * share, first_b),
                hn::IfThenElseZero(has_point(1), spread * share)};
    }

    HWY_INLINE V3 scaled(const Columns& by, const V3& angular) const {
        return sources_.isotropic ? angular * by[0].x : by[0] * angular.x + by[1] * angular.y + by[2] * angular.z;
    }

    /// Fills a row from its unscaled parts.
    HWY_INLINE Row make_row(WideRow& out, const V3& linear, const V3& angular_a, const V3& angular_b) const {
        const auto drive = [&](const ManifoldSources::End& end, const V3& angular) HWY_ATTR {
            return dot(load(end.drive, at_), linear) + dot(load(end.spin_drive, at_), angular);
        };
        const V3 a = scaled(scale_a_, angular_a), b = scaled(scale_b_, angular_b);
        const V bias = sources_.driven ? drive(sources_.a, angular_a) + drive(sources_.b, angular_b) : all(0);
        store(out.angular_a, at_, a);
        store(out.angular_b, at_, b);
        store(out.bias, at_, bias);
        return {a, b, bias, load(sources_.a.parts, at_) * dot(a, a) + load(sources_.b.parts, at_) * dot(b, b)};
    }

    HWY_INLINE void make_point(int k) const {
        const Point& source = points_[k];
        ManifoldPoint& point = batch_.points[k];
        const Mask present = has_point(k);
        const V3 normal = choose(present, normal_, V3{all(0), all(0), all(0)});
        const Row row = make_row(point.row, normal, cross(source.arm_a, normal), cross(source.arm_b, normal));
        store_contact(point.contact, at_, source.separation, source.force, times_, hn::IfThenElseZero(present, size_),
                      inverse(present, mobility_ + row.compliance), row.bias);
        store(point.approach, at_, all(0));
    }

    /// One mass serves both rows of a block, so that friction is the same in every heading.
    HWY_INLINE static V block_compliance(const Row& first, const Row& second) {
        return hn::Max(first.compliance, second.compliance) + coupling(first, second);
    }
    HWY_INLINE static V coupling(const Row& first, const Row& second) {
        return hn::Abs(dot(first.a, second.a) + dot(first.b, second.b));
    }

    /// The row of a torque about `axis`, which starts from the last step's.
    HWY_INLINE Row make_turning(FrictionRow& row, const V3& axis) const {
        store(row.impulse, at_, dot(torque_, axis) * all(times_.substep));
        return make_row(row.row, {all(0), all(0), all(0)}, axis, axis);
    }

    /// The load may have moved to one corner since the last step, and can then bear no such twist as it did.
    HWY_INLINE void limit_twist(V twist_arm) const {
        V force = all(0);
        for (int k = 0; k < batch_.count; ++k)
            force = force + points_[k].force;
        const V most = twist_arm * force * all(times_.substep);
        store(batch_.twist.impulse, at_, hn::Max(hn::Neg(most), hn::Min(load(batch_.twist.impulse, at_), most)));
    }

    /// `twist_arm` is the greatest twist for a unit of normal force.
    HWY_INLINE void make_friction(const V3& centre_a, const V3& centre_b, V twist_arm) const {
        const V zero = all(0), sliding = load(batch_.head.sliding, at_);
        const Mask rough = sliding > all(least_friction), twisted = twist_arm > all(least_friction) * size_;
        const V3 aside = choose(hn::Abs(normal_.x) > all(0.6F), V3{normal_.y, hn::Neg(normal_.x), zero},
                                {zero, normal_.z, hn::Neg(normal_.y)});
        const V3 across = aside * inverse(has_point(0), length(aside)), along = cross(normal_, across);
        if (batch_.rolls)
            store(batch_.rolling_mass, at_,
                  inverse(has_point(0), block_compliance(make_turning(batch_.rolling[0], across),
                                                         make_turning(batch_.rolling[1], along))));

        const V3 friction = friction_ * hn::IfThenElseZero(rough, all(times_.substep));
        const auto slide = [&](int k, const V3& tangent) HWY_ATTR {
            store(batch_.tangents[k], at_, tangent);
            store(batch_.friction[k].impulse, at_, dot(friction, tangent));
            return make_row(batch_.friction[k].row, tangent, cross(centre_a, tangent), cross(centre_b, tangent));
        };
        const Row first = slide(0, across), second = slide(1, along);
        V of_slide = mobility_ + block_compliance(first, second), of_twist = zero;
        if (batch_.twists) {
            const Row twist = make_turning(batch_.twist, normal_);
            limit_twist(hn::IfThenElseZero(twisted, twist_arm));
            // The three rows are updated at once, so their steps are shorter as far as they act on each other.
            const V p = coupling(first, twist), q = coupling(second, twist);
            const V caution = all(1) + all(0.5F) * hn::Sqrt((p * p + q * q) / (of_slide * twist.compliance));
            of_slide = hn::IfThenElse(twisted, of_slide * caution, of_slide);
            of_twist = hn::IfThenElse(twisted, twist.compliance * caution, of_twist);
        }
        set(batch_.sticking, inverse(rough, of_slide), inverse(twisted, of_twist));
        // With steps that go as the squares of their bounds, the friction comes to oppose a slip as it must.
        const V step = all(1) / hn::Max(sliding * sliding * of_slide, twist_arm * twist_arm * of_twist);
        set(batch_.slipping, hn::IfThenElseZero(rough, sliding * sliding * step),
            hn::IfThenElseZero(twisted, twist_arm * twist_arm * step));
        set(batch_.needs, inverse(rough, sliding), inverse(twisted, twist_arm));
    }

    HWY_INLINE void set(FrictionFactors& factors, V slide, V twist) const {
        store(factors.slide, at_, slide);
        store(factors.twist, at_, twist);
    }

    V3 normal_, friction_, torque_;
    std::array<Point, 4> points_;
    Columns scale_a_, scale_b_;
    V size_, count_, mobility_;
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
        store_contact(batch.contact, at, load(sources.separation, at), load(sources.force, at), times,
                      load(sources.size, at), inverse(present, mobility), all(0));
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
