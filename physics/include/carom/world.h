#pragma once

#include <carom/body.h>
#include <carom/force.h>
#include <carom/joint.h>
#include <carom/shape_table.h>

#include <functional>
#include <span>
#include <string>

namespace carom {
namespace physics {
struct WorldState;
}

/// The plane that the bodies of a flat world move along, each at its own depth. They turn only about its normal.
enum class Flat : std::uint8_t { no, yz, xz, xy };

struct WorldSettings {
    Vec3 gravity{0, -9.81, 0}; ///< m/s^2.
    double step = 1.0 / 60;    ///< s.
    bool sleep = true;         ///< Whether bodies that have come to rest stop costing time.
    /// "tree", or "brute_force", the slow reference. They give the same results.
    std::string broad_phase = "tree";
    /// Coefficients for every pair of bodies. Those given to World::set_pair still come first.
    MaterialOverride material;
    Flat flat = Flat::no;
    double gravitational_constant = 0; ///< N m^2/kg^2. Bodies attract as points at their centres of mass.
    Vec3 electric_field{0};            ///< V/m.
    Vec3 magnetic_field{0};            ///< T.
    std::vector<Fluid> fluids;         ///< No two at one level.
    bool keep_accounts = false;        ///< See World::accounts. It takes some time, and changes no motion.

    bool operator==(const WorldSettings&) const = default;
};

struct Impact {
    double time = 0; ///< s, on the world's clock.
    BodyId a, b;
    Vec3 point{0};
    Vec3 normal{0};     ///< From a to b.
    double speed = 0;   ///< m/s, of approach along the normal.
    double impulse = 0; ///< N s, along the normal.
};

/// A body that is not static starts or ceases to touch a sensor.
struct SensorEvent {
    double time = 0; ///< s, on the world's clock.
    BodyId sensor, body;
    bool entered = true;
};

/// A point where one body pressed on another during the last step.
struct RestingContact {
    BodyId a, b;
    Vec3 point{0};
    Vec3 normal{0};   ///< From a to b.
    double force = 0; ///< N, along the normal.
};

/// Of the last step.
struct StepStatistics {
    int awake_bodies = 0;
    int pairs = 0;    ///< Found by the broad phase.
    int contacts = 0; ///< Points in the solver.
    int impacts = 0;
    /// Some heap had too many impacts to take one at a time, and the wide solver finished its step.
    bool event_budget_hit = false;
    int retries = 0; ///< Solves that were repeated with shorter substeps, to meet their bounds on error.
    /// Islands whose error stayed over those bounds even so, and overlaps that had to wait for a later step.
    int unresolved = 0;
    int stalls = 0;      ///< Kinematic bodies that stopped short, because they would have crushed something.
    int bulk_bodies = 0; ///< In heaps and nets, which the wide solver moves within its bounds and not exactly.
    /// Wall time, in seconds.
    double broad_phase_time = 0, narrow_phase_time = 0, solver_time = 0, impact_time = 0, total_time = 0;
};

/// Sums over the dynamic bodies. Potential energy is that of gravity, the springs and the fields.
struct Totals {
    double kinetic_energy = 0;   ///< J.
    double potential_energy = 0; ///< J.
    Vec3 momentum{0};            ///< kg m/s.
    Vec3 angular_momentum{0};    ///< kg m^2/s, about the origin.
    Energy energy;
};

/// Where a ray or a swept shape first meets a body.
struct BodyHit {
    BodyId body;
    double distance = 0; ///< m, travelled.
    Vec3 point{0};
    Vec3 normal{0}; ///< Out of the body.
};

/// Chooses the bodies that a query sees. An empty filter takes all but sensors.
using BodyFilter = std::function<bool(BodyId)>;

/// Everything a world needs to go on exactly as it would have. Copies share one immutable state.
class CAROM_API Snapshot {
public:
    /// The memory it holds, without the shapes, which are shared.
    std::size_t bytes() const;

private:
    friend class World;
    std::shared_ptr<const physics::WorldState> state_;
};

/// Rigid bodies in motion. The same calls give the same results, bit for bit, on any number of threads.
/// A bad value or a stale id throws Error and changes nothing. One thread at a time may use a world.
class CAROM_API World {
public:
    explicit World(const WorldSettings& settings = {}, const ShapeTable& shapes = ShapeTable::standard());
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    const WorldSettings& settings() const;
    void set_settings(const WorldSettings& settings);
    /// Zero, the default, is one for each core.
    void set_threads(int count);

