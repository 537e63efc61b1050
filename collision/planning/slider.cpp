#include "collision/planning/slider.h"

#include <algorithm>
#include <utility>

namespace carom::planning {
namespace {

constexpr std::size_t most_face_points = 6000, edge_points = 1500, points_in_a_leaf = 6;
/// The points below a ball with no more than this many give one touch for each way that they are pushed.
constexpr std::size_t points_in_a_region = 320;
constexpr double nodes_in_all_fields = 2e6;
/// Of the stride: touches that are nearer than this are taken into account.
constexpr double touch_reach = 0.25;

void grow_balls(Hide& hide, std::size_t index) {
    Hide::Ball ball = hide.balls[index];
    const std::span<Vec3> points = std::span{hide.points}.subspan(ball.first, ball.count);
    Aabb box;
    for (const Vec3& point : points)
        box.include(point);
    ball.centre = box.centre();
    for (const Vec3& point : points)
        ball.radius = std::max(ball.radius, glm::distance(point, ball.centre));
    if (ball.count > points_in_a_leaf)
        ball.children = static_cast<std::uint32_t>(hide.balls.size());
    hide.balls[index] = ball;
    if (ball.children == 0)
        return;
    const Vec3 size = box.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::ranges::stable_sort(points, {}, [axis](const Vec3& point) { return point[axis]; });
    const std::uint32_t half = ball.count / 2;
    hide.balls.push_back({{}, 0, ball.first, half});
    hide.balls.push_back({{}, 0, ball.first + half, ball.count - half});
    grow_balls(hide, ball.children);
    grow_balls(hide, ball.children + 1);
}

/// Finds the points of one hide that are nearest to another, region by region, in the other's frame.
class NearPoints {
public:
    NearPoints(const Hide& guest, const Hide& host, const Pose& seen, double reach)
        : guest_(guest), field_(host.field), rotation_(mat3_cast(seen.orientation)), position_(seen.position),
          reach_(reach) {
        nearest_.fill({reach, {}});
        visit(guest.balls[0], false);
        for (const Vec3& point : guest.learnt)
            if (const Vec3 there = rotation_ * point + position_; field_.may_be_within(there, reach))
                found.push_back(there);
        work += 0.02 * static_cast<double>(guest.learnt.size());
    }

    std::vector<Vec3> found;
    double work = 0;

private:
    void visit(const Hide::Ball& ball, bool in_region) {
        work += 0.03;
        if (!field_.may_be_within(rotation_ * ball.centre + position_, ball.radius + reach_))
            return;
        const bool is_region = !in_region && ball.count <= points_in_a_region;
        if (ball.children != 0) {
            visit(guest_.balls[ball.children], in_region || is_region);
            visit(guest_.balls[ball.children + 1], in_region || is_region);
        } else {
            for (const Vec3& point : std::span{guest_.points}.subspan(ball.first, ball.count))
                offer(rotation_ * point + position_);
        }
        for (std::size_t way = 0; is_region && way < nearest_.size(); ++way)
            if (std::exchange(nearest_[way].first, reach_) < reach_)
                found.push_back(nearest_[way].second);
    }

    void offer(const Vec3& point) {
        work += 0.03;
        const auto [distance, push] = field_.at(point);
        if (distance >= reach_)
            return;
        const Vec3 size = abs(push);
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        if (auto& best = nearest_[2 * axis + (push[axis] > 0 ? 1 : 0)]; distance < best.first)
            best = {distance, point};
    }

