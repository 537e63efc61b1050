#pragma once

#include "collision/fit/fit_check.h"
#include "collision/mesh/part.h"

namespace carom::inline scenes {

struct OpenedFit;

/// Where a component stands, and whether automatic placement may move it.
struct ComponentPose {
    Pose pose;
    bool locked = false;

    bool operator==(const ComponentPose&) const = default;
};

/// All that the user can change about a fit check.
struct FitChoices {
    FitOptions options;
    std::vector<ComponentPose> components;

    std::vector<Pose> poses() const;
    std::vector<bool> locks() const;
    void set_poses(std::span<const Pose> poses);
    bool operator==(const FitChoices&) const = default;
};

/// A shell with components in it. A scene file keeps it as a `[fit]` table, which names the files and does not hold
/// their geometry.
struct FitDocument {
    std::string title;
    /// The components' files and folders and then the shell's file, or the name of one preset.
    std::vector<std::string> sources;
    FitChoices choices;

    TriangleMesh shell;
    std::vector<Part> components;            ///< One for each file, with a name that no other has.
    std::string unit;                        ///< "mm", or empty where the files state none.
    std::vector<std::string> warnings;       ///< From reading the files.
    std::shared_ptr<const OpenedFit> opened; ///< Null unless it came from a scene file.
};

/// The name of the fit preset: a battery, a receiver and a microphone in an ear canal.
inline constexpr const char* ear_canal_preset = "ear_canal";

/// Opens components and then a shell, or the preset by name, or one scene file with a `[fit]` table. Throws Error.
FitDocument open_fit(std::span<const std::string> sources, Progress& progress);

/// Opens the bytes of a scene file. Its geometry is found from the folder of `path`, which itself need not exist.
FitDocument parse_fit(const std::string& bytes, const std::string& path, Progress& progress);

/// Whether `source` names the fit preset, or is a scene file with a `[fit]` table.
bool is_fit_scene(const std::string& source);

/// The text of a scene file at `path`, with the sources stored relative to it. If the document came from a scene
/// file, this is that file with no more changed than was edited.
std::string fit_scene_text(const FitDocument& document, const std::string& path);

/// Writes that text. Throws Error.
void save_fit(const FitDocument& document, const std::string& path);

/// Does the slow preparation. Throws Error, naming the shell's file if that is at fault.
std::shared_ptr<const FitModels> prepare_fit(const FitDocument& document, Progress& progress);

/// The names that files and the command line use, in the order of FitMethod.
inline constexpr std::array<std::string_view, 2> fit_method_names{"medial", "exact"};

} // namespace carom::inline scenes
