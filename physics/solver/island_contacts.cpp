#include "physics/solver/island_contacts.h"

#include "physics/contact/contact_law.h"

namespace carom {
namespace {

constexpr double like_normal = 0.8; ///< The cosine above which a point may be the continuation of another.

} // namespace

IslandContacts::IslandContacts(Stage& stage, Island& island, Members& members) : stage_(stage), links_(island.links) {
    for (const Link& link : links_)
        ends_.push_back({members.of(link.pair.a), members.of(link.pair.b)});
}

double IslandContacts::size_of(const Link& link) const {
    return pair_size(traits(link.pair.a), traits(link.pair.b));
}

/// A resting contact's speed, plus what it can gain in `time`.
double IslandContacts::gentle_speed(const Link& link, const Vec3& normal, double time) const {
    const auto [a, b] = link.pair;
    return rest_speed(stage_.state, a, b, normal, link.material.restitution) +
           time * pressing(stage_.state, a, b, normal);
}

Row IslandContacts::normal_row(const Point& point) const {
    const auto [a, b] = ends_[point.link];
    Row row = Row::at_point(a, point.arm_a, b, point.arm_b, point.contact.normal);
    row.kind = Row::Kind::inequality;
    row.error = point.contact.separation;
    row.lower = 0;
    return row;
}

void IslandContacts::find(Poses poses, double stride) {
    found_.clear();
    for (std::uint32_t k = 0; k < links_.size(); ++k) {
        const Link& link = links_[k];
        if (link.hold == Link::Hold::ignored)
            continue;
        const Kinetics &a = poses[ends_[k].a], &b = poses[ends_[k].b];
        // A loaded point that leaves a curved surface along its tangent must still be found.
        const double size = size_of(link), travel = link.held() ? stride * length(b.velocity - a.velocity) : 0;
        const double margin = 10 * tolerance::touch * size + 0.1 * std::min(travel, size);
        effort_ += 600 * test_cost(traits(link.pair.a), traits(link.pair.b));
        scratch_.clear();
        find_contacts(stage_.shapes, traits(link.pair.a), a, traits(link.pair.b), b, margin, scratch_);
        for (const Contact& contact : scratch_)
            found_.push_back({k, contact, contact.point - a.centre, contact.point - b.centre});
    }
}

void IslandContacts::match() {
    for (std::size_t k = 0; k < points_.size(); ++k) {
        const Point& point = points_[k];
        const Link& link = links_[point.link];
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

bool IslandContacts::starts_active(const Point& point, Poses poses, double stride) const {
    const Link& link = links_[point.link];
    const double size = size_of(link), separation = point.contact.separation;
    if (separation > tolerance::touch * size || (!link.held() && separation < -tolerance::touch * size))
        return false;
    if (link.hold >= Link::Hold::landing || deeply_overlapped(traits(link.pair.a), traits(link.pair.b), separation))
        return true;
    const double approach = -opening_speed(poses[ends_[point.link].a], poses[ends_[point.link].b], point.contact);
    const double gentle = gentle_speed(link, point.contact.normal, 0);
    return approach <=
           (separation < -tolerance::touch * size ? gentle : std::min(gentle, 10 * tolerance::shut * size / stride));
}

void IslandContacts::begin(Poses poses, double stride) {
    find(poses, stride);
    points_ = found_;
    load_forces();
    std::erase_if(points_, [&](const Point& point) {
        const double approach = -opening_speed(poses[ends_[point.link].a], poses[ends_[point.link].b], point.contact);
        const bool loaded =
            point.force > 0 && approach <= gentle_speed(links_[point.link], point.contact.normal, stride);
        return !loaded && !starts_active(point, poses, stride);
    });
    for (std::uint32_t k = 0; k < links_.size(); ++k) {
        Link& link = links_[k];
        // The wide solver may have held a pair that is apart and closing fast. A stride could take it right through.
        const double travel = stride * length(poses[ends_[k].b].velocity - poses[ends_[k].a].velocity);
        if (link.hold == Link::Hold::resting && 2 * travel > traits(link.pair.a).size + traits(link.pair.b).size &&
            run_of(points_, k, &Point::link).empty())
            link.hold = Link::Hold::ignored;
        else if (link.hold == Link::Hold::landing)
            link.hold = Link::Hold::resting;
    }
    settled_ = points_.size();
}

void IslandContacts::add_point_rows(RowSolver& solver, Point& point, double kick, double stride) const {
    const Link& link = links_[point.link];
    const double size = size_of(link), gap = point.contact.separation;
    Row row = normal_row(point);
    row.impulse = point.force * kick;
    // With no stride to follow, a point that bears a force or touches must simply not approach.
    if (stride > 0)
        row.target = gap > tolerance::shut * size ? -gap / stride : 0;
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
        rolling.coefficient = link.material.rolling_friction * rolling_radius(traits(link.pair.a), length(point.arm_a),
                                                                              traits(link.pair.b), length(point.arm_b));
        solver.add(rolling);
    }
}

void IslandContacts::add_rows(RowSolver& solver, double kick, double stride) {
    for (Point& point : points_)
        add_point_rows(solver, point, kick, stride);
}

// This is the position half of RATTLE: the force acts along the normal at the start, and is whatever puts the point on
// the surface at the end. A ball in a bowl then keeps its energy, where merely cancelling its approach would drain it.
bool IslandContacts::follow_curvature(RowSolver& solver, const Point& end, double stride) const {
    const Point& start = points_[end.match];
    Row& row = solver.rows[start.row];
    const double speed = solver.speed(row), floor = std::min(start.contact.separation, 0.0);
    // Curvature can explain only so much of a change in separation. The rest is a wrong match or a rough surface.
    const double plausible = stride * std::abs(solver.speed(normal_row(end)) - speed);
    const double straight = start.contact.separation + stride * speed;
    const double miss = straight + std::clamp(end.contact.separation - straight, -plausible, plausible) - floor;
    const double allowed = 2 * tolerance::shut * size_of(links_[end.link]);
    if (miss >= -allowed && (miss <= allowed || row.impulse == 0))
        return false;
    row.target = speed - miss / stride;
    return true;
}

void IslandContacts::meet(RowSolver& solver, const Point& end, double kick, double stride, bool may_adjust,
                          Outlook& outlook) {
    Link& link = links_[end.link];
    const double size = size_of(link), depth = -end.contact.separation;
    if (depth <= tolerance::shut * size || link.hold == Link::Hold::ignored)
        return;
    const double approach = -solver.speed(normal_row(end));
    const double gentle = gentle_speed(link, end.contact.normal, kick + stride);
    if (!link.held() && (approach > gentle || depth > stride * gentle + tolerance::touch * size)) {
        link.hold = Link::Hold::ignored;
    } else if (approach > gentle && link.hold != Link::Hold::locked &&
               !deeply_overlapped(traits(link.pair.a), traits(link.pair.b), stride * approach - depth)) {
        const double excess = depth - 4 * tolerance::shut * size;
        const double share = excess < 20 * tolerance::shut * size ? 1 : std::max(0.0, 1 - excess / (stride * approach));
        if (!outlook.strike || share < outlook.share)
            outlook = {outlook.changed, link.pair, share};
    } else if (may_adjust) {
        Point& point = points_.emplace_back(end);
        point.contact.separation += stride * approach;
        // The impulse acts at the stride's start, and both arms must end at one point then, or it would add a torque.
        const Vec3 slide =
            stride * (solver.bodies[ends_[end.link].b].velocity - solver.bodies[ends_[end.link].a].velocity);
        const Traits &a = traits(link.pair.a), &b = traits(link.pair.b);
        if (!b.round() && (a.round() || a.reach <= b.reach))
            point.arm_b += slide;
        else if (!a.round())
            point.arm_a -= slide;
        add_point_rows(solver, point, kick, stride);
        outlook.changed = true;
    }
}

IslandContacts::Outlook IslandContacts::look_ahead(RowSolver& solver, Poses ends, double kick, double stride,
                                                   bool may_adjust) {
    find(ends, stride);
    match();
    Outlook outlook;
    for (const Point& end : found_) {
        if (end.match < 0)
            meet(solver, end, kick, stride, may_adjust, outlook);
        else if (may_adjust && follow_curvature(solver, end, stride))
            outlook.changed = true;
    }
    return outlook;
}

void IslandContacts::read_forces(const RowSolver& solver, double kick) {
    for (Point& point : points_) {
        const Material& material = links_[point.link].material;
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

void IslandContacts::commit(const RowSolver& solver, Poses poses, double stride) {
    std::vector<Point> next;
    next.reserve(found_.size());
    for (Point point : found_) {
        const Point* before = point.match < 0 ? nullptr : &points_[point.match];
        point.match = -1;
        if (before && solver.rows[before->row].impulse > 0) {
            point.force = before->force;
            point.friction = before->friction;
            point.torque = before->torque;
            links_[point.link].hold = std::max(links_[point.link].hold, Link::Hold::resting);
            next.push_back(point);
        } else if (starts_active(point, poses, stride)) {
            next.push_back(point);
        }
    }
    points_ = std::move(next);
    settled_ = points_.size();
}

bool IslandContacts::add_overlap_rows(std::vector<Row>& rows) const {
    bool any = false;
    for (const Point& point : found_)
        if (const Link& link = links_[point.link]; link.held()) {
            rows.push_back(normal_row(point));
            any = any || point.contact.separation < -4 * tolerance::shut * size_of(link);
        }
    return any;
}

std::span<Patch> IslandContacts::cached(const Link& link) const {
    return run_of(stage_.state.contacts[link.pair.a / chunk_size].patches, link.pair, &Patch::pair);
}

std::pair<Patch*, CachedPoint*> IslandContacts::nearest_cached(const Point& point) const {
    const Link& link = links_[point.link];
    const bool from_a = traits(link.pair.a).reach <= traits(link.pair.b).reach;
    std::pair<Patch*, CachedPoint*> nearest{};
    double least = infinity;
    for (Patch& patch : cached(link))
        for (CachedPoint& candidate : stage_.state.contacts[link.pair.a / chunk_size].points_of(patch)) {
            const double distance =
                length_squared(from_a ? point.arm_a - Vec3{candidate.arm_a} : point.arm_b - Vec3{candidate.arm_b});
            if (distance < least && dot(Vec3{patch.normal}, point.contact.normal) > like_normal) {
                least = distance;
                nearest = {&patch, &candidate};
            }
        }
    return nearest;
}

// A patch has one friction force and one torque. Its points share them by their normal forces.
void IslandContacts::load_forces() {
    std::vector<const CachedPoint*> taken;
    for (Point& point : points_) {
        const auto [patch, source] = nearest_cached(point);
        if (!source || source->force == 0 || std::ranges::find(taken, source) != taken.end())
            continue;
        taken.push_back(source);
        const double share = source->force / stage_.state.contacts[patch->pair.a / chunk_size].force_of(*patch);
        point.force = source->force;
        point.friction = Vec3{patch->friction} * share;
        point.torque = Vec3{patch->torque} * share;
    }
}

void IslandContacts::store_forces() {
    for (const Link& link : links_)
        for (Patch& patch : cached(link))
            stage_.state.contacts[link.pair.a / chunk_size].unload(patch);
    for (const Point& point : points_)
        if (const auto [patch, target] = nearest_cached(point); target) {
            target->force += static_cast<float>(point.force);
            patch->friction += Vec3f{point.friction};
            patch->torque += Vec3f{point.torque};
        }
}

} // namespace carom
