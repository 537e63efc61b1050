#include "collision/interference/choices.h"

#include "collision/base/disjoint_sets.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline interference {
namespace {

void check_direction(const Vec3& direction) {
    if (!std::isnormal(length(direction)))
        throw Error{fmt::format("[{}, {}, {}] is not a direction: it needs a length that is finite and not zero",
                                direction.x, direction.y, direction.z)};
}

bool is_left_out(int part, const AssemblyOptions& options) {
    return std::count(options.left_out.begin(), options.left_out.end(), part) > 0;
}

} // namespace

void check_options(std::span<const Part> parts, const AssemblyOptions& options) {
    if (parts.size() > max_assembly_parts)
        throw Error{fmt::format("the assembly has {} parts, and the limit is {}", parts.size(), max_assembly_parts)};
    if (options.directions.size() > max_further_directions)
        throw Error{fmt::format("{} directions were given, and the limit is {}", options.directions.size(),
                                max_further_directions)};
    const auto check_part = [&](int part) {
        if (part < 0 || part >= std::ssize(parts))
            throw Error{fmt::format("there is no part {}: the assembly has {}", part, parts.size())};
    };
    std::for_each(options.directions.begin(), options.directions.end(), check_direction);
    std::for_each(options.left_out.begin(), options.left_out.end(), check_part);
    for (const std::vector<int>& group : options.groups)
        std::for_each(group.begin(), group.end(), check_part);
    std::for_each(options.flexible.begin(), options.flexible.end(), check_part);
    for (const Acceptance& accepted : options.accepted) {
        check_part(accepted.first);
        check_part(accepted.second);
    }
    if (options.clearance && !(*options.clearance > 0 && std::isfinite(*options.clearance)))
        throw Error{fmt::format("the clearance must be greater than zero, not {}", *options.clearance)};
    if (const Vec3 size = abs(options.up); size.x + size.y + size.z != 1 || length_squared(size) != 1)
        throw Error{"up must be one of the axes, or its opposite"};
    for (const Fastening& fastening : options.fastenings) {
        check_part(fastening.first);
        check_part(fastening.second);
        if (fastening.first == fastening.second)
            throw Error{fmt::format("'{}' cannot be fastened to itself", parts[fastening.first].name)};
        if (fastening.axis)
            check_direction(*fastening.axis);
    }
    for (const auto& [part, role] : {std::pair{options.base, "the base"}, {options.extract, "extracted"}}) {
        if (part)
            check_part(*part);
        if (part && is_left_out(*part, options))
            throw Error{fmt::format("'{}' cannot be {} and also be left out", parts[*part].name, role)};
    }
}

void check_tolerance(std::span<const Part> parts, double tolerance) {
    if (!std::isfinite(tolerance) || tolerance <= 0)
        throw Error{fmt::format("the tolerance must be greater than zero, not {}", tolerance)};
    Aabb whole;
    for (const Part& part : parts)
        whole.include(part.mesh.bounds());
    if (whole.empty())
        return;
    const double extent = std::max(length(whole.min), length(whole.max));
    if (tolerance < 1e-9 * extent)
        throw Error{
            fmt::format("a tolerance of {} is too fine for parts that reach {:.3g} from the origin: the least is "
                        "a billionth of that",
                        tolerance, extent)};
    if (const double size = length(whole.size()); size > 0 && tolerance > size)
        throw Error{fmt::format("a tolerance of {} is larger than the whole assembly, which is {:.3g} across",
                                tolerance, size)};
}

std::vector<Unit> units_of(std::size_t part_count, const AssemblyOptions& options) {
    DisjointSets sets(part_count);
    for (const std::vector<int>& group : options.groups)
        for (const int part : group)
            sets.join(group.front(), part);

    std::vector<Unit> units(part_count);
    for (int part = 0; part < std::ssize(units); ++part)
        if (!is_left_out(part, options))
            units[sets.find(part)].push_back(part);
    std::erase_if(units, [](const Unit& unit) { return unit.empty(); });
    return units;
}

std::vector<int> parts_in(std::span<const Unit> units) {
    std::vector<int> parts;
    for (const Unit& unit : units)
        parts.insert(parts.end(), unit.begin(), unit.end());
    std::sort(parts.begin(), parts.end());
    return parts;
}

} // namespace carom::inline interference
