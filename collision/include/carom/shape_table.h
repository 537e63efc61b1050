#pragma once

#include <carom/shape.h>

#include <array>
#include <optional>
#include <vector>

namespace carom {

/// A place where two shapes touch, overlap or come near, in world coordinates.
struct Contact {
    Vec3 point{0};         ///< Midway between the two surfaces.
    Vec3 normal{0, 1, 0};  ///< Of unit length, from the first shape to the second.
    double separation = 0; ///< Along the normal; negative where they overlap.
};

struct RayHit {
    double distance = 0;
    Vec3 normal{0, 1, 0}; ///< Out of the shape.
};

/// A shape at a pose.
struct Placed {
    const Shape& shape;
    Pose pose;
};

/// The exact tests for one pair of shape kinds. They keep no state and are called from many threads.
struct PairTests {
    /// Appends the points with a separation of at most `margin` that can hold the shapes apart: one for a point
    /// contact, two for a line, three to thirteen for a face, and that many again for each further patch of a concave
    /// pair. The points of a patch are consecutive, and the nearest point of all is among them.
    void (*contacts)(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) = nullptr;
    /// The point of least separation, or nothing if that is over `limit`. When null, `contacts` stands in.
    std::optional<Contact> (*nearest)(const Placed& a, const Placed& b, double limit) = nullptr;
    /// Whether both shapes are convex, so that the plane through their nearest point parts them.
    bool convex = false;
    /// Does what `contacts` does, given zero or a unit vector that may be near the normal. When null, `contacts` stands
    /// in.
    void (*hinted_contacts)(const Placed& a, const Placed& b, double margin, const Vec3& hint,
                            std::vector<Contact>& out) = nullptr;
};

/// Where a ray, given in the shape's own frame, first enters the shape within `limit`.
using RayTest = std::optional<RayHit> (*)(const Shape& shape, const Ray& ray, double limit);

/// The exact phase of the collision pipeline: picks a test by the kinds of the shapes.
/// Asking about a pair that has no entry throws Error. A compound needs none: its pieces are tested one by one.
class CAROM_API ShapeTable {
public:
    /// A table with the tests of every shape that the library defines.
    static ShapeTable standard();

    /// The tests get their shapes in the order (a, b), whichever way round they are asked.
    void add(ShapeKind a, ShapeKind b, const PairTests& tests);
    void add(ShapeKind kind, RayTest test);

    void contacts(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) const;
    /// The same, but sooner if `hint` is near the normal, as that of a moment ago is.
    void contacts(const Placed& a, const Placed& b, double margin, const Vec3& hint, std::vector<Contact>& out) const;
    std::optional<Contact> nearest(const Placed& a, const Placed& b, double limit = infinity) const;
    /// Those that were added for the two kinds, in either order, or none.
    const PairTests& tests(ShapeKind a, ShapeKind b) const { return entry(a, b).tests; }
    bool convex(ShapeKind a, ShapeKind b) const { return entry(a, b).tests.convex; }
    /// The ray and the hit are in world coordinates.
    std::optional<RayHit> cast_ray(const Placed& target, const Ray& ray, double limit = infinity) const;

private:
    struct Entry {
        PairTests tests;
        bool swapped = false;
    };
    static constexpr auto kinds = static_cast<std::size_t>(ShapeKind::count);

    const Entry& entry(ShapeKind a, ShapeKind b) const {
        return pairs_[static_cast<std::size_t>(a)][static_cast<std::size_t>(b)];
    }
    const Entry& required(ShapeKind a, ShapeKind b) const;

    std::array<std::array<Entry, kinds>, kinds> pairs_{};
    std::array<RayTest, kinds> rays_{};
};

} // namespace carom
