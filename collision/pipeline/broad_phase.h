#pragma once

#include <carom/math.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace carom {

/// A bounding box in single precision. The default overlaps nothing.
struct Proxy {
    static constexpr float far = std::numeric_limits<float>::infinity();
    std::array<float, 3> min{far, far, far}, max{-far, -far, -far};
    bool active = false; ///< A pair is wanted only if one of the two is active.

    /// Holds `box` as seen from `origin`, however the numbers round.
    static Proxy around(const Aabb& box, const Vec3& origin, bool active) {
        constexpr double largest = 1e38, rounding = 1.2e-7;
        Proxy proxy{.active = active};
        for (int axis = 0; axis < 3; ++axis) {
            const double low = glm::clamp(box.min[axis] - origin[axis], -largest, largest);
            const double high = glm::clamp(box.max[axis] - origin[axis], -largest, largest);
            proxy.min[axis] = static_cast<float>(low - rounding * std::abs(low));
            proxy.max[axis] = static_cast<float>(high + rounding * std::abs(high));
        }
        return proxy;
    }
    bool overlaps(const Proxy& other) const {
        return min[0] <= other.max[0] && other.min[0] <= max[0] && min[1] <= other.max[1] && other.min[1] <= max[1] &&
               min[2] <= other.max[2] && other.min[2] <= max[2];
    }
    bool holds(const Proxy& other) const {
        return min[0] <= other.min[0] && other.max[0] <= max[0] && min[1] <= other.min[1] && other.max[1] <= max[1] &&
               min[2] <= other.min[2] && other.max[2] <= max[2];
    }
};

struct IndexPair {
    std::uint32_t a = 0, b = 0;

    auto operator<=>(const IndexPair&) const = default;
};

/// Finds overlapping proxies. Every broad phase gives the same answers in the same order.
class BroadPhase {
public:
    /// Proxies come in groups of this many.
    static constexpr std::uint32_t group = 8;

    virtual ~BroadPhase() = default;

    /// Any order is right; one in which neighbours in the list are neighbours in space is fast.
    virtual void build(std::span<const Proxy> proxies) = 0;
    /// Appends, in rising order, the wanted pairs a < b whose `a` is from `first`, where a group starts, to before
    /// `last`, where one starts or the proxies end.
    virtual void find_pairs(std::uint32_t first, std::uint32_t last, std::vector<IndexPair>& out) const = 0;
    /// Appends, in rising order, every proxy that overlaps `box`, active or not.
    virtual void query(const Proxy& box, std::vector<std::uint32_t>& out) const = 0;
    /// Gives one proxy a new box for the queries that follow.
    virtual void move(std::uint32_t index, const Proxy& box) = 0;
};

/// "tree" or "brute_force". Throws Error for any other name.
std::unique_ptr<BroadPhase> make_broad_phase(std::string_view name);

} // namespace carom
