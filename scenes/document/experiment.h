#pragma once

// What makes a scene an experiment: the numbers that can be varied, and the readings that are taken.

#include <carom/math.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace carom::inline scenes {

/// A named number that any formula of the scene can use.
struct SceneParameter {
    std::string name;
    double value = 0;
    std::string formula;                            ///< Of earlier parameters, if the value follows from those.
    std::optional<std::pair<double, double>> range; ///< Of its slider.
    double step = 0;                                ///< Of its slider. Zero is about a hundredth of the range.
    std::string unit, label;

    bool operator==(const SceneParameter&) const = default;
};

/// Which of the values that a measure has taken it shows. `change` is the last less the one before.
enum class Keep : std::uint8_t { last, first, change, max, min };

/// A reading. Its texts are formulas of the time, the parameters, earlier measures and the state of the scene.
struct SceneMeasure {
    std::string name;
    std::string value;
    std::string unit;
    std::string theory; ///< What the value should be. May be empty.
    /// The value is taken each time that this rises to zero. If it is empty, the value is taken at every tick.
    std::string when;
    Keep keep = Keep::last;

    bool remembers() const { return !when.empty() || keep != Keep::last; }
    bool operator==(const SceneMeasure&) const = default;
};

/// Formulas like a measure's, drawn against one more.
struct ScenePlot {
    std::string x = "t";
    std::vector<std::string> y;

    bool operator==(const ScenePlot&) const = default;
};

/// A ruler and a light gate have two pins. A protractor has three, and reads the angle at the second. A stopwatch has
/// one. A spring balance reads the rod, rope or spring between its two.
enum class MeterKind : std::uint8_t { ruler, protractor, gate, stopwatch, balance };

struct MeterPin {
    std::string body; ///< That it moves with, if any.
    Vec3 point{0};    ///< In that body's frame, or else the world.

    bool operator==(const MeterPin&) const = default;
};

/// An instrument that lies in the view.
struct Meter {
    MeterKind kind = MeterKind::ruler;
    std::vector<MeterPin> pins;
    std::string label;

    bool operator==(const Meter&) const = default;
};

inline std::size_t pin_count(MeterKind kind) {
    return kind == MeterKind::protractor ? 3 : kind == MeterKind::stopwatch ? 1 : 2;
}

/// How the window hands a scene to a class.
struct Handout {
    std::string topic;                 ///< A preset that has one is a lesson, and is listed under it.
    std::string question;              ///< Pinned over the view, with the sliders and the readings.
    bool paused = false;               ///< It opens paused.
    bool locked = false;               ///< It opens with the tools and panels put away, and nothing can be edited.
    std::vector<std::string> overlays; ///< Those that it turns on, by their names in the View panel.
    std::vector<std::string> diagrams; ///< The bodies whose free-body diagrams always show.
    double flash = 0.2;                ///< s, between two flashes of the stroboscope.

    bool operator==(const Handout&) const = default;
};

} // namespace carom::inline scenes
