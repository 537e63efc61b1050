#include "collision/solid/contact/descent.h"

#include <algorithm>

namespace carom::solids {
namespace {

constexpr int most_iterations = 14;

/// A symmetric form on a tangent plane, by its two principal directions. The lesser value is first.
struct Principal {
    std::array<Vec3, 2> directions;
    std::array<double, 2> values;

    /// From the form's entries for the tangents `u` and `v`.
    static Principal of(const Vec3& u, const Vec3& v, double uu, double uv, double vv) {
        const double mean = 0.5 * (uu + vv), half = 0.5 * (uu - vv), split = std::sqrt(half * half + uv * uv);
        if (split < 1e-12 * std::abs(mean) || split < 1e-150)
            return {{u, v}, {mean, mean}};
        const double c = half > 0 ? half + split : uv, s = half > 0 ? uv : split - half;
        const double inverse = 1 / std::sqrt(c * c + s * s);
        return {{inverse * (c * v - s * u), inverse * (c * u + s * v)}, {mean - split, mean + split}};
    }
    static Principal of(const SurfacePoint& at) {
        const Vec3 u = perpendicular(at.normal), v = cross(at.normal, u), bent = at.curvature * u;
        return of(u, v, dot(bent, u), dot(bent, v), dot(at.curvature * v, v));
    }
};

/// The distance from a face to points near `point`, to second order.
class Field {
public:
    Field(const SurfacePoint& face, const Vec3& point) : offset_(point - face.position) {
        height_ = dot(offset_, face.normal);
        const Vec3 u = perpendicular(face.normal), v = cross(face.normal, u), bent = face.curvature * u;
        const double uu = dot(bent, u), uv = dot(bent, v), vv = dot(face.curvature * v, v);
        // Tangent steps at height s above a face are (I + s K) times as long as those of their feet. At a centre of
        // curvature that vanishes, and the foot is best left where it is.
        double a = 1 + height_ * uu, b = height_ * uv, c = 1 + height_ * vv;
        if (constexpr double least = 0.05; a < least || c < least || (a - least) * (c - least) < b * b) {
            const double lift = least - 0.5 * (a + c) + std::sqrt(0.25 * (a - c) * (a - c) + b * b);
            a += lift;
            c += lift;
        }
        const double inverse = 1 / (a * c - b * b);
        tangents_ = {u, v};
        feet_ = {inverse * (c * u - b * v), inverse * (a * v - b * u)};
        curvature_ = &face.curvature;
        gradient = face.normal + turn(offset_);
    }

    /// The step on the face to the foot of the point, once that has made `step`.
    Vec3 foot(const Vec3& step) const { return shrunk(offset_ + step); }
    /// The change of the gradient over a step.
    Vec3 turn(const Vec3& step) const { return *curvature_ * shrunk(step); }

    Vec3 gradient;

private:
    Vec3 shrunk(const Vec3& step) const {
        return dot(step, tangents_[0]) * feet_[0] + dot(step, tangents_[1]) * feet_[1];
    }

    Vec3 offset_;
    double height_;
    std::array<Vec3, 2> tangents_, feet_;
    const Mat3* curvature_;
};

/// What the directions of one iteration add up to.
struct Steering {
    double lean = 0, downhill = 0;
    bool on_ridge = false;

