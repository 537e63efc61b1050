#pragma once

#include <carom/analysis.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom::inline interference {

/// An overlap that the user has looked at, and lets pass while it is no deeper than this.
struct Acceptance {
    int first = 0;
    int second = 0;
    double depth = 0;
    std::string note;

    bool joins(int a, int b) const { return (first == a && second == b) || (first == b && second == a); }
    bool operator==(const Acceptance&) const = default;
};

/// How one part may move against another when the assembly runs as a machine.
enum class MateKind {
    fixed,
    hinge,
    slider,
    cylindrical, ///< It turns and slides.
    contact      ///< No joint: they only push each other.
};

/// A joint that the user declares, in place of whatever would be found between the two parts.
struct Mate {
    int first = 0;
    int second = -1; ///< Negative for the frame.
    MateKind kind = MateKind::hinge;
    std::optional<Vec3> axis, through; ///< Found from the parts where they are not given.

    bool joins(int a, int b) const { return (first == a && second == b) || (first == b && second == a); }
    bool operator==(const Mate&) const = default;
};

/// The user's choices for the analysis of an assembly. Lengths are in the parts' own unit.
struct AssemblyOptions {
    InterferenceMethod method = InterferenceMethod::refined;
    std::optional<double> tolerance; ///< Chosen from the parts' size and faceting where it is not given.
    std::vector<Vec3> directions;    ///< Tried both ways, as well as the axes. They need not be of unit length.
    bool find_directions = true;     ///< Where a group is stuck, try the directions of its bores and flat faces.
    std::vector<Fastening> fastenings;
    std::optional<int> base;              ///< The part that never moves. Chosen where it is not given.
    std::vector<std::vector<int>> groups; ///< Parts that stay together.
    std::vector<int> left_out;            ///< These keep their index, block nothing and appear in no step.
    /// Kinds of subassembly. Each use of one stays together, and what happens inside it is not looked at.
    std::vector<std::string> units;
    std::vector<int> flexible; ///< These spring over the parts that they touch.
    std::vector<Acceptance> accepted;
    std::optional<int> extract;      ///< The order is then the fewest steps that get this part out.
    std::optional<double> clearance; ///< Pairs that are nearer than this are listed.
    Vec3 up{0, 0, 1};                ///< As the assembly first stands on the bench: an axis, or its opposite.
    std::vector<Mate> joints;
    std::optional<int> input; ///< The part that drives the machine. Chosen where it is not given.
    double friction = 0.1;    ///< Where the machine's parts push each other. This is that of oiled metal.

    bool operator==(const AssemblyOptions&) const = default;
};

inline constexpr double most_machine_friction = 2;

/// The names that files and the command line use.
const char* name_of(InterferenceMethod method);
const char* name_of(FasteningKind kind);
std::optional<InterferenceMethod> interference_method_named(std::string_view name);
std::optional<FasteningKind> fastening_kind_named(std::string_view name);

} // namespace carom::inline interference
