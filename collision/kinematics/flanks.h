#pragma once

#include "collision/kinematics/part_form.h"

namespace carom::kinematics {

/// A corner over a face, or two edges that cross, of two parts that are near.
struct Approach {
    Vec3 point{0};
    Vec3 normal{0};   ///< From the second part towards the first.
    double gap = 0;   ///< Negative where they overlap.
    double error = 0; ///< Of the two surfaces there.
};

/// Those of a part's triangles that can push something. They lie a rounding error inside it, so that faces which only
/// slide over each other do not catch.
class Flanks {
public:
    /// They are kept turned by `turn`.
    Flanks(const PartForm& form, const Quat& turn, const std::vector<bool>& wanted);
    Flanks(const Flanks&) = delete;
    Flanks& operator=(const Flanks&) = delete;

    const TriangleMesh& mesh() const { return mesh_; }

    /// Adds those whose gaps are within `window` of zero, with `other` at `pose`, all in the frame of these.
    void find_approaches(const Flanks& other, const Pose& pose, double window, std::vector<Approach>& found) const;
    /// The deepest crossing of two triangles.
    std::optional<Approach> find_crossing(const Flanks& other, const Pose& pose) const;

private:
    struct Facet {
        Vec3 normal{0};
        /// For each edge that it stands for: the directions from there into its own face and into the next.
        std::array<std::array<Vec3, 2>, 3> wings{};
        std::array<Vec3, 3> crests{};           ///< The sum of those two faces' normals.
        std::array<bool, 3> edges{}, corners{}; ///< Each convex one belongs to one facet.
        double error = 0;
    };
    struct Search;

    void gather_spokes(const TriangleMesh& whole);

    TriangleMesh mesh_;
    TriangleTree tree_;
    std::vector<Facet> facets_;
    std::vector<Vec3> vertex_normals_;
    /// The directions of the edges that leave vertex v are spokes_[first_spokes_[v]] up to the next vertex's.
    std::vector<Vec3> spokes_;
    std::vector<std::uint32_t> first_spokes_;
};

} // namespace carom::kinematics