    BodyId add_body(const BodyDef& definition);
    /// Its joints, forces and pair coefficients go with it.
    void remove_body(BodyId id);
    bool contains(BodyId id) const;
    /// In order of their slots.
    std::vector<BodyId> bodies() const;
    /// The definition with the body's present state.
    BodyDef body(BodyId id) const;
    void set_body(BodyId id, const BodyDef& definition);
    BodyState state(BodyId id) const;
    void set_state(BodyId id, const BodyState& state);
    MassProperties mass_properties(BodyId id) const;
    bool asleep(BodyId id) const;

    /// A force (N) through the centre of mass and a torque (N m), which act throughout the next step.
    void apply_force(BodyId id, const Vec3& force, const Vec3& torque = Vec3{0});
    /// An impulse (N s) at a world point, at once.
    void apply_impulse(BodyId id, const Vec3& impulse, const Vec3& point);
    /// Coefficients for one pair of bodies. An empty override gives the pair its own again.
    void set_pair(BodyId a, BodyId b, const MaterialOverride& material);

    ForceId add_force(const ForceDef& definition);
    void remove_force(ForceId id);
    bool contains(ForceId id) const;
    ForceDef force(ForceId id) const;
    void set_force(ForceId id, const ForceDef& definition);

    JointId add_joint(const JointDef& definition);
    void remove_joint(JointId id);
    bool contains(JointId id) const;
    /// The definition, with what was absent filled in.
    JointDef joint(JointId id) const;
    void set_joint(JointId id, const JointDef& definition);
    /// A hinge's angle (rad), a slider's travel (m), a gear's first joint's, the rope that a pulley takes (m), or else
    /// the distance between the anchors (m). A hinge with a limit, a spring or a motor's target counts whole turns; any
    /// other's angle is from -pi to pi.
    double joint_position(JointId id) const;

    /// Advances by the settings' step. Throws Error if that leaves some body's state not finite.
    void step();
    /// Advances by `duration` seconds in one step, to land on a time between two regular steps.
    void step(double duration);
    /// Seconds stepped so far.
    double time() const;

    /// Those of the last step, in time order.
    std::span<const Impact> impacts() const;
    std::span<const SensorEvent> sensor_events() const;
    std::span<const JointBreak> joint_breaks() const;
    std::vector<RestingContact> resting_contacts() const;
    const StepStatistics& statistics() const;
    Totals totals() const;
    Accounts accounts() const;
    /// The forces of this instant, on sleeping bodies too. It costs about as much as a step.
    Readings readings() const;
    /// The coefficients with which two bodies meet, or nothing if they do not collide.
    std::optional<Material> pair_material(BodyId a, BodyId b) const;
    /// A body's own drag coefficient, or its shape's.
    double drag_coefficient(BodyId id) const;

    std::optional<BodyHit> cast_ray(const Ray& ray, double limit = infinity, const BodyFilter& filter = {}) const;
    /// Slides a shape along `travel`. Bodies that it already touches stop it only if it moves further into them.
    std::optional<BodyHit> sweep(const Placed& shape, const Vec3& travel, const BodyFilter& filter = {}) const;
    /// The bodies that touch or overlap a shape, in order of their slots.
    std::vector<BodyId> overlaps(const Placed& shape, const BodyFilter& filter = {}) const;
    /// Where two bodies are nearest, or overlap most. Two planes give nothing.
    std::optional<Contact> nearest(BodyId a, BodyId b) const;

    Snapshot snapshot() const;
    void restore(const Snapshot& snapshot);

private:
    struct __attribute__((visibility("hidden"))) Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace carom
