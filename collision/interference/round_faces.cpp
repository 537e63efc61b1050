#include "collision/interference/round_faces.h"

#include "collision/mesh/edge_table.h"
#include "collision/mesh/signed_surface.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr double widest_step = 73 * pi / 180, narrowest_step = 0.2 * pi / 180;
/// Any two facets lie on some cylinder. This many show that it is no chance.
constexpr double fewest_steps = 3.5;

/// Fits a circle to the points, as seen along the face's axis, by least squares on x^2 + y^2 = 2 a x + 2 b y + c.
bool fit_circle(RoundFace& face, std::span<const Vec3> points) {
    const Vec3 across = perpendicular(face.axis.direction), up = cross(face.axis.direction, across);
    Mat3 products{0};
    Vec3 sums{0};
    for (const Vec3& point : points) {
        const Vec3 row{dot(point - points[0], across), dot(point - points[0], up), 1};
        products += outerProduct(row, row);
        sums += (row.x * row.x + row.y * row.y) * row;
    }
    if (!(determinant(products) > 0))
        return false;
    const Vec3 solution = inverse(products) * sums;
    face.axis.origin = points[0] + (solution.x * across + solution.y * up) / 2.0;
    face.radius = std::sqrt(solution.z + (solution.x * solution.x + solution.y * solution.y) / 4);
    return std::isnormal(face.radius);
}

/// Grows a face from a fold between two facets, over all the triangles whose corners keep to its cylinder.
class FaceGrower {
public:
    FaceGrower(const TriangleMesh& mesh, double rounding, RoundFaces& result)
        : mesh_(mesh), rounding_(rounding), result_(result), neighbours_(mesh.triangles.size()),
          seen_(mesh.triangles.size()) {
        for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
            normals_.push_back(unit_or_zero(area_normal(mesh.corners(triangle))));
    }

    void run() {
        std::vector<std::pair<EdgeUse, EdgeUse>> folds;
        EdgeTable{mesh_}.for_each([&](std::span<const EdgeUse> uses) {
            if (uses.size() != 2)
                return;
            neighbours_[uses[0].triangle].add(uses[1]);
            neighbours_[uses[1].triangle].add(uses[0]);
            if (const double cosine = dot(normals_[uses[0].triangle], normals_[uses[1].triangle]);
                cosine > std::cos(widest_step) && cosine < std::cos(narrowest_step))
                folds.emplace_back(uses[0], uses[1]);
        });
        for (const auto& [one, other] : folds)
            if (result_.face_of[one.triangle] == -1 && result_.face_of[other.triangle] == -1)
                grow(one, other);
    }

private:
    struct Neighbours {
        std::array<std::uint32_t, 3> triangles{};
        std::uint32_t count = 0;

        void add(const EdgeUse& use) { triangles.at(count++) = use.triangle; }
    };

    double span_of(const RoundFace& face, std::uint32_t triangle) const {
        const Triangle t = mesh_.corners(triangle);
        double chord = 0;
        for (std::size_t k = 0; k < 3; ++k)
            chord = std::max(chord, length(cross(t[(k + 1) % 3] - t[k], face.axis.direction)));
        return 2 * std::asin(std::min(chord / (2 * face.radius), 1.0));
    }

    /// A flat on a shaft has its corners on the cylinder too, but is wider than the facets.
    bool belongs(const RoundFace& face, std::uint32_t triangle, double widest) const {
        if (result_.face_of[triangle] != -1 || std::abs(dot(normals_[triangle], face.axis.direction)) > 0.2)
            return false;
        const Triangle t = mesh_.corners(triangle);
        const double allowed = std::min(20 * rounding_, 0.2 * face.radius * widest * widest / 8);
        return std::ranges::all_of(
                   t, [&](const Vec3& p) { return std::abs(face.distance_from_axis(p) - face.radius) < allowed; }) &&
               span_of(face, triangle) < widest;
    }

