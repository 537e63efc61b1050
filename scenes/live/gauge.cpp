#include "scenes/live/gauge.h"

#include <carom/error.h>

namespace carom::inline scenes {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
/// A `when` this near to zero has reached it, so that the rounding noise of a body at rest sets nothing off.
constexpr double trigger_slack = 1e-10;
/// A step is halved so often to find an instant within it.
constexpr int halvings = 32;
constexpr std::size_t most_formulas_kept = 10'000;

void take(Taking& taking, Keep keep, double value) {
    const double before = std::exchange(taking.latest, value);
    if (keep == Keep::last || keep == Keep::change)
        taking.shown = keep == Keep::last ? value : value - before;
    else if (std::isnan(taking.shown) || (keep == Keep::max && value > taking.shown) ||
             (keep == Keep::min && value < taking.shown))
        taking.shown = value;
}

/// Gives each measure that has no `when` a look at the present.
void take_at_tick(LiveScene& live, double time) {
    for (const SceneMeasure& measure : live.setup().measures)
        if (measure.remembers() && measure.when.empty()) {
            const double value = Gauge{live, live.world, time}.read(measure.value);
            take(live.state.takings[measure.name], measure.keep, value);
        }
}

/// The value just before `when` reaches zero. Only stepping there is right through an impact.
double value_at_crossing(const LiveScene& live, const SceneMeasure& measure, const Snapshot& start, double start_time,
                         double duration) {
    World probe{live.world.settings()};
    probe.set_threads(1);
    const auto read_after = [&](double elapsed, const std::string& formula) {
        probe.restore(start);
        if (elapsed > 0)
            probe.step(elapsed);
        return Gauge{live, probe, start_time + elapsed}.read(formula);
    };
    double early = 0, late = duration;
    for (int k = 0; k < halvings; ++k) {
        const double middle = (early + late) / 2;
        (read_after(middle, measure.when) < -trigger_slack ? early : late) = middle;
    }
    return read_after(early, measure.value);
}

} // namespace

double Gauge::read(const std::string& formula) {
    auto& known = live_.compiled_readings;
    if (known.size() > most_formulas_kept)
        known.clear();
    std::shared_ptr<const ReadingFormula> compiled = known[formula];
    try {
        if (!compiled)
            compiled = known[formula] = std::make_shared<const ReadingFormula>(compile_reading(formula));
    } catch (const Error&) {
        return no_value;
    }
    std::vector<double> values;
    for (const ReadName& name : compiled->names)
        values.push_back(value(name));
    return compiled->expression(values);
}

double Gauge::measure(std::size_t index) {
    const SceneMeasure& wanted = live_.setup().measures[index];
    if (const auto taken = live_.state.takings.find(wanted.name); taken != live_.state.takings.end())
        return taken->second.shown;
    const auto [known, is_new] = measures_.emplace(index, no_value);
    if (is_new && wanted.when.empty())
        known->second = read(wanted.value);
    return known->second;
}

double Gauge::plain_value(const std::string& name) {
    const SceneSetup& setup = live_.setup();
    if (name == "t")
        return time_;
    if (const SceneParameter* parameter = find_named(setup.parameters, name))
        return parameter->value;
    const SceneMeasure* found = find_named(setup.measures, name);
    return found ? measure(static_cast<std::size_t>(found - setup.measures.data())) : no_value;
}

double Gauge::value(const ReadName& name) {
    const auto from = [&](auto quantities, const auto&... source) {
        const auto* quantity = name.among(quantities);
        return quantity ? name.read(*quantity, source...) : no_value;
    };
    if (name.quantity.empty())
        return plain_value(name.subject);
    if (const LiveBody* body = live_.state.bodies.find(name.subject))
        return name.among(state_quantities()) ? from(state_quantities(), now_.world.state(body->id), body->mass)
                                              : from(body_quantities(), now_, body->id);
    if (const auto joint = live_.state.joints->find(name.subject); joint != live_.state.joints->end())
        return now_.world.contains(joint->second) ? from(joint_quantities(), now_, joint->second) : no_value;
    return name.subject == "world" ? from(world_quantities(), now_) : no_value;
}

SourceNames::SourceNames(const LiveState& state) : state_{state} {
    for (const auto& [name, id] : *state.joints)
        joints_[id] = name;
    for (const auto& [name, id] : *state.forces)
        forces_[id] = name;
}

std::string SourceNames::of(JointId joint) const {
    return joints_.contains(joint) ? joints_.at(joint) : "";
}

std::string SourceNames::of(const BodyForce& force) const {
    if (force.joint)
        return of(force.joint);
    if (force.applied)
        return forces_.at(force.applied);
    const LiveBody* other = state_.bodies.find(force.from);
    return other ? other->description.name : "";
}

void step_and_measure(LiveScene& live, double start_time, double duration) {
    std::vector<const SceneMeasure*> waiting;
    for (const SceneMeasure& measure : live.setup().measures)
        if (!measure.when.empty() && Gauge{live, live.world, start_time}.read(measure.when) < -trigger_slack)
            waiting.push_back(&measure);
    const Snapshot start = waiting.empty() ? Snapshot{} : live.world.snapshot();
    take_at_tick(live, start_time);
    live.world.step(duration);
    for (const SceneMeasure* measure : waiting) {
        if (Gauge{live, live.world, start_time + duration}.read(measure->when) >= -trigger_slack) {
            const double value = value_at_crossing(live, *measure, start, start_time, duration);
            take(live.state.takings[measure->name], measure->keep, value);
        }
    }
    take_at_tick(live, start_time + duration);
}

} // namespace carom::inline scenes
