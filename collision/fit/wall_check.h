#pragma once

#include "collision/fit/ball_shortlist.h"
#include "collision/fit/fit_shell.h"
#include "collision/fit/obb_model.h"

namespace carom::inline fit {

/// Both methods find the same points outside. They differ in how they measure them.
enum class FitMethod {
    medial, ///< By the outer medial balls: fast, and never more than the true depth.
    exact,  ///< By the nearest point of the shell.
};

struct FitOptions {
    FitMethod method = FitMethod::medial;
    double clearance = 0; ///< The wall counts as this much further in.

    bool operator==(const FitOptions&) const = default;
};

/// A point of a component that is not where it may be.
struct Penetration {
    /// Stands for a place between the samples, found where two triangles cross.
    static constexpr std::uint32_t between_samples = ~std::uint32_t{0};

    std::uint32_t sample = between_samples; ///< Its index in ObbModel::samples().
    Vec3 point{0};
    Vec3 direction{0}; ///< The way back, of unit length.
    double depth = 0;

    Vec3 vector() const { return depth * direction; }
};

/// How one component stands in the shell.
struct WallFit {
    std::vector<Penetration> vertices; ///< Vertices beyond the wall.
    std::vector<Penetration> faces;    ///< Points within faces that are beyond it.
    std::vector<Penetration> escaped;  ///< Points of either kind that have left through an opening.
    int deepest_level = 0;             ///< Of the boxes that had to be looked at.

    bool inside() const { return vertices.empty() && faces.empty() && escaped.empty(); }
    /// These take the three lists together.
    std::vector<Penetration> all() const;
    double total_depth() const;
    double max_depth() const;
    /// The sum of the vertices' depths, and of what they do not show: how much deeper a face reaches than any of them,
    /// and how far the component is past an opening.
    double severity() const;
};

double total_depth(std::span<const Penetration> penetrations);
/// Null for an empty list.
const Penetration* deepest_of(std::span<const Penetration> penetrations);
double max_depth(std::span<const Penetration> penetrations);

/// Checks one component against a shell again and again as it moves. It remembers which ball held each box and each
/// vertex, and tries that first the next time; the answers do not depend on this. Both arguments must outlive it.
class WallCheck {
public:
    static constexpr int all_levels = 64;

    WallCheck(const FitShell& shell, const ObbModel& model);

    /// With a `last_level`, each box of that level is judged by one of its points, for a rough answer at little cost.
    WallFit check(const Pose& pose, const FitOptions& options, int last_level = all_levels);
    /// Empties the cache.
    void forget();

private:
    struct Memory {
        std::uint32_t inner = ~0U, outer = ~0U; ///< The balls that held it.
    };
    class Descent;

    const FitShell* shell_;
    const ObbModel* model_;
    BallShortlist shortlist_; ///< Kept so that its lists need not be made anew.
    std::vector<Memory> boxes_, samples_;
};

} // namespace carom::inline fit