    void grow(const EdgeUse& one, const EdgeUse& other) {
        const Vec3& start = mesh_.vertices[one.low];
        RoundFace face{.axis = {start, normalize(mesh_.vertices[one.high] - start)},
                       .hollow = dot(normals_[one.triangle], mesh_.vertices[other.apex] - start) > 0};
        points_ = {start, mesh_.vertices[one.apex], mesh_.vertices[other.apex]};
        if (!fit_circle(face, points_))
            return;
        const double widest =
            std::min(2.5 * std::min(span_of(face, one.triangle), span_of(face, other.triangle)), widest_step);
        if (!belongs(face, one.triangle, widest) || !belongs(face, other.triangle, widest))
            return;
        face.triangles = {one.triangle, other.triangle};
        seen_[one.triangle] = seen_[other.triangle] = ++attempt_;
        double least_cosine = 1;
        for (std::size_t next = 0, fitted = points_.size(); next < face.triangles.size(); ++next) {
            const std::uint32_t triangle = face.triangles[next];
            least_cosine = std::min(least_cosine, dot(normals_[triangle], normals_[one.triangle]));
            face.step = std::max(face.step, span_of(face, triangle));
            for (const Vec3& corner : mesh_.corners(triangle))
                points_.push_back(corner);
            if (2 * points_.size() > 3 * fitted && fit_circle(face, points_))
                fitted = points_.size();
            spread(face, triangle, widest);
        }
        if (least_cosine < std::cos(std::min(0.5 * fewest_steps * face.step, 2.4)) && fit_circle(face, points_))
            keep(std::move(face));
    }

    void spread(RoundFace& face, std::uint32_t from, double widest) {
        const Neighbours& around = neighbours_[from];
        for (const std::uint32_t triangle : std::span{around.triangles}.first(around.count)) {
            if (seen_[triangle] != attempt_ && belongs(face, triangle, widest)) {
                seen_[triangle] = attempt_;
                face.triangles.push_back(triangle);
            }
        }
    }

    /// The widest band of a ball's seat has its vertices on a cylinder too, but the surface closes in beyond both rims.
    bool is_barrel(const RoundFace& face) const {
        std::array<std::size_t, 2> closing{};
        for (const std::uint32_t triangle : face.triangles) {
            const Neighbours& around = neighbours_[triangle];
            for (const std::uint32_t other : std::span{around.triangles}.first(around.count)) {
                const Triangle own = mesh_.corners(triangle), next = mesh_.corners(other);
                const double ahead = dot(next[0] + next[1] + next[2] - own[0] - own[1] - own[2], face.axis.direction);
                if (seen_[other] != attempt_ && dot(normals_[other], normals_[triangle]) > 0.75 &&
                    ahead * dot(normals_[other], face.axis.direction) < -1e-3 * std::abs(ahead))
                    ++closing.at(ahead > 0 ? 1 : 0);
            }
        }
        return 8 * std::min(closing[0], closing[1]) > face.triangles.size();
    }

    void keep(RoundFace face) {
        if (face.hollow && is_barrel(face)) {
            for (const std::uint32_t triangle : face.triangles)
                result_.face_of[triangle] = -2;
            return;
        }
        for (const Vec3& point : points_) {
            face.error = std::max(face.error, std::abs(face.distance_from_axis(point) - face.radius));
            face.low = std::min(face.low, dot(point - face.axis.origin, face.axis.direction));
            face.high = std::max(face.high, dot(point - face.axis.origin, face.axis.direction));
        }
        face.error += rounding_;
        for (const std::uint32_t triangle : face.triangles)
            result_.face_of[triangle] = static_cast<int>(result_.faces.size());
        result_.faces.push_back(std::move(face));
    }

    const TriangleMesh& mesh_;
    double rounding_;
    RoundFaces& result_;
    std::vector<Vec3> normals_, points_;
    std::vector<Neighbours> neighbours_;
    std::vector<std::uint32_t> seen_; ///< The last attempt that took each triangle.
    std::uint32_t attempt_ = 0;
};

} // namespace

RoundFaces::RoundFaces(const TriangleMesh& mesh, double rounding) : face_of(mesh.triangles.size(), -1) {
    FaceGrower{mesh, rounding, *this}.run();
}

} // namespace carom::inline interference
