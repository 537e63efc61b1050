#include "physics/solvers/wide/region.h"

#include "physics/solvers/wide/filling.h"
#include "physics/solvers/wide/unpacking.h"

namespace carom::physics {
Vec3f WideBodies::scaled_spin(Index body, const Vec3& spin) const {
    if (responses[body].isotropic)
        return Vec3f{spin} * (1 / responses[body].scale);
    // The rows of S are the principal axes, each times the root of its inverse moment.
    const glm::mat3 rows = transpose(scale_of(body));
    return Vec3f{spin} * rows / Vec3f{dot(rows[0], rows[0]), dot(rows[1], rows[1]), dot(rows[2], rows[2])};
}

Vec3 WideBodies::turned_spin(Index body, const Quat& turn) const {
    const Mat3 rows{transpose(scale_of(body))}, rotation = mat3_cast(turn);
    const Vec3 before{velocities[body].angular};
    const Vec3 momentum = rows * (before / Vec3{dot(rows[0], rows[0]), dot(rows[1], rows[1]), dot(rows[2], rows[2])});
    const Vec3 after = momentum * rotation * rows;
    const double energy = dot(before, before) + 1e-300;
    return rotation * (rows * after) * std::sqrt(energy / std::max(energy, dot(after, after)));
}

void Region::clear() {
    for (std::vector<Manifold*>& list : lists_)
        list.clear();
    rolls_ = false;
}

/// Large heaps and small ones take turns in a region, so memory is given back only when it has long been idle.
void Region::review_spares() {
    constexpr int patience = 32;
    most_balls_ = std::max(most_balls_, ball_lanes_.size());
    most_manifolds_ = std::max(most_manifolds_, manifold_lanes_.size());
    if (++packings_ % patience != 0)
        return;
    const auto trim = [](auto& batches, std::size_t used) {
        if (batches.size() > used + used / 6 + 16)
            batches = std::remove_reference_t<decltype(batches)>();
    };
    trim(balls_, most_balls_);
    trim(rolling_, most_balls_);
    trim(manifolds_, most_manifolds_);
    most_balls_ = most_manifolds_ = 0;
}

void Region::pack(const Workspace& workspace) {
    ball_lanes_.clear();
    manifold_lanes_.clear();
    for (const Manifold* manifold : lists_[on_hub]) {
        Response &a = workspace.bodies.responses[manifold->pair.a], &b = workspace.bodies.responses[manifold->pair.b];
        ++(a.dwarfs(b) ? a : b).dwarfed;
    }
    const std::span lists{lists_};
    deal<Manifold>(lists.first(1), workspace.bodies.responses, false, ball_lanes_);
    deal<Manifold>(lists.subspan(1, of_one_point), workspace.bodies.responses, false, manifold_lanes_);
    deal<Manifold>(lists.last(1), workspace.bodies.responses, true, manifold_lanes_);
    review_spares();
    bouncy_ = fill_batches(workspace, ball_lanes_, balls_, rolls_ ? &rolling_ : nullptr);
    bouncy_ = fill_batches(workspace, manifold_lanes_, manifolds_) || bouncy_;
}

void Region::prefetch_bodies(const WideBody* bodies) const {
    const auto prefetch_ends = [&](const BatchHead& head) {
        for (int lane = 0; lane < batch_lanes; ++lane) {
            prefetch_to_write(bodies[head.a[lane]]);
            prefetch_to_write(bodies[head.b[lane]]);
        }
    };
    for (std::size_t k = 0; k < ball_lanes_.size(); ++k)
        prefetch_ends(balls_[k].head);
    for (std::size_t k = 0; k < manifold_lanes_.size(); ++k)
        prefetch_ends(manifolds_[k].head);
}

void Region::measure(float threshold, WideBody* shifts, std::vector<std::pair<const Manifold*, float>>& out) {
    out.clear();
    std::vector<Strain> strains;
    const Pass pass{.kind = Pass::Kind::measure, .threshold = threshold, .strains = &strains};
    const auto list = [&](const auto& batches, const std::vector<LaneSet>& sets) {
        // A batch begins with its head.
        using Batch = std::remove_cvref_t<decltype(batches[0])>;
        for (const auto& [head, lane, growth] : strains)
            if (const LaneSet& set = sets[reinterpret_cast<const Batch*>(head) - batches.data()]; lane < set.count)
                out.emplace_back(set.items[lane], growth);
        strains.clear();
    };
    run_pass(pass, {balls_.data(), ball_lanes_.size()}, {}, shifts);
    list(balls_, ball_lanes_);
    run_pass(pass, {}, {manifolds_.data(), manifold_lanes_.size()}, shifts);
    list(manifolds_, manifold_lanes_);
}

void Region::unpack(const Workspace& workspace, Outcome& outcome) {
    clear_and_trim(outcome.impacts);
    outcome.pressed.clear();
    unpack_batches(workspace, ball_lanes_, balls_, outcome);
    unpack_batches(workspace, manifold_lanes_, manifolds_, outcome);
}

} // namespace carom::physics
