#pragma once

#include "scenes/document/shape_spec.h"
#include "scenes/parts/part_files.h"

namespace carom::inline scenes {

/// A part file that is read once, however many bodies take their shapes from it. All of it throws Error.
class MeshFile {
public:
    explicit MeshFile(const std::string& path);
    MeshFile(const MeshFile&) = delete;
    MeshFile& operator=(const MeshFile&) = delete;

    /// Bakes the part of that name, or with none, all the parts as one. See SolidSource::true_size.
    ShapeSpec shape(const std::string& part, bool true_size) const;

private:
    const Part& named(const std::string& name) const;

    std::string path_;
    LoadedParts loaded_;
    PartIndex index_;
    bool states_unit_;
};

} // namespace carom::inline scenes
