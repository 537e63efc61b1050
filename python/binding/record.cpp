#include "python/binding/record.h"

#include "scenes/document/quantities.h"
#include "scenes/document/words.h"
#include "scenes/library/access.h"

namespace carom::python {
namespace {

using Numbers = std::vector<double>;

void put(Numbers& numbers, double value) {
    numbers.push_back(value);
}

void put(Numbers& numbers, const Vec3& v) {
    numbers.insert(numbers.end(), {v.x, v.y, v.z});
}

void put(Numbers& numbers, const Quat& q) {
    numbers.insert(numbers.end(), {q.w, q.x, q.y, q.z});
}

void put_all(Numbers& numbers, const auto&... values) {
    (put(numbers, values), ...);
}

template <class Value>
void add_named(Series& series, const std::vector<std::pair<std::string_view, Value>>& values) {
    series.add_frame(
        values.size(), [&](std::size_t k) { return values[k].first; },
        [&](std::size_t k, Numbers& numbers) { put(numbers, values[k].second); });
}

} // namespace

py::list Series::take() {
    py::list list;
    for (Run& run : runs_)
        list.append(py::make_tuple(to_python(run.names), run.frames, Block{std::move(run.numbers)}));
    runs_.clear();
    return list;
}

void Table::add_word(std::string_view word) {
    const auto [entry, is_new] = known_.try_emplace(std::string{word}, static_cast<std::int32_t>(words_.size()));
    if (is_new)
        words_.emplace_back(word);
    codes_.push_back(entry->second);
}

py::tuple Table::take() {
    return py::make_tuple(Block{std::move(numbers)}, Block{std::move(codes_)}, to_python(words_));
}

void Record::add(const SceneFrame& frame) {
    const Frame& whole = library::Access::frame(frame);
    times_.push_back(frame.time());
    bodies_.add_frame(
        frame.states().size(), [&](std::size_t k) -> auto& { return frame.body_name(k); },
        [&](std::size_t k, Numbers& numbers) {
            const BodyState& state = frame.states()[k];
            put_all(numbers, state.position, state.orientation, state.velocity, state.spin);
        });
    joints_.add_frame(
        frame.joints().size(), [&](std::size_t k) -> auto& { return frame.joint_name(k); },
        [&](std::size_t k, Numbers& numbers) {
            const JointView& joint = frame.joints()[k];
            const Vec3 unknown{std::nan("")};
            const Load load = whole.forces ? joint.load : Load{unknown, unknown};
            put_all(numbers, joint.position / position_unit(whole.setup->joints[k].kind), joint.broken ? 1.0 : 0.0,
                    load.force, load.torque);
        });
    measures_.add_frame(
        frame.measures().size(), [&](std::size_t k) -> auto& { return frame.measure_name(k); },
        [&](std::size_t k, Numbers& numbers) {
            put_all(numbers, frame.measures()[k].value, frame.measures()[k].theory);
        });

    const Totals& totals = frame.totals();
    std::vector<std::pair<std::string_view, double>> energy{{"kinetic", totals.kinetic_energy},
                                                            {"potential", totals.potential_energy},
                                                            {"total", totals.kinetic_energy + totals.potential_energy}},
        accounts;
    for (const auto& [name, part] : energy_parts())
        energy.emplace_back(name, totals.energy.*part);
    if (frame.accounts())
        for (const auto& [name, entry] : account_entries())
            accounts.emplace_back(name, *frame.accounts().*entry);
    add_named(energy_, energy);
    add_named(accounts_, accounts);
    add_named<Vec3>(momenta_, {{"linear", totals.momentum}, {"angular", totals.angular_momentum}});

    for (const ForceView& force : frame.forces()) {
        put_all(forces_.numbers, frame.time(), force.force, force.point, force.torque);
        forces_.add_word(frame.body_name(force.body));
        forces_.add_word(word_for(force.kind));
        forces_.add_word(force.from);
    }
}

py::dict Record::take() {
    using namespace py::literals;
    return py::dict{"times"_a = Block{std::move(times_)}, "bodies"_a = bodies_.take(), "joints"_a = joints_.take(),
                    "measures"_a = measures_.take(),      "energy"_a = energy_.take(), "accounts"_a = accounts_.take(),
                    "momenta"_a = momenta_.take(),        "forces"_a = forces_.take()};
}

Table table_of(std::span<const SceneEvent> events) {
    Table table;
    for (const SceneEvent& event : events) {
        put_all(table.numbers, event.time, event.point, event.normal, event.speed, event.impulse);
        table.add_word(word_for(event.kind));
        for (const std::string* name : {&event.a, &event.b, &event.joint})
            table.add_word(*name);
    }
    return table;
}

} // namespace carom::python
