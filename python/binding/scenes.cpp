#include "python/binding/held.h"
#include "python/binding/record.h"
#include "scenes/io/input_file.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace carom::python {
namespace {

using Texts = std::vector<std::string>;

/// Passes on what the script has printed, so that a notebook shows it.
void print_remarks(Remarks& remarks) {
    for (const py::handle line : to_python(std::exchange(remarks.printed, {})))
        py::print(line);
}

/// Lets Python see to Ctrl-C now and then, from a thread that has given up the interpreter's lock.
class SignalPoll {
public:
    explicit SignalPoll(Remarks& remarks) : remarks_{remarks} {}

    void operator()() {
        if (std::chrono::steady_clock::now() - last_ < interval)
            return;
        const py::gil_scoped_acquire held;
        print_remarks(remarks_);
        if (PyErr_CheckSignals() != 0)
            throw py::error_already_set{};
        last_ = std::chrono::steady_clock::now();
    }

private:
    /// Taking the lock from a busy thread costs 5 ms.
    static constexpr std::chrono::milliseconds interval{100};

    Remarks& remarks_;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

std::unique_ptr<HeldRun> start_run(const SceneDocument& scene, int threads, bool events, bool accounts) {
    const auto remarks = std::make_shared<Remarks>();
    const RunOptions options{threads, events, accounts,
                             [remarks](const std::string& line) { remarks->printed.push_back(line); },
                             [remarks](const std::string& text) { remarks->warnings.push_back(text); }};
    return std::make_unique<HeldRun>(unlocked([&] { return SceneRun{scene, options}; }), remarks);
}

RunStatistics advance_run(HeldRun& held, std::optional<double> duration, std::int64_t steps, Record* record,
                          std::optional<double> every, bool forces) {
    const auto run = held.use();
    held.events.clear();
    held.last_events = {};
    SignalPoll poll{*held.remarks};
    RunWatch watch{.every = every, .forces = forces, .on_step = [&](std::span<const SceneEvent> events, double done) {
                       if (!duration && done == 1)
                           held.last_events = events;
                       else
                           held.events.insert(held.events.end(), events.begin(), events.end());
                       poll();
                   }};
    if (record)
        watch.on_frame = [&](const SceneFrame& frame) {
            record->add(frame);
            poll();
        };
    return unlocked([&] { return duration ? run->run(*duration, watch) : run->step(steps, watch); });
}

/// What `read` gives for each body.
Block of_bodies(HeldRun& held, auto read) {
    const auto run = held.use();
    const World& world = run->world();
    const std::span<const BodyId> bodies = run->bodies();
    // The loop waits on memory, and the less else it does, the more loads the processor has under way at once.
    std::vector<decltype(read(world, BodyId{}))> values(bodies.size());
    std::transform(bodies.begin(), bodies.end(), values.data(), [&](BodyId id) { return read(world, id); });
    return Block{std::move(values)};
}

template <auto Member>
Block of_states(HeldRun& held) {
    return of_bodies(held, [](const World& world, BodyId id) {
        if constexpr (std::is_same_v<decltype(Member), Quat BodyState::*>)
            return to_python(world.state(id).*Member);
        else
            return Vec3{world.state(id).*Member};
    });
}

void set_body_state(HeldRun& held, const std::string& body, std::optional<Triple> position,
                    std::optional<Quadruple> orientation, std::optional<Triple> velocity, std::optional<Triple> spin) {
    const auto run = held.use();
    const BodyState now = run->world().state(run->body(body));
    run->set_state(body, {from_python(position).value_or(now.position),
                          orientation ? from_python(*orientation) : now.orientation,
                          from_python(velocity).value_or(now.velocity), from_python(spin).value_or(now.spin)});
}

void bind_document(py::module_& module) {
    module.def("presets", scene_presets);
    py::class_<SceneDocument>(module, "Document")
        .def(py::init([](std::string source, std::optional<std::string> text, Texts settings, Texts scripts) {
            return unlocked([&] { return SceneDocument{{source, text, settings, scripts}}; });
        }))
        .def("with_settings", [](const SceneDocument& scene,
                                 const Texts& settings) { return unlocked([&] { return scene.with(settings); }); })
        .def("definition",
             [](const SceneDocument& scene) {
                 const SceneDef& whole = scene.definition();
                 const auto bytes = [](const std::string& text) { return py::bytes{text}; };
                 return py::make_tuple(bytes(whole.source), bytes(*whole.text), whole.settings,
                                       list_of(whole.allowed_scripts, bytes));
             })
        .def("warnings", [](const SceneDocument& scene) { return to_python(scene.warnings()); })
        .def("parameters", &SceneDocument::parameters)
        .def("text", [](const SceneDocument& scene) { return decode_text(unlocked([&] { return scene.text(); })); })
        .def("save", &SceneDocument::save, py::call_guard<py::gil_scoped_release>{});
}

void bind_statistics(py::module_& module) {
    py::class_<RunStatistics>(module, "Statistics")
        .def_readonly("unresolved", &RunStatistics::unresolved)
        .def("as_dict", [](const RunStatistics& run) {
            using namespace py::literals;
            return py::dict{"steps"_a = run.steps,     "seconds"_a = run.seconds,
                            "impacts"_a = run.impacts, "event_budget_hits"_a = run.event_budget_hits,
                            "retries"_a = run.retries, "unresolved"_a = run.unresolved,
                            "stalls"_a = run.stalls,   "bulk_bodies"_a = run.bulk_bodies};
        });
}

} // namespace

void bind_scenes(py::module_& module) {
    bind_document(module);
    bind_statistics(module);
    py::class_<Record>(module, "Record").def(py::init<>()).def("take", &Record::take);
    const py::class_<SceneSnapshot> snapshot{module, "Snapshot", "One instant of a Simulation, for its `restore`."};
    py::class_<HeldRun>(module, "Run")
        .def(py::init(&start_run))
        .def("advance", advance_run)
        .def("remarks",
             [](HeldRun& held) {
                 const auto run = held.use();
                 print_remarks(*held.remarks);
                 return to_python(std::exchange(held.remarks->warnings, {}));
             })
        .def("record",
             [](HeldRun& held, Record& record, bool forces) {
                 const auto run = held.use();
                 unlocked([&] { record.add(run->frame(forces)); });
             })
        .def("events",
             [](HeldRun& held) {
                 const auto run = held.use();
                 const auto last = std::exchange(held.last_events, {});
                 held.events.insert(held.events.end(), last.begin(), last.end());
                 return table_of(held.events).take();
             })
        .def("time", [](HeldRun& held) { return held.use()->time(); })
        .def("recorded_steps", [](HeldRun& held) { return held.use()->recorded_steps(); })
        .def("names",
             [](HeldRun& held) {
                 const SceneFrame frame = held.use()->frame();
                 Texts names;
                 for (std::size_t index = 0; index < frame.states().size(); ++index)
                     names.push_back(frame.body_name(index));
                 return to_python(names);
             })
        .def("positions", of_states<&BodyState::position>)
        .def("orientations", of_states<&BodyState::orientation>)
        .def("velocities", of_states<&BodyState::velocity>)
        .def("spins", of_states<&BodyState::spin>)
        .def("masses",
             [](HeldRun& held) {
                 return of_bodies(held, [](const World& world, BodyId id) { return world.mass_properties(id).mass; });
             })
        .def("state",
             [](HeldRun& held, const std::string& body) {
                 const auto run = held.use();
                 const BodyState now = run->world().state(run->body(body));
                 return py::make_tuple(to_python(now.position), to_python(now.orientation), to_python(now.velocity),
                                       to_python(now.spin));
             })
        .def("read", [](HeldRun& held, const std::string& formula) { return held.use()->read(formula); })
        .def("set_state", set_body_state)
        .def("apply_force",
             [](HeldRun& held, const std::string& body, const Triple& force, const Triple& torque) {
                 held.use()->apply_force(body, from_python(force), from_python(torque));
             })
        .def("apply_impulse",
             [](HeldRun& held, const std::string& body, const Triple& impulse, std::optional<Triple> point) {
                 held.use()->apply_impulse(body, from_python(impulse), from_python(point));
             })
        .def("snapshot", [](HeldRun& held) { return held.use()->snapshot(); })
        .def("restore",
             [](HeldRun& held, const SceneSnapshot& earlier) {
                 const auto run = held.use();
                 held.events.clear();
                 held.last_events = {};
                 run->restore(earlier);
             })
        .def("save", [](HeldRun& held, const std::string& path) {
            const auto run = held.use();
            unlocked([&] { run->save(path); });
        });
}

} // namespace carom::python
