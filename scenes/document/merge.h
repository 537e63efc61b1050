#pragma once

#include "scenes/document/scene.h"

#include <algorithm>

// Each gives `own` with the changes that lead from `was` to `now`, and with every other value as it is.

namespace carom::inline scenes {

/// The state stays, too.
SceneBody merged(SceneBody own, const SceneBody& was, const SceneBody& now);
SceneWorld merged(SceneWorld own, const SceneWorld& was, const SceneWorld& now);
ScenePair merged(ScenePair own, const ScenePair& was, const ScenePair& now);
SceneJoint merged(SceneJoint own, const SceneJoint& was, const SceneJoint& now);

SceneForce merged(SceneForce own, const SceneForce& was, const SceneForce& now);

/// For lists whose items have no names.
template <class Item>
std::vector<Item> merged(std::vector<Item> own, const std::vector<Item>& was, const std::vector<Item>& now) {
    if (own == was)
        return now;
    const auto only_in = [](const auto& one, const auto& other, const Item& item) {
        return std::count(one.begin(), one.end(), item) > std::count(other.begin(), other.end(), item);
    };
    std::erase_if(own, [&](const Item& item) { return only_in(was, now, item); });
    std::copy_if(now.begin(), now.end(), std::back_inserter(own),
                 [&](const Item& item) { return only_in(now, was, item); });
    return own;
}

} // namespace carom::inline scenes
