#pragma once

#include "scenes/document/scene.h"

#include <carom/error.h>

namespace carom::inline scenes {

inline constexpr std::size_t max_name_bytes = 200;
inline constexpr std::size_t max_label_bytes = 1000;
inline constexpr std::size_t max_parameters = 1000, max_measures = 1000, max_fluids = 100;
inline constexpr std::size_t max_script_bytes = std::size_t{4} << 20U;

/// A value that makes no sense. The key is the scene file's, so that a reader can find its line.
class BadValue : public Error {
public:
    BadValue(std::string_view bad_key, std::string_view why)
        : Error{std::string{bad_key} + ": " + std::string{why}}, key{bad_key}, cause{why} {}

    std::string key, cause;
};

/// Runs `work`, and lays any Error of it at the door of a key.
template <class Work>
auto blaming_key(std::string_view key, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw BadValue{key, error.what()};
    }
}

// Files, commands and scripts all pass through these, which throw BadValue. References by name are not followed.

void check_name(std::string_view name);
/// Every component is finite, and small enough that its products are too.
void check_vector(std::string_view key, const Vec3& value);
void check_range(std::string_view key, double value, double lowest, double highest);
/// A length or a scale, from 1e-9 to 1e9.
void check_size(std::string_view key, double value);

/// Of unit length. One that already is comes back with the same bits.
Quat checked_orientation(const Quat& orientation);

void check(const BodyState& state);
/// All but the name, which may yet be given.
void check(const ShapePiece& piece);
void check(const SceneBody& body);
void check(const Fluid& fluid);
void check(const SceneWorld& world);
void check(const ScenePair& pair);
void check(const SceneJoint& joint);
/// The joint, perhaps null, that a gear calls by this name.
void check_geared(const std::string& name, const SceneJoint* joint);
void check(const TrackKey& key);
void check(const Track& track);
void check(const Binding& binding);
void check(const RiskWatch& watch);
void check(const SceneCamera& camera);
void check(const SceneParameter& parameter);
void check(const Meter& meter);
void check(const Handout& handout);

} // namespace carom::inline scenes
