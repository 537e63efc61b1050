#include "app/cli/assembly_choices.h"
#include "app/cli/subcommands.h"
#include "app/report/part_colours.h"
#include "collision/kinematics/drive.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"
#include "scenes/library/access.h"
#include "scenes/machine/machine_report.h"
#include "scenes/machine/machine_scene.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline cli {
namespace {

struct MachineSettings {
    std::vector<std::string> sources;
    std::optional<double> tolerance, travel, friction;
    ChoiceSettings choices;
    std::array<std::vector<std::string>, kinematics::mate_names.size()> joints;
    std::string input, save, sandbox;
    bool check = false;
    OutputOptions output;
};

/// From "A[,B][,AXIS[,THROUGH]]".
DeclaredJoint declared_joint(std::size_t kind, const std::string& text) {
    std::vector<std::string_view> names;
    std::vector<Vec3> vectors;
    for (const std::string_view word : split_at(text, ",")) {
        if (const std::optional<Vec3> vector = colon_vector(word))
            vectors.push_back(*vector);
        else
            names.push_back(word);
    }
    if (names.empty() || names.size() > 2 || vectors.size() > 2 ||
        (!vectors.empty() && !std::isnormal(length(vectors[0]))))
        throw Error{fmt::format("--{} takes one or two parts, and then any axis and point on it, such as "
                                "gear,shaft,0:0:1,10:0:0, not {}",
                                kinematics::mate_names.at(kind), cited(text))};
    return {std::string{kinematics::mate_names.at(kind)}, std::string{names[0]},
            std::string{names.size() == 2 ? names[1] : ""}, vectors.empty() ? std::nullopt : std::optional{vectors[0]},
            vectors.size() < 2 ? std::nullopt : std::optional{vectors[1]}};
}

void write_sandbox_scene(const std::string& path, const AssemblyDocument& document, const MachineReport& report,
                         Console& console) {
    const kinematics::Mechanism& mechanism = *report.mechanism;
    const std::vector<Pose> poses =
        report.trial ? kinematics::Drive{report.mechanism, document.options}.poses() : std::vector<Pose>(1);
    Drop drop{.mechanism = report.mechanism};
    for (const Rgba colour : part_colours(document.parts))
        drop.colours.push_back(Vec3(colour.r, colour.g, colour.b) / 255.0);
    for (int part = 0; part < std::ssize(document.parts); ++part) {
        drop.poses.push_back(poses[std::max(mechanism.link_of[part], 0)]);
        if (mechanism.link_of[part] >= 0)
            drop.parts.push_back(part);
    }
    const DroppedScene dropped = sandbox_scene(document, drop, console.progress());
    if (dropped.open > 0)
        console.warn(counted(dropped.open, "part") + " stayed out of the sandbox scene: an open mesh has no mass");
    save_scene(dropped.scene, path);
}

ExitStatus drive_machine(const MachineSettings& settings, Console& console) {
    OutputFile output{settings.output.path};
    Assembly assembly{settings.sources, settings.tolerance, &console.progress()};
    for (const std::string& warning : assembly.warnings())
        console.warn(warning);
    AssemblyChoices choices = choices_of(settings.choices);
    for (std::size_t kind = 0; kind < settings.joints.size(); ++kind)
        for (const std::string& text : settings.joints.at(kind))
            choices.joints.push_back(declared_joint(kind, text));
    choices.input = settings.input;
    choices.friction = settings.friction;
    assembly.choose(choices);
    const MachineCheck check{assembly, settings.travel, &console.progress()};
    const MachineReport& report = library::Access::report(check);
    if (!settings.save.empty())
        assembly.save(settings.save);
    if (!settings.sandbox.empty())
        write_sandbox_scene(settings.sandbox, library::Access::document(assembly), report, console);
    const std::string& format = settings.output.format;
    output.write((format == "json" ? machine_json : format == "csv" ? machine_csv : machine_text)(report));
    output.commit();
    return settings.check && !report.passes() ? ExitStatus::check_failed : ExitStatus::done;
}

std::vector<Option> machine_options(MachineSettings& settings) {
    constexpr const char* jointed = "A[,B][,AXIS[,POINT]]";
    auto& [fixed, hinges, sliders, cylindrical, contacts] = settings.joints;
    std::vector<Option> options{
        {.names = "PARTS",
         .variable = &settings.sources,
         .help = "Part files or folders, a saved assembly (.toml), or a preset such as worm_gearbox",
         .required = true},
        {"--input", &settings.input, "The part that is driven (default: the smallest that turns)", "PART"},
        {"--travel", &settings.travel,
         "How far, in degrees or the parts' unit; negative goes back (default: until all has been round)", "AMOUNT"},
        {"--friction", &settings.friction, "Where parts push each other, which decides what self-locks (default: 0.1)",
         "COEFFICIENT"},
        {"--fixed", &fixed, "A moves as one with B, or stands still; these five may be repeated", "A[,B]"},
        {"--hinge", &hinges, "A turns on B, or on the frame. Vectors are written 0:0:1", jointed},
        {"--slider", &sliders, "A slides on B, or on the frame", jointed},
        {"--cylindrical", &cylindrical, "A turns and slides on B, or on the frame", jointed},
        {"--contact", &contacts, "A and B have no joint, and only push each other", "A[,B]"},
        {"--tolerance", &settings.tolerance, "Overlaps up to this are no clash (default: the facets' error)",
         "LENGTH"}};
    for (const Option& option : choice_options(settings.choices))
        for (const char* name :
             {"--base", "--up", "--group", "--unit", "--leave-out", "--flexible", "--thread", "--press", "--accept"})
            if (option.names == name)
                options.push_back(option);
    options.insert(options.end(),
                   {save_option(settings.save, "Save the sources and these choices as a scene file"),
                    {.names = "--sandbox",
                     .variable = &settings.sandbox,
                     .help = "Write a sandbox scene of the links and joints, with a motor on the input",
                     .value_name = "SCENE",
                     .writes = "toml"},
                    {"--check", &settings.check,
                     "Exit with status 1 at a clash, jam, self-lock or gear out of mesh, or if it cannot be run"},
                    format_option(settings.output),
                    output_option(settings.output)});
    return options;
}

} // namespace

Subcommand machine_subcommand() {
    auto settings = std::make_shared<MachineSettings>();
    return {.name = "machine",
            .summary = "Find an assembly's joints, drive it, and give its ratio, backlash, clashes and jams",
            .example = "carom machine worm_gearbox\n"
                       "carom machine gearbox.step --input pinion --hinge idler,pin --check",
            .options = machine_options(*settings),
            .run = [settings](Console& console) { return drive_machine(*settings, console); }};
}

} // namespace carom::inline cli
