#pragma once

#include "scenes/document/scene.h"

#include <algorithm>
#include <unordered_set>

namespace carom::inline scenes {

/// The item with this name, or null.
template <class List>
auto* find_named(List& items, std::string_view name) {
    const auto found = std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
    return found == items.end() ? nullptr : &*found;
}

/// Replaces the item of the same name, or appends.
template <class Item>
void put_named(std::vector<Item>& items, const Item& item) {
    if (Item* old = find_named(items, item.name))
        *old = item;
    else
        items.push_back(item);
}

template <class Item>
void erase_named(std::vector<Item>& items, std::string_view name) {
    std::erase_if(items, [&](const Item& item) { return item.name == name; });
}

/// The pair of the same two bodies, or else one of them with no coefficients.
ScenePair pair_like(const std::vector<ScenePair>& pairs, const ScenePair& pair);
/// The names of its bodies, in order, on a line each.
std::string pair_name(const ScenePair& pair);
/// Replaces the pair of the same two bodies, or appends; one with no coefficients is removed.
void put_pair(std::vector<ScenePair>& pairs, const ScenePair& pair);

/// Whether a binding's subject is a body.
bool drives_body(BindingTarget target);

/// The names of those that a track or a binding tells where to be.
std::unordered_set<std::string_view> driven_bodies(const SceneSetup& setup);

/// The motion of a body whose description gives none.
Motion usual_motion(const SceneBody& body, bool driven);

/// Each solid of the scene's bodies, once.
std::vector<SolidSourcePtr> solids_of(const Scene& scene);

using NameTest = std::function<bool(const std::string&)>;

/// Whether any pair, joint, force or track involves a body for which `test` holds.
bool is_attached(const SceneSetup& setup, const NameTest& test);

/// Removes the pairs, joints, forces and tracks of the bodies that are `gone`.
void detach_bodies(SceneSetup& setup, const NameTest& gone);

/// Removes what only refers to them: bindings, watches and the camera's following. Also removes the bindings of
/// joints, tracks and ranges that are no more.
void forget_bodies(SceneSetup& setup, const NameTest& gone);

/// Removes the gears that have lost a hinge or a slider.
void drop_loose_gears(std::vector<SceneJoint>& joints);
void rename_bodies(SceneForce& force, const std::function<std::string(const std::string&)>& new_name);
void rename_body(SceneSetup& setup, const std::string& from, const std::string& to);

/// `name` without its trailing digits, and short enough to take others.
std::string name_stem(std::string_view name);

/// `stem` and the first number after `number` that makes a name which is not `taken`. `number` is left at it.
std::string numbered_name(const std::string& stem, std::uint64_t& number, const NameTest& taken);

} // namespace carom::inline scenes
