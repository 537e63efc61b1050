#include "collision/kinematics/flanks.h"

#include <algorithm>
#include <numeric>

namespace carom::kinematics {
namespace {

/// Sines. A corner counts against a face before it is the very lowest, as it may be by the end of a step. Two edges
/// count only while they face each other, since their common normal means nothing otherwise.
constexpr double corner_lean = 0.35, edge_lean = 0.02, least_fold = 1e-3;

/// Square to an edge of a triangle, and into it.
Vec3 wing_of(const Vec3& from, const Vec3& to, const Vec3& normal) {
    return unit_or_zero(cross(normal, to - from));
}

} // namespace

Flanks::Flanks(const PartForm& form, const Quat& turn, const std::vector<bool>& wanted) {
    const SignedSurface& surface = form.surface;
    const TriangleMesh& whole = surface.mesh();
    const double inset = 4 * form.error.rounding + 1e-6 * form.size();
    for (std::uint32_t vertex = 0; vertex < whole.vertices.size(); ++vertex) {
        const Vec3& normal = vertex_normals_.emplace_back(turn * surface.vertex_normal(vertex));
        mesh_.vertices.push_back(turn * whole.vertices[vertex] - inset * normal);
    }
    std::vector<bool> kept(whole.triangles.size()), claimed(whole.vertices.size());
    for (std::uint32_t triangle = 0; triangle < kept.size(); ++triangle) {
        const Triangle t = whole.corners(triangle);
        const Vec3 normal = surface.face_normal(triangle);
        if (normal == Vec3{0} || !wanted[triangle])
            continue;
        kept[triangle] = true;
        Facet facet{.normal = turn * normal, .error = 1.5 * form.error.facets[triangle] + 2 * inset};
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t other = surface.neighbour(triangle, k), vertex = whole.triangles[triangle][k];
            const Vec3 beyond = other == TriangleTree::no_triangle ? -normal : surface.face_normal(other);
            const Vec3 own = wing_of(t[k], t[(k + 1) % 3], normal), next = wing_of(t[(k + 1) % 3], t[k], beyond);
            const bool open = other == TriangleTree::no_triangle;
            facet.edges[k] = open || (!kept[other] && dot(next, normal) < -least_fold);
            facet.wings[k] = {turn * own, turn * next};
            facet.crests[k] = turn * (open ? normal - own : normal + beyond);
            facet.corners[k] = !claimed[vertex];
            claimed[vertex] = true;
        }
        mesh_.triangles.push_back(whole.triangles[triangle]);
        facets_.push_back(facet);
    }
    gather_spokes(whole);
    tree_ = TriangleTree{mesh_};
}

void Flanks::gather_spokes(const TriangleMesh& whole) {
    first_spokes_.assign(whole.vertices.size() + 2, 0);
    for (const auto& triangle : whole.triangles)
        for (const std::uint32_t vertex : triangle)
            ++first_spokes_[vertex + 2];
    std::partial_sum(first_spokes_.begin(), first_spokes_.end(), first_spokes_.begin());
    spokes_.resize(3 * whole.triangles.size());
    for (const auto& triangle : whole.triangles)
        for (std::size_t k = 0; k < 3; ++k)
            spokes_[first_spokes_[triangle[k] + 1]++] =
                unit_or_zero(mesh_.vertices[triangle[(k + 1) % 3]] - mesh_.vertices[triangle[k]]);
}

/// Descends both trees, with the second's boxes and triangles brought into the frame of the first.
struct Flanks::Search {
    const Flanks &a, &b;
    Mat3 turn, spread;
    Vec3 shift;
    double window;

    Search(const Flanks& first, const Flanks& second, const Pose& pose, double margin)
        : a(first), b(second), turn(mat3_cast(pose.orientation)), spread(abs(turn[0]), abs(turn[1]), abs(turn[2])),
          shift(pose.position), window(margin) {}

    Aabb box_of(std::uint32_t node) const {
        const Aabb& box = b.tree_.nodes()[node].box;
        const Vec3 centre = turn * box.centre() + shift, half = spread * (0.5 * box.size()) + window;
        return {centre - half, centre + half};
    }

    /// Stops once visit(i, first, j, second) returns true.
    template <class Visit>
    bool run(Visit&& visit) const {
        return !a.facets_.empty() && !b.facets_.empty() && descend(0, 0, box_of(0), visit);
    }

    template <class Visit>
    bool descend(std::uint32_t i, std::uint32_t j, const Aabb& box, Visit& visit) const {
        const TriangleTree::Node &one = a.tree_.nodes()[i], &other = b.tree_.nodes()[j];
        if (!one.box.overlaps(box))
            return false;
        if (!one.is_leaf() && (other.is_leaf() || half_area(one.box) > half_area(other.box)))
            return descend(one.first, j, box, visit) || descend(one.first + 1, j, box, visit);
        if (!other.is_leaf())
            return descend(i, other.first, box_of(other.first), visit) ||
                   descend(i, other.first + 1, box_of(other.first + 1), visit);
        for (const std::uint32_t theirs : b.tree_.triangles_of(other)) {
            Triangle second = b.tree_.corners(theirs);
            for (Vec3& corner : second)
                corner = turn * corner + shift;
            const Aabb near = bounds_of(second).grown(window);
            if (!near.overlaps(one.box))
                continue;
            for (const std::uint32_t ours : a.tree_.triangles_of(one))
                if (const Triangle first = a.tree_.corners(ours);
                    near.overlaps(bounds_of(first)) && visit(ours, first, theirs, second))
                    return true;
        }
        return false;
    }

