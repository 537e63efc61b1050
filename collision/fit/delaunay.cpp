#include "collision/fit/delaunay.h"

#include <carom/error.h>

#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <memory>
#include <string>

namespace carom::inline fit {
namespace {

/// One run of Qhull, whose messages go nowhere.
class Qhull {
public:
    Qhull() { qh_zero(state_.get(), messages_.get()); }
    Qhull(const Qhull&) = delete;
    Qhull& operator=(const Qhull&) = delete;
    ~Qhull() {
        int pieces = 0, bytes = 0;
        qh_freeqhull(state_.get(), False);
        qh_memfreeshort(state_.get(), &pieces, &bytes);
    }

    /// Returns Qhull's status, which is zero for success.
    int run(std::vector<double>& coordinates, std::string options) {
        return qh_new_qhull(state_.get(), 3, static_cast<int>(coordinates.size() / 3), coordinates.data(), False,
                            options.data(), nullptr, messages_.get());
    }
    qhT* state() const { return state_.get(); }

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };
    std::unique_ptr<std::FILE, Close> messages_{std::fopen("/dev/null", "w")};
    std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
};

Vec3 circumcentre(const std::array<Vec3, 4>& corners) {
    const Vec3 a = corners[1] - corners[0], b = corners[2] - corners[0], c = corners[3] - corners[0];
    const Vec3 sum =
        length_squared(a) * cross(b, c) + length_squared(b) * cross(c, a) + length_squared(c) * cross(a, b);
    return corners[0] + sum / (2 * dot(a, cross(b, c)));
}

} // namespace

std::vector<VoronoiVertex> voronoi_vertices(std::span<const Vec3> sites) {
    std::vector<double> coordinates;
    for (const Vec3& site : sites)
        coordinates.insert(coordinates.end(), {site.x, site.y, site.z});
    Qhull qhull;
    // Joggling (QJ) keeps every cell a tetrahedron. Merging, the alternative, is very slow on regular scans.
    if (const int status = qhull.run(coordinates, "qhull d Qbb QJ1e-7 Pp"))
        throw Error("Qhull could not triangulate the shell's samples (status " + std::to_string(status) + ")");

    std::vector<VoronoiVertex> vertices;
    for (const facetT* facet = qhull.state()->facet_list; facet && facet->next; facet = facet->next) {
        if (facet->upperdelaunay)
            continue;
        VoronoiVertex vertex;
        std::array<Vec3, 4> corners{};
        for (std::size_t k = 0; k < 4; ++k) {
            pointT* const point = SETelemt_(facet->vertices, k, vertexT)->point;
            corners[k] = {point[0], point[1], point[2]};
            vertex.sites[k] = static_cast<std::uint32_t>(qh_pointid(qhull.state(), point));
        }
        vertex.point = circumcentre(corners);
        if (is_finite(vertex.point))
            vertices.push_back(vertex);
    }
    return vertices;
}

} // namespace carom::inline fit
