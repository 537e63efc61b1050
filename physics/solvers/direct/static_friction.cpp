#include "physics/solvers/direct/static_friction.h"

#include "physics/constraints/contact_law.h"

namespace carom::physics {

void StaticFriction::reset(const Island& island, const Members& members) {
    members_ = &members;
    pairs_.clear();
    for (const ContactPair& each : island.pairs)
        if (sticks(each.material))
            pairs_.push_back({each.pair, each.material});
    std::ranges::sort(pairs_, {}, &Pair::pair);
}

void StaticFriction::forget() {
    for (Pair& pair : pairs_)
        pair.last = Grip::unknown;
}

void StaticFriction::begin_kick(double substep) {
    substep_ = substep;
    for (Pair& pair : pairs_) {
        pair.now = pair.last;
        pair.tried = false;
    }
}

/// Calls visit(pair, k) with the first of each point's two rows of friction.
template <class Rows, class Visit>
void StaticFriction::for_each_point(Rows& rows, const Visit& visit) {
    for (std::size_t k = 0; k < rows.size() && !pairs_.empty(); k += rows[k].width)
        if (rows[k].width == 2 && rows[k].bounded_by >= 0) {
            const auto found =
                run_of(pairs_, IndexPair{members_->index[rows[k].a], members_->index[rows[k].b]}, &Pair::pair);
            for (Pair& pair : found)
                visit(pair, k);
        }
}

/// Where two surfaces go round together, a substep along the tangent leaves them this much slip, which is none.
double StaticFriction::turning_slip(const Row* rows, Poses poses) const {
    const Kinetics &a = poses[rows->a], &b = poses[rows->b];
    const auto carried = [&](const Row& row) { return dot(row.linear, a.velocity) + dot(row.angular_a, a.spin); };
    return 1.5 * substep_ * std::min(length(a.spin), length(b.spin)) * std::hypot(carried(rows[0]), carried(rows[1]));
}

void StaticFriction::apply(RowSystem& system, Poses poses, double least) {
    std::vector<Row>& rows = system.rows;
    for_each_point(rows, [&](Pair& pair, std::size_t k) {
        if (pair.last == Grip::unknown && pair.now == Grip::unknown &&
            std::hypot(speed_at(rows[k], poses), speed_at(rows[k + 1], poses)) <= least + turning_slip(&rows[k], poses))
            pair.now = Grip::sticking;
    });
    for_each_point(rows, [&](Pair& pair, std::size_t k) {
        pair.now = pair.now == Grip::unknown ? Grip::slipping : pair.now;
        rows[k].coefficient = rows[k + 1].coefficient =
            pair.now == Grip::sticking ? pair.material.static_friction : pair.material.friction;
    });
}

bool StaticFriction::revise(const RowSystem& system, Poses poses, double least) {
    const std::vector<Row>& rows = system.rows;
    for (Pair& pair : pairs_)
        pair.pressure = pair.slip = pair.onward = 0;
    for_each_point(rows, [&](Pair& pair, std::size_t k) {
        const double pressure = rows[rows[k].bounded_by].impulse;
        const double u = system.residual(rows[k]), v = system.residual(rows[k + 1]);
        pair.pressure += pressure;
        pair.slip += system.inside(k) ? 0 : pressure * std::max(std::hypot(u, v) - turning_slip(&rows[k], poses), 0.0);
        pair.onward += pressure * (u * speed_at(rows[k], poses) + v * speed_at(rows[k + 1], poses));
    });
    bool changed = false;
    for (Pair& pair : pairs_) {
        pair.stuck = pair.pressure > 0 ? pair.slip <= least * pair.pressure : pair.now == Grip::sticking;
        const bool breaks_away = pair.now == Grip::sticking && !pair.stuck;
        const bool reverses = pair.now == Grip::slipping && !pair.stuck && pair.onward < 0 && !pair.tried;
        if (breaks_away || reverses) {
            pair.now = breaks_away ? Grip::slipping : Grip::sticking;
            pair.tried = changed = true;
        }
    }
    return changed;
}

void StaticFriction::commit() {
    for (Pair& pair : pairs_)
        pair.last = pair.pressure == 0 ? Grip::unknown : (pair.stuck ? Grip::sticking : Grip::slipping);
}

} // namespace carom::physics
