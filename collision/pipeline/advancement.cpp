#include "collision/pipeline/advancement.h"

#include "collision/pipeline/tolerances.h"
#include "collision/solid/contact/solid_pairs.h"

#include <algorithm>

namespace carom {
namespace {

/// Near each other, shapes go no farther at once than this share of their joint thickness, which is too little to pass
/// through. An overshoot is traced back.
constexpr double most_travel = 0.5;
constexpr double coarse_travel = 0.1; ///< Of that, where grazes do not matter.
/// The first advances may be as short as they like. Later ones get through in this many.
constexpr int free_advances = 200, most_advances = 8192;
/// rad. A tumbling body's spin changes as it turns, so its bound holds for a part of a turn only.
constexpr double most_turn = 0.5;
/// rad. Near each other, shapes turn too little at once to bring down a corner that gave no contact.
constexpr double most_near_turn = 0.1;

/// How long it takes at least to close `gap` at a speed and an acceleration that are upper bounds.
double time_to_close(double gap, double speed, double acceleration) {
    const double root = std::sqrt(speed * speed + 2 * std::max(acceleration, 0.0) * gap);
    if (speed > 0)
        return 2 * gap / (speed + root);
    return acceleration > 0 ? (root - speed) / acceleration : infinity;
}

class Approach {
public:
    Approach(const ShapeTable& table, const Mover& a, const Mover& b) : table_(table), a_(a), b_(b) {}

    void go_to(double time) {
        at_a_ = a_.at(time);
        at_b_ = b_.at(time);
    }
    std::optional<Contact> nearest(double limit) const {
        return table_.nearest({a_.shape, at_a_.pose}, {b_.shape, at_b_.pose}, limit);
    }
    /// The nearest of the contacts within `margin`, which are kept for time_to_sink().
    std::optional<Contact> survey(double margin, const Vec3& hint) {
        near_.clear();
        table_.contacts({a_.shape, at_a_.pose}, {b_.shape, at_b_.pose}, margin, hint, near_);
        if (near_.empty())
            return std::nullopt;
        return *std::ranges::min_element(near_, {}, &Contact::separation);
    }
    void include(const Contact& contact) { near_.push_back(contact); }
    /// The least time in which one of those can go down to `level`. Its own tangent plane bounds each, however fast the
    /// shapes slide along it.
    double time_to_sink(double level) const {
        const Vec3 acceleration = b_.acceleration - a_.acceleration;
        const double spin_a = turns(a_) ? length(at_a_.spin) : 0, spin_b = turns(b_) ? length(at_b_.spin) : 0;
        const auto swerve = [](const Mover& mover, double spin, const Vec3& arm) {
            return turns(mover) ? (spin * spin + mover.spin_change) * length(arm) : 0;
        };
        double least = infinity;
        for (const Contact& contact : near_) {
            const Vec3 slip = velocity_at(contact.point);
            const double closing = swerve(a_, spin_a, contact.point - at_a_.centre) +
                                   swerve(b_, spin_b, contact.point - at_b_.centre) +
                                   2 * std::max(spin_a, spin_b) * length(slip) - dot(acceleration, contact.normal);
            least = std::min(least, time_to_close(std::max(contact.separation - level, 0.0),
                                                  tilt(contact) * length(slip) - dot(slip, contact.normal), closing));
        }
        return least;
    }
    Vec3 velocity() const { return at_b_.velocity - at_a_.velocity; }
    Vec3 velocity_at(const Vec3& point) const { return at_b_.velocity_at(point) - at_a_.velocity_at(point); }
    double magnitude() const { return length(at_a_.centre); }

    struct Turning {
        double spin = 0;  ///< rad/s, the greater of the two.
        double speed = 0; ///< m/s, a bound on what spin adds to the approach.
    };
    Turning turning(double duration) const {
        const double apart = length(at_b_.centre - at_a_.centre) + duration * length(velocity());
        Turning sum;
        const auto add = [&](const Mover& mover, const MovingPose& moment, const Shape& other) {
            const double spin = length(moment.spin) + duration * mover.spin_change;
            if (spin == 0 || !turns(mover))
                return;
            const double arm = std::min(mover.shape.reach(), apart + other.reach());
            sum.spin = std::max(sum.spin, spin);
            sum.speed += 1.5 * spin * arm;
        };
        add(a_, at_a_, b_.shape);
        add(b_, at_b_, a_.shape);
        return sum;
    }

    /// How long near shapes may go on at once, if their surfaces are to pass each other by no more than `way`.
    double time_to_go(double way, double most_speed, double spin) const {
        const auto of = [](const Mover& mover, const MovingPose& moment) {
            return turns(mover) && moment.spin != Vec3{0}
                       ? length(moment.spin) * turning_radius({mover.shape, moment.pose}, moment.centre, moment.spin)
                       : 0;
        };
        const double speed = std::min(most_speed, length(velocity()) + of(a_, at_a_) + of(b_, at_b_));
        return std::min(time_to_close(way, speed, length(b_.acceleration - a_.acceleration)), most_near_turn / spin);
    }

