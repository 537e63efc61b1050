#include "physics/solvers/direct/island_contacts.h"

#include "collision/pipeline/advancement.h"
#include "physics/constraints/contact_law.h"

#include <utility>

namespace carom::physics {
namespace {

constexpr double steady_force = 0.05; ///< The share by which a force may change from one substep to the next.
/// The same on a rim, where the force is well off until the slip has been followed.
constexpr double steady_on_rim = 0.5;
constexpr double most_rim_travel = 0.4; ///< The share of its arm by which a point may go round a rim in a substep.
constexpr double most_rocking = 0.5;    ///< rad in a substep, of a face's rocking on a round body.
/// Of their reaches. On anything smaller it rocks slowly enough for the substeps that its size calls for.
constexpr double least_rocking_ratio = 30;

} // namespace

void IslandContacts::reset(Island& island, Members& members) {
    context_ = members.context;
    pairs_ = island.pairs;
    effort_ = solid_tests_ = 0;
    ends_.clear();
    first_holds_.clear();
    for (const ContactPair& link : pairs_) {
        ends_.push_back({members.of(link.pair.a), members.of(link.pair.b)});
        first_holds_.push_back(link.hold);
    }
}

double IslandContacts::least_rate(Poses poses) const {
    double rate = 0;
    for (std::size_t k = 0; k < pairs_.size(); ++k) {
        const ContactPair& link = pairs_[k];
        const Traits &a = traits(link.pair.a), &b = traits(link.pair.b);
        if (!link.held() || a.size + b.size == infinity)
            continue;
        const Kinetics &at_a = poses[ends_[k].a], &at_b = poses[ends_[k].b];
        const auto turning_of = [&](const Traits& body, const Kinetics& at) {
            return may_interlock(a, b) ? length(at.spin) * turning_radius(body.placed(at), at.centre, at.spin)
                                       : body.turning_speed(length(at.spin));
        };
        const double turning = turning_of(a, at_a) + turning_of(b, at_b);
        const bool convex = both_convex(a, b) || context_->shapes.convex(a.shape->kind(), b.shape->kind());
        rate = std::max(rate, 2 * ((convex ? 0 : length(at_b.velocity - at_a.velocity)) + turning) / (a.size + b.size));
        const Traits &small = a.reach < b.reach ? a : b, &large = a.reach < b.reach ? b : a;
        const bool rocks = large.reach > least_rocking_ratio * small.reach && !small.round() &&
                           (large.round() || large.tests == TestClass::convex) && !is_flat_under(large, small);
        if (!rocks && !may_interlock(a, b))
            continue;
        double force = 0;
        std::size_t points = 0;
        for (const Manifold& manifold : context_->state.manifolds_of(link.pair)) {
            force += context_->state.cache_of(link.pair).force_of(manifold);
            points += manifold.count;
        }
        // A face rocks on a round body with a stiffness of the force times that one's radius.
        if (rocks && points < 3 && small.dynamic()) {
            const double weight = context_->state.pull(link.pair) / small.inverse_mass;
            rate = std::max(rate, small.swing_rate(std::max(force, weight) * large.reach) / most_rocking);
        }
        // Linked solids are a chain, whose tension is a stiffness as it is in joints; see IslandJoints::rates.
        if (may_interlock(a, b))
            rate = std::max({rate, a.swing_rate(2 * force * a.reach), b.swing_rate(2 * force * b.reach)});
    }
    return rate;
}

// A key or a step may be far lower than its body is thick. Once a substep has taken it in by more than its height, the
// shortest way out is over the top, and it would slide on.
double IslandContacts::time_to_arrive(Poses poses, double duration) {
    constexpr double overshoot = 0.01, least_sweep = 0.05; // Of the pair's size.
    double soonest = infinity;
    for (std::size_t k = 0; k < pairs_.size(); ++k) {
        const ContactPair& link = pairs_[k];
        const Traits &a = traits(link.pair.a), &b = traits(link.pair.b);
        if (!link.held() || std::max(a.tests, b.tests) != TestClass::freeform || a.round() || b.round() ||
            a.size + b.size == infinity)
            continue;
        const Kinetics &at_a = poses[ends_[k].a], &at_b = poses[ends_[k].b];
        const Vec3& centre = (a.reach < b.reach ? at_a : at_b).centre;
        const double size = size_of(link),
                     sweep = duration * (length(at_b.velocity_at(centre) - at_a.velocity_at(centre)) +
                                         length(at_b.spin - at_a.spin) * std::min(a.reach, b.reach));
        if (sweep < least_sweep * size)
            continue;
        scratch_.clear();
        find_contacts(context_->shapes, a, at_a, b, at_b, sweep, scratch_);
        effort_ += 600 * test_cost(a, b);
        for (const Contact& contact : scratch_)
            if (const double approach = -opening_speed(at_a, at_b, contact);
                approach > 0 && !in_mesh(a, at_a, b, at_b, contact))
                soonest = std::min(soonest, (std::max(contact.separation, 0.0) + overshoot * size) / approach);
    }
    return soonest;
}

double IslandContacts::test_costs() const {
    double sum = 0;
    for (const ContactPair& link : pairs_)
        sum += std::max(1.0, test_cost(traits(link.pair.a), traits(link.pair.b)));
    return sum;
}

void IslandContacts::lock() {
    for (ContactPair& link : pairs_)
        link.hold = link.held() ? ContactPair::Hold::locked : link.hold;
}

double IslandContacts::size_of(const ContactPair& link) const {
    return pair_size(traits(link.pair.a), traits(link.pair.b));
}

/// A resting contact's speed, plus what it can gain in `time`.
double IslandContacts::gentle_speed(const ContactPair& link, const Vec3& normal, double time) const {
    const auto [a, b] = link.pair;
    return rest_speed(context_->state, a, b, normal, link.material.restitution) +
           time * pressing(context_->state, a, b, normal);
}

Row IslandContacts::normal_row(const Point& point) const {
    const auto [a, b] = ends_[point.link];
    Row row = Row::at_point(a, point.arm_a, b, point.arm_b, point.contact.normal);
    row.kind = Row::Kind::inequality;
    row.error = point.contact.separation;
    row.lower = 0;
    return row;
}

/// A costly pair is tested once for each substep in which it moves. Those contacts serve while its end is corrected.
ContactRequest IslandContacts::request(const ContactPair& link, const Kinetics& a, const Kinetics& b,
                                       double substep) const {
    const Traits &first = traits(link.pair.a), &second = traits(link.pair.b);
    // A loaded point that leaves a curved surface along its tangent must still be found.
    const double size = size_of(link), travel = link.held() ? substep * length(b.velocity - a.velocity) : 0;
    const double near = 10 * tolerance::touch * size, margin = near + 0.1 * std::min(travel, size);
    if (!keeps_contacts(first, second))
        return {margin};
    const double sweep = travel + substep * length(b.spin - a.spin) * std::min(first.reach, second.reach);
    const double correction = std::min(0.1 * sweep, tolerance::reuse * size);
    return {near, margin - near + correction, adjusting_ ? 3 * (near + correction) : tolerance::shut * size};
}

void IslandContacts::find(Poses poses, double substep) {
    found_.clear();
    for (std::uint32_t k = 0; k < pairs_.size(); ++k) {
        const ContactPair& link = pairs_[k];
        if (link.hold == ContactPair::Hold::ignored)
            continue;
        const Kinetics &a = poses[ends_[k].a], &b = poses[ends_[k].b];
        scratch_.clear();
        if (recall_contacts(*context_, link.pair, a, b, request(link, a, b, substep), scratch_)) {
            effort_ += 600 * test_cost(traits(link.pair.a), traits(link.pair.b));
            solid_tests_ += solid_test_weight(traits(link.pair.a), traits(link.pair.b));
        }
        for (const Contact& contact : scratch_)
            found_.push_back({k, contact, contact.point - a.centre, contact.point - b.centre});
    }
}

void IslandContacts::match() {
    for (std::size_t k = 0; k < points_.size(); ++k) {
        const Point& point = points_[k];
        const ContactPair& link = pairs_[point.link];
        // A point moves least as seen from the smaller body.
        const auto arm = traits(link.pair.a).reach <= traits(link.pair.b).reach ? &Point::arm_a : &Point::arm_b;
        const auto distance = [&](const Point& from, const Point& to) { return length_squared(to.*arm - from.*arm); };
        Point* nearest = nullptr;
        double least = 0.25 * length_squared(point.*arm) + 0.01 * size_of(link) * size_of(link);
        for (Point& candidate : run_of(found_, point.link, &Point::link))
            if (distance(point, candidate) < least &&
                dot(candidate.contact.normal, point.contact.normal) > like_normal) {
                least = distance(point, candidate);
                nearest = &candidate;
            }
        if (nearest && (nearest->match < 0 || least < distance(points_[nearest->match], *nearest)))
            nearest->match = static_cast<int>(k);
    }
}

bool IslandContacts::starts_active(const Point& point, Poses poses, double substep) const {
    const ContactPair& link = pairs_[point.link];
    const double size = size_of(link), separation = point.contact.separation;
    if (separation > tolerance::touch * size || (!link.held() && separation < -tolerance::touch * size))
        return false;
    if (link.hold >= ContactPair::Hold::landing ||
        deeply_overlapped(traits(link.pair.a), traits(link.pair.b), separation))
        return true;
    const double approach = -opening_speed(poses[ends_[point.link].a], poses[ends_[point.link].b], point.contact);
    const double gentle = gentle_speed(link, point.contact.normal, 0);
    return approach <=
           (separation < -tolerance::touch * size ? gentle : std::min(gentle, 10 * tolerance::shut * size / substep));
}

void IslandContacts::begin(Poses poses, double substep) {
    for (std::size_t k = 0; k < pairs_.size(); ++k)
        pairs_[k].hold = first_holds_[k];
    adjusting_ = false;
    find(poses, substep);
    points_ = found_;
    load_forces();
    std::erase_if(points_, [&](const Point& point) {
        const double approach = -opening_speed(poses[ends_[point.link].a], poses[ends_[point.link].b], point.contact);
        const double error = tolerance::shut * size_of(pairs_[point.link]) / context_->state.settings.step;
        const bool loaded =
            point.force > 0 && approach <= error + gentle_speed(pairs_[point.link], point.contact.normal, substep);
        return !loaded && !starts_active(point, poses, substep);
    });
    for (std::uint32_t k = 0; k < pairs_.size(); ++k) {
        ContactPair& link = pairs_[k];
        // The wide solver may have held a pair that is apart and closing fast. A substep could take it right through.
        const double travel = substep * length(poses[ends_[k].b].velocity - poses[ends_[k].a].velocity);
        if (link.hold == ContactPair::Hold::resting &&
            2 * travel > traits(link.pair.a).size + traits(link.pair.b).size &&
            run_of(points_, k, &Point::link).empty())
            link.hold = ContactPair::Hold::ignored;
        else if (link.hold == ContactPair::Hold::landing)
            link.hold = ContactPair::Hold::resting;
    }
    settled_ = points_.size();
}

void IslandContacts::add_point_rows(RowSolver& solver, Point& point, double kick, double substep) const {
    const ContactPair& link = pairs_[point.link];
    const double size = size_of(link), gap = point.contact.separation;
    Row row = normal_row(point);
    row.impulse = point.force * kick;
    // With no substep to follow, a point that bears a force or touches must simply not approach.
    if (substep > 0)
        row.target = gap > tolerance::shut * size ? -gap / substep : 0;
    else if (point.force == 0 && gap > tolerance::touch * size)
        row.upper = 0;
    point.row = static_cast<int>(solver.rows.size());
    solver.add(row);
    if (link.material.friction > 0)
        solver.add_friction(point.row, point.arm_a, point.arm_b, link.material.friction, point.friction * kick);
    for (int axis = 0; axis < 3 && link.material.rolling_friction > 0; ++axis) {
        Row rolling = Row::about(row.a, row.b, Mat3{1}[axis]);
        rolling.impulse = point.torque[axis] * kick;
        rolling.width = 3 - axis;
        rolling.bounded_by = point.row;
        rolling.coefficient =
            link.material.rolling_friction *
            rolling_radius(traits(link.pair.a), point.arm_a, traits(link.pair.b), point.arm_b, point.contact.normal);
        solver.add(rolling);
    }
}

void IslandContacts::add_rows(RowSolver& solver, double kick, double substep) {
    for (Point& point : points_)
        add_point_rows(solver, point, kick, substep);
}

// This is the position half of RATTLE: the force acts along the normal at the start, and is whatever puts the point on
// the surface at the end. A ball in a bowl then keeps its energy, where merely cancelling its approach would drain it.
bool IslandContacts::follow_curvature(RowSolver& solver, const Point& end, const Vec3& end_velocity,
                                      double substep) const {
    const Point& start = points_[end.match];
    Row& row = solver.rows[start.row];
    const double speed = solver.speed(row), floor = std::min(start.contact.separation, 0.0);
    // Curvature can explain only so much of a change in separation. The rest is a wrong match or a rough surface.
    const double plausible = substep * std::abs(dot(end_velocity, end.contact.normal) - speed);
    const double straight = start.contact.separation + substep * speed;
    const double miss = straight + std::clamp(end.contact.separation - straight, -plausible, plausible) - floor;
    const double allowed = 2 * tolerance::shut * size_of(pairs_[end.link]);
    if (miss >= -allowed && (miss <= allowed || row.impulse == 0))
        return false;
    row.target = speed - miss / substep;
    return true;
}

// A substep's velocities are those of its middle, so it is there that the slip must vanish. Taken at the start, as the
// rows are, it would send a ball on a turntable into a spiral.
bool IslandContacts::follow_slip(RowSolver& solver, const Point& end, const Vec3& end_velocity, double kick,
                                 double substep) const {
    const Point& start = points_[end.match];
    const ContactPair& link = pairs_[end.link];
    if (link.material.friction == 0 || solver.rows[start.row].impulse == 0)
        return false;
    const bool rimless = std::max(traits(link.pair.a).tests, traits(link.pair.b).tests) == TestClass::primitive;
    const double steady = rimless ? steady_force : steady_on_rim;
    // The work that this takes is given back only if the force is steady, which that of a passing knock is not.
    // How a face shares it among its corners is not determined, and says nothing.
    double before = 0, now = 0;
    auto point = points_.begin() + end.match;
    while (point != points_.begin() && std::prev(point)->link == end.link)
        --point;
    for (; point != points_.end() && point->link == end.link; ++point)
        if (dot(point->contact.normal, start.contact.normal) > one_face) {
            before += point->force * kick;
            now += solver.rows[point->row].impulse;
        }
    if (std::abs(now - before) > steady * before)
        return false;
    const auto [a, b] = ends_[end.link];
    const RowBody &body_a = solver.bodies[a], &body_b = solver.bodies[b];
    // A point that has jumped is another point, and says nothing of how the slip changes.
    const double size = size_of(link),
                 shift = std::min(length(end.arm_a - start.arm_a), length(end.arm_b - start.arm_b));
    const double pace = length(body_b.velocity - body_a.velocity) +
                        (length(body_a.spin) + length(body_b.spin)) * std::min(length(end.arm_a), length(end.arm_b));
    // On a rim that lies nearly flat, though, it runs round much faster than anything moves.
    const double round_a_rim = rimless ? 0 : most_rim_travel * std::min(length(end.arm_a), length(end.arm_b));
    if (shift > std::max(2 * substep * pace, round_a_rim))
        return false;
    bool changed = false;
    for (Row& row : std::span{solver.rows}.subspan(start.row + 1, 2)) {
        const Vec3 tangent = row.linear - end.contact.normal * dot(row.linear, end.contact.normal);
        const double target = 0.5 * (solver.speed(row) - dot(end_velocity, tangent));
        if (std::abs(target - row.target) * substep > 2 * tolerance::shut * size) {
            row.target = target;
            changed = true;
        }
    }
    return changed;
}

bool IslandContacts::meshes(const RowSolver& solver, const Point& end) const {
    const auto [first, second] = pairs_[end.link].pair;
    const RowBody &a = solver.bodies[ends_[end.link].a], &b = solver.bodies[ends_[end.link].b];
    return in_mesh(traits(first), traits(second),
                   b.velocity + cross(b.spin, end.arm_b) - a.velocity - cross(a.spin, end.arm_a), b.spin - a.spin,
                   std::min(length(end.arm_a), length(end.arm_b)), end.contact.normal);
}

void IslandContacts::meet(RowSolver& solver, const Point& end, double kick, double substep, bool may_adjust,
                          Outlook& outlook) {
    ContactPair& link = pairs_[end.link];
    const double size = size_of(link), depth = -end.contact.separation;
    if (depth <= tolerance::shut * size || link.hold == ContactPair::Hold::ignored)
        return;
    const double approach = -solver.speed(normal_row(end));
    const double gentle = gentle_speed(link, end.contact.normal, kick + substep);
    if (!link.held() && (approach > gentle || depth > substep * gentle + tolerance::touch * size)) {
        link.hold = ContactPair::Hold::ignored;
    } else if (approach > gentle && link.hold != ContactPair::Hold::locked && !meshes(solver, end) &&
               !deeply_overlapped(traits(link.pair.a), traits(link.pair.b), substep * approach - depth)) {
        const double excess = depth - 4 * tolerance::shut * size;
        const double share =
            excess < 20 * tolerance::shut * size ? 1 : std::max(0.0, 1 - excess / (substep * approach));
        if (!outlook.strike || share < outlook.share)
            outlook = {outlook.changed, link.pair, share};
    } else if (may_adjust) {
        Point& point = points_.emplace_back(end);
        point.contact.separation += substep * approach;
        // The impulse acts at the substep's start, and both arms must end at one point then, or it would add a torque.
        const Vec3 slide =
            substep * (solver.bodies[ends_[end.link].b].velocity - solver.bodies[ends_[end.link].a].velocity);
        const Traits &a = traits(link.pair.a), &b = traits(link.pair.b);
        if (!b.round() && (a.round() || a.reach <= b.reach))
            point.arm_b += slide;
        else if (!a.round())
            point.arm_a -= slide;
        add_point_rows(solver, point, kick, substep);
        outlook.changed = true;
    }
}

IslandContacts::Outlook IslandContacts::look_ahead(RowSolver& solver, Poses ends, double kick, double substep,
                                                   bool may_adjust) {
    find(ends, substep);
    adjusting_ = true;
    match();
    Outlook outlook;
    for (const Point& end : found_) {
        if (end.match < 0 || tips_elsewhere(solver, end, substep)) {
            meet(solver, end, kick, substep, may_adjust, outlook);
        } else if (may_adjust) {
            // The spin of a body that is no ball changes as it turns, so this is not the solver's.
            const Vec3 velocity = ends[ends_[end.link].b].velocity_at(end.contact.point) -
                                  ends[ends_[end.link].a].velocity_at(end.contact.point);
            const bool curved = follow_curvature(solver, end, velocity, substep),
                       slips = follow_slip(solver, end, velocity, kick, substep);
            outlook.changed = outlook.changed || curved || slips;
        }
    }
    return outlook;
}

void IslandContacts::read_forces(const RowSolver& solver, double kick) {
    for (Point& point : points_) {
        const Material& material = pairs_[point.link].material;
        const Row* row = &solver.rows[point.row];
        point.force = row->impulse / kick;
        if (material.friction > 0) {
            point.friction = (row[1].linear * row[1].impulse + row[2].linear * row[2].impulse) / kick;
            row += 2;
        }
        if (material.rolling_friction > 0)
            point.torque = Vec3{row[1].impulse, row[2].impulse, row[3].impulse} / kick;
    }
}

void IslandContacts::commit(const RowSolver& solver, Poses poses, double substep) {
    for (std::size_t k = 0; k < points_.size(); ++k)
        if (solver.rows[points_[k].row].impulse > 0)
            find_on_rim(k, poses);
    next_.clear();
    for (Point point : found_) {
        const Point* before = point.match < 0 ? nullptr : &points_[point.match];
        point.match = -1;
        if (before && solver.rows[before->row].impulse > 0) {
            point.force = before->force;
            point.friction = before->friction;
            point.torque = before->torque;
            pairs_[point.link].hold = std::max(pairs_[point.link].hold, ContactPair::Hold::resting);
            next_.push_back(point);
        } else if (starts_active(point, poses, substep)) {
            next_.push_back(point);
        }
    }
    std::swap(points_, next_);
    settled_ = points_.size();
}

bool IslandContacts::overlapping() const {
    return std::ranges::any_of(found_, [&](const Point& point) {
        const ContactPair& link = pairs_[point.link];
        return link.held() && point.contact.separation < -4 * tolerance::shut * size_of(link);
    });
}

bool IslandContacts::has_close_fit() const {
    for (std::uint32_t k = 0; k < pairs_.size(); ++k)
        if (may_interlock(traits(pairs_[k].pair.a), traits(pairs_[k].pair.b)) &&
            is_close_fit(run_of(found_, k, &Point::link).size()))
            return true;
    return false;
}

void IslandContacts::add_overlap_rows(std::vector<Row>& rows) const {
    for (const Point& point : found_)
        if (pairs_[point.link].held())
            rows.push_back(normal_row(point));
}

} // namespace carom::physics
