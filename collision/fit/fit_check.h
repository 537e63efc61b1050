#pragma once

#include "collision/fit/seats.h"
#include "collision/fit/wall_check.h"

#include <memory>

namespace carom::inline fit {

/// Two components that reach into each other.
struct Clash {
    std::size_t first = 0, second = 0;
    double depth = 0;
    Vec3 point{0}; ///< Where it is deepest.
    std::vector<Contact> contacts;

    /// Adds the contacts to the faces of `faults`, as they bear on one of the two.
    void add_faults(std::size_t component, WallFit& faults) const;
};

/// How all the components stand.
struct FitResult {
    std::vector<WallFit> components;
    std::vector<Clash> clashes;

    /// Whether every component is inside the shell.
    bool inside() const;
    /// Whether they are also clear of each other.
    bool fits() const { return inside() && clashes.empty(); }
    /// That of each component against the wall, and the depth of each clash. It is zero only if everything fits.
    double severity() const;
    /// The same for what concerns one component.
    double severity(std::size_t component) const;
    /// Its penetrations of the wall and of the other components.
    WallFit faults(std::size_t component) const;
};

/// A shell and its components, prepared once and shared by every check of them.
struct FitModels {
    /// Throws Error as FitShell and ObbModel do.
    FitModels(TriangleMesh scan, std::vector<TriangleMesh> meshes, Progress& progress,
              std::size_t pole_samples = usual_pole_samples);

    FitShell shell;
    std::vector<Seat> seats;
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

    /// As WallCheck gives it, and with the full depth of a rib or post that goes right through a face. No
    /// clearance is asked of a seat that the component lies on.
    WallFit wall_fit(std::size_t component, const Pose& pose, const FitOptions& options);
    std::optional<Clash> clash(std::size_t first, std::size_t second, std::span<const Pose> poses) const;
    /// There is a pose for each component.
    FitResult check(std::span<const Pose> poses, const FitOptions& options);

private:
    void excuse_seats(WallFit& fit, const ObbModel& model, const Pose& pose, double clearance) const;

    std::shared_ptr<const FitModels> models_;
    std::vector<WallCheck> walls_;
};

} // namespace carom::inline fit
