#include "app/sandbox/core/trace.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

std::size_t bytes_of(const Sample& sample) {
    return sizeof(Sample) + sample.bodies.capacity() * sizeof(Sample::Body) +
           sample.impacts.capacity() * sizeof(Impact) + sample.values.capacity() * sizeof(double);
}

Sample::Body sample_body(const World& world, BodyId id) {
    const BodyState state = world.state(id);
    const MassProperties mass = world.mass_properties(id);
    const Vec3 centre = state.pose().to_world(mass.centre);
    return {id,
            centre,
            state.velocity,
            kinetic_energy(mass, state),
            -mass.mass * dot(world.settings().gravity, centre),
            state.pose()};
}

} // namespace

Sample take_sample(const World& world, std::int64_t tick, double time, std::span<const BodyId> bodies) {
    Sample sample{tick, time, world.totals()};
    sample.statistics = world.statistics();
    sample.bodies.reserve(bodies.size());
    for (const BodyId id : bodies)
        if (world.contains(id))
            sample.bodies.push_back(sample_body(world, id));
    const std::span<const Impact> impacts = world.impacts();
    sample.impacts.resize(std::min(impacts.size(), Trace::max_impacts));
    std::partial_sort_copy(impacts.begin(), impacts.end(), sample.impacts.begin(), sample.impacts.end(),
                           [](const Impact& a, const Impact& b) { return a.impulse > b.impulse; });
    return sample;
}

std::vector<BodyId> bodies_to_sample(const Roster& roster, std::span<const std::string> names) {
    std::vector<BodyId> sampled;
    for (std::size_t i = 0; i < roster.size() && sampled.size() <= Trace::max_bodies; ++i)
        if (roster[i].description.motion != Motion::fixed)
            sampled.push_back(roster[i].id);
    if (sampled.size() > Trace::max_bodies) {
        sampled.clear();
        for (const std::string& name : names)
            if (const auto index = roster.find(name))
                sampled.push_back(roster[*index].id);
    }
    std::sort(sampled.begin(), sampled.end());
    return sampled;
}

const Sample::Body* Sample::find(BodyId id) const {
    const auto found = std::partition_point(bodies.begin(), bodies.end(), [&](const Body& b) { return b.id < id; });
    return found != bodies.end() && found->id == id ? &*found : nullptr;
}

double Sample::value_of(const std::string& formula) const {
    for (std::size_t k = 0; k < values.size(); ++k)
        if ((*formulas)[k] == formula)
            return values[k];
    return std::nan("");
}

std::pair<std::size_t, std::size_t> Trace::between(double from, double to) const {
    const auto begin = samples_.begin(), end = samples_.end();
    const auto first = std::partition_point(begin, end, [&](const Sample& s) { return s.time < from; });
    const auto last = std::partition_point(first, end, [&](const Sample& s) { return s.time <= to; });
    return {first - begin, last - begin};
}

void Trace::add(Sample sample) {
    const auto place =
        std::partition_point(samples_.begin(), samples_.end(), [&](const Sample& s) { return s.tick < sample.tick; });
    if (place != samples_.end() && place->tick == sample.tick) {
        bytes_ -= bytes_of(*place);
        if (sample.statistics.total_time == 0) {
            sample.statistics = place->statistics;
            sample.impacts = std::move(place->impacts);
        }
        *place = std::move(sample);
        bytes_ += bytes_of(*place);
    } else {
        bytes_ += bytes_of(sample);
        samples_.insert(place, std::move(sample));
    }
    while (bytes_ > budget) {
        bytes_ -= bytes_of(samples_.front());
        samples_.pop_front();
    }
}

void Trace::drop_after(std::int64_t tick) {
    while (!samples_.empty() && samples_.back().tick > tick) {
        bytes_ -= bytes_of(samples_.back());
        samples_.pop_back();
    }
}

} // namespace carom::inline sandbox
