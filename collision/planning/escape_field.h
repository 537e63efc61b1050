#pragma once

#include "collision/planning/pair_book.h"

#include <glm/ext/vector_int3.hpp>

namespace carom::planning {

/// The shortest ways out from among the pieces that stay, for a ball as thick as the mover: a wave that comes in from
/// outside over a grid. A part that is led by its tip along these finds the neck of a bottle or the end of a tube.
class EscapeField {
public:
    EscapeField(const Tangle& tangle, int mover, Effort& effort);

    /// The direction in which the way out leaves a point. Nothing outside, or where there is no way.
    std::optional<Vec3> way_from(const Vec3& point) const;

private:
    static constexpr int unreached = std::numeric_limits<int>::max();

    bool has(const glm::ivec3& at) const;
    std::size_t index_of(const glm::ivec3& at) const;
    int steps_at(const glm::ivec3& at) const { return has(at) ? steps_[index_of(at)] : 0; }

    Pose frame_;
    Vec3 origin_{0};
    double cell_ = 0;
    glm::ivec3 size_{0};
    std::vector<int> steps_; ///< From outside.
};

} // namespace carom::planning
