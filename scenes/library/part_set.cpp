#include "scenes/assembly/part_choice.h"
#include "scenes/parts/review.h"

#include <carom/error.h>
#include <carom/parts.h>
#include <fmt/core.h>

namespace carom {

PartSet::PartSet(const std::vector<std::string>& paths, std::optional<double> tolerance, Progress* progress) {
    if (paths.empty())
        throw Error{"name at least one part file or folder"};
    if (tolerance && !(*tolerance > 0))
        throw Error{fmt::format("the tolerance must be greater than zero, not {}", *tolerance)};
    loaded_ = std::make_shared<const LoadedParts>(load_parts(paths, {.tolerance = tolerance.value_or(0)}, progress));
}

PartSet::PartSet(std::shared_ptr<const LoadedParts> loaded) : loaded_{std::move(loaded)} {}

std::size_t PartSet::size() const {
    return loaded_->parts.size();
}

const std::string& PartSet::name(std::size_t index) const {
    if (index >= size())
        throw Error{fmt::format("there is no part number {}: the last is {}", index, size() - 1)};
    return loaded_->parts[index].name;
}

PartMesh PartSet::part(std::size_t index) const {
    const std::string& own_name = name(index);
    const Part& whole = loaded_->parts[index];
    const PartSource& source = loaded_->sources[index];
    return {own_name,
            source.file,
            whole.mesh.vertices,
            whole.mesh.triangles,
            source.closed ? std::optional{signed_volume(whole.mesh)} : std::nullopt,
            whole.colour,
            describe_defects(*loaded_, index)};
}

int PartSet::find(const std::string& name) const {
    return find_part(loaded_->parts, name);
}

std::string PartSet::unit() const {
    return std::string{loaded_->unit()};
}

std::span<const std::string> PartSet::warnings() const {
    return loaded_->warnings;
}

} // namespace carom
