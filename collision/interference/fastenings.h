#pragma once

#include "collision/interference/options.h"
#include "collision/interference/tight_bores.h"

namespace carom::inline interference {

/// A thread or press fit as the geometry shows it.
struct Engagement {
    FasteningKind kind = FasteningKind::thread;
    Vec3 axis{0};
    double depth = 0;       ///< Radial.
    bool all_round = false; ///< Otherwise it grips on two sides only, as a key does.
    /// The overlap that is left once the engaged material is taken away.
    std::optional<DeepestPoint> unexplained;
    /// Whether the first part can then leave the second along the axis, and against it.
    std::array<bool, 2> open{};

    bool opens() const { return open[0] || open[1]; }
};

/// Two parts that may be fastened.
struct FasteningQuery {
    const PreparedPart& first;
    const PreparedPart& second;
    std::optional<DeepestPoint> overlap;
    double least_overlap = 0; ///< That find_overlap is to report.
    double tolerance = 0;     ///< For collisions on the way out.
    std::optional<FasteningKind> declared;
    std::vector<Vec3> axes; ///< To try, the likeliest first.
    std::optional<double> pitch;
    /// Each with the part that is in it: 0 for the first, and 1 for the second.
    std::vector<std::pair<std::size_t, TightBore>> tight;
};

/// Finds where one part is screwed or pressed into a hole of the other, to a depth that such a fastening can have.
std::optional<Engagement> find_engagement(const FasteningQuery& query);

/// The first of the axes along which the parts come apart as they are, or else the first of all.
Vec3 find_free_axis(const FasteningQuery& query);

} // namespace carom::inline interference
