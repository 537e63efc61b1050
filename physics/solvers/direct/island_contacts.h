#pragma once

#include "physics/constraints/kept_contacts.h"
#include "physics/constraints/row_solver.h"
#include "physics/solvers/direct/members.h"
#include "physics/solvers/island.h"

namespace carom::physics {

/// The contact points of an island as its solve moves from substep to substep.
///
/// Only points that bear a force or lie still get rows at first. The shapes are then tested again where the substep
/// would leave them. That shows which rows must allow for curvature, which new points need a row, and where a point
/// strikes hard. A point that a straight line would hit but the shapes do not, such as the edge of the next tile, never
/// acts.
class IslandContacts {
public:
    /// Enters the pairs' bodies as members.
    void reset(Island& island, Members& members);
    /// 1/s. A held pair has no other guard against passing through than the shortness of the substep.
    double least_rate(Poses poses) const;
    /// Of one look at all the pairs; see test_cost.
    double test_costs() const;

    /// In how many seconds a held pair of solids will just have met at a new place, as far as can be seen `duration`
    /// ahead.
    double time_to_arrive(Poses poses, double duration);
    /// Finds the points at the start, with the forces that the cache holds for them.
    void begin(Poses poses, double substep);
    /// Adds the rows of the points that are active, for a kick that is followed by `substep` seconds of motion.
    void add_rows(RowSolver& solver, double kick, double substep);

    struct Outlook {
        bool changed = false;            ///< Rows were added or given new targets, and need solving again.
        std::optional<IndexPair> strike; ///< A held pair meets hard within the substep...
        double share = 1;                ///< ...after this share of it.
    };
    Outlook look_ahead(RowSolver& solver, Poses ends, double kick, double substep, bool may_adjust);

    /// Forgets the points that looking ahead added, before the substep is tried again.
    void retry() {
        points_.resize(settled_);
        adjusting_ = false;
    }
    /// Notes the forces that a kick found.
    void read_forces(const RowSolver& solver, double kick);
    /// Goes on to the points of the last look ahead.
    void commit(const RowSolver& solver, Poses poses, double substep);
    /// Takes every approach of a held pair without a rebound from now on.
    void lock();
    /// Whether a held point overlaps too much.
    bool overlapping() const;
    /// Whether two solids touch at about as many points as a test gives.
    bool has_close_fit() const;
    /// Adds a row for each held point, whose error is its separation.
    void add_overlap_rows(std::vector<Row>& rows) const;
    /// Leaves the forces in the cache.
    void store_forces();
    /// Roughly how many multiplications the shape tests took.
    double effort() const { return effort_; }
    /// How many were of two solids.
    int solid_tests() const { return solid_tests_; }

private:
    static constexpr double like_normal = 0.8;   ///< The cosine above which a point may be the continuation of another.
    static constexpr double one_face = 1 - 1e-9; ///< The cosine above which points lie on the same face.

    struct Point {
        std::uint32_t link = 0;
        Contact contact;
        Vec3 arm_a{0}, arm_b{0};
        double force = 0;
        Vec3 friction{0}, torque{0};
        int row = -1;   ///< Its normal row, which the friction rows and then the rolling rows follow.
        int match = -1; ///< For a point just found, the active point that it continues.
    };

    const Traits& traits(Index body) const { return context_->state.traits[body]; }
    double size_of(const ContactPair& link) const;
    double gentle_speed(const ContactPair& link, const Vec3& normal, double time) const;
    Row normal_row(const Point& point) const;
    void add_point_rows(RowSolver& solver, Point& point, double kick, double substep) const;
    ContactRequest request(const ContactPair& link, const Kinetics& a, const Kinetics& b, double substep) const;
    void find(Poses poses, double substep);
    void match();
    bool starts_active(const Point& point, Poses poses, double substep) const;
    bool follow_curvature(RowSolver& solver, const Point& end, const Vec3& end_velocity, double substep) const;
    bool follow_slip(RowSolver& solver, const Point& end, const Vec3& end_velocity, double kick, double substep) const;
    bool meshes(const RowSolver& solver, const Point& end) const;
    void meet(RowSolver& solver, const Point& end, double kick, double substep, bool may_adjust, Outlook& outlook);
    std::span<const Point> level_face(std::span<const Point> points, std::uint32_t k) const;
    bool tips_elsewhere(const RowSolver& solver, const Point& end, double substep) const;
    void find_on_rim(std::size_t loaded, Poses poses);
    std::pair<Manifold*, CachedPoint*> nearest_cached(const Point& point) const;
    void load_forces();

    StepContext* context_ = nullptr;
    std::span<ContactPair> pairs_;
    std::vector<ContactPair::Hold> first_holds_; ///< For a solve that starts over.
    std::vector<IndexPair> ends_;                ///< The members of each link.
    std::vector<Point> points_, found_, next_;
    bool adjusting_ = false; ///< The substep's end has been looked at, and is only being corrected.
    std::size_t settled_ = 0;
    double effort_ = 0;
    int solid_tests_ = 0;
    std::vector<Contact> scratch_;
};

} // namespace carom::physics
