#include "scenes/parts/formats/step_geometry.h"

#include "scenes/parts/formats/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace carom::inline parts {
namespace {

/// Unit vectors that are parallel to within this angle give no second axis.
constexpr double least_angle = 1e-9;

constexpr std::pair<std::string_view, double> millimetres_by_prefix[] = {
    {"$", 1e3},      {".KILO.", 1e6}, {".HECTO.", 1e5},  {".DECA.", 1e4}, {".DECI.", 100},
    {".CENTI.", 10}, {".MILLI.", 1},  {".MICRO.", 1e-3}, {".NANO.", 1e-6}};

bool names(std::string_view type, std::string_view word) {
    return type.find(word) != type.npos;
}

double millimetres_in(StepValue unit) {
    double factor = 1;
    for (std::size_t depth = 0; unit.is("CONVERSION_BASED_UNIT") && depth < part_limits::nesting; ++depth) {
        const StepValue measure = unit.as("CONVERSION_BASED_UNIT")[-1].entity().as("MEASURE_WITH_UNIT");
        factor *= measure[0].number();
        unit = measure[1].entity();
    }
    for (const auto& [prefix, millimetres] : millimetres_by_prefix)
        if (unit.is("SI_UNIT") && unit.as("SI_UNIT")[-2].text() == prefix)
            return factor * millimetres;
    unit.fail("it is no known unit of length");
}

double unit_of(const StepValue& context) {
    if (context.is("GLOBAL_UNIT_ASSIGNED_CONTEXT"))
        for (const StepValue& unit : context.as("GLOBAL_UNIT_ASSIGNED_CONTEXT")[-1].references())
            if (unit.is("LENGTH_UNIT") || names(unit.text(), ".METRE."))
                return millimetres_in(unit);
    return 1;
}

Vec3 triple(const StepValue& value) {
    const std::vector<StepValue> numbers = value.list();
    if (numbers.size() != 3)
        value.fail("a point or direction must have three numbers");
    return {numbers[0].number(), numbers[1].number(), numbers[2].number()};
}

Vec3 direction_or(const StepValue& reference, const Vec3& otherwise) {
    const Vec3 direction = reference.given() ? triple(reference.entity()[1]) : otherwise;
    return length(direction) > 0 ? normalize(direction) : otherwise;
}

/// Right-handed, with x as near to the given one as z allows.
Mat3 axes(const StepValue& given_z, const StepValue& given_x) {
    const Vec3 z = direction_or(given_z, {0, 0, 1});
    Vec3 y{0};
    for (const Vec3& x : {direction_or(given_x, {1, 0, 0}), Vec3{1, 0, 0}, Vec3{0, 1, 0}})
        y = length(y) > least_angle ? y : cross(z, x);
    y = normalize(y);
    return {cross(y, z), y, z};
}

std::size_t index_within(const StepValue& value, std::size_t count) {
    const double index = value.number();
    if (!(index >= 1 && index <= static_cast<double>(count) && index == std::floor(index)))
        value.fail(fmt::format("it uses point {} of {}", index, count));
    return static_cast<std::size_t>(index) - 1;
}

} // namespace

bool is_exact_solid(const StepValue& item) {
    return item.is("MANIFOLD_SOLID_BREP") || item.type() == "BREP_WITH_VOIDS" || item.type() == "FACETED_BREP";
}

StepItemKind kind_of(const StepValue& item) {
    const std::string_view type = item.type();
    if (is_exact_solid(item))
        return StepItemKind::solid;
    if (item.is("SHELL_BASED_SURFACE_MODEL") || item.is("FACE_BASED_SURFACE_MODEL"))
        return StepItemKind::surface;
    if (item.is("ADVANCED_FACE") || item.is("FACE_SURFACE"))
        return StepItemKind::loose_face;
    if (item.is("TESSELLATED_SOLID") || item.is("TESSELLATED_SHELL") || type.ends_with("TRIANGULATED_SURFACE_SET"))
        return StepItemKind::triangles;
    if (type.ends_with("TRIANGULATED_FACE"))
        return StepItemKind::loose_triangles;
    if (item.is("MAPPED_ITEM"))
        return StepItemKind::mapped;
    if (type == "GEOMETRIC_SET")
        for (const StepValue& element : item.references())
            if (element.is("SURFACE") || element.type().ends_with("SURFACE") ||
                element.type().starts_with("B_SPLINE_SURFACE") || element.type().starts_with("SURFACE_OF"))
                return StepItemKind::loose_face;
    if (names(type, "SOLID") || item.is("SOLID_MODEL"))
        item.fail("a solid must be given by its faces or as triangles");
    return StepItemKind::other;
}

StepRepresentation::StepRepresentation(const StepValue& entity)
    : id{entity.id()}, context{entity.as("REPRESENTATION")[2].entity()}, unit{unit_of(context)},
      items{entity.as("REPRESENTATION")[1].references()} {
    for (const StepValue& item : items)
        ids.insert(item.id());
}

