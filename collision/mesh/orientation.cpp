#include "collision/mesh/orientation.h"

#include "collision/base/disjoint_sets.h"

#include <algorithm>
#include <map>

namespace carom::inline meshes {
namespace {

constexpr std::uint32_t no_label = ~0U;

/// A surface with holes still has an inside while their net area is at most this share of its own.
constexpr double largest_hole_share = 0.25;
/// When more than this share of a surface disagrees with the rest, the file's word on its side counts for nothing.
constexpr double largest_trusted_dissent = 0.25;

/// A closed surface, or else all the open ones together: cracks can cut a solid's faces apart, and one alone, such as
/// a bore, says nothing of where the material is.
struct Surface {
    Aabb bounds;
    Vec3 sample{0};   ///< A point on it.
    Vec3 net_area{0}; ///< Zero when it is closed.
    double area = 0;
    double dissenting_area = 0; ///< Of the triangles that were turned to agree with the rest.
    double volume = 0;
    bool turn = false;

    bool has_inside() const {
        return length(net_area) <= largest_hole_share * area && std::abs(volume) > 1e-12 * area * std::sqrt(area);
    }
    bool trusted() const { return dissenting_area <= largest_trusted_dissent * area; }
    bool is_cavity() const { return (volume < 0) != turn; }
};

Vec3 area_vector(const TriangleMesh& mesh, std::size_t triangle) {
    const auto [a, b, c] = mesh.corners(triangle);
    return 0.5 * cross(b - a, c - a);
}

/// Which triangles to turn so that neighbours agree. In each patch the side with more area stays.
std::vector<bool> find_dissenters(const TriangleMesh& mesh, const EdgeTable& edges) {
    struct Neighbours {
        std::uint32_t triangles[3];
        bool disagrees[3];
        std::uint8_t count = 0;
    };
    std::vector<Neighbours> neighbours(mesh.triangles.size());
    edges.for_each([&](auto uses) {
        for (std::size_t i = 0; i < 2 && uses.size() == 2; ++i) {
            Neighbours& own = neighbours[uses[i].triangle];
            own.triangles[own.count] = uses[1 - i].triangle;
            own.disagrees[own.count++] = uses[0].rising == uses[1].rising;
        }
    });

    std::vector<bool> turned(neighbours.size()), reached(neighbours.size());
    std::vector<std::uint32_t> patch;
    for (std::uint32_t first = 0; first < neighbours.size(); ++first) {
        if (reached[first])
            continue;
        reached[first] = true;
        patch = {first};
        double majority = 0;
        for (std::size_t i = 0; i < patch.size(); ++i) {
            const std::uint32_t triangle = patch[i];
            majority += (turned[triangle] ? -1 : 1) * length(area_vector(mesh, triangle));
            for (int k = 0; k < neighbours[triangle].count; ++k)
                if (const std::uint32_t next = neighbours[triangle].triangles[k]; !reached[next]) {
                    reached[next] = true;
                    turned[next] = turned[triangle] != neighbours[triangle].disagrees[k];
                    patch.push_back(next);
                }
        }
        if (majority < 0)
            for (const std::uint32_t triangle : patch)
                turned[triangle].flip();
    }
    return turned;
}

/// For each piece, whether some edge of it is not used equally both ways.
std::vector<bool> find_open(DisjointSets& pieces, const EdgeTable& edges, const std::vector<bool>& turned) {
    std::vector<bool> open(turned.size());
    std::vector<int> balance(turned.size());
    edges.for_each([&](auto uses) {
        for (const EdgeUse& use : uses)
            balance[pieces.find(use.triangle)] += (use.rising != 0) != turned[use.triangle] ? 1 : -1;
        for (const EdgeUse& use : uses)
            if (const std::uint32_t piece = pieces.find(use.triangle); balance[piece] != 0) {
                open[piece] = true;
                balance[piece] = 0;
            }
    });
    return open;
}

/// Numbers the surfaces from 0, and gives each triangle's.
std::vector<std::uint32_t> label_surfaces(const EdgeTable& edges, const std::vector<bool>& turned) {
    DisjointSets pieces{turned.size()};
    edges.for_each([&](auto uses) {
        if (uses.size() == 2)
            pieces.join(uses[0].triangle, uses[1].triangle);
    });
    // Pieces that end at a crowded edge may close one another there.
    std::vector<bool> open = find_open(pieces, edges, turned);
    edges.for_each([&](auto uses) {
        std::uint32_t first = no_label;
        for (const EdgeUse& use : uses)
            if (open[pieces.find(use.triangle)]) {
                first = first == no_label ? use.triangle : first;
                pieces.join(first, use.triangle);
            }
    });
    open = find_open(pieces, edges, turned);

    std::vector<std::uint32_t> labels(turned.size());
    std::uint32_t count = 0, open_label = no_label;
    for (std::uint32_t triangle = 0; triangle < labels.size(); ++triangle) {
        const std::uint32_t piece = pieces.find(triangle);
        if (open[piece] && open_label == no_label)
            open_label = count++;
        labels[triangle] = open[piece] ? open_label : piece == triangle ? count++ : labels[piece];
    }
    return labels;
}

std::vector<Surface> measure(const TriangleMesh& mesh, const std::vector<std::uint32_t>& labels,
                             const std::vector<bool>& turned) {
    std::vector<Surface> surfaces(*std::max_element(labels.begin(), labels.end()) + 1);
    for (std::size_t triangle = 0; triangle < labels.size(); ++triangle)
        for (const Vec3& corner : mesh.corners(triangle))
            surfaces[labels[triangle]].bounds.include(corner);
    for (std::size_t triangle = 0; triangle < labels.size(); ++triangle) {
        Surface& surface = surfaces[labels[triangle]];
        const auto [a, b, c] = mesh.corners(triangle);
        const Vec3 area = area_vector(mesh, triangle) * (turned[triangle] ? -1.0 : 1.0);
        surface.sample = (a + b + c) / 3.0;
        surface.net_area += area;
        surface.area += length(area);
        surface.dissenting_area += turned[triangle] ? length(area) : 0;
        surface.volume += dot(a - surface.bounds.centre(), area) / 3;
    }
    return surfaces;
}

/// Whether the ray along +x from `point` passes through the triangle. Each edge is judged with its ends in a fixed
/// order, so a ray through an edge or corner meets just one of the triangles there.
bool ray_crosses(const Vec3& point, const std::array<Vec3, 3>& corners) {
    bool within = false;
    for (int k = 0; k < 3; ++k) {
        Vec3 low = corners[k] - point, high = corners[(k + 1) % 3] - point;
        if (low.y > high.y)
            std::swap(low, high);
        within ^= low.y <= 0 && high.y > 0 && low.z * high.y > high.z * low.y;
    }
    const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return within && dot(corners[0] - point, normal) * normal.x > 0;
}

bool can_enclose(const Surface& outer, const Surface& inner) {
    return std::abs(outer.volume) > std::abs(inner.volume) && outer.bounds.contains(inner.bounds.min) &&
           outer.bounds.contains(inner.bounds.max) && outer.has_inside();
}

/// For each surface, the smallest one that encloses it, or none.
std::vector<std::uint32_t> find_enclosing(const TriangleMesh& mesh, const std::vector<std::uint32_t>& labels,
                                          const std::vector<Surface>& surfaces) {
    std::vector<std::pair<double, std::uint32_t>> by_height;
    for (std::uint32_t i = 0; i < surfaces.size(); ++i)
        by_height.emplace_back(surfaces[i].sample.y, i);
    std::sort(by_height.begin(), by_height.end());

    std::map<std::pair<std::uint32_t, std::uint32_t>, int> crossings;
    for (std::size_t triangle = 0; triangle < labels.size(); ++triangle) {
        const auto corners = mesh.corners(triangle);
        const auto [bottom, top] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
        for (auto at = std::lower_bound(by_height.begin(), by_height.end(), std::pair{bottom, 0U});
             at != by_height.end() && at->first < top; ++at) {
            const Surface& inner = surfaces[at->second];
            if (can_enclose(surfaces[labels[triangle]], inner) && ray_crosses(inner.sample, corners))
                ++crossings[{at->second, labels[triangle]}];
        }
    }
    std::vector<std::uint32_t> enclosing(surfaces.size(), no_label);
    for (const auto& [pair, count] : crossings) {
        std::uint32_t& best = enclosing[pair.first];
        if (count % 2 != 0 &&
            (best == no_label || std::abs(surfaces[pair.second].volume) < std::abs(surfaces[best].volume)))
            best = pair.second;
    }
    return enclosing;
}

void choose_sides(std::vector<Surface>& surfaces, const std::vector<std::uint32_t>& enclosing) {
    std::vector<std::pair<double, std::uint32_t>> largest_first;
    for (std::uint32_t i = 0; i < surfaces.size(); ++i)
        if (surfaces[i].has_inside())
            largest_first.emplace_back(-std::abs(surfaces[i].volume), i);
    std::sort(largest_first.begin(), largest_first.end());
    for (const auto& [size, i] : largest_first) {
        Surface& surface = surfaces[i];
        const Surface* outer = enclosing[i] == no_label ? nullptr : &surfaces[enclosing[i]];
        if (!outer || outer->is_cavity())
            surface.turn = surface.volume < 0;
        else if (surface.trusted() && outer->trusted())
            surface.turn = outer->turn; // A cavity or an embedded solid, as the file has it.
        else
            surface.turn = surface.volume > 0;
    }
}

} // namespace

std::size_t orient_outwards(TriangleMesh& mesh, const EdgeTable& edges) {
    if (mesh.triangles.empty())
        return 0;
    const std::vector<bool> turned = find_dissenters(mesh, edges);
    const std::vector<std::uint32_t> labels = label_surfaces(edges, turned);
    std::vector<Surface> surfaces = measure(mesh, labels, turned);
    const auto in_doubt = [](const Surface& s) { return s.has_inside() && (s.volume < 0 || !s.trusted()); };
    if (std::any_of(surfaces.begin(), surfaces.end(), in_doubt))
        choose_sides(surfaces, find_enclosing(mesh, labels, surfaces));

    std::size_t count = 0;
    for (std::size_t triangle = 0; triangle < labels.size(); ++triangle)
        if (turned[triangle] != surfaces[labels[triangle]].turn) {
            std::swap(mesh.triangles[triangle][1], mesh.triangles[triangle][2]);
            ++count;
        }
    return count;
}

} // namespace carom::inline meshes
