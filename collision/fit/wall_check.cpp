#include "collision/fit/wall_check.h"

#include "collision/fit/face_crossings.h"

#include <algorithm>

namespace carom::inline fit {

double total_depth(std::span<const Penetration> penetrations) {
    double sum = 0;
    for (const Penetration& penetration : penetrations)
        sum += penetration.depth;
    return sum;
}

const Penetration* deepest_of(std::span<const Penetration> penetrations) {
    return penetrations.empty() ? nullptr : &*std::ranges::max_element(penetrations, {}, &Penetration::depth);
}

double max_depth(std::span<const Penetration> penetrations) {
    return penetrations.empty() ? 0 : deepest_of(penetrations)->depth;
}

std::vector<Penetration> WallFit::all() const {
    std::vector<Penetration> list = vertices;
    list.insert(list.end(), faces.begin(), faces.end());
    list.insert(list.end(), escaped.begin(), escaped.end());
    return list;
}

double WallFit::total_depth() const {
    return carom::total_depth(vertices) + carom::total_depth(faces) + carom::total_depth(escaped);
}

double WallFit::max_depth() const {
    return std::max({carom::max_depth(vertices), carom::max_depth(faces), carom::max_depth(escaped)});
}

double WallFit::severity() const {
    return carom::total_depth(vertices) + std::max(carom::max_depth(faces) - carom::max_depth(vertices), 0.0) +
           carom::max_depth(escaped);
}

/// One check. It goes down the tree only where a box is not wholly within one inner ball.
class WallCheck::Descent {
public:
    Descent(WallCheck& owner, const Pose& pose, const FitOptions& options, int last_level)
        : owner_(owner), shell_(*owner.shell_), model_(*owner.model_), balls_(shell_.balls()), pose_(pose),
          rotation_(mat3_cast(pose.orientation)), options_(options), last_level_(last_level),
          touching_(1e-9 * shell_.size()), shortlist_(owner.shortlist_) {}

    WallFit run() {
        shortlist_.set_clearance(options_.clearance);
        visit(0);
        if (fit_.inside() && last_level_ >= model_.tree().levels())
            fit_.faces = face_crossings(shell_, model_, pose_, near_wall_, options_.clearance);
        return std::move(fit_);
    }

private:
    bool holds(std::uint32_t index, const Obb& box) const {
        const MedialBall& ball = balls_.inner[index];
        const double room = ball.radius - options_.clearance;
        // Some corner is at least as far as if its offset were square to the line of centres. Most balls fail on that.
        if (length_squared(box.centre - ball.centre) + length_squared(box.half_size) > room * room ||
            box.farthest_from(ball.centre) > room)
            return false;
        if (ball.opening == ShellOpenings::none)
            return true;
        const Opening& opening = shell_.openings()[static_cast<std::size_t>(ball.opening)];
        return opening.height(box.centre) + box.extent_along(opening.normal) <= opening.low;
    }

    /// Tries the ball that held the box last time, then the others, largest first.
    bool is_held(const Obb& box, Memory& memory) {
        if (memory.inner < balls_.inner.size() && holds(memory.inner, box))
            return true;
        for (const std::uint32_t ball : shortlist_.inner())
            if (holds(ball, box)) {
                memory.inner = ball;
                return true;
            }
        memory.inner = ~0U;
        return false;
    }

    Vec3 place_of(std::uint32_t sample) const { return pose_.position + rotation_ * model_.samples().vertices[sample]; }

    /// Whether the outer ball that held a sample last time still does, which saves looking for an inner one.
    bool is_still_out(std::uint32_t sample) const {
        const std::uint32_t ball = owner_.samples_[sample].outer;
        if (ball >= balls_.outer.size())
            return false;
        const double reach = balls_.outer[ball].radius + options_.clearance - touching_;
        return length_squared(place_of(sample) - balls_.outer[ball].centre) < reach * reach;
    }

    void visit(std::uint32_t index) {
        const ObbTree::Node& node = model_.tree().nodes()[index];
        const Obb box = node.box.placed(pose_.position, rotation_);
        Memory& memory = owner_.boxes_[index];
        fit_.deepest_level = std::max(fit_.deepest_level, node.level);
        shortlist_.enter(node.level, box.centre, node.radius);
        const auto samples = model_.tree().vertices_of(node);
        const bool partly_out = !samples.empty() && (is_still_out(samples.front()) || is_still_out(samples.back()));
        if (!partly_out && is_held(box, memory))
            return;
        if (node.level >= last_level_) {
            if (!samples.empty())
                test(samples.front());
        } else if (node.is_leaf()) {
            near_wall_.push_back(index);
            for (const std::uint32_t sample : samples)
                test(sample);
        } else {
            visit(node.child);
            visit(node.child + 1);
        }
    }

    /// Whether the balls alone prove that the point is too far out, and measure it well. They do not near an opening,
    /// nor where the ball touches the wall far to one side of the point.
    bool is_sound(const BallEstimate& estimate, const Vec3& point) const {
        if (estimate.depth + options_.clearance <= touching_)
            return false;
        const MedialBall& ball = balls_.outer[estimate.ball];
        double least = infinity;
        for (const Vec3& touch : ball.tangent_points)
            least = std::min(least, length_squared(point - touch));
        if (least > 1.1 * estimate.depth * estimate.depth + 4 * balls_.patch_squared(ball.radius))
            return false;
        const double at_most = std::sqrt(least); // The true depth is no more than this.
        return std::ranges::none_of(shell_.openings(), [&](const Opening& opening) {
            return opening.height(point) > opening.low && opening.distance(point) <= at_most;
        });
    }

    void test(std::uint32_t sample) {
        const Vec3 point = place_of(sample);
        Memory& memory = owner_.samples_[sample];
        if (!is_still_out(sample) && is_held(Obb{point}, memory))
            return;
        auto& list = sample < model_.vertex_count() ? fit_.vertices : fit_.faces;
        if (options_.method == FitMethod::medial) {
            const BallEstimate estimate = shortlist_.estimate(point);
            memory.outer = estimate.ball;
            if (is_sound(estimate, point))
                return list.push_back({sample, point, estimate.inwards, estimate.depth + options_.clearance});
        }
        const ShellDepth exact = shell_.exact_depth(point, last_triangle_);
        last_triangle_ = exact.triangle;
        if (exact.through_opening)
            fit_.escaped.push_back({sample, point, exact.inwards, exact.depth});
        else if (exact.depth + options_.clearance > touching_)
            list.push_back({sample, point, exact.inwards, exact.depth + options_.clearance});
    }

    WallCheck& owner_;
    const FitShell& shell_;
    const ObbModel& model_;
    const MedialBalls& balls_;
    Pose pose_;
    Mat3 rotation_;
    FitOptions options_;
    int last_level_;
    double touching_; ///< A depth that is only rounding error.
    BallShortlist& shortlist_;
    std::uint32_t last_triangle_ = TriangleTree::no_triangle;
    std::vector<std::uint32_t> near_wall_; ///< Leaves.
    WallFit fit_;
};

WallCheck::WallCheck(const FitShell& shell, const ObbModel& model)
    : shell_(&shell), model_(&model), shortlist_(shell.balls(), model.tree().levels()) {
    forget();
}

WallFit WallCheck::check(const Pose& pose, const FitOptions& options, int last_level) {
    return Descent(*this, pose, options, last_level).run();
}

void WallCheck::forget() {
    boxes_.assign(model_->tree().nodes().size(), {});
    samples_.assign(model_->samples().vertices.size(), {});
}

} // namespace carom::inline fit