    const Hide& guest_;
    const DistanceField& field_;
    Mat3 rotation_;
    Vec3 position_;
    double reach_;
    std::array<std::pair<double, Vec3>, 6> nearest_;
};

} // namespace

Hide::Hide(const Piece& source, std::size_t face_points, double field_nodes)
    : piece(source), field(source, field_nodes) {
    for (const auto& some : {source.scatter(face_points), source.crease_points(edge_points)})
        for (const SurfacePoint& at : some)
            points.push_back(at.point);
    balls.push_back({{}, 0, 0, static_cast<std::uint32_t>(points.size())});
    grow_balls(*this, 0);
}

Slider::Slider(const Tangle& tangle, int mover, PairBook& book, Effort& effort)
    : tangle_(tangle), mover_(mover), start_depths_(tangle.pieces.size()), tolerance_(book.tolerance()) {
    const Piece& own = *tangle.pieces[mover];
    double thinnest = infinity;
    for (int index = 0; index < tangle.size(); ++index) {
        const Piece& other = *tangle.pieces[index];
        // Where two faces meet, the points of one will do, unless the other is thin enough to slip between them.
        const bool needs_faces =
            index == mover || other.thickness < 0.1 * own.gyration || other.radius < own.radius / 2;
        hides_.push_back(std::make_unique<Hide>(other, needs_faces ? most_face_points : most_face_points / 20,
                                                nodes_in_all_fields / tangle.size()));
        effort.spend(15000 + 0.3 * static_cast<double>(other.mesh.triangles.size()));
        if (index == mover)
            continue;
        const Allowance& allowance = book.allowance(own, other, effort);
        start_depths_[index] = allowance.start;
        tolerance_ = std::min(tolerance_, allowance.tolerance);
        thinnest = std::min(thinnest, other.thickness);
    }
    stride_ = std::max(std::min(0.06 * own.gyration, 0.15 * (own.thickness + thinnest)), tolerance_);
}

void Slider::add_touches(int guest, int host, const Pose& pose, Stance& stance, double& work) const {
    const bool own_points = guest == mover_;
    const Pose& host_pose = own_points ? tangle_.poses[host] : pose;
    const double start = start_depths_[own_points ? host : guest];
    const NearPoints near{*hides_[guest], *hides_[host], host_pose.to_local(own_points ? pose : tangle_.poses[guest]),
                          std::max(touch_reach * stride_ - start, 0.0)};
    work += near.work;
    // The grid only chooses the points. It rounds off edges and corners, so the triangles say how near they are.
    for (const Vec3& point : near.found) {
        const Piece::Distance distance = hides_[host]->piece.distance(point);
        const Vec3 normal = host_pose.orientation * distance.gradient;
        stance.touches.push_back({host_pose.to_world(point), own_points ? normal : -normal, distance.value + start});
        stance.least_gap = std::min(stance.least_gap, distance.value + start);
        work += 1.2;
    }
}

Stance Slider::stand(const Pose& pose, double& work) const {
    Stance stance{pose};
    for (int other = 0; other < tangle_.size(); ++other) {
        if (other != mover_) {
            add_touches(mover_, other, pose, stance, work);
            add_touches(other, mover_, pose, stance, work);
        }
    }
    return stance;
}

Pose Slider::twisted(const Pose& pose, const Vector6& twist) const {
    return {pose.position + Vec3{twist[0], twist[1], twist[2]},
            normalize(from_rotation_vector(Vec3{twist[3], twist[4], twist[5]} / piece().gyration) * pose.orientation)};
}

Vector6 Slider::twist_between(const Pose& from, const Pose& to) const {
    return twist_of(to.position - from.position,
                    piece().gyration * to_rotation_vector(to.orientation * conjugate(from.orientation)));
}

// Projected Gauss-Seidel on the touches' pushes. They give a little, so that a squeeze has an answer: its middle.
Vector6 Slider::allowed(const Stance& stance, const Vector6& wanted, double gap, double& work) const {
    constexpr int most_sweeps = 40;
    constexpr double give = 0.004;
    struct Row {
        Vector6 slopes;
        double lacking, weight, push = 0;
    };
    std::vector<Row> rows;
    rows.reserve(stance.touches.size());
    for (const Touch& touch : stance.touches) {
        const Vector6 slopes =
            twist_of(touch.normal, cross(touch.point - stance.pose.position, touch.normal) / piece().gyration);
        rows.push_back({slopes, gap - touch.gap, 1 / (fit::dot(slopes, slopes) + give)});
    }
    Vector6 twist = wanted;
    double largest = infinity;
    for (int sweep = 0; sweep < most_sweeps && largest > 0.01 * tolerance_; ++sweep) {
        largest = 0;
        for (Row& row : rows) {
            const double change =
                std::max((row.lacking - fit::dot(row.slopes, twist) - give * row.push) * row.weight, -row.push);
            row.push += change;
            for (std::size_t k = 0; k < 6; ++k)
                twist[k] += change * row.slopes[k];
            largest = std::max(largest, std::abs(change));
        }
        work += 0.012 * static_cast<double>(rows.size());
    }
    return twist;
}

bool Slider::settle(Stance& stance, double gap, double enough, double& work) const {
    for (int pass = 0; pass < 3 && stance.least_gap < enough; ++pass) {
        const Vector6 twist = allowed(stance, {}, gap, work);
        Stance next = stand(twisted(stance.pose, scaled(twist, std::min(1.0, stride_ / norm(twist)))), work);
        if (next.least_gap <= stance.least_gap)
            break;
        stance = std::move(next);
    }
    return stance.least_gap >= enough;
}

void Slider::learn(const Breach& breach, int obstacle) {
    hides_[breach.on_moving ? mover_ : obstacle]->learnt.push_back(breach.at.point);
}

} // namespace carom::planning
