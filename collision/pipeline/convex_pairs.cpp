#include "collision/pipeline/convex_pairs.h"

#include "collision/shapes/manifold.h"
#include "collision/solid/contact/flat_ground.h"
#include "collision/solid/contact/solid_pairs.h"
#include "collision/solid/solid.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom {
namespace {

using convex::Convex;
using convex::Core;

/// Null for a ball, box or plane, and for a solid that has no such form.
const Convex* form_of(const Shape& shape) {
    switch (shape.kind()) {
    case ShapeKind::solid:
        return static_cast<const Solid&>(shape).convex();
    case ShapeKind::cylinder:
    case ShapeKind::cone:
    case ShapeKind::capsule:
    case ShapeKind::hull:
        return &static_cast<const ConvexShape&>(shape).geometry().convex;
    default:
        return nullptr;
    }
}

bool is_formless(const Shape& shape) {
    return shape.kind() == ShapeKind::solid && !form_of(shape);
}

Core core_of(const Placed& placed, const Vec3& origin) {
    if (const Convex* form = form_of(placed.shape))
        return {*form, placed.pose, origin};
    if (placed.shape.kind() == ShapeKind::box)
        return {static_cast<const Box&>(placed.shape), placed.pose, origin};
    return {static_cast<const Sphere&>(placed.shape), placed.pose, origin};
}

convex::HalfSpace half_space_of(const Placed& plane, const Vec3& origin) {
    return {plane.pose.position - origin, plane.pose.orientation * static_cast<const Plane&>(plane.shape).normal()};
}

bool dwarfs(const Placed& large, const Placed& small) {
    return large.shape.reach() > 1e5 * small.shape.reach();
}

/// The plane that a round shape is to a far smaller one near it, if it has no edge there. The search for a normal would
/// be lost in the rounding of its size.
std::optional<convex::HalfSpace> ground_under(const Placed& small, const Placed& large, const Vec3& origin) {
    constexpr double nearby = 1e3, flatness = 1e-4; // Of the smaller one's reach.
    const double reach = small.shape.reach();
    const Convex* form = dwarfs(large, small) ? form_of(large.shape) : nullptr;
    if (!form || form->polytope)
        return std::nullopt;
    const Vec3 centre = large.pose.to_local(small.shape.bounds(small.pose).centre());
    const auto [height, up] = form->depth(centre);
    const Vec3 foot = centre - height * up, u = 2 * reach * perpendicular(up), v = cross(up, u);
    const auto is_level = [&](const Vec3& aside) {
        return std::abs(form->depth(foot + aside).distance) < flatness * reach;
    };
    if (std::abs(height) > nearby * reach || !std::ranges::all_of(std::array{u, -u, v, -v}, is_level))
        return std::nullopt;
    return convex::HalfSpace{large.pose.to_world(foot) - origin, large.pose.orientation * up};
}

/// The second shape as a plane, if it is one or will do as one.
std::optional<convex::HalfSpace> plane_for(const Placed& a, const Placed& b, const Vec3& origin) {
    return b.shape.kind() == ShapeKind::plane ? half_space_of(b, origin) : ground_under(a, b, origin);
}

/// Round shapes are baked from their formulas, and so stay round. Those of equal proportions share a bake. One that is
/// too thin to resolve, as a very flat cone is, has facets instead.
ShapePtr baked(const ConvexShape& shape) {
    static SolidCache bakes;
    const Convex& form = shape.geometry().convex;
    if (form.polytope)
        return Solid::from_mesh(form.mesh());
    const double radius = form.frustum.radii[0] + form.rounding, half = form.frustum.half_height / radius;
    const ShapeKind kind = shape.kind();
    const char* name = kind == ShapeKind::cylinder ? "cylinder" : (kind == ShapeKind::cone ? "cone" : "capsule");
    const Vec3 extent{1.125, static_cast<float>(1.125 * (half + form.rounding / radius)), 1.125};
    try {
        if (const SolidPtr solid = bakes.formula(fmt::format("{}(1, {:.12g})", name, 2 * half), {-extent, extent});
            solid->warning().empty())
            return solid->scaled(radius);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    }
    return Solid::from_mesh(form.mesh());
}

/// The shape as the tests of solids know it.
Placed for_solids(const Placed& placed) {
    if (placed.shape.kind() == ShapeKind::solid || !form_of(placed.shape))
        return placed;
    const auto& shape = static_cast<const ConvexShape&>(placed.shape);
    const ConvexShape::Geometry& geometry = shape.geometry();
    std::call_once(geometry.baked, [&] { geometry.solid = baked(shape); });
    return {*geometry.solid, placed.pose};
}

const ShapeTable& solid_tests() {
    static const ShapeTable tests = [] {
        ShapeTable table;
        add_solid_pairs(table);
        return table;
    }();
    return tests;
}

void hinted_contacts(const Placed& a, const Placed& b, double margin, const Vec3& hint, std::vector<Contact>& out);
std::optional<Contact> nearest_contact(const Placed& a, const Placed& b, double limit);

/// A mesh that is flat all about the other shape, as the plane that it is there. A ball's test needs no such help.
struct Flattened {
    const Placed& body;
    Plane plane;
    Pose pose;
    double sign; ///< Negative if the mesh came first.

