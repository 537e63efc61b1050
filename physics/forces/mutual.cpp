#include "physics/forces/mutual.h"

#include "physics/forces/field_tree.h"

namespace carom::physics {
namespace {

constexpr double coulomb_constant = 8.9875517862e9; // N m^2/C^2, from CODATA 2022

FieldSum sum_exactly(std::span<const Source> sources, double rate) {
    FieldSum sum{std::vector<Vec3>(sources.size(), Vec3{0})};
    for (std::uint32_t i = 0; i < sources.size(); ++i)
        for (std::uint32_t j = 0; j < i; ++j) {
            const Source &a = sources[i], &b = sources[j];
            const Vec3 offset = b.position - a.position;
            const double core = a.core + b.core, cube = inverse_cube(offset, core), square = length_squared(offset);
            const double pull = a.weight * b.weight * cube;
            sum.forces[i] += offset * pull;
            sum.forces[j] -= offset * pull;
            sum.energy -= pull * (square + 1.5 * std::max(core * core - square, 0.0));
            const double swing = cube * std::max(a.mobility * std::abs(b.weight), b.mobility * std::abs(a.weight));
            if (swing > rate * rate)
                sum.strong.push_back({{j, i}, swing});
        }
    return sum;
}

} // namespace

std::array<Field, 2> mutual_fields(const WorldState& state, double lead) {
    std::array fields{Field{ForceKind::gravitation, state.settings.gravitational_constant},
                      Field{ForceKind::electric, -coulomb_constant}};
    fields[0].sources.reserve(fields[0].constant != 0 ? state.count() : 0);
    for (Index i = 0; i < state.count() && (fields[0].constant != 0 || state.sensitive > 0); ++i) {
        const Traits& body = state.traits[i];
        if (!body.shape)
            continue;
        const BodyRecord& record = state.records[body.slot];
        // The wide solver holds its bodies' forces for the step, so nothing comes of coupling them.
        const double mobility = state.status[i].bulk && state.status[i].supported ? 0 : body.inverse_mass;
        const auto add = [&](Field& field, double weight) {
            if (field.constant * weight != 0)
                field.sources.push_back({state.kinetics[i].centre + lead * state.kinetics[i].velocity, weight,
                                         0.5 * body.size, std::abs(field.constant * weight) * mobility, i});
        };
        // Records lie far apart in memory.
        add(fields[0], body.solid ? (body.dynamic() ? 1 / body.inverse_mass : record.mass) : 0);
        add(fields[1], state.sensitive > 0 ? record.charge : 0);
    }
    return fields;
}

FieldSum sum_field(std::span<const Source> sources, double rate) {
    return sources.size() <= most_summed_exactly ? sum_exactly(sources, rate) : sum_by_tree(sources, rate);
}

double mutual_energy(const WorldState& state) {
    double energy = 0;
    for (Field& field : mutual_fields(state, 0)) {
        energy += field.constant * sum_field(field.sources, infinity).energy;
        std::erase_if(field.sources,
                      [&](const Source& source) { return state.traits[source.body].motion != Motion::fixed; });
        energy -= field.constant * sum_field(field.sources, infinity).energy;
    }
    return energy;
}

} // namespace carom::physics
