#pragma once

#include "physics/solver/island.h"
#include "physics/solver/row_solver.h"
#include "physics/step/stage.h"

namespace carom {

/// The bodies that one island's solve sees: its own first, then the obstacles that they meet.
struct Members {
    std::vector<Index> index;
    std::size_t dynamic = 0;

    /// Finds the member that is a body, or makes the body an obstacle member.
    std::uint32_t of(Index body) {
        const auto found = std::ranges::find(index, body);
        if (found != index.end())
            return static_cast<std::uint32_t>(found - index.begin());
        index.push_back(body);
        return static_cast<std::uint32_t>(index.size() - 1);
    }
};

/// The contact points of an island as its solve moves from stride to stride.
///
/// Only points that bear a force or lie still get rows at first. The shapes are then tested again where the stride
/// would leave them. That shows which rows must allow for curvature, which new points need a row, and where a point
/// strikes hard. A point that a straight line would hit but the shapes do not, such as the edge of the next tile, never
/// acts.
class IslandContacts {
public:
    using Poses = std::span<const Kinetics>; ///< One for each member.

    IslandContacts(Stage& stage, Island& island, Members& members);

    /// Finds the points at the start, with the forces that the cache holds for them.
    void begin(Poses poses, double stride);
    /// Adds the rows of the points that are active, for a kick that is followed by `stride` seconds of motion.
    void add_rows(RowSolver& solver, double kick, double stride);

    struct Outlook {
        bool changed = false;            ///< Rows were added or given new targets, and need solving again.
        std::optional<IndexPair> strike; ///< A held pair meets hard within the stride...
        double share = 1;                ///< ...after this share of it.
    };
    Outlook look_ahead(RowSolver& solver, Poses ends, double kick, double stride, bool may_adjust);

    /// Forgets the points that looking ahead added, before the stride is tried again.
    void retry() { points_.resize(settled_); }
    /// Notes the forces that a kick found.
    void read_forces(const RowSolver& solver, double kick);
    /// Goes on to the points of the last look ahead.
    void commit(const RowSolver& solver, Poses poses, double stride);
    /// Adds a row for each held point, whose error is its separation. Returns whether any overlaps too much.
    bool add_overlap_rows(std::vector<Row>& rows) const;
    /// Leaves the forces in the cache.
    void store_forces();
    /// Roughly how many multiplications the shape tests took.
    double effort() const { return effort_; }

private:
    struct Point {
        std::uint32_t link = 0;
        Contact contact;
        Vec3 arm_a{0}, arm_b{0};
        double force = 0;
        Vec3 friction{0}, torque{0};
        int row = -1;   ///< Its normal row, which the friction rows and then the rolling rows follow.
        int match = -1; ///< For a point just found, the active point that it continues.
    };

    const Traits& traits(Index body) const { return stage_.state.traits[body]; }
    double size_of(const Link& link) const;
    double gentle_speed(const Link& link, const Vec3& normal, double time) const;
    Row normal_row(const Point& point) const;
    void add_point_rows(RowSolver& solver, Point& point, double kick, double stride) const;
    void find(Poses poses, double stride);
    void match();
    bool starts_active(const Point& point, Poses poses, double stride) const;
    bool follow_curvature(RowSolver& solver, const Point& end, double stride) const;
    void meet(RowSolver& solver, const Point& end, double kick, double stride, bool may_adjust, Outlook& outlook);
    std::span<Patch> cached(const Link& link) const;
    std::pair<Patch*, CachedPoint*> nearest_cached(const Point& point) const;
    void load_forces();

    Stage& stage_;
    std::vector<Link>& links_;
    std::vector<IndexPair> ends_; ///< The members of each link.
    std::vector<Point> points_, found_;
    std::size_t settled_ = 0;
    double effort_ = 0;
    std::vector<Contact> scratch_;
};

} // namespace carom