    static std::optional<Flattened> of(const Placed& a, const Placed& b, double margin) {
        const bool swapped = a.shape.reach() > b.shape.reach();
        const Placed &body = swapped ? b : a, &mesh = swapped ? a : b;
        if (!is_formless(mesh.shape) || body.shape.kind() == ShapeKind::sphere)
            return std::nullopt;
        const auto ground = flat_ground(body, mesh, margin);
        if (!ground)
            return std::nullopt;
        return Flattened{body, Plane(ground->normal), {ground->point}, swapped ? -1.0 : 1.0};
    }
};

void with_solids(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) {
    const auto flat = Flattened::of(a, b, margin);
    if (!flat)
        return solid_tests().contacts(for_solids(a), for_solids(b), margin, out);
    const std::size_t first = out.size();
    hinted_contacts(flat->body, {flat->plane, flat->pose}, margin, Vec3{0}, out);
    for (Contact& contact : std::span{out}.subspan(first))
        contact.normal *= flat->sign;
}

std::optional<Contact> nearest_with_solids(const Placed& a, const Placed& b, double limit) {
    const double near = std::min({limit, 0.1 * a.shape.reach(), 0.1 * b.shape.reach()});
    if (const auto flat = Flattened::of(a, b, near)) {
        if (const auto contact = nearest_contact(flat->body, {flat->plane, flat->pose}, near))
            return Contact{contact->point, flat->sign * contact->normal, contact->separation};
        if (near == limit)
            return std::nullopt;
    }
    return solid_tests().nearest(for_solids(a), for_solids(b), limit);
}

// In these only the second shape may be a plane. They work from the first one's position, to keep the numbers small,
// and so a vast shape goes second.

void hinted_contacts(const Placed& a, const Placed& b, double margin, const Vec3& hint, std::vector<Contact>& out) {
    if (is_formless(a.shape) || is_formless(b.shape))
        return with_solids(a, b, margin, out);
    const std::size_t first = out.size();
    if (dwarfs(a, b)) {
        hinted_contacts(b, a, margin, -hint, out);
        for (Contact& contact : std::span{out}.subspan(first))
            contact.normal = -contact.normal;
        return;
    }
    const Vec3& origin = a.pose.position;
    const double size = std::min(a.shape.half_thickness(), b.shape.half_thickness());
    if (const auto plane = plane_for(a, b, origin))
        contacts_between(core_of(a, origin), *plane, margin, size, out);
    else
        contacts_between(core_of(a, origin), core_of(b, origin), margin, size, hint, out);
    for (Contact& contact : std::span{out}.subspan(first))
        contact.point += origin;
}

void unhinted_contacts(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) {
    hinted_contacts(a, b, margin, Vec3{0}, out);
}

std::optional<Contact> nearest_contact(const Placed& a, const Placed& b, double limit) {
    if (is_formless(a.shape) || is_formless(b.shape))
        return nearest_with_solids(a, b, limit);
    if (dwarfs(a, b)) {
        auto contact = nearest_contact(b, a, limit);
        if (contact)
            contact->normal = -contact->normal;
        return contact;
    }
    const Vec3& origin = a.pose.position;
    const double size = std::min(a.shape.half_thickness(), b.shape.half_thickness());
    const auto plane = plane_for(a, b, origin);
    auto contact = plane ? nearest_between(core_of(a, origin), *plane, limit)
                         : nearest_between(core_of(a, origin), core_of(b, origin), limit, size);
    if (contact)
        contact->point += origin;
    return contact;
}

std::optional<RayHit> ray_into(const Shape& shape, const Ray& ray, double limit) {
    const Convex* form = form_of(shape);
    return form ? form->cast_ray(ray, limit) : solid_tests().cast_ray({shape, {}}, ray, limit);
}

} // namespace

void add_convex_and_solid_pairs(ShapeTable& table) {
    using enum ShapeKind;
    for (const ShapeKind first : {cylinder, cone, capsule, hull, solid}) {
        table.add(first, ray_into);
        for (const ShapeKind second : {sphere, box, plane, cylinder, cone, capsule, hull, solid})
            table.add(first, second,
                      {unhinted_contacts, nearest_contact, first != solid && second != solid, hinted_contacts});
    }
}

bool is_ball(const Shape& shape) {
    const Convex* form = form_of(shape);
    return form ? !form->polytope && form->frustum.half_height + form->frustum.radii[0] + form->frustum.radii[1] == 0
                : shape.kind() == ShapeKind::sphere;
}

TestClass test_class(const Shape& shape) {
    const ShapeKind kind = shape.kind();
    if (kind == ShapeKind::sphere || kind == ShapeKind::box || kind == ShapeKind::plane)
        return TestClass::primitive;
    if (kind != ShapeKind::compound)
        return form_of(shape) ? TestClass::convex : TestClass::freeform;
    const auto is_freeform = [](const Compound::Piece& piece) {
        return test_class(*piece.shape) == TestClass::freeform;
    };
    return std::ranges::any_of(static_cast<const Compound&>(shape).pieces(), is_freeform) ? TestClass::freeform
                                                                                          : TestClass::compound;
}

} // namespace carom