    /// The move along one direction in which the separation has this slope and curvature.
    double move(double slope, double curvature, bool level, double reach) {
        const double newton = curvature > 0 ? -slope / curvature : infinity;
        if (!level)
            return newton;
        if (std::abs(slope) > 1e-9 && std::abs(newton) < 1.2 * reach)
            return newton;
        lean += std::abs(slope);
        downhill = std::max(downhill, std::abs(slope) > 1e-9 ? std::abs(newton) : infinity);
        return 0;
    }
    double move(double slope, double curvature, const Query& query, double reach) {
        on_ridge = on_ridge || !query.is_level(-curvature);
        return move(slope, curvature, query.is_level(curvature), reach);
    }
};

/// At most, of the separation of two sheets over these steps.
double change_of_bend(const Walker& source, const Vec3& move, const Walker& target, const Vec3& step) {
    if (!source.is_even() || !target.is_even())
        return infinity;
    return (length(source.at.curvature * move) + length(target.at.curvature * step)) *
           (magnitude(source.at.curvature) + magnitude(target.at.curvature));
}

enum class Course { going, extended, lost };

/// Moves the target's foot. Past a concave edge, and within the depth sought, the face is taken to go on.
Course follow(Walker& target, const Vec3& step, const Query& query) {
    if (target.is_short(step) || target.advance(step) > 0)
        return Course::going;
    if (!target.is_buried(step))
        return Course::lost;
    const double reach = 0.25 * std::min(query.depth, target.radius());
    if (length(step) < reach)
        return Course::extended;
    if (target.is_blocked() && length(step) > 2 * reach)
        return Course::lost;
    return target.advance(0.25 * step) > 0 ? Course::going : Course::lost;
}

std::optional<Descent> settle(const Vec3& point, Walker& target, const Vec3& step, const Steering& steering,
                              bool extended) {
    const bool fails = steering.on_ridge || steering.lean > most_lean || (!extended && target.is_over_edge(step));
    target.at = target.ahead(step);
    if (fails)
        return std::nullopt;
    const Vec3 &normal = target.at.normal, offset = point - target.at.position;
    // Behind a tight curve, such as that by a cone's tip, the steps dwindle before the foot is under the point.
    if (length(cross(offset, normal)) > 1.1 * most_lean * length(offset) + 0.01 * target.radius())
        return std::nullopt;
    return Descent{{point, -normal, dot(offset, normal), steering.lean, extended}, 0, steering.downhill};
}

} // namespace

Walker::Walker(const PlacedModel& body, const Sheet& sheet)
    : at(body.frame.surface(sheet.anchor)), body_(&body), radius_(body.frame.scale * sheet.radius),
      spread_(sheet.spread), scouting_steps_(sheet.uneven ? 4 : 0), start_(at.position), start_normal_(at.normal) {}

SurfacePoint Walker::ahead(const Vec3& step) const {
    const Vec3 turn = at.curvature * step;
    return {at.position + step - 0.5 * dot(turn, step) * at.normal, normalize(at.normal + turn), at.curvature};
}

bool Walker::stays_near(const Vec3& step, const Query& query) const {
    const double most_turn = query.roaming * spread_ + 0.03,
                 most_way = (scouting_steps_ != 0 ? 1.5 : 1) * query.roaming * radius_;
    return length_squared(at.position + step - start_) < most_way * most_way &&
           length_squared(at.normal + at.curvature * step - start_normal_) < most_turn * most_turn;
}

double Walker::doubt(const Vec3& step) const {
    return body_ ? body_->tolerance() * std::min(scouting_steps_ != 0 ? 2 : 4 * length(step) / radius_, 2.0) : 0;
}

bool Walker::is_short(const Vec3& step) const {
    return length_squared(step) < 1e-6 * radius_ * radius_ && length_squared(at.curvature * step) < 1e-6;
}

double Walker::advance(const Vec3& step) {
    const double most = std::min(1.0, 0.6 / (length(at.curvature * step) + 1e-300));
    for (const double share : {most, 0.9 * most, 0.5 * most}) {
        halvings_ += share < 0.9 * most ? 1 : 0;
        if (share < 0.9 * most && is_blocked())
            break;
        const SurfacePoint guess = ahead(share * step);
        const double reach = std::min(0.5 * length(step), 2 * body_->tolerance());
        if (const auto found = body_->project(guess.position, guess.normal, reach);
            found && dot(found->normal, guess.normal) > 0.9) {
            at = *found;
            return share;
        }
        held_back_ = true;
    }
    return 0;
}

bool Walker::is_buried(const Vec3& step) const {
    const SurfacePoint guess = ahead(step);
    return body_->contains(guess.position + std::min(0.1 * length(step), body_->tolerance()) * guess.normal);
}

bool Walker::is_over_edge(const Vec3& step) const {
    const double way = length(step), leeway = 1e-5 * radius_; // Rims that lie on each other are at the very edge.
    if (!held_back_ || way < leeway)
        return false;
    const SurfacePoint guess = ahead((1 - leeway / way) * step);
    const auto found = body_->project(guess.position, guess.normal, 0.5 * way);
    return !(found && dot(found->normal, guess.normal) > 0.9) && !is_buried(step);
}

std::optional<Descent> descend(const Vec3& point, Walker& target, const Query& query) {
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
        const Vec3 offset = point - target.at.position;
        const double height = dot(offset, target.at.normal), distance = length(offset) + 1e-300;
        const Principal bends = Principal::of(target.at);
        Steering steering;
        Vec3 step{0};
        for (std::size_t k = 0; k < 2; ++k) {
            // Level here means that the point is near a centre of curvature, as a ball is in a snug funnel.
            const double stretch = 1 + height * bends.values[k];
            steering.on_ridge = steering.on_ridge || stretch < -0.1;
            step += steering.move(-dot(offset, bends.directions[k]) / distance, stretch / distance, stretch < 0.1,
                                  target.radius()) *
                    bends.directions[k];
        }
        if (!target.stays_near(step, query))
            break;
        const bool arrived = target.is_short(step);
        const Course course = follow(target, step, query);
        if (course == Course::lost)
            break;
        if (!arrived && course == Course::going)
            continue;
        auto descent = settle(point, target, step, steering, !arrived);
        if (descent && steering.lean > 0 && height > 0) {
            descent->contact.separation = length(target.at.position - point);
            descent->contact.normal = normalize(target.at.position - point);
        }
        return descent;
    }
    return std::nullopt;
}

