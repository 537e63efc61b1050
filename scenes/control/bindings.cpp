#include "scenes/control/bindings.h"

#include "scenes/document/references.h"

namespace carom::inline scenes {
namespace {

constexpr double degree = pi / 180;
/// s, for full rumble to die away.
constexpr double rumble_time = 0.25;
/// Of full strength for each m/s, on a bound body that has no `rumble` of its own.
constexpr double usual_rumble = 0.2;

void trigger_track(LiveScene& live, const Binding& binding, double before, double now) {
    const Track* track = find_named(live.setup().tracks, binding.subject);
    if (!track || (!binding.range.empty() && !find_named(track->ranges, binding.range)))
        return;
    const Playhead playhead = live.state.playheads.at(track->name);
    const double pace = playhead.speed == 0 ? 1 : std::abs(playhead.speed), amount = binding.gain * now;
    ControlTrack command{.track = track->name, .playing = true};
    if (binding.action == TrackAction::speed) {
        command.speed = std::clamp(amount, -1e6, 1e6);
        // Naming the time keeps a track that is at its end from starting over.
        command.time = playhead.time;
    } else if (binding.action == TrackAction::time) {
        command = {.track = track->name, .time = amount};
    } else if (std::abs(before) > 0.5 || std::abs(now) <= 0.5) {
        return;
    } else if (binding.action == TrackAction::pause || binding.action == TrackAction::toggle) {
        command.playing = binding.action == TrackAction::toggle && !playhead.playing;
    } else {
        command.speed = binding.action == TrackAction::backward ? -pace : pace;
        if (binding.action == TrackAction::restart || !binding.range.empty())
            command.range = binding.range;
        else
            command.time = playhead.time;
    }
    live.perform(command, Origin::scene);
}

/// The sum of a body's position or tilt rows.
struct Offset {
    Vec3 amount{0};
    double rate = 0;
};

Vec3 limited(const Vec3& change, double rate, double duration) {
    const double most = rate * duration;
    return rate > 0 && length(change) > most ? change * (most / length(change)) : change;
}

/// Sums the rows of one body.
class BodyRows {
public:
    BodyRows(const LiveBody& body, const BodyState& state) : body_{&body}, state_{state} {}

    void add(const Binding& binding, double amount) {
        const Vec3 axis = (binding.local ? state_.orientation : Quat{1, 0, 0, 0}) * normalize(binding.axis);
        switch (binding.target) {
        case BindingTarget::force:
        case BindingTarget::torque:
            (binding.target == BindingTarget::force ? force_ : torque_) += amount * axis;
            break;
        case BindingTarget::velocity:
            velocity_.add(state_.velocity, axis, amount);
            break;
        case BindingTarget::spin:
            spin_.add(state_.spin, axis, amount);
            break;
        default:
            std::optional<Offset>& offset = binding.target == BindingTarget::position ? position_ : tilt_;
            const Offset before = offset.value_or(Offset{});
            offset = {before.amount + amount * normalize(binding.axis), std::max(before.rate, binding.rate)};
        }
    }

    void apply(World& world, double duration, Demand& demand) const {
        if (body_->description.motion == Motion::dynamic && (force_ != Vec3{0} || torque_ != Vec3{0}))
            world.apply_force(body_->id, force_, torque_);
        demand.velocity = velocity_.result();
        demand.spin = spin_.result();
        const BodyState& home = body_->description.state;
        if (position_) {
            const Vec3 goal = demand.position.value_or(home.position) + position_->amount;
            demand.position = state_.position + limited(goal - state_.position, position_->rate, duration);
        } else if (tilt_ && !demand.position && !demand.velocity && body_->description.motion == Motion::kinematic &&
                   body_->mass.centre != Vec3{0}) {
            // It tilts about its origin, not its centre of mass.
            demand.position = state_.position;
        }
        if (tilt_) {
            const Quat goal =
                from_rotation_vector(tilt_->amount * degree) * demand.orientation.value_or(home.orientation);
            const Vec3 turn = to_rotation_vector(goal * conjugate(state_.orientation));
            demand.orientation =
                from_rotation_vector(limited(turn, tilt_->rate * degree, duration)) * state_.orientation;
        }
    }

private:
    /// A velocity or spin whose parts along the bound axes are replaced, and whose other parts are left alone.
    struct Rate {
        std::optional<Vec3> unbound;
        Vec3 bound{0};