AffineMap StepRepresentation::frame_of(const StepValue& item) const {
    const auto point = [&](const StepValue& reference) { return unit * triple(reference.entity()[1]); };
    if (item.type() == "AXIS2_PLACEMENT_3D")
        return {axes(item[2], item[3]), point(item[1])};
    if (!item.is("CARTESIAN_TRANSFORMATION_OPERATOR_3D"))
        item.fail("expected a placement");
    // The attributes end with x, y, the origin and the scale. Then comes z, which a complex entity keeps apart.
    const StepValue fields = item.as("CARTESIAN_TRANSFORMATION_OPERATOR");
    const int first = item.type().empty() ? -4 : -5;
    Mat3 linear = axes(item.as("CARTESIAN_TRANSFORMATION_OPERATOR_3D")[-1], fields[first]);
    if (dot(direction_or(fields[first + 1], {0, 1, 0}), linear[1]) < -least_angle)
        linear[1] = -linear[1];
    return {linear * (fields[first + 3].given() ? fields[first + 3].number() : 1.0), point(fields[first + 2])};
}

std::vector<StepValue> closure_of(std::vector<StepValue> roots) {
    std::unordered_set<StepId> seen;
    for (const StepValue& root : roots)
        seen.insert(root.id());
    for (std::size_t i = 0; i < roots.size(); ++i)
        for (const StepValue& entity : roots[i].references())
            if (seen.insert(entity.id()).second)
                roots.push_back(entity);
    return roots;
}

std::string StepRepresentation::excerpt(std::span<const StepValue> chosen) const {
    std::string text = fmt::format("ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\n"
                                   "FILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\n"
                                   "ENDSEC;\nDATA;\n#{}=SHAPE_REPRESENTATION('',(",
                                   id);
    for (const StepValue& item : chosen)
        text += fmt::format("#{},", item.id());
    text.back() = ')';
    text += fmt::format(",#{});\n", context.id());
    std::vector<StepValue> roots{chosen.begin(), chosen.end()};
    roots.push_back(context);
    for (const StepValue& entity : closure_of(std::move(roots)))
        text += fmt::format("#{}={};\n", entity.id(), entity.text());
    return text + "ENDSEC;\nEND-ISO-10303-21;\n";
}

TriangleMesh StepTriangles::read(const StepRepresentation& representation, std::span<const StepValue> items) {
    TriangleMesh mesh;
    for (const StepValue& item : items) {
        const bool solid = item.is("TESSELLATED_SOLID");
        if (!solid && !item.is("TESSELLATED_SHELL")) {
            add_face(item, mesh);
            continue;
        }
        const std::size_t first = mesh.vertices.size();
        for (const StepValue& member : item.as(solid ? "TESSELLATED_SOLID" : "TESSELLATED_SHELL")[-2].references())
            if (!member.type().ends_with("_EDGE") && !member.is("TESSELLATED_VERTEX"))
                add_face(member, mesh);
        if (item.is("REPOSITIONED_TESSELLATED_ITEM")) {
            AffineMap frame = representation.frame_of(item.as("REPOSITIONED_TESSELLATED_ITEM")[0].entity());
            frame.offset /= representation.unit;
            for (std::size_t i = first; i < mesh.vertices.size(); ++i)
                mesh.vertices[i] = frame * mesh.vertices[i];
        }
    }
    for (Vec3& vertex : mesh.vertices)
        vertex *= representation.unit;
    return mesh;
}

void StepTriangles::add_face(const StepValue& face, TriangleMesh& mesh) {
    const bool strips = face.type().starts_with("COMPLEX_TRIANGULATED_");
    if (!strips && !face.type().starts_with("TRIANGULATED_"))
        face.fail("a tessellated face must be made of flat triangles");
    const std::vector<Vec3>& points = coordinates(face[1].entity());
    // The attributes end with a list that renumbers the points, and then triangles, or strips and fans.
    const std::vector<StepValue> renumbered = face[strips ? -3 : -2].list();
    const auto corner = [&](const StepValue& index) {
        const StepValue& number = renumbered.empty() ? index : renumbered[index_within(index, renumbered.size())];
        mesh.vertices.push_back(points[index_within(number, points.size())]);
        return static_cast<std::uint32_t>(mesh.vertices.size() - 1);
    };
    const auto add_runs = [&](const StepValue& runs, bool fans) {
        for (const StepValue& run : runs.list()) {
            const std::vector<StepValue> c = run.list();
            if (c.size() < 3)
                face.fail("a triangle must have three corners");
            for (std::size_t i = 0; i + 2 < c.size(); ++i) {
                const std::size_t odd = fans ? 0 : i % 2;
                const StepValue &a = c[fans ? 0 : i], &b = c[i + 1 + odd], &last = c[i + 2 - odd];
                // A strip turns a corner by repeating a point.
                if (a.text() != b.text() && b.text() != last.text() && last.text() != a.text())
                    mesh.triangles.push_back({corner(a), corner(b), corner(last)});
                input_.check_limit(++triangles_, part_limits::triangles, "triangles");
            }
        }
    };
    if (strips)
        add_runs(face[-2], false);
    add_runs(face[-1], true);
}

const std::vector<Vec3>& StepTriangles::coordinates(const StepValue& list) {
    const auto [entry, is_new] = coordinates_.try_emplace(list.id());
    if (is_new)
        for (const StepValue& point : list[2].list())
            entry->second.push_back(triple(point));
    return entry->second;
}

} // namespace carom::inline parts
