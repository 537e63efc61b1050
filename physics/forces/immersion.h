#pragma once

#include "collision/mesh/triangle_mesh.h"

namespace carom::physics {

struct Displacement {
    double volume = 0; ///< m^3.
    Vec3 moment{0};    ///< m^4; the volume times its centre.

    void add(const Displacement& other) {
        volume += other.volume;
        moment += other.moment;
    }
};

/// Of a ball about the origin, the part whose height along `up` is under `level`.
Displacement ball_below(double radius, const Vec3& up, double level);

/// The same for the inside of a closed surface, with the hollows that the fluid cannot reach: a sealed cavity, or the
/// inside of a boat while its rim is above the level.
class Immersion {
public:
    Immersion() = default;
    Immersion(const TriangleMesh& surface, bool convex);

    Displacement below(const Vec3& up, double level) const;
    const Displacement& whole() const { return whole_; }
    /// m^3, without any hollow.
    double material() const { return material_; }

private:
    /// Triangles that hang together in a small space. Only those of a cluster that the level passes through are looked
    /// at.
    struct Cluster {
        Vec3 centre{0}, half_size{0};
        Displacement sum;
        std::vector<std::array<std::uint32_t, 3>> triangles;
        std::vector<std::uint32_t> rim; ///< Its vertices that other clusters have too.
    };

    void gather(const std::vector<std::array<std::uint32_t, 3>>& triangles, const Aabb& box);

    bool convex_ = true;
    std::vector<Vec3> vertices_;
    std::vector<Cluster> clusters_;
    Displacement whole_;
    double material_ = 0;
};

} // namespace carom::physics