        void add(const Vec3& present, const Vec3& axis, double amount) {
            unbound = unbound.value_or(present) - axis * dot(unbound.value_or(present), axis);
            bound += amount * axis;
        }
        std::optional<Vec3> result() const { return unbound ? std::optional{*unbound + bound} : std::nullopt; }
    };

    const LiveBody* body_;
    BodyState state_;
    Vec3 force_{0}, torque_{0};
    Rate velocity_, spin_;
    std::optional<Offset> position_, tilt_;
};

void set_motors(LiveScene& live, const std::map<std::string_view, double>& additions) {
    for (const auto& [name, addition] : additions) {
        const SceneJoint* described = live.joint(std::string{name});
        if (!described)
            continue;
        const JointId id = live.state.joints->at(described->name);
        JointDef joint = live.world.joint(id);
        if (std::exchange(joint.motor_speed, described->motor_speed + addition) != described->motor_speed + addition)
            live.world.set_joint(id, joint);
    }
}

} // namespace

std::vector<std::pair<std::string, double>> trigger_bindings(LiveScene& live) {
    std::vector<std::pair<std::string, double>> calls;
    const std::shared_ptr<const SceneSetup> setup = live.state.setup.share();
    live.state.responses.resize(setup->bindings.size());
    for (std::size_t row = 0; row < setup->bindings.size(); ++row) {
        const Binding& binding = setup->bindings[row];
        const double now = response(binding, live.state.devices);
        const double before = std::exchange(live.state.responses[row], now);
        if (now != before && binding.target == BindingTarget::script)
            calls.emplace_back(binding.subject, binding.gain * now);
        else if (now != before && binding.target == BindingTarget::track)
            trigger_track(live, binding, before, now);
    }
    return calls;
}

void apply_bindings(LiveScene& live, double duration, Demands& demands) {
    Vec3 gravity = live.setup().world.physics.gravity;
    std::map<std::string_view, double> motors;
    std::map<BodyId, BodyRows> bodies;
    for (const Binding& binding : live.setup().bindings) {
        const double amount = binding.gain * response(binding, live.state.devices);
        const LiveBody* body = drives_body(binding.target) ? live.state.bodies.find(binding.subject) : nullptr;
        if (binding.target == BindingTarget::gravity)
            gravity += amount * normalize(binding.axis);
        else if (binding.target == BindingTarget::motor)
            motors[binding.subject] += amount;
        else if (body && body->description.motion != Motion::fixed)
            bodies.try_emplace(body->id, *body, live.world.state(body->id)).first->second.add(binding, amount);
    }
    for (const auto& [id, rows] : bodies)
        rows.apply(live.world, duration, demands[id]);
    set_motors(live, motors);
    if (gravity != live.world.settings().gravity) {
        WorldSettings settings = live.world.settings();
        settings.gravity = gravity;
        live.world.set_settings(settings);
    }
}

void feel_impacts(LiveScene& live, double duration) {
    LiveState& state = live.state;
    state.rumble = std::max(0.0, state.rumble - duration / rumble_time);
    std::map<BodyId, double> strengths;
    for (const Binding& binding : live.setup().bindings)
        if (const LiveBody* body = drives_body(binding.target) ? state.bodies.find(binding.subject) : nullptr)
            strengths[body->id] = usual_rumble;
    for (const BodyId id : state.bodies.roles().rumbling)
        strengths[id] = state.bodies.find(id)->description.rumble;
    if (strengths.empty())
        return;
    for (const Impact& impact : live.world.impacts())
        for (const BodyId id : {impact.a, impact.b})
            if (const auto strength = strengths.find(id); strength != strengths.end())
                state.rumble = std::clamp(strength->second * impact.speed, state.rumble, 1.0);
}

} // namespace carom::inline scenes
