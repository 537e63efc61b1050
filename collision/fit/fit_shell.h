#pragma once

#include "collision/fit/medial_balls.h"

#include <string>

namespace carom::inline fit {

/// Where a point stands in relation to a shell.
struct ShellDepth {
    /// The signed distance to the wall, positive outside it; or how far the point has gone past an opening.
    double depth = 0;
    Vec3 inwards{0}; ///< The unit direction in which that falls fastest.
    bool through_opening = false;
    std::uint32_t triangle = TriangleTree::no_triangle; ///< The nearest.
};

/// The wall of a cavity, made ready for fit checks. It need not be closed. Any thread may query it.
class FitShell {
public:
    /// `scan` is a mesh in any winding, or a point cloud. Throws Error if it is not a surface.
    /// Fewer `pole_samples` take less time, and make the medial method rougher.
    FitShell(TriangleMesh scan, Progress& progress, std::size_t pole_samples = usual_pole_samples);

    /// Its normals point away from the cavity.
    const SignedSurface& surface() const { return surface_; }
    const std::vector<Opening>& openings() const { return openings_.list; }
    /// The edges round the openings, as vertices of surface().
    std::span<const std::array<std::uint32_t, 2>> rims() const { return openings_.rim_edges; }
    const MedialBalls& balls() const { return balls_; }
    /// The diagonal of its bounds.
    double size() const { return length(surface_.tree().bounds().size()); }
    /// Sentences for the user on how the scan was understood.
    const std::vector<std::string>& notes() const { return notes_; }

    /// By the nearest point of the surface. `guess` is the triangle found for a point close by.
    ShellDepth exact_depth(const Vec3& point, std::uint32_t guess = TriangleTree::no_triangle) const;

private:
    std::vector<bool> make_surface(TriangleMesh& scan, Progress& progress);

    SignedSurface surface_;
    ShellOpenings openings_;
    MedialBalls balls_;
    std::vector<std::string> notes_;
};

} // namespace carom::inline fit
