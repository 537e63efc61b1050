#include "collision/shapes/compound.h"

#include <carom/error.h>
#include <carom/shape_table.h>

#include <algorithm>
#include <string>

namespace carom {
namespace {

std::size_t slot(ShapeKind kind) {
    if (kind >= ShapeKind::count)
        throw Error("a shape kind must be below ShapeKind::count");
    return static_cast<std::size_t>(kind);
}

std::string name_of(ShapeKind kind) {
    using enum ShapeKind;
    constexpr std::pair<ShapeKind, const char*> names[]{{sphere, "sphere"},     {box, "box"},   {plane, "plane"},
                                                        {solid, "solid"},       {cone, "cone"}, {capsule, "capsule"},
                                                        {cylinder, "cylinder"}, {hull, "hull"}};
    for (const auto& [known, name] : names)
        if (known == kind)
            return name;
    return "first_custom + " + std::to_string(static_cast<int>(kind) - static_cast<int>(first_custom));
}

bool has_compound(const Placed& a, const Placed& b) {
    return a.shape.kind() == ShapeKind::compound || b.shape.kind() == ShapeKind::compound;
}

/// Calls `test` with the pair, but for each piece of a compound that may be within `range` in that compound's place.
/// The test may lower the range.
template <class Test>
void for_near_pieces(const Placed& a, const Placed& b, const double& range, const Test& test) {
    const bool of_a = a.shape.kind() == ShapeKind::compound &&
                      (b.shape.kind() != ShapeKind::compound || a.shape.reach() >= b.shape.reach());
    const Placed &whole = of_a ? a : b, &other = of_a ? b : a;
    const auto& compound = static_cast<const Compound&>(whole.shape);
    const Aabb bounds = other.shape.bounds(whole.pose.to_local(other.pose));
    compound.tree().search([&](const Aabb& box) { return box.grown(std::max(range, 0.0)).overlaps(bounds); },
                           [&](std::uint32_t index) {
                               const Placed piece = placed_piece(compound.pieces()[index], whole.pose);
                               test(of_a ? piece : other, of_a ? other : piece);
                           });
}

bool meets_box(const Ray& ray, const Aabb& box, double limit) {
    double enter = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double to_min = box.min[axis] - ray.origin[axis], to_max = box.max[axis] - ray.origin[axis];
        if (const double rate = ray.direction[axis]; rate != 0) {
            enter = std::max(enter, std::min(to_min / rate, to_max / rate));
            limit = std::min(limit, std::max(to_min / rate, to_max / rate));
        } else if (to_min > 0 || to_max < 0) {
            return false;
        }
    }
    return enter <= limit;
}

} // namespace

void ShapeTable::add(ShapeKind a, ShapeKind b, const PairTests& tests) {
    pairs_[slot(b)][slot(a)] = {tests, true};
    pairs_[slot(a)][slot(b)] = {tests, false};
}

void ShapeTable::add(ShapeKind kind, RayTest test) {
    rays_[slot(kind)] = test;
}

const ShapeTable::Entry& ShapeTable::required(ShapeKind a, ShapeKind b) const {
    const Entry& found = pairs_[slot(a)][slot(b)];
    if (!found.tests.contacts)
        throw Error("the shape table has no test between the kinds " + name_of(a) + " and " + name_of(b));
    return found;
}

void ShapeTable::contacts(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) const {
    contacts(a, b, margin, Vec3{0}, out);
}

void ShapeTable::contacts(const Placed& a, const Placed& b, double margin, const Vec3& hint,
                          std::vector<Contact>& out) const {
    if (has_compound(a, b))
        return for_near_pieces(a, b, margin, [&](const Placed& p, const Placed& q) { contacts(p, q, margin, out); });
    const auto& [tests, swapped] = required(a.shape.kind(), b.shape.kind());
    const std::size_t first = out.size();
    if (tests.hinted_contacts)
        tests.hinted_contacts(swapped ? b : a, swapped ? a : b, margin, swapped ? -hint : hint, out);
    else
        tests.contacts(swapped ? b : a, swapped ? a : b, margin, out);
    for (std::size_t k = first; k < out.size() && swapped; ++k)
        out[k].normal = -out[k].normal;
}

std::optional<Contact> ShapeTable::nearest(const Placed& a, const Placed& b, double limit) const {
    if (has_compound(a, b)) {
        std::optional<Contact> best;
        for_near_pieces(a, b, limit, [&](const Placed& p, const Placed& q) {
            if (const auto contact = nearest(p, q, limit); contact && (!best || contact->separation < limit)) {
                best = contact;
                limit = contact->separation;
            }
        });
        return best;
    }
    const auto& [tests, swapped] = required(a.shape.kind(), b.shape.kind());
    if (!tests.nearest) {
        std::vector<Contact> points;
        contacts(a, b, limit, points);
        if (points.empty())
            return std::nullopt;
        return *std::ranges::min_element(points, {}, &Contact::separation);
    }
    auto contact = swapped ? tests.nearest(b, a, limit) : tests.nearest(a, b, limit);
    if (contact && swapped)
        contact->normal = -contact->normal;
    return contact;
}

std::optional<RayHit> ShapeTable::cast_ray(const Placed& target, const Ray& ray, double limit) const {
    const Pose& pose = target.pose;
    const Ray own{pose.to_local(ray.origin), conjugate(pose.orientation) * ray.direction};
    std::optional<RayHit> hit;
    if (target.shape.kind() == ShapeKind::compound) {
        const auto& compound = static_cast<const Compound&>(target.shape);
        compound.tree().search([&](const Aabb& box) { return meets_box(own, box, limit); },
                               [&](std::uint32_t index) {
                                   const Compound::Piece& piece = compound.pieces()[index];
                                   if (const auto nearer = cast_ray({*piece.shape, piece.pose}, own, limit))
                                       limit = (hit = nearer)->distance;
                               });
    } else if (const RayTest test = rays_[slot(target.shape.kind())]) {
        hit = test(target.shape, own, limit);
    }
    if (hit)
        hit->normal = pose.orientation * hit->normal;
    return hit;
}

} // namespace carom
