#include "collision/interference/explosion.h"

#include "collision/interference/swept_part.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

Aabb in_frame(const Aabb& box, const Mat3& frame) {
    return transformed(box, {.orientation = quat_cast(frame)});
}

} // namespace

std::vector<Vec3> step_travels(std::span<const Part> parts, std::span<const DisassemblyStep> sequence) {
    // Going backwards, `paths` holds all the room that each part takes in the later steps.
    std::vector<Aabb> paths;
    Aabb whole;
    for (const Part& part : parts)
        whole.include(paths.emplace_back(part.mesh.bounds()));
    const double gap = 0.04 * length(whole.size());

    std::vector<Vec3> travels(sequence.size());
    for (std::size_t index = sequence.size(); index-- > 0;) {
        const DisassemblyStep& step = sequence[index];
        const Mat3 frame = frame_along(step.direction);
        Aabb moving;
        for (const int part : step.move)
            moving.include(in_frame(paths[part], frame));
        double clear = 0;
        for (const int part : step.from)
            if (const Aabb fixed = in_frame(paths[part], frame); may_interfere(moving, fixed, 0.01 * gap))
                clear = std::max(clear, fixed.max.z - moving.min.z);
        const Vec3 travel = travels[index] = (clear + gap) * step.direction;
        for (const int part : step.move)
            paths[part].include(Aabb{paths[part].min + travel, paths[part].max + travel});
    }
    return travels;
}

std::vector<Vec3> exploded_offsets(std::size_t part_count, std::span<const DisassemblyStep> sequence,
                                   std::span<const Vec3> travels, double steps_done) {
    std::vector offsets(part_count, Vec3{0});
    for (std::size_t index = 0; index < sequence.size(); ++index) {
        const double share = std::clamp(steps_done - static_cast<double>(index), 0.0, 1.0);
        for (const int part : sequence[index].move)
            offsets[part] += share * travels[index];
    }
    return offsets;
}

} // namespace carom::inline interference