std::optional<Descent> descend(const PlacedModel& body, const Crease& crease, Walker& target, const Query& query) {
    double t = crease.curved ? 0.5
                             : closest_on_segment(crease.controls[0], crease.controls[3],
                                                  body.frame.own_point(target.at.position));
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
        const Crease::Point at = body.point_on(crease, t);
        const double speed = length(at.first);
        const Vec3 tangent = at.first / speed, bend = (at.second - dot(at.second, tangent) * tangent) / (speed * speed);
        const Field field(target.at, at.position);
        Steering steering;
        const double move =
            steering.move(dot(field.gradient, tangent), dot(field.turn(tangent), tangent) + dot(field.gradient, bend),
                          query, crease.curved ? 0.5 * speed : std::min(speed, target.radius()));
        const Vec3 step = field.foot(move * tangent);
        t += move / speed;
        // Once the foot has been found, what is left to go is less than the latest move.
        const double leeway = iteration == 0 ? 0.7 : std::min(0.002 + (std::abs(move) + length(step)) / speed, 0.7);
        if (std::abs(t - 0.5) > 0.5 + leeway || !target.stays_near(step, query))
            break;
        const bool arrived = target.is_short(step) && (!crease.curved || std::abs(move) < 1e-5 * speed);
        const Course course = follow(target, step, query);
        if (course == Course::lost)
            break;
        if (!arrived && course == Course::going)
            continue;
        if (std::abs(t - 0.5) > (crease.curved ? 0.501 : 0.500001))
            break;
        auto descent = settle(body.point_on(crease, t).position, target, step, steering, !arrived);
        if (descent)
            descent->along = t;
        return descent;
    }
    return std::nullopt;
}

std::optional<Descent> descend(Walker& source, Walker& target, const Query& query) {
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
        const SurfacePoint& at = source.at;
        const Field field(target.at, at.position);
        const double facing = -dot(at.normal, field.gradient);
        if (facing < 0.3)
            break;
        const Vec3 u = perpendicular(at.normal), v = cross(at.normal, u);
        const Vec3 along_u = field.turn(u) + facing * (at.curvature * u);
        const Vec3 along_v = field.turn(v) + facing * (at.curvature * v);
        const Principal bends = Principal::of(u, v, dot(along_u, u), dot(along_u, v), dot(along_v, v));
        Steering steering;
        Vec3 move{0};
        for (std::size_t k = 0; k < 2; ++k)
            move += steering.move(dot(field.gradient, bends.directions[k]), bends.values[k], query, source.radius()) *
                    bends.directions[k];
        if (steering.lean > 1e-6 && source.is_short(move))
            move = -source.take_scouting_step() * normalize(field.gradient + facing * at.normal) + move;
        const Vec3 step = field.foot(move);
        if (!source.stays_near(move, query) || !target.stays_near(step, query))
            break;
        // The least separation that the curvatures foretell, against how wrong they can be over these steps.
        const Vec3 offset = source.ahead(move).position - target.ahead(step).position;
        const double doubt = source.doubt(move) + target.doubt(step) + steering.lean * source.radius();
        if (dot(offset, field.gradient) - doubt > query.margin * length(field.gradient))
            break;
        // Where the shapes curve apart only across a valley, its floor must be reached to judge it, unless the way
        // there changes the curvatures too little.
        if (steering.on_ridge &&
            (iteration > 0 || !query.is_level(-bends.values[0] - change_of_bend(source, move, target, step))))
            break;
        if (source.is_short(move) && target.is_short(step)) {
            source.at = source.ahead(move);
            return settle(source.at.position, target, step, steering, false);
        }
        const double share = source.is_short(move) ? 1 : source.advance(move);
        if (share == 0)
            break;
        const Vec3 followed = field.foot(share * move);
        const Course course = follow(target, followed, query);
        if (course == Course::lost)
            break;
        if (course == Course::extended)
            return settle(source.at.position, target, followed, steering, true);
    }
    return std::nullopt;
}

std::optional<Descent> descend(Tube source, Tube target, const Query& query) {
    Arc &a = source.arc, &b = target.arc;
    double way_a = 0, way_b = 0;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
        const Vec3 offset = b.position - a.position;
        const double distance = length(offset), cosine = dot(a.tangent, b.tangent);
        // Near the centre of its arc, every point of the target is as near as the next, and the foot stays.
        const double stretch = 1 + dot(offset, b.bend), follows = stretch > 0.05 ? 1 / stretch : 0;
        const double foot = -dot(offset, b.tangent) * follows;
        Steering steering;
        steering.lean = follows == 0 ? std::abs(dot(offset, b.tangent)) / distance : 0;
        const double move =
            steering.move(-(dot(offset, a.tangent) + cosine * foot) / distance,
                          (1 - dot(offset, a.bend) - cosine * cosine * follows) / distance, query, source.radius);
        const double step = foot + cosine * follows * move;
        way_a += move;
        way_b += step;
        if (!(std::abs(way_a) < Tube::extent * source.radius && std::abs(way_b) < Tube::extent * target.radius))
            break;
        a = a.advanced(move);
        b = b.advanced(step);
        if (std::abs(move) + std::abs(step) > 1e-4 * source.radius)
            continue;
        if (steering.on_ridge || stretch < -0.05 || steering.lean > most_lean)
            break;
        const double apart = length(b.position - a.position);
        const Vec3 normal = (b.position - a.position) / apart;
        return Descent{
            {a.position + source.radius * normal, normal, apart - source.radius - target.radius, steering.lean},
            0,
            steering.downhill};
    }
    return std::nullopt;
}

} // namespace carom::solids
