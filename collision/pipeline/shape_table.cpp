#include <carom/error.h>
#include <carom/shape_table.h>

#include <algorithm>

namespace carom {
namespace {

std::size_t slot(ShapeKind kind) {
    if (kind >= ShapeKind::count)
        throw Error("a shape kind must be below ShapeKind::count");
    return static_cast<std::size_t>(kind);
}

} // namespace

void ShapeTable::add(ShapeKind a, ShapeKind b, const PairTests& tests) {
    pairs_[slot(b)][slot(a)] = {tests, true};
    pairs_[slot(a)][slot(b)] = {tests, false};
}

void ShapeTable::add(ShapeKind kind, RayTest test) {
    rays_[slot(kind)] = test;
}

void ShapeTable::contacts(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) const {
    const auto& [tests, swapped] = entry(a.shape.kind(), b.shape.kind());
    if (!tests.contacts)
        return;
    if (!swapped)
        return tests.contacts(a, b, margin, out);
    const std::size_t first = out.size();
    tests.contacts(b, a, margin, out);
    for (std::size_t k = first; k < out.size(); ++k)
        out[k].normal = -out[k].normal;
}

std::optional<Contact> ShapeTable::nearest(const Placed& a, const Placed& b, double limit) const {
    const auto& [tests, swapped] = entry(a.shape.kind(), b.shape.kind());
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
    const RayTest test = rays_[slot(target.shape.kind())];
    if (!test)
        return std::nullopt;
    const Pose& pose = target.pose;
    auto hit = test(target.shape, {pose.to_local(ray.origin), conjugate(pose.orientation) * ray.direction}, limit);
    if (hit)
        hit->normal = pose.orientation * hit->normal;
    return hit;
}

} // namespace carom
