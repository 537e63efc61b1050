#include "collision/planning/feelers.h"

#include <algorithm>

namespace carom::planning {
namespace {

constexpr std::size_t face_feelers = 1500, crease_feelers = 500;
/// After a whole turn, a thread meets nothing new that so many would miss.
constexpr std::size_t feelers_after_a_turn = 500;

} // namespace

/// One question, in the obstacle's frame.
class Feelers::Sweep {
public:
    Sweep(const Feelers& owner, const Pose& pose, const Placed& obstacle, const PathLeg& motion,
          const Allowance& allowance, double most)
        : best(most), owner_(owner), obstacle_(obstacle.piece), start_(obstacle.pose.to_local(pose)),
          rotation_(mat3_cast(start_.orientation)), motion_(seen_from(obstacle.pose, motion)), allowance_(allowance) {}

    double best;
    double work = 0;

    void slide(double least) {
        const Vec3 own_way = motion_.shift * rotation_;
        for (auto feeler = owner_.feelers_.begin(); feeler != owner_.feelers_.end() && best >= least; ++feeler)
            if (dot(feeler->skin.normal, own_way) > 0.01)
                follow(*feeler, rotation_, {rotation_ * feeler->point + start_.position, motion_.shift},
                       best + overshoot(), 0, 1);
        work += 0.003 * static_cast<double>(owner_.feelers_.size());
    }

    /// The helices are followed in chords, all of them a chord at a time, so that the first obstacle ends it.
    void turn(double least) {
        std::vector<const Feeler*> leading;
        double arm = 0;
        const double obstacle_arm = length(across(motion_.through, motion_.axis)) + obstacle_.radius;
        for (const Feeler& feeler : owner_.feelers_) {
            const Vec3 offset = across(rotation_ * feeler.point + start_.position - motion_.through, motion_.axis);
            const Vec3 velocity = motion_.turn * cross(motion_.axis, offset) + motion_.shift;
            if (length(offset) < obstacle_arm &&
                dot(rotation_ * feeler.skin.normal, velocity) > -0.05 * length(velocity)) {
                leading.push_back(&feeler);
                arm = std::max(arm, length(offset));
            }
        }
        const double angle = std::min(0.25, std::sqrt(0.8 * allowance_.tolerance / arm));
        const double step = angle / std::abs(motion_.turn);
        for (double done = 0; done < best + overshoot() && best >= least && !leading.empty(); done += step) {
            if (done * std::abs(motion_.turn) > 2 * pi)
                leading.resize(std::min(leading.size(), feelers_after_a_turn));
            const Pose from = motion_.applied(start_, done), to = motion_.applied(start_, done + step);
            const Mat3 before = mat3_cast(from.orientation), after = mat3_cast(to.orientation);
            for (const Feeler* feeler : leading) {
                const Vec3 origin = before * feeler->point + from.position;
                const Vec3 chord = after * feeler->point + to.position - origin;
                if (const double span = length(chord); span > 0 && best >= least)
                    follow(*feeler, before, {origin, chord / span}, span, done, step / span);
            }
        }
    }

private:
    /// How much further than the surface a feeler may go before it meets what the surface met.
    double overshoot() const { return 4 * owner_.depth_; }

    void follow(const Feeler& feeler, const Mat3& rotation, const Ray& ray, double reach, double done, double pace) {
        work += 0.15;
        const auto hit = obstacle_.tree().cast_ray(ray, reach);
        if (!hit)
            return;
        const Vec3 normal = obstacle_.normal(hit->triangle);
        const double slope = dot(normal, ray.direction);
        if (slope >= 0 && obstacle_.closed)
            return;
        const double lead = dot(rotation * (feeler.skin.point - feeler.point), normal) / slope;
        const double back = std::clamp(lead * (1 - allowance_.start / owner_.depth_) * pace, 0.0, overshoot());
        best = std::min(best, std::max(done + hit->distance * pace - back, 0.0));
    }

    const Feelers& owner_;
    const Piece& obstacle_;
    Pose start_;
    Mat3 rotation_;
    PathLeg motion_;
    Allowance allowance_;
};

Feelers::Feelers(const Piece& piece, const Allowance& allowance)
    : piece_(piece), depth_(allowance.limit - 0.15 * allowance.tolerance),
      least_depth_(depth_ - 0.1 * (depth_ - allowance.start)) {
    const std::vector<SurfacePoint> faces = piece.scatter(face_feelers), creases = piece.crease_points(crease_feelers);
    for (std::size_t k = 0; k < faces.size(); ++k) {
        if (k % 3 == 0 && k / 3 < creases.size())
            add(creases[k / 3]);
        add(faces[k]);
    }
}

void Feelers::add(const SurfacePoint& at) {
    // Near an edge, each face that is still too close pushes it on. In a thin wall it settles for the middle.
    Vec3 point = at.point - depth_ * at.normal;
    for (int push = 0; push < 6; ++push) {
        const Piece::Distance distance = piece_.distance(point);
        if (distance.value < -least_depth_)
            return feelers_.push_back({point, at});
        point -= (depth_ + distance.value) * distance.gradient;
    }
    if (const double wall = piece_.wall_at(at); piece_.thickness < 2.5 * depth_ && wall < 2.5 * depth_)
        feelers_.push_back({at.point - 0.5 * wall * at.normal, at});
}

double Feelers::travel(const Pose& pose, const Placed& obstacle, const PathLeg& motion, const Allowance& allowance,
                       double least, double most, Effort& effort) const {
    Sweep sweep{*this, pose, obstacle, motion, allowance, most};
    if (motion.turn == 0)
        sweep.slide(least);
    else
        sweep.turn(least);
    effort.spend(sweep.work);
    return sweep.best;
}

} // namespace carom::planning
