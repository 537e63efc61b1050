#include "app/sandbox/tools/leeway.h"

#include "app/sandbox/core/placing.h"

#include <algorithm>

namespace carom::inline sandbox {

Leeway::Leeway(const Frame& frame, std::span<const SceneBody> bodies) {
    for (std::size_t i = 0; i < frame.states.size(); ++i) {
        const SceneBody& plane = (*frame.bodies)[i].description;
        if (plane.shape.form != ShapeForm::plane || plane.sensor ||
            std::ranges::find(bodies, plane.name, &SceneBody::name) != bodies.end())
            continue;
        const Vec3 normal = normalize(frame.states[i].orientation * plane.shape.normal);
        if (const Aabb box = bounds_of(bodies, axes_standing_on(normal)); !box.empty())
            gaps_.push_back({normal, std::max(box.min.y - dot(frame.states[i].position, normal), 0.0)});
    }
}

Vec3 Leeway::allowed(Vec3 move, const Vec3& retreat) const {
    double share = 0;
    for (const Gap& gap : gaps_)
        if (const double overrun = gap.overrun(move); overrun > 0 && overrun < dot(retreat, gap.normal))
            share = std::max(share, overrun / dot(retreat, gap.normal));
    move += share * retreat;

    // In a sharp corner, sliding out of one plane leads into the next, by less each time.
    constexpr int passes = 32;
    for (int pass = 0; pass < passes; ++pass)
        for (const Gap& gap : gaps_)
            move += std::max(gap.overrun(move), 0.0) * gap.normal;
    return move;
}

} // namespace carom::inline sandbox
