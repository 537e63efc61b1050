#include "collision/kinematics/reach.h"

#include <algorithm>

namespace carom::kinematics {

Aabb Reach::footprint(const Triangle& triangle) const {
    Aabb box;
    Triangle flat;
    for (std::size_t k = 0; k < 3; ++k) {
        const double height = dot(triangle[k] - axis_.origin, axis_.direction);
        flat[k] = triangle[k] - axis_.at(height);
        box.include(Vec3{length(flat[k]), height, 0});
    }
    box.min.x = length(closest_on_triangle(flat, Vec3{0}).point);
    return box;
}

template <class Visit>
bool Reach::any_row(const Aabb& box, Visit visit) const {
    const auto cell = [&](const Vec3& corner, int k) {
        const double share = whole_.size()[k] > 0 ? (corner[k] - whole_.min[k]) / whole_.size()[k] : 0;
        return static_cast<std::size_t>(std::clamp(share * cells, 0.0, cells - 1.0));
    };
    const std::size_t first = cell(box.min, 0), last = cell(box.max, 0);
    const std::bitset<cells> columns = ~std::bitset<cells>{} >> (cells - 1 - (last - first)) << first;
    for (std::size_t row = cell(box.min, 1); row <= cell(box.max, 1); ++row)
        if (visit(row, columns))
            return true;
    return false;
}

Reach::Reach(const TriangleMesh& mesh, const std::vector<bool>& kept, const Ray& axis) : axis_(axis) {
    std::vector<Aabb> boxes;
    for (std::size_t triangle = 0; triangle < kept.size(); ++triangle)
        if (kept[triangle])
            whole_.include(boxes.emplace_back(footprint(mesh.corners(triangle))));
    for (const Aabb& box : boxes)
        any_row(box, [&](std::size_t row, const std::bitset<cells>& columns) {
            rows_[row] |= columns;
            return false;
        });
}

bool Reach::meets(const Triangle& triangle, double margin) const {
    const Aabb box = footprint(triangle).grown(margin);
    return box.overlaps(whole_) && any_row(box, [&](std::size_t row, const std::bitset<cells>& columns) {
               return (rows_[row] & columns).any();
           });
}

} // namespace carom::kinematics
