#include "scenes/parts/review.h"

#include "scenes/io/text.h"

#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <map>

namespace carom::inline parts {
namespace {

/// Parts beyond this many are summed up in one warning.
constexpr std::size_t most_named_in_warnings = 10;
/// Two parts are one if they agree to this share of their size.
constexpr double duplicate_share = 1e-5;
/// A part is centred if its box's centre is within this share of its size from the origin.
constexpr double centred_share = 0.01;

/// Measures of a surface that do not depend on how it is cut into triangles, or on their order.
struct Fingerprint {
    Aabb bounds;
    double area = 0;
    Vec3 mean{0};
    Mat3 spread{0}; ///< The second moments about the box's centre.

    explicit Fingerprint(const TriangleMesh& mesh) : bounds{mesh.bounds()} {
        const Vec3 centre = bounds.centre();
        for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
            const auto [a, b, c] = mesh.corners(triangle);
            const double weight = length(cross(b - a, c - a)) / 2;
            area += weight;
            // The midpoints of the edges integrate a quadratic exactly.
            for (const Vec3& point : {(a + b) / 2.0 - centre, (b + c) / 2.0 - centre, (c + a) / 2.0 - centre}) {
                mean += weight / 3 * point;
                spread += outerProduct(weight / 3 * point, point);
            }
        }
    }
    double tolerance() const { return duplicate_share * length(bounds.size()); }

    bool matches(const Fingerprint& other) const {
        const double size = length(bounds.size());
        bool same = area > 0 && distance(bounds.min, other.bounds.min) <= tolerance() &&
                    distance(bounds.max, other.bounds.max) <= tolerance() &&
                    std::abs(area - other.area) <= duplicate_share * area &&
                    distance(mean, other.mean) <= area * tolerance();
        for (int column = 0; same && column < 3; ++column)
            same = distance(spread[column], other.spread[column]) <= area * size * tolerance();
        return same;
    }
};

void find_duplicates(LoadedParts& loaded, const std::vector<Fingerprint>& prints) {
    // Ordered along directions that no regular layout shares, a part has few neighbours to be compared with.
    const Vec3 slant = normalize(Vec3{1, std::sqrt(2.0), pi}), other_slant{slant.y, slant.z, slant.x};
    std::multimap<double, std::size_t> originals;
    for (std::size_t i = 0; i < prints.size(); ++i) {
        const double key = dot(prints[i].bounds.max, slant) + dot(prints[i].bounds.min, other_slant);
        const double reach = 2 * prints[i].tolerance();
        const auto end = originals.upper_bound(key + reach);
        const auto twin = std::find_if(originals.lower_bound(key - reach), end,
                                       [&](const auto& entry) { return prints[i].matches(prints[entry.second]); });
        if (twin == end)
            originals.emplace(key, i);
        else
            loaded.sources[i].duplicate_of = twin->second;
    }
}

/// Parts saved one by one come centred on the origin, standing on it, or with a corner of their box on it.
bool seem_unassembled(const std::vector<Fingerprint>& prints) {
    const auto all = [&](const auto& test) {
        return std::all_of(prints.begin(), prints.end(), [&](const Fingerprint& print) {
            return test(print.bounds, centred_share * length(print.bounds.size()));
        });
    };
    const auto centred = [](const Aabb& box, double reach) { return length(box.centre()) <= reach; };
    const auto on_origin = [](const Aabb& box, double reach) {
        return length(min(abs(box.centre()), abs(box.min))) <= reach;
    };
    // Two parts often stand on one point by design, as a shaft does in its bore.
    return prints.size() > 2 ? all(on_origin) : prints.size() == 2 && all(centred);
}

void warn_of_defects(LoadedParts& loaded) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < loaded.parts.size(); ++i)
        if (const std::string defects = describe_defects(loaded, i);
            !defects.empty() && ++count <= most_named_in_warnings)
            loaded.warnings.push_back(
                fmt::format("{}: {}: {}", printable(loaded.sources[i].file), cited(loaded.parts[i].name), defects));
    if (count > most_named_in_warnings)
        loaded.warnings.push_back(fmt::format("defects in {}: 'carom inspect' lists them all",
                                              counted(count - most_named_in_warnings, "more part")));
}

} // namespace

std::string_view LoadedParts::unit() const {
    const auto states_unit = [](const PartSource& source) { return source.in_millimetres; };
    return !sources.empty() && std::all_of(sources.begin(), sources.end(), states_unit) ? "mm" : "";
}

std::string describe_defects(const LoadedParts& loaded, std::size_t part) {
    const PartSource& source = loaded.sources[part];
    const MeshDefects& defects = source.defects;
    std::string text;
    const auto add = [&](const std::string& defect) { text += (text.empty() ? "" : ", ") + defect; };
    if (!source.closed && !loaded.parts[part].mesh.triangles.empty())
        add(defects.open_edges > 0 ? fmt::format("not closed ({})", counted(defects.open_edges, "open edge"))
                                   : "not closed");
    if (defects.non_manifold_edges > 0)
        add(counted(defects.non_manifold_edges, "edge") + " shared by more than two triangles");
    if (defects.flipped_triangles > 0)
        add(counted(defects.flipped_triangles, "flipped triangle") + " turned round");
    if (defects.duplicate_triangles > 0)
        add(counted(defects.duplicate_triangles, "duplicate triangle") + " removed");
    if (defects.degenerate_triangles > 0)
        add(counted(defects.degenerate_triangles, "degenerate triangle") + " removed");
    if (source.duplicate_of)
        add("a duplicate of " + cited(loaded.parts[*source.duplicate_of].name));
    return text;
}

void review_parts(LoadedParts& loaded, const PartOptions& options) {
    std::vector<Fingerprint> prints;
    for (const Part& part : loaded.parts)
        prints.emplace_back(part.mesh);
    find_duplicates(loaded, prints);
    warn_of_defects(loaded);

    const auto states_unit = [](const PartSource& source) { return source.in_millimetres; };
    if (loaded.unit().empty() && std::any_of(loaded.sources.begin(), loaded.sources.end(), states_unit))
        loaded.warnings.emplace_back("only some of the files state a unit: the others are taken to be in millimetres");
    if (options.assembled && seem_unassembled(prints))
        loaded.warnings.emplace_back("every part is centred on the origin, so they may not be in their assembled "
                                     "positions: export them in the assembly's coordinates");
}

} // namespace carom::inline parts
