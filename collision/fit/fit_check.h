#pragma once

#include "collision/fit/wall_check.h"

#include <memory>

namespace carom {

/// Two components that reach into each other.
struct Clash {
    std::size_t first = 0, second = 0;
    double depth = 0;
    Vec3 point{0}; ///< Where it is deepest.
    std::vector<Contact> contacts;
};

/// How all the components stand.
struct FitResult {
    std::vector<WallFit> components;
    std::vector<Clash> clashes;

    /// Whether every component is inside the shell.
    bool inside() const;
    /// Whether they are also clear of each other.
    bool fits() const { return inside() && clashes.empty(); }
    /// The sum of the depths of all vertices beyond the wall.
    double severity() const;
};

/// A shell and its components, prepared once and shared by every check of them.
struct FitModels {
    /// Throws Error as FitShell and ObbModel do.
    FitModels(TriangleMesh scan, std::vector<TriangleMesh> meshes, Progress& progress,
              std::size_t pole_samples = usual_pole_samples);

    FitShell shell;
    std::vector<ObbModel> components;
};

/// Checks components against the shell and against each other, keeping each one's cache. It serves one thread.
class FitCheck {
public:
    explicit FitCheck(std::shared_ptr<const FitModels> models);

    const FitModels& models() const { return *models_; }
    WallCheck& wall(std::size_t component) { return walls_[component]; }
    /// The points at which two components come within `margin`, with normals from the first to the second.
    std::vector<Contact> contacts(std::size_t first, std::size_t second, std::span<const Pose> poses,
                                  double margin) const;

    /// There is a pose for each component.
    FitResult check(std::span<const Pose> poses, const FitOptions& options);

private:
    std::shared_ptr<const FitModels> models_;
    std::vector<WallCheck> walls_;
    ShapeTable table_ = ShapeTable::standard();
};

} // namespace carom
