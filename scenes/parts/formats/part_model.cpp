#include "scenes/parts/formats/part_model.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace carom::inline parts {

void PartInput::fail(std::string_view cause) const {
    throw Error{fmt::format("{}: {}", name, cause)};
}

void PartInput::check_limit(std::size_t count, std::size_t limit, std::string_view noun) const {
    if (count > limit)
        fail(fmt::format("more than the limit of {}", counted(limit, noun, noun)));
}

std::string take_name(const std::string& name, std::map<std::string, int>& uses) {
    int& count = uses[name];
    if (++count == 1)
        return name;
    while (!uses.try_emplace(fmt::format("{} ({})", name, count), 1).second)
        ++count;
    return fmt::format("{} ({})", name, count);
}

void BranchTrail::enter(std::string_view kind, std::string_view name) {
    const auto shown = [](std::string_view text) {
        return trim(text).empty() ? "assembly" : printable(shortened(trim(text), part_limits::name_characters));
    };
    branches_.push_back({shown(kind), take_name(shown(trim(name).empty() ? kind : name), names_.back())});
    names_.emplace_back();
}

void BranchTrail::leave() {
    branches_.pop_back();
    names_.pop_back();
}

bool is_usable_point(const Vec3& point) {
    return std::abs(point.x) <= part_limits::coordinate && std::abs(point.y) <= part_limits::coordinate &&
           std::abs(point.z) <= part_limits::coordinate;
}

void drop_unseen_points(PartModel& model) {
    const auto unseen = [](const Vec3& point) { return any(isnan(point)); };
    for (Part& shape : model.shapes) {
        TriangleMesh& mesh = shape.mesh;
        if (mesh.triangles.empty()) {
            if (const std::size_t count = std::erase_if(mesh.vertices, unseen))
                model.warnings.push_back(counted(count, "point") + " left out, marked as not a number");
            continue;
        }
        // They keep their places in the list until welding drops them.
        std::ranges::replace_if(mesh.vertices, unseen, Vec3{mesh.vertices[mesh.triangles[0][0]]});
    }
}

std::string percent_decoded(std::string_view link) {
    std::string name;
    for (std::size_t i = 0; i < link.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = link.data() + i + 1;
        const bool escaped =
            link[i] == '%' && i + 2 < link.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        name += escaped ? static_cast<char>(byte) : link[i];
        i += escaped ? 2 : 0;
    }
    return name;
}

Vec3 encode_srgb(const Vec3& linear) {
    Vec3 colour = clamp(linear, 0.0, 1.0);
    for (int i = 0; i < 3; ++i)
        colour[i] = colour[i] <= 0.0031308 ? 12.92 * colour[i] : 1.055 * std::pow(colour[i], 1 / 2.4) - 0.055;
    return colour;
}

} // namespace carom::inline parts