    /// Where the separation falls through `level`: Newton's method from the overlapping side, kept in its bracket.
    double trace_back(double clear, double time, Contact contact, double level, double noise) {
        const double speed = length(velocity()) + turning(time - clear).speed;
        const double most_speed = 4 * (speed + (time - clear) * length(b_.acceleration - a_.acceleration));
        double inside = time;
        for (int iteration = 0; iteration < 48 && std::abs(contact.separation - level) > noise; ++iteration) {
            // The separation of overlapping solids jumps where another way out is found, and then never is at the
            // level.
            if (contact.separation < infinity && std::abs(contact.separation - level) > most_speed * (inside - clear))
                break;
            const double rate = dot(velocity_at(contact.point), contact.normal);
            const double newton = time - (contact.separation - level) / rate;
            const bool trusted = rate < 0 && newton > clear && newton < inside && iteration % 6 != 5;
            const double next = trusted ? newton : 0.5 * (clear + inside);
            // Knowing about how far apart the shapes can be saves most of the search of a solid's surface.
            const double limit = std::abs(contact.separation) + 2 * speed * std::abs(next - time);
            time = next;
            go_to(time);
            contact = nearest(limit).value_or(Contact{Vec3{0}, Vec3{0}, infinity});
            (contact.separation < level ? inside : clear) = time;
        }
        return std::abs(contact.separation - level) <= noise ? time : inside;
    }

private:
    /// Of the manifold that a point belongs to. A point where a tilted face is cut off by an edge slides down it.
    double tilt(const Contact& contact) const {
        double steepest = 0;
        for (const Contact& other : near_)
            if (other.normal == contact.normal && other.separation > contact.separation)
                steepest =
                    std::max(steepest, (other.separation - contact.separation) / length(other.point - contact.point));
        return std::min(steepest, 1.0);
    }
    static bool turns(const Mover& mover) { return mover.shape.kind() != ShapeKind::sphere; }

    const ShapeTable& table_;
    const Mover &a_, &b_;
    MovingPose at_a_, at_b_;
    std::vector<Contact> near_;
};

} // namespace

double turning_radius(const Placed& placed, const Vec3& centre, const Vec3& spin) {
    if (spin == Vec3{0} || placed.shape.reach() == infinity)
        return placed.shape.reach();
    // The shape's box is tightest about its own axes, so it is turned no more than brings the spin onto one of them.
    const Vec3 own = normalize(conjugate(placed.pose.orientation) * spin), size = abs(own);
    const int along = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    Vec3 axis{0};
    axis[along] = std::copysign(1.0, own[along]);
    const Quat turn{own, axis};
    const Aabb box = placed.shape.bounds({-(turn * placed.pose.to_local(centre)), turn});
    return std::min(placed.shape.reach(), length(glm::max(-box.min, box.max) * (1.0 - abs(axis))));
}

std::optional<double> time_of_impact(const ShapeTable& table, const Mover& a, const Mover& b, double from, double to) {
    const double size = std::min(a.shape.half_thickness(), b.shape.half_thickness());
    const double reach = std::min(a.shape.reach(), b.shape.reach());
    const double stride = most_travel * std::min(a.shape.half_thickness() + b.shape.half_thickness(), 2 * reach);
    const bool convex = table.convex(a.shape.kind(), b.shape.kind()) || (is_convex(a.shape) && is_convex(b.shape));
    const Vec3 acceleration = b.acceleration - a.acceleration;
    Approach approach(table, a, b);

    double floor = -infinity, clear = from; // The separation was at `floor` or above at the time `clear`.
    bool near = false;
    Vec3 normal{0};
    for (double time = from, count = 0;; ++count) {
        approach.go_to(time);
        const double left = to - time, noise = tolerance::noise * size + 1e-15 * approach.magnitude();
        const auto turning = approach.turning(left);
        const double speed = length(approach.velocity()) + turning.speed;
        const double range = left * (speed + 0.5 * left * length(acceleration)), margin = std::min(range, stride);
        std::optional<Contact> contact = near ? approach.survey(margin, normal) : std::nullopt;
        const bool surveyed = contact.has_value();
        if (!surveyed && (!near || range > margin))
            contact = approach.nearest(range);
        if (!contact)
            return std::nullopt;

        normal = contact->normal;
        floor = std::min(0.0, std::max(floor, contact->separation));
        const double depth = floor - contact->separation;
        if (depth <= noise) {
            clear = time;
        } else if (depth > 3 * noise) {
            const Vec3 velocity = approach.velocity_at(contact->point);
            if (depth > tolerance::skin * size || -dot(velocity, contact->normal) > tolerance::graze * length(velocity))
                return approach.trace_back(clear, time, *contact, floor - 2 * noise,
                                           floor < -tolerance::skin * size ? std::min(-0.01 * floor, 0.1 * depth)
                                                                           : noise);
        }
        if (left <= 0)
            return std::nullopt;

        // Between convex shapes only motion across the plane that parts them can close the gap.
        const double gap = std::max(contact->separation, 0.0);
        const double safe = convex ? time_to_close(gap, turning.speed - dot(approach.velocity(), contact->normal),
                                                   -dot(acceleration, contact->normal))
                                   : time_to_close(gap, speed, length(acceleration));
        double step = std::min(safe, most_turn / turning.spin);
        if (step >= left)
            return std::nullopt;
        // Where no graze is to be caught, the shapes are only looked at often enough to catch them sinking in.
        const bool coarse = a.rough || b.rough || floor < -tolerance::skin * size;
        if (coarse)
            step = std::max(step, std::min(time_to_close(coarse_travel * stride, speed, length(acceleration)),
                                           most_turn / turning.spin));
        near = false;
        if (const double longest = coarse && convex ? 0 : approach.time_to_go(stride, speed, turning.spin);
            step < 0.5 * longest) {
            if (!surveyed)
                approach.survey(margin, normal);
            approach.include(*contact);
            step = std::max(step, std::min(longest, approach.time_to_sink(floor - 1.02 * tolerance::skin * size)));
            near =
                !convex; // The manifold of two convex shapes may leave out their nearest point, which is quick to find.
        }
        time = std::min(to, time + std::max(step, (to - from) * (count < free_advances ? 1e-9 : 1.0 / most_advances)));
    }
}

} // namespace carom
