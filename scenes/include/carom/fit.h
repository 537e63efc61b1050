#pragma once

#include <carom/math.h>
#include <carom/progress.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {
namespace library {
struct Access;
struct FitBench;
} // namespace library

/// A point of a component that is not where it may be.
struct StrayPoint {
    Vec3 point{0};
    Vec3 vector{0}; ///< The way back.
    double depth = 0;
};

/// How one component stands.
struct ComponentFit {
    std::string verdict; ///< "inside", or what is most wrong, such as "pokes out".
    Pose pose;
    double severity = 0;    ///< Zero only if it fits.
    Vec3 push{0};           ///< The shortest shift that was found to mend it,
    bool push_fits = false; ///< and whether that is enough.
    /// Vertices beyond the wall, points within faces that are, and points that have left through an opening.
    std::vector<StrayPoint> vertices, faces, escaped;
};

/// Two components that reach into each other.
struct ComponentClash {
    std::size_t first = 0, second = 0;
    double depth = 0;
    Vec3 point{0}; ///< Where it is deepest.
};

struct FitOutcome {
    bool fits = false; ///< Every component is inside the shell and clear of the others.
    double severity = 0;
    std::vector<ComponentFit> components;
    std::vector<ComponentClash> clashes;
    std::vector<std::string> notes; ///< Sentences for the user.
};

/// What is left empty stays as it was.
struct FitRequest {
    std::string method;              ///< "medial", the fast estimate, or "exact".
    std::optional<double> clearance; ///< The gap that must be left to the wall.
    bool place = false;              ///< First search for poses in which everything fits, and keep them.
};

/// Components in a shell, which may be an open scan. Lengths are in the files' unit. A bad value or name throws Error
/// and changes nothing. One thread at a time may use it.
class CAROM_API ShellFit {
public:
    /// Opens the components' files and then the shell's, or a saved fit scene, or the preset "ear_canal".
    explicit ShellFit(const std::vector<std::string>& sources, Progress* progress = nullptr);
    ShellFit(ShellFit&&) noexcept;
    ShellFit& operator=(ShellFit&&) noexcept;
    ~ShellFit();

    std::vector<std::string> names() const;
    std::span<const std::string> warnings() const;
    /// Takes a component from where its file has it to where it stands.
    Pose pose(const std::string& component) const;
    void set_pose(const std::string& component, const Pose& pose);
    /// Placement does not move a component that is locked.
    void lock(const std::string& component, bool locked = true);

    /// The first call prepares the shell, and later ones are quick. Throws Error, or Cancelled.
    FitOutcome check(const FitRequest& request = {}, Progress* progress = nullptr);
    /// Writes the sources, the poses and the choices as a scene file.
    void save(const std::string& path) const;

private:
    friend struct library::Access;
    std::unique_ptr<library::FitBench> bench_;
};

} // namespace carom
