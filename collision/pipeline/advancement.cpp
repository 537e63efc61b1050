#include "collision/pipeline/advancement.h"

#include "collision/pipeline/tolerances.h"
#include "collision/solid/contact/solid_pairs.h"

#include <algorithm>

namespace carom {
namespace {

/// No substep is shorter than this share of the shapes' joint thickness. That is far too short to pass through, and it
/// spares the endless small steps that pure advancement takes near a surface. An overshoot is traced back.
constexpr double least_substep = 0.05;
constexpr double most_substeps = 8192;
/// rad. A tumbling body's spin changes as it turns, so its bound holds for a part of a turn only.
constexpr double most_turn = 0.5;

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
            if (spin == 0 || mover.shape.kind() == ShapeKind::sphere)
                return;
            sum.spin = std::max(sum.spin, spin);
            sum.speed += 1.5 * spin * std::min(mover.shape.reach(), apart + other.reach());
        };
        add(a_, at_a_, b_.shape);
        add(b_, at_b_, a_.shape);
        return sum;
    }

    /// Where the separation falls through `level`: Newton's method from the overlapping side, kept in its bracket.
    double trace_back(double clear, double time, Contact contact, double level, double noise) {
        const double speed = length(velocity()) + turning(time - clear).speed;
        double inside = time;
        for (int iteration = 0; iteration < 48 && std::abs(contact.separation - level) > noise; ++iteration) {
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
    const ShapeTable& table_;
    const Mover &a_, &b_;
    MovingPose at_a_, at_b_;
};

/// How long it takes at least to close `gap` at a speed and an acceleration that are upper bounds.
double time_to_close(double gap, double speed, double acceleration) {
    const double root = std::sqrt(speed * speed + 2 * std::max(acceleration, 0.0) * gap);
    if (speed > 0)
        return 2 * gap / (speed + root);
    return acceleration > 0 ? (root - speed) / acceleration : infinity;
}

} // namespace

std::optional<double> time_of_impact(const ShapeTable& table, const Mover& a, const Mover& b, double from, double to) {
    const double size = std::min(a.shape.half_thickness(), b.shape.half_thickness());
    const double reach = std::min(a.shape.reach(), b.shape.reach());
    const double substep = least_substep * std::min(a.shape.half_thickness() + b.shape.half_thickness(), 2 * reach);
    const bool convex = table.convex(a.shape.kind(), b.shape.kind()) || (is_convex(a.shape) && is_convex(b.shape));
    const Vec3 acceleration = b.acceleration - a.acceleration;
    Approach approach(table, a, b);

    double floor = -infinity, clear = from; // The separation was at `floor` or above at the time `clear`.
    for (double time = from;;) {
        approach.go_to(time);
        const double left = to - time, noise = tolerance::noise * size + 1e-15 * approach.magnitude();
        const auto turning = approach.turning(left);
        const double speed = length(approach.velocity()) + turning.speed;
        const auto contact = approach.nearest(left * (speed + 0.5 * left * length(acceleration)));
        if (!contact)
            return std::nullopt;

        floor = std::min(0.0, std::max(floor, contact->separation));
        const double depth = floor - contact->separation;
        if (depth <= noise) {
            clear = time;
        } else if (depth > 3 * noise) {
            const Vec3 velocity = approach.velocity_at(contact->point);
            if (depth > tolerance::skin * size || -dot(velocity, contact->normal) > tolerance::graze * length(velocity))
                return approach.trace_back(clear, time, *contact, floor - 2 * noise, noise);
        }
        if (left <= 0)
            return std::nullopt;

        // Between convex shapes only motion across the plane that parts them can close the gap.
        const double gap = std::max(contact->separation, 0.0);
        const double safe = convex ? time_to_close(gap, turning.speed - dot(approach.velocity(), contact->normal),
                                                   -dot(acceleration, contact->normal))
                                   : time_to_close(gap, speed, length(acceleration));
        const double step = std::max(safe, time_to_close(substep, speed, length(acceleration)));
        time = std::min(to, time + std::max(std::min(step, most_turn / turning.spin), (to - from) / most_substeps));
    }
}

} // namespace carom
