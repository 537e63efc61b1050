#pragma once

#include <carom/analysis.h>
#include <carom/parts.h>

#include <functional>
#include <variant>

namespace carom {
namespace library {
struct CheckedAssembly;
}
inline namespace scenes {
struct AssemblyDocument;
struct MachineReport;
} // namespace scenes

/// An overlap that may pass while it is no deeper than this.
struct AcceptedOverlap {
    std::string first, second;
    double depth = 0;
    std::string note;
};

/// A joint of the machine, in place of whatever would be found between the two parts.
struct DeclaredJoint {
    std::string kind;                  ///< "fixed", "hinge", "slider", "cylindrical" or "contact".
    std::string first, second;         ///< Without a second, it is the frame.
    std::optional<Vec3> axis, through; ///< Found from the parts where they are not given.
};

/// What the user knows of an assembly. Parts go by name, number from 0, path or wildcard, and lengths are in their
/// unit. What is left empty stays as it was, and lists are added to.
struct AssemblyChoices {
    std::string method;                  ///< "refined" or "geometric". "paper" needs OpenGL, which the library lacks.
    std::string base;                    ///< The part that never moves.
    std::string extract;                 ///< The order is then the fewest steps that get this part out.
    std::string up;                      ///< On the bench: "z", "+z", "-y" and so on.
    std::vector<Vec3> directions;        ///< Tried both ways, as well as the axes.
    std::optional<bool> find_directions; ///< Whether those of bores and faces are tried on stuck parts.
    std::vector<std::vector<std::string>> groups; ///< Parts that stay together.
    std::vector<std::string> units;               ///< Subassemblies that are taken as one, unseen inside.
    std::vector<std::string> left_out, flexible;
    std::vector<std::array<std::string, 2>> threads, press_fits;
    std::vector<AcceptedOverlap> accepted;
    std::optional<double> clearance; ///< Pairs that are nearer than this are listed.
    std::vector<DeclaredJoint> joints;
    std::string input;              ///< The part that is driven when it runs as a machine.
    std::optional<double> friction; ///< Where the machine's parts push each other; 0.1 until it is chosen.
};

/// Parts, with the choices that have been made for them. A copy has meshes of its own.
class CAROM_API Assembly {
public:
    /// Opens part files and folders, or a saved assembly, or a preset. Overlaps and gaps up to `tolerance` count as
    /// touching; without one it is chosen from the parts. Throws Error.
    explicit Assembly(const std::vector<std::string>& sources, std::optional<double> tolerance = {},
                      Progress* progress = nullptr);
    Assembly(const Assembly&);
    Assembly(Assembly&&) noexcept;
    Assembly& operator=(Assembly) noexcept;
    ~Assembly();

    std::vector<std::string> names() const;
    std::span<const std::string> warnings() const;
    /// Throws Error and changes nothing if any choice is wrong.
    void choose(const AssemblyChoices& choices);
    /// Writes the sources and the choices as a scene file.
    void save(const std::string& path) const;

private:
    friend struct library::Access;
    std::unique_ptr<AssemblyDocument> document_;
};

struct CheckOptions {
    double search_effort = 1;         ///< Multiplies the work of the search for paths. Zero tries straight pulls only.
    bool accept_suggested = false;    ///< Declares every thread and press fit that is suggested.
    std::vector<std::string> earlier; ///< The sources of a revision to compare with.
    int threads = 0;                  ///< Zero is one for each core. The results are the same.
    /// Called once if the search turns out to be long, with the matrices and the overlaps so far.
    std::function<void(const AssemblyAnalysis&)> on_long_search;
};

/// The matrices, the overlaps and an order of disassembly. It never changes, so copies are cheap.
class CAROM_API AssemblyCheck {
public:
    /// Does the work. Throws Error, or Cancelled.
    explicit AssemblyCheck(Assembly assembly, const CheckOptions& options = {}, Progress* progress = nullptr);

    PartSet parts() const;
    const AssemblyAnalysis& analysis() const;
    /// If an earlier revision was given.
    const std::optional<Comparison>& comparison() const;
    /// Whether nothing is stuck, clashes, is too near or leaves no room for a tool. Against an earlier revision,
    /// whether no clash is new or deeper.
    bool passes() const;
    /// Such as "Comes apart completely in 15 steps. No parts overlap."
    std::string verdict() const;
    /// The least distance between two parts or points. A point's number in the answer is -1.
    Clearance gap(const std::variant<std::string, Vec3>& first, const std::variant<std::string, Vec3>& second) const;
    /// As Assembly::save, with the suggestions that were accepted.
    void save(const std::string& path) const;

private:
    friend struct library::Access;
    explicit AssemblyCheck(std::shared_ptr<library::CheckedAssembly> checked);
    std::shared_ptr<library::CheckedAssembly> checked_;
};

/// An assembly, run as a machine from its input. It never changes, so copies are cheap.
class CAROM_API MachineCheck {
public:
    /// `travel` is in degrees or the parts' unit. Without it, every wheel goes round. Throws Error, or Cancelled.
    explicit MachineCheck(const Assembly& assembly, std::optional<double> travel = {}, Progress* progress = nullptr);

    /// Whether it has joints, and nothing clashes, jams or self-locks.
    bool passes() const;
    std::string verdict() const;
    /// The joints, ratios, backlash and clashes, as `carom machine` gives them.
    std::string json() const;

private:
    friend struct library::Access;
    std::shared_ptr<const MachineReport> report_;
};

} // namespace carom