    bool is_clear_of(const Triangle& face, const Vec3& normal, const Triangle& other) const {
        const double level = dot(face[0], normal);
        const auto [low, high] = std::minmax({dot(other[0], normal), dot(other[1], normal), dot(other[2], normal)});
        return low > level + window || high < level - window;
    }

    /// The height of a vertex of `owner` over a face that it points at. `own_normal` is the face's, as `owner` sees it.
    std::optional<double> height_over(const Flanks& owner, std::uint32_t vertex, const Vec3& own_normal,
                                      const Vec3& point, const Triangle& face, const Vec3& normal) const {
        const double height = dot(point - face[0], normal);
        if (std::abs(height) > window || dot(owner.vertex_normals_[vertex], own_normal) >= 0)
            return std::nullopt;
        for (std::size_t k = 0; k < 3; ++k)
            if (const Vec3 edge = face[(k + 1) % 3] - face[k];
                dot(cross(edge, point - face[k]), normal) < -1e-9 * length_squared(edge))
                return std::nullopt;
        for (std::uint32_t spoke = owner.first_spokes_[vertex]; spoke < owner.first_spokes_[vertex + 1]; ++spoke)
            if (dot(owner.spokes_[spoke], own_normal) < -corner_lean)
                return std::nullopt;
        return height;
    }

    void add_corners(std::uint32_t i, const Triangle& first, std::uint32_t j, const Triangle& second,
                     std::vector<Approach>& found) const {
        const Facet &one = a.facets_[i], &other = b.facets_[j];
        const double error = one.error + other.error;
        for (std::size_t k = 0; k < 3; ++k) {
            if (one.corners[k]) {
                const Vec3 normal = turn * other.normal;
                if (const auto gap = height_over(a, a.mesh_.triangles[i][k], normal, first[k], second, normal))
                    found.push_back({first[k], normal, *gap, error});
            }
            if (other.corners[k])
                if (const auto gap =
                        height_over(b, b.mesh_.triangles[j][k], one.normal * turn, second[k], first, one.normal))
                    found.push_back({second[k], -one.normal, *gap, error});
        }
    }

    void add_edges(const Facet& one, const Triangle& first, const Facet& other, const Triangle& second,
                   std::vector<Approach>& found) const {
        for (std::size_t k = 0; k < 3; ++k)
            for (std::size_t m = 0; m < 3 && one.edges[k]; ++m) {
                if (!other.edges[m])
                    continue;
                const Vec3 u = first[(k + 1) % 3] - first[k], v = second[(m + 1) % 3] - second[m];
                const Vec3 between = second[m] - first[k], common = cross(u, v);
                const double square = length_squared(common), s = dot(cross(between, v), common);
                if (s < 0 || s > square || square < edge_lean * edge_lean * length_squared(u) * length_squared(v))
                    continue;
                if (const double t = dot(cross(between, u), common); t < 0 || t > square || square == 0)
                    continue;
                const Vec3 normal = common / std::copysign(std::sqrt(square), -dot(common, one.crests[k]));
                const Vec3 theirs = normal * turn;
                const double gap = -dot(between, normal);
                if (std::abs(gap) <= window && dot(theirs, other.crests[m]) > 0 &&
                    std::min(dot(normal, one.wings[k][0]), dot(normal, one.wings[k][1])) > -edge_lean &&
                    std::max(dot(theirs, other.wings[m][0]), dot(theirs, other.wings[m][1])) < edge_lean)
                    found.push_back({first[k] + s / square * u, normal, gap, one.error + other.error});
            }
    }
};

void Flanks::find_approaches(const Flanks& other, const Pose& pose, double window, std::vector<Approach>& found) const {
    const Search search{*this, other, pose, window};
    search.run([&](std::uint32_t i, const Triangle& first, std::uint32_t j, const Triangle& second) {
        if (search.is_clear_of(first, facets_[i].normal, second) ||
            search.is_clear_of(second, search.turn * other.facets_[j].normal, first))
            return false;
        search.add_corners(i, first, j, second, found);
        search.add_edges(facets_[i], first, other.facets_[j], second, found);
        return false;
    });
}

std::optional<Approach> Flanks::find_crossing(const Flanks& other, const Pose& pose) const {
    std::optional<Approach> deepest;
    Search{*this, other, pose, 0}.run([&](std::uint32_t, const Triangle& first, std::uint32_t, const Triangle& second) {
        if (const std::optional<Vec3> move = triangle_penetration(first, second, deepest ? -deepest->gap : 0))
            deepest = {closest_between_triangles(first, second).first, -normalize(*move), -length(*move)};
        return false;
    });
    return deepest;
}

} // namespace carom::kinematics
