#include "collision/mesh/edge_table.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace carom::inline meshes {

EdgeTable::EdgeTable(const TriangleMesh& mesh) : uses_(3 * mesh.triangles.size()) {
    // A counting sort on the lower vertex leaves only the few edges at each vertex to be compared.
    std::vector<std::uint32_t> next(mesh.vertices.size() + 1);
    for (const auto& corners : mesh.triangles)
        for (int k = 0; k < 3; ++k)
            ++next[std::min(corners[k], corners[(k + 1) % 3]) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());

    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const auto& corners = mesh.triangles[triangle];
        for (int k = 0; k < 3; ++k) {
            const auto [low, high] = std::minmax(corners[k], corners[(k + 1) % 3]);
            uses_[next[low]++] = {low, high, corners[(k + 2) % 3], triangle, low == corners[k]};
        }
    }
    const auto key = [](const EdgeUse& use) { return std::tuple{use.high, use.apex, std::uint32_t{use.triangle}}; };
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex)
        std::sort(uses_.begin() + (vertex == 0 ? 0 : next[vertex - 1]), uses_.begin() + next[vertex],
                  [&](const EdgeUse& a, const EdgeUse& b) { return key(a) < key(b); });
}

} // namespace carom::inline meshes
