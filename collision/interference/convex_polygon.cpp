#include "collision/interference/convex_polygon.h"

#include <algorithm>

namespace carom::inline interference {

ConvexPolygon::ConvexPolygon(std::initializer_list<Vec3> corners) : size_(corners.size()) {
    std::copy(corners.begin(), corners.end(), corners_.begin());
}

Vec3 ConvexPolygon::centre() const {
    Vec3 sum{0};
    for (const Vec3& corner : corners())
        sum += corner;
    return sum / static_cast<double>(size_);
}

Aabb ConvexPolygon::bounds() const {
    Aabb box;
    for (const Vec3& corner : corners())
        box.include(corner);
    return box;
}

void ConvexPolygon::add_to(TriangleMesh& mesh, const Mat3& frame) const {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec3& corner : corners())
        mesh.vertices.push_back(frame * corner);
    for (std::uint32_t k = first + 2; k < mesh.vertices.size(); ++k)
        mesh.triangles.push_back({first, k - 1, k});
}

ConvexPolygon ConvexPolygon::moved(const Vec3& offset) const {
    ConvexPolygon result;
    for (const Vec3& corner : corners())
        result.corners_[result.size_++] = corner + offset;
    return result;
}

bool ConvexPolygon::clip(const Vec3& normal, const Vec3& origin) {
    std::array<double, capacity> heights;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < size_; ++k) {
        heights[k] = dot(normal, corners_[k] - origin);
        kept += heights[k] >= 0 ? 1 : 0;
    }
    if (kept == 0 || kept == size_) {
        size_ = kept;
        return kept > 0;
    }
    std::array<Vec3, 2 * capacity> cut;
    std::size_t count = 0;
    for (std::size_t from = size_ - 1, to = 0; to < size_; from = to++) {
        if (heights[from] * heights[to] < 0)
            cut[count++] = mix(corners_[from], corners_[to], heights[from] / (heights[from] - heights[to]));
        if (heights[to] >= 0)
            cut[count++] = corners_[to];
    }
    // Only a polygon that lies in the plane, give or take rounding, can cross it more than twice.
    if (count <= capacity) {
        std::copy_n(cut.begin(), count, corners_.begin());
        size_ = count;
    }
    return true;
}

std::array<ConvexPolygon, 2> ConvexPolygon::split(const Vec3& normal, const Vec3& origin) const {
    std::array result{*this, *this};
    result[0].clip(normal, origin);
    result[1].clip(-normal, origin);
    return result;
}

std::array<ConvexPolygon, 2> ConvexPolygon::halves(int axis) const {
    return split(Mat3{1}[axis], bounds().centre());
}

} // namespace carom::inline interference
