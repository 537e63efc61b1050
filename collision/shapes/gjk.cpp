#include "collision/shapes/gjk.h"

#include <algorithm>

// The differences of a point of the second core and a point of the first make a convex set. The cores' separation is
// the signed distance of the origin from it.

namespace carom::convex {
namespace {

constexpr int most_points = 72;

struct Difference {
    Vec3 at, on_a;
};

/// A point of a simplex, with the weights of its corners.
struct Mixture {
    Vec3 at;
    std::array<double, 4> weights;
};

Mixture nearest_on_edge(const Difference* corners, int i, int j) {
    const Vec3 &p = corners[i].at, along = corners[j].at - p;
    const double square = length_squared(along), share = square > 0 ? std::clamp(-dot(p, along) / square, 0.0, 1.0) : 0;
    Mixture result{p + share * along, {}};
    result.weights[i] = 1 - share;
    result.weights[j] = share;
    return result;
}

void keep_nearer(Mixture& best, const Mixture& other) {
    if (length_squared(other.at) < length_squared(best.at))
        best = other;
}

Mixture nearest_on_face(const Difference* corners, int i, int j, int k) {
    const Vec3 &p = corners[i].at, &q = corners[j].at, &r = corners[k].at, normal = cross(q - p, r - p);
    const double square = length_squared(normal);
    const double share_p = dot(cross(q, r - q), normal), share_q = dot(cross(r, p - r), normal),
                 share_r = square - share_p - share_q;
    Mixture best{Vec3{infinity}, {}};
    if (share_p <= 0)
        best = nearest_on_edge(corners, j, k);
    if (share_q <= 0)
        keep_nearer(best, nearest_on_edge(corners, i, k));
    if (share_r <= 0)
        keep_nearer(best, nearest_on_edge(corners, i, j));
    if (share_p > 0 && share_q > 0 && share_r > 0) {
        const double inverse = 1 / square;
        best.at = normal * (dot(normal, p) * inverse);
        best.weights[i] = share_p * inverse;
        best.weights[j] = share_q * inverse;
        best.weights[k] = share_r * inverse;
    }
    return best;
}

/// The origin is known to be on the last corner's side of the other three. Nothing if it is inside.
std::optional<Mixture> nearest_on_tetrahedron(const Difference* corners) {
    Mixture best{Vec3{infinity}, {}};
    const Vec3& apex = corners[3].at;
    for (int k = 0; k < 3; ++k) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        const Vec3 normal = cross(corners[i].at - apex, corners[j].at - apex);
        if (dot(normal, apex) * dot(normal, corners[k].at - apex) >= 0)
            keep_nearer(best, nearest_on_face(corners, i, j, 3));
    }
    return best.at.x < infinity ? std::optional{best} : std::nullopt;
}

class Estimator {
public:
    Estimator(const Core& a, const Core& b, double limit, double tolerance)
        : a_(a), b_(b), limit_(limit), tolerance_(tolerance) {}

    Estimate run(const Vec3& start) {
        if (!approach(start) && fill_simplex())
            expand();
        return best_;
    }

private:
    struct Facet {
        Vec3 normal; ///< Out of the set.
        double distance;
        std::array<std::uint8_t, 3> corners;
    };

    /// The difference that is least along a unit vector.
    Difference probe(const Vec3& normal) {
        const Vec3 on_a = a_.support(normal), at = b_.support(-normal) - on_a;
        if (const double gap = dot(at, normal); gap > best_.gap) {
            best_.gap = gap;
            best_.normal = normal;
        }
        return {at, on_a};
    }

    bool settled() const { return best_.gap > limit_ || best_.most - best_.gap <= tolerance_; }

    /// Returns false if the cores touch or overlap.
    bool approach(const Vec3& start) {
        points_[0] = probe(start);
        count_ = 1;
        best_.point = points_[0].on_a;
        Vec3 nearest = points_[0].at;
        const double touching = 1e-12 * length(nearest);
        for (int iteration = 0; iteration < most_points; ++iteration) {
            const double distance = length(nearest);
            if (distance <= touching)
                return false;
            if (distance >= best_.most)
                return best_.gap > 0;
            best_.most = distance;
            if (settled())
                return true;
            points_[count_++] = probe(nearest * (1 / distance));
            if (settled())
                return true;
            const auto mixture = count_ == 2   ? nearest_on_edge(points_.data(), 0, 1)
                                 : count_ == 3 ? nearest_on_face(points_.data(), 0, 1, 2)
                                               : nearest_on_tetrahedron(points_.data());
            if (!mixture)
                return best_.gap > 0;
            nearest = mixture->at;
            keep_corners_of(*mixture);
        }
        return best_.gap > 0;
    }

