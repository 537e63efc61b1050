#include "collision/interference/explosion.h"

#include "collision/interference/swept_part.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

Aabb in_frame(const Aabb& box, const Mat3& frame) {
    return transformed(box, {.orientation = quat_cast(frame)});
}

/// For each leg of each step, the boxes of its parts as it begins. `boxes` are left as they are after the last.
std::vector<std::vector<std::pair<int, Aabb>>> boxes_before_legs(std::span<const DisassemblyStep> sequence,
                                                                 std::vector<Aabb>& boxes) {
    const std::vector<Aabb> at_home = boxes;
    std::vector<Pose> poses(boxes.size());
    std::vector<std::vector<std::pair<int, Aabb>>> before(sequence.size());
    for (std::size_t index = 0; index < sequence.size(); ++index) {
        for (const PathLeg& leg : sequence[index].path) {
            for (const int part : leg.parts) {
                before[index].emplace_back(part, boxes[part]);
                poses[part] = leg.applied(poses[part]);
                boxes[part] = transformed(at_home[part], poses[part]);
            }
        }
    }
    return before;
}

std::vector<Vec3> step_travels(std::vector<Aabb> rooms, std::span<const DisassemblyStep> sequence, double gap) {
    // Going backwards, `rooms` holds all the room that each part takes in the later steps.
    const auto before = boxes_before_legs(sequence, rooms);
    std::vector<Vec3> travels(sequence.size());
    for (std::size_t index = sequence.size(); index-- > 0;) {
        const DisassemblyStep& step = sequence[index];
        const Mat3 frame = frame_along(step.direction);
        Aabb moving;
        for (const int part : step.move)
            moving.include(in_frame(rooms[part], frame));
        double clear = 0;
        for (const int part : step.from)
            if (const Aabb fixed = in_frame(rooms[part], frame); may_interfere(moving, fixed, 0.01 * gap))
                clear = std::max(clear, fixed.max.z - moving.min.z);
        const Vec3 travel = travels[index] = (clear + gap) * step.direction;
        for (const int part : step.move)
            rooms[part].include(Aabb{rooms[part].min + travel, rooms[part].max + travel});
        for (const auto& [part, box] : before[index])
            rooms[part].include(box);
    }
    return travels;
}

/// The many short legs of a free path flow into each other, and a screw makes a turn in about the time of a pull.
double leg_duration(const PathLeg& leg, double size) {
    constexpr double longest_slide = 0.7, longest_turn = 8;
    const double slide = std::min(6 * length(leg.shift) / size, longest_slide);
    const double turn = std::abs(leg.turn);
    return std::max({slide, std::min({turn, 1 + turn / (3 * pi), longest_turn}), turn > 0 ? 0.01 : 0.4});
}

} // namespace

Explosion::Explosion(std::span<const Part> parts, std::span<const DisassemblyStep> sequence)
    : part_count_(parts.size()) {
    std::vector<Aabb> boxes;
    Aabb whole;
    for (const Part& part : parts)
        whole.include(boxes.emplace_back(part.mesh.bounds()));
    const double size = length(whole.size());
    const std::vector<Vec3> travels = step_travels(std::move(boxes), sequence, 0.04 * size);

    std::vector pulled(parts.size(), Vec3{0});
    for (const DisassemblyStep& source : sequence) {
        const Vec3& travel = travels[steps_.size()];
        Step& step = steps_.emplace_back(Step{source.path});
        double time = 0;
        for (PathLeg& leg : step.legs) {
            leg.through += pulled[leg.parts[0]];
            step.ends.push_back(time += leg_duration(leg, size));
        }
        step.legs.push_back({source.move, travel});
        step.ends.push_back(time + 1);
        for (const int part : source.move)
            pulled[part] += travel;
    }
}

std::size_t Explosion::leg_under_way(std::size_t step, double share) const {
    const std::vector<double>& ends = steps_[step].ends;
    return std::lower_bound(ends.begin(), ends.end() - 1, share * duration(step)) - ends.begin();
}

const PathLeg& Explosion::movement(std::size_t step, double share) const {
    return steps_[step].legs[leg_under_way(step, share)];
}

void Explosion::advance(std::span<Pose> poses, std::size_t step, double share) const {
    const auto& [legs, ends] = steps_[step];
    const double time = share * duration(step);
    double start = 0;
    for (std::size_t k = 0; k < legs.size() && start < time; start = ends[k++])
        for (const int part : legs[k].parts)
            poses[part] = legs[k].applied(poses[part], std::min((time - start) / (ends[k] - start), 1.0));
}

std::vector<Pose> Explosion::poses(double steps_done) const {
    std::vector<Pose> result(part_count_);
    for (std::size_t step = 0; step < steps(); ++step)
        advance(result, step, std::clamp(steps_done - static_cast<double>(step), 0.0, 1.0));
    return result;
}

std::vector<Pose> Explosion::exploded(double share) const {
    const auto is_pull = [&](std::size_t step) { return steps_[step].legs.size() == 1; };
    std::vector<double> starts;
    double end = 0;
    for (std::size_t step = 0; step < steps(); ++step) {
        starts.push_back(step > 0 && is_pull(step) && is_pull(step - 1) ? starts.back() : end);
        end = starts.back() + duration(step);
    }
    std::vector<Pose> result(part_count_);
    for (std::size_t step = 0; step < steps(); ++step)
        advance(result, step, std::clamp((share * end - starts[step]) / duration(step), 0.0, 1.0));
    return result;
}

} // namespace carom::inline interference
