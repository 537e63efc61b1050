#include "app/cli/simulate_report.h"
#include "scenes/document/quantities.h"
#include "scenes/document/words.h"
#include "scenes/io/json_writer.h"

#include <algorithm>
#include <unordered_set>

namespace carom::inline cli {
namespace {

class JsonReport final : public SimulationReport {
public:
    JsonReport(OutputFile& output, bool with_events) : json_{output}, with_events_{with_events} {
        json_.begin_object().key("frames").begin_array();
    }

    void add_frame(const Frame& frame, double time) override {
        note_bodies(frame.bodies);
        parted_at_ = frame.history.parted_at;
        json_.new_line().begin_object().field("time", time).key("bodies").begin_array();
        for (std::size_t index = 0; index < frame.states.size(); ++index) {
            const BodyState& state = frame.states[index];
            const SceneBody& body = (*frame.bodies)[index].description;
            json_.new_line().begin_object().field("name", body.name).field("position", state.position);
            json_.field("orientation", state.orientation).field("velocity", state.velocity).field("spin", state.spin);
            if (body.shape.scale != 1)
                json_.field("scale", body.shape.scale);
            if (!body.label.text.empty())
                json_.field("label", body.label.text);
            if (frame.forces)
                write_forces(frame.forces_on(index));
            json_.end_object();
        }
        json_.end_array();
        if (frame.forces)
            write_joints(frame);
        write_measures(frame);
        write_totals(frame.totals);
        if (frame.accounts)
            write_parts("accounts", *frame.accounts, account_entries());
        if (!frame.setup->watches.empty())
            write_risk(frame.encounters);
        json_.end_object();
    }

    void add_event(const SceneEvent& event) override { events_.push_back(event); }

    void finish(const RunStatistics& statistics) override {
        json_.end_array();
        write_bodies();
        if (with_events_)
            write_events();
        json_.new_line()
            .key("stats")
            .begin_object()
            .field("steps", statistics.steps)
            .field("seconds", statistics.seconds);
        json_.field("impacts", statistics.impacts).field("event_budget_hits", statistics.event_budget_hits);
        json_.field("retries", statistics.retries).field("unresolved", statistics.unresolved);
        json_.field("stalls", statistics.stalls).field("bulk_bodies", statistics.bulk_bodies);
        json_.field("broad_phase_seconds", statistics.broad_phase_seconds);
        json_.field("narrow_phase_seconds", statistics.narrow_phase_seconds);
        json_.field("solver_seconds", statistics.solver_seconds).field("impact_seconds", statistics.impact_seconds);
        if (parted_at_)
            json_.field("replay_parted_at_tick", *parted_at_);
        json_.end_object().end_object();
    }

private:
    /// The list of bodies comes after the frames, so that it can hold those that a script adds on the way.
    void note_bodies(const std::shared_ptr<const Roster>& roster) {
        if (std::exchange(last_roster_, roster) == roster)
            return;
        for (std::size_t index = 0; index < roster->size(); ++index)
            if (const LiveBody& body = (*roster)[index]; names_.insert(body.description.name).second)
                bodies_.emplace_back(body.description.name, body.mass);
    }

    void write_bodies() {
        json_.new_line().key("bodies").begin_array();
        for (const auto& [name, mass] : bodies_) {
            json_.new_line().begin_object().field("name", name).field("mass", mass.mass).field("inertia", mass.inertia);
            json_.field("centre_of_mass", mass.centre).field("principal_axes", mass.axes).end_object();
        }
        json_.end_array();
    }

    void write_totals(const Totals& totals) {
        json_.new_line().key("totals").begin_object().field("kinetic_energy", totals.kinetic_energy);
        json_.field("potential_energy", totals.potential_energy).field("momentum", totals.momentum);
        json_.field("angular_momentum", totals.angular_momentum).end_object();
        write_parts("energy", totals.energy, energy_parts());
    }

    void write_parts(std::string_view key, const auto& whole, const auto& parts) {
        json_.key(key).begin_object();
        for (const auto& [name, part] : parts)
            json_.field(name, whole.*part);
        json_.end_object();
    }

    void write_forces(std::span<const ForceView> forces) {
        json_.key("forces").begin_array();
        for (const ForceView& force : forces) {
            json_.new_line().begin_object().field("kind", word_for(force.kind));
            if (!force.from.empty())
                json_.field("from", force.from);
            json_.field("force", force.force).field("point", force.point).field("torque", force.torque).end_object();
        }
        json_.end_array();
    }

    void write_joints(const Frame& frame) {
        json_.new_line().key("joints").begin_array();
        for (std::size_t index = 0; index < frame.joints.size(); ++index) {
            const SceneJoint& joint = frame.setup->joints[index];
            const JointView& view = frame.joints[index];
            json_.new_line().begin_object().field("name", joint.name).field("force", view.load.force);
            json_.field("torque", view.load.torque).field("position", view.position / position_unit(joint.kind));
            json_.field("broken", view.broken).end_object();
        }
        json_.end_array();
    }

    void write_measures(const Frame& frame) {
        const std::vector<SceneMeasure>& measures = frame.setup->measures;
        json_.new_line().key("measures").begin_object();
        for (std::size_t index = 0; index < measures.size(); ++index)
            json_.field(measures[index].name, frame.measures[index].value);
        json_.end_object();
        if (std::ranges::count(measures, "", &SceneMeasure::theory) == std::ssize(measures))
            return;
        json_.key("theory").begin_object();
        for (std::size_t index = 0; index < measures.size(); ++index)
            if (!measures[index].theory.empty())
                json_.field(measures[index].name, frame.measures[index].theory);
        json_.end_object();
    }

    void write_risk(const std::vector<Encounter>& encounters) {
        json_.key("risk").begin_array();
        for (const Encounter& encounter : encounters) {
            json_.new_line().begin_object().key("bodies").array(std::array{encounter.a, encounter.b});
            json_.field("distance", encounter.distance).field("closest_time", encounter.closest_time);
            json_.field("closest_distance", encounter.closest_distance);
            json_.field("impact_time", encounter.impact_time.value_or(infinity));
            json_.field("kind", word_for(encounter.kind)).field("alarm", encounter.alarm).end_object();
        }
        json_.end_array();
    }

    void write_events() {
        json_.new_line().key("events").begin_array();
        for (const SceneEvent& event : events_) {
            json_.new_line().begin_object().field("time", event.time).field("kind", word_for(event.kind));
            json_.key("bodies").array(event.b.empty() ? std::vector{event.a} : std::vector{event.a, event.b});
            if (event.kind == EventKind::joint_break)
                json_.field("joint", event.joint);
            if (event.kind == EventKind::impact) {
                json_.field("point", event.point).field("normal", event.normal);
                json_.field("speed", event.speed).field("impulse", event.impulse);
            }
            json_.end_object();
        }
        json_.end_array();
    }

    JsonWriter json_;
    std::optional<std::int64_t> parted_at_;
    bool with_events_;
    std::vector<SceneEvent> events_;
    std::shared_ptr<const Roster> last_roster_;
    std::unordered_set<std::string> names_;
    std::vector<std::pair<std::string, MassProperties>> bodies_;
};

} // namespace

std::unique_ptr<SimulationReport> make_json_report(OutputFile& output, bool with_events) {
    return std::make_unique<JsonReport>(output, with_events);
}

} // namespace carom::inline cli
