#pragma once

#include "scenes/document/scene.h"

namespace carom::inline scenes {

/// What seldom changes about a body of a running scene. Any change makes a new one, so comparing pointers finds it.
struct LiveBody {
    SceneBody description; ///< Its `state` is where it started or was last put, not where it is.
    BodyId id;             ///< In the World, for impacts and contacts. Unlike the name, it may change at a reset.
    ShapePtr shape;        ///< At its scale.
    MassProperties mass;
    Vec3 colour{0};           ///< colour_of(description).
    bool in_document = false; ///< The scene starts with it; otherwise the script made it.
};

class NameIndex;

/// The bodies of a frame. Frames share one roster until a body is added, removed or edited.
class Roster {
public:
    Roster(std::vector<std::shared_ptr<const LiveBody>> bodies, std::shared_ptr<const NameIndex> names);

    std::size_t size() const { return bodies_.size(); }
    const LiveBody& operator[](std::size_t index) const { return *bodies_[index]; }
    /// In constant time.
    std::optional<std::size_t> find(std::string_view name) const;
    std::optional<std::size_t> find(BodyId id) const;

private:
    std::vector<std::shared_ptr<const LiveBody>> bodies_;
    std::shared_ptr<const NameIndex> names_;
    std::vector<std::uint32_t> index_of_slot_;
};

} // namespace carom::inline scenes
