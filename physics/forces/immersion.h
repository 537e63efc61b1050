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

/// The same for the inside of a closed surface.
class Immersion {
public:
    Immersion() = default;
    explicit Immersion(const TriangleMesh& surface);

    Displacement below(const Vec3& up, double level) const;
    const Displacement& whole() const { return whole_; }

private:
    /// Triangles that lie near each other. Only those of a cluster that the level passes through are looked at.
    struct Cluster {
        Vec3 centre{0}, half_size{0};
        Displacement sum;
        std::size_t begin = 0, end = 0;
    };

    std::vector<std::array<Vec3, 3>> triangles_;
    std::vector<Cluster> clusters_;
    Displacement whole_;
};

} // namespace carom::physics
