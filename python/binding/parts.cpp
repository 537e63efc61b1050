#include "app/report/assembly_animation.h"
#include "app/report/assembly_output.h"
#include "app/report/path_wording.h"
#include "python/binding/held.h"
#include "python/binding/opengl.h"
#include "scenes/document/words.h"
#include "scenes/io/output_file.h"
#include "scenes/library/access.h"
#include "scenes/machine/machine_report.h"

namespace carom::python {
namespace {

using library::Access;
using Names = std::vector<std::string>;
using PartOrPoint = std::variant<std::string, Triple>;

py::tuple mesh_tuple(const PartSet& read, std::size_t index) {
    PartMesh part = read.part(index);
    return py::make_tuple(part.name, py::bytes{part.file}, Block{std::move(part.vertices)},
                          Block{std::move(part.triangles)}, part.volume,
                          part.colour ? std::optional{to_python(*part.colour)} : std::nullopt, part.defects);
}

void choose_for(HeldAssembly& held, const py::dict& given) {
    AssemblyChoices choices;
    const auto take = [&]<class Value>(const char* key, Value& value) { value = given[key].cast<Value>(); };
    take("method", choices.method);
    take("base", choices.base);
    take("extract", choices.extract);
    take("up", choices.up);
    take("find_directions", choices.find_directions);
    take("groups", choices.groups);
    take("units", choices.units);
    take("leave_out", choices.left_out);
    take("flexible", choices.flexible);
    take("threads", choices.threads);
    take("press_fits", choices.press_fits);
    take("clearance", choices.clearance);
    for (const Triple& direction : given["directions"].cast<std::vector<Triple>>())
        choices.directions.push_back(from_python(direction));
    using Accepted = std::tuple<std::string, std::string, double, std::string>;
    for (const auto& [first, second, depth, note] : given["accept"].cast<std::vector<Accepted>>())
        choices.accepted.push_back({first, second, depth, note});
    take("input", choices.input);
    take("friction", choices.friction);
    using Joint = std::tuple<std::string, std::string, std::string, std::optional<Triple>, std::optional<Triple>>;
    for (const auto& [kind, first, second, axis, through] : given["joints"].cast<std::vector<Joint>>())
        choices.joints.push_back({kind, first, second, from_python(axis), from_python(through)});
    held.use()->choose(choices);
}

AssemblyCheck check_held(HeldAssembly& held, double search_effort, bool accept_suggested, Names earlier, int threads,
                         Progress& progress) {
    Assembly assembly = *held.use();
    return unlocked([&] {
        const ImageUse use = image_use(assembly);
        std::optional<OpenGlTurn> opengl;
        if (use != ImageUse::none)
            opengl.emplace(use == ImageUse::needed);
        return check_with_images(std::move(assembly), {search_effort, accept_suggested, std::move(earlier), threads},
                                 opengl && opengl->available(), progress);
    });
}

py::tuple gap_tuple(const Clearance& gap) {
    return py::make_tuple(gap.first, gap.second, gap.distance,
                          std::array{to_python(gap.points[0]), to_python(gap.points[1])});
}

py::tuple overlap_tuple(const Overlap& overlap) {
    return py::make_tuple(overlap.first, overlap.second, overlap.depth, overlap.volume, to_python(overlap.point),
                          overlap.excused());
}

py::tuple step_tuple(const DisassemblyStep& step) {
    const auto leg_tuple = [](const PathLeg& leg) {
        return py::make_tuple(leg.parts, to_python(leg.shift), leg.turn * 180 / pi, to_python(leg.axis),
                              to_python(leg.through));
    };
    return py::make_tuple(step.move, step.from, to_python(step.direction), list_of(step.path, leg_tuple),
                          step.turn_over, step.hold);
}

py::dict findings(const AssemblyCheck& check) {
    using namespace py::literals;
    const AssemblyAnalysis& analysis = check.analysis();
    std::vector<Interference> entries;
    for (const InterferenceMatrix& matrix : analysis.matrices)
        entries.insert(entries.end(), matrix.entries.begin(), matrix.entries.end());
    const auto direction = [](const InterferenceMatrix& matrix) {
        return py::make_tuple(matrix.name, to_python(matrix.direction));
    };
    const auto stuck = [](const StuckGroup& group) { return py::make_tuple(group.parts, reason_name(group.reason)); };
    const auto fastening = [](const Fastening& pair) {
        return py::make_tuple(pair.first, pair.second, name_of(pair.kind));
    };
    return py::dict{"passes"_a = check.passes(),
                    "verdict"_a = check.verdict(),
                    "tolerance"_a = analysis.tolerance,
                    "directions"_a = list_of(analysis.matrices, direction),
                    "matrices"_a = Block{std::move(entries)},
                    "sequence"_a = list_of(analysis.sequence, step_tuple),
                    "stuck"_a = list_of(analysis.stuck, stuck),
                    "overlaps"_a = list_of(analysis.overlaps, overlap_tuple),
                    "clearances"_a = list_of(analysis.clearances, gap_tuple),
                    "suggested"_a = list_of(analysis.suggested_fastenings, fastening),
                    "notes"_a = to_python(analysis.notes)};
}

py::tuple gap_between(const AssemblyCheck& check, const PartOrPoint& first, const PartOrPoint& second) {
    const auto end = [](const PartOrPoint& given) -> std::variant<std::string, Vec3> {
        if (const auto* point = std::get_if<Triple>(&given))
            return from_python(*point);
        return std::get<std::string>(given);
    };
    return gap_tuple(unlocked([&] { return check.gap(end(first), end(second)); }));
}

/// False if the report lacks the pictures that it should have.
bool write_check(const AssemblyCheck& check, const std::string& path, const std::string& format,
                 const std::string& table, Progress& progress) {
    const AssemblyReport& report = Access::report(check);
    std::optional<OpenGlTurn> opengl;
    if (format == "html" || format == "mp4")
        opengl.emplace(format == "mp4");
    if (format == "glb") {
        write_assembly_gltf(path, Instructions{report});
    } else if (format == "mp4") {
        write_assembly_video(path, Instructions{report}, progress);
    } else {
        OutputFile output{path};
        write_assembly_report(output, report, format, assembly_tables.at(choose_word(assembly_tables, table)),
                              opengl && opengl->available(), progress);
        output.commit();
    }
    return !opengl || opengl->available();
}

py::tuple run_held(HeldAssembly& held, std::optional<double> travel, Progress& progress) {
    using namespace py::literals;
    const auto assembly = held.use();
    const MachineCheck check = unlocked([&] { return MachineCheck{*assembly, travel, &progress}; });
    const MachineReport& report = Access::report(check);
    return py::make_tuple(
        check.passes(), check.verdict(),
        py::dict{"txt"_a = machine_text(report), "json"_a = check.json(), "csv"_a = machine_csv(report)});
}

py::tuple component_tuple(const ComponentFit& component) {
    return py::make_tuple(component.verdict, to_python(component.pose.position), to_python(component.pose.orientation),
                          component.severity, to_python(component.push), component.push_fits, Block{component.vertices},
                          Block{component.faces}, Block{component.escaped});
}

py::dict check_fit(HeldFit& held, std::string method, std::optional<double> clearance, bool place, Progress& progress) {
    using namespace py::literals;
    const auto components = held.use();
    const FitOutcome outcome = unlocked([&] { return components->check({method, clearance, place}, &progress); });
    const auto clash_tuple = [](const ComponentClash& clash) {
        return py::make_tuple(clash.first, clash.second, clash.depth, to_python(clash.point));
    };
    const auto written = [&](auto write) { return write(Access::document(*components), Access::report(*components)); };
    return py::dict{
        "fits"_a = outcome.fits,
        "severity"_a = outcome.severity,
        "components"_a = list_of(outcome.components, component_tuple),
        "clashes"_a = list_of(outcome.clashes, clash_tuple),
        "notes"_a = to_python(outcome.notes),
        "reports"_a = py::dict{"txt"_a = written(fit_text), "json"_a = written(fit_json), "csv"_a = written(fit_csv)}};
}

void bind_part_set(py::module_& module) {
    py::class_<PartSet>(module, "PartSet")
        .def(py::init([](const Names& paths, std::optional<double> tolerance, Progress& progress) {
            return unlocked([&] { return PartSet{paths, tolerance, &progress}; });
        }))
        .def("names", [](const PartSet& read) { return names_of_parts(Access::loaded(read).parts); })
        .def("part", mesh_tuple)
        .def("find", &PartSet::find)
        .def("unit", &PartSet::unit)
        .def("warnings", [](const PartSet& read) { return to_python(read.warnings()); });
}

void bind_assembly(py::module_& module) {
    py::class_<HeldAssembly>(module, "Assembly")
        .def(py::init([](const Names& sources, std::optional<double> tolerance, Progress& progress) {
            return HeldAssembly{unlocked([&] { return Assembly{sources, tolerance, &progress}; })};
        }))
        .def("names", [](HeldAssembly& held) { return held.use()->names(); })
        .def("warnings", [](HeldAssembly& held) { return to_python(held.use()->warnings()); })
        .def("choose", choose_for)
        .def("check", check_held)
        .def("run_machine", run_held)
        .def("save", [](HeldAssembly& held, const std::string& path) { held.use()->save(path); });
    py::class_<AssemblyCheck>(module, "AssemblyCheck")
        .def("parts", &AssemblyCheck::parts)
        .def("findings", findings)
        .def("gap", gap_between)
        .def("write", write_check, py::call_guard<py::gil_scoped_release>{})
        .def("save", &AssemblyCheck::save);
}

void bind_fit(py::module_& module) {
    py::class_<HeldFit>(module, "Fit")
        .def(py::init([](const Names& sources, Progress& progress) {
            return HeldFit{unlocked([&] { return ShellFit{sources, &progress}; })};
        }))
        .def("names", [](HeldFit& held) { return held.use()->names(); })
        .def("warnings", [](HeldFit& held) { return to_python(held.use()->warnings()); })
        .def("pose",
             [](HeldFit& held, const std::string& name) {
                 const Pose pose = held.use()->pose(name);
                 return py::make_tuple(to_python(pose.position), to_python(pose.orientation));
             })
        .def("set_pose",
             [](HeldFit& held, const std::string& name, const Triple& position, const Quadruple& orientation) {
                 held.use()->set_pose(name, {from_python(position), from_python(orientation)});
             })
        .def("lock", [](HeldFit& held, const std::string& name, bool locked) { held.use()->lock(name, locked); })
        .def("check", check_fit)
        .def("save", [](HeldFit& held, const std::string& path) { held.use()->save(path); });
}

} // namespace

void bind_parts(py::module_& module) {
    module.def("write_file", write_file);
    bind_part_set(module);
    bind_assembly(module);
    bind_fit(module);
}

} // namespace carom::python