    void keep_corners_of(const Mixture& mixture) {
        best_.point = Vec3{0};
        int kept = 0;
        for (int k = 0; k < count_; ++k)
            if (mixture.weights[k] > 0) {
                best_.point += mixture.weights[k] * points_[k].on_a;
                points_[kept++] = points_[k];
            }
        count_ = kept;
    }

    /// Makes the simplex a tetrahedron. Returns false if the set is flat, as for two lines that cross.
    bool fill_simplex() {
        while (count_ < 4) {
            const Vec3 first = points_[0].at, along = count_ > 1 ? normalize(points_[1].at - first) : Vec3{1, 0, 0};
            const Vec3 across = count_ > 2 ? cross(along, points_[2].at - first) : Vec3{0};
            const Vec3 way = across == Vec3{0} ? perpendicular(along) : normalize(across);
            const Difference below = probe(way), above = probe(-way);
            const double down = dot(first - below.at, way), up = dot(above.at - first, way);
            if (!(std::min(down, up) > tolerance_))
                return false;
            points_[count_++] = down > up ? below : above;
        }
        return true;
    }

    /// Returns false if it has no area.
    bool add_facet(std::uint8_t i, std::uint8_t j, std::uint8_t k) {
        const Vec3 &p = points_[i].at, normal = cross(points_[j].at - p, points_[k].at - p);
        const double area = length(normal);
        if (!(area > 0) || facet_count_ == facets_.size())
            return false;
        facets_[facet_count_++] = {normal / area, dot(normal, p) / area, {i, j, k}};
        return true;
    }

    /// Replaces the facets that the last point sees by a fan from it.
    bool add_fan() {
        std::array<std::pair<std::uint8_t, std::uint8_t>, 6 * std::size_t{most_points}> horizon;
        auto end = horizon.begin();
        const auto apex = static_cast<std::uint8_t>(count_ - 1);
        for (std::size_t f = facet_count_; f-- > 0;) {
            const Facet facet = facets_[f];
            if (dot(facet.normal, points_[apex].at) - facet.distance <= 1e-3 * tolerance_)
                continue;
            facets_[f] = facets_[--facet_count_];
            for (std::size_t k = 0; k < 3; ++k) {
                const std::uint8_t from = facet.corners[k], to = facet.corners[(k + 1) % 3];
                if (const auto twin = std::find(horizon.begin(), end, std::pair{to, from}); twin != end)
                    *twin = *--end;
                else
                    *end++ = {from, to};
            }
        }
        return std::all_of(horizon.begin(), end,
                           [&](const auto& edge) { return add_facet(edge.first, edge.second, apex); });
    }

    void expand() {
        const Vec3 first = points_[0].at;
        if (dot(cross(points_[1].at - first, points_[2].at - first), points_[3].at - first) > 0)
            std::swap(points_[1], points_[2]);
        bool sound = add_facet(0, 1, 2) && add_facet(0, 3, 1) && add_facet(1, 3, 2) && add_facet(2, 3, 0);
        while (sound && count_ < most_points) {
            const Facet facet = *std::ranges::min_element(std::span{facets_}.first(facet_count_), {}, &Facet::distance);
            points_[count_++] = probe(-facet.normal);
            best_.most = -facet.distance;
            sound = !settled() && count_ < most_points;
            if (!sound)
                find_point();
            sound = sound && add_fan();
        }
    }

    /// Several facets may share the nearest plane, so it is the nearest point that tells them apart.
    void find_point() {
        double least = infinity;
        for (const Facet& facet : std::span{facets_}.first(facet_count_)) {
            if (facet.distance > tolerance_ - best_.most)
                continue;
            const std::array corners{points_[facet.corners[0]], points_[facet.corners[1]], points_[facet.corners[2]]};
            const Mixture mixture = nearest_on_face(corners.data(), 0, 1, 2);
            if (length_squared(mixture.at) >= least)
                continue;
            least = length_squared(mixture.at);
            best_.point = Vec3{0};
            for (std::size_t k = 0; k < 3; ++k)
                best_.point += mixture.weights[k] * corners[k].on_a;
        }
    }

    const Core &a_, &b_;
    double limit_, tolerance_;
    Estimate best_;
    std::array<Difference, most_points> points_;
    int count_ = 0;
    std::array<Facet, 2 * std::size_t{most_points}> facets_;
    std::size_t facet_count_ = 0;
};

} // namespace

Estimate estimate_separation(const Core& a, const Core& b, const Vec3& start, double limit, double tolerance) {
    return Estimator(a, b, limit, tolerance).run(start);
}

} // namespace carom::convex
