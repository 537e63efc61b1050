#include "app/cli/subcommands.h"
#include "scenes/io/output_file.h"
#include "scenes/library/access.h"

namespace carom::inline cli {
namespace {

struct FitSettings {
    std::vector<std::string> files;
    std::string method; ///< Empty leaves a scene file's own.
    std::optional<double> clearance;
    bool place = false;
    bool check = false;
    std::string scene_path;
    OutputOptions output;
};

ExitStatus fit(const FitSettings& settings, Console& console) {
    OutputFile output{settings.output.path};
    ShellFit components{settings.files, &console.progress()};
    for (const std::string& warning : components.warnings())
        console.warn(warning);
    const FitOutcome outcome =
        components.check({settings.method, settings.clearance, settings.place}, &console.progress());
    if (!settings.scene_path.empty())
        components.save(settings.scene_path);
    const std::string& format = settings.output.format;
    const auto write = format == "json" ? fit_json : format == "csv" ? fit_csv : fit_text;
    output.write(write(library::Access::document(components), library::Access::report(components)));
    output.commit();
    return settings.check && !outcome.fits ? ExitStatus::check_failed : ExitStatus::done;
}

} // namespace

Subcommand fit_subcommand() {
    auto settings = std::make_shared<FitSettings>();
    return {.name = "fit",
            .summary = "Check whether components stay inside a shell, which may be an open scan",
            .example = "carom fit receiver.stl canal.ply\n"
                       "carom fit battery.stl receiver.stl canal.ply --clearance 0.2 --place --save placed.toml\n"
                       "carom fit ear_canal --method exact --check",
            .options = {{.names = "FILES",
                         .variable = &settings->files,
                         .help = "The components and then the shell; or a saved fit scene; or the preset ear_canal",
                         .required = true},
                        {.names = "--method",
                         .variable = &settings->method,
                         .help = "How depths are measured: medial, the fast estimate and the default, or exact",
                         .choices = {fit_method_names.begin(), fit_method_names.end()}},
                        {.names = "--clearance",
                         .variable = &settings->clearance,
                         .help = "The gap that must be left to the wall",
                         .value_name = "LENGTH"},
                        {.names = "--place",
                         .variable = &settings->place,
                         .help = "First search for poses in which everything fits"},
                        save_option(settings->scene_path, "Save the poses and choices as a scene file"),
                        {.names = "--check",
                         .variable = &settings->check,
                         .help = "Exit with status 1 unless everything fits"},
                        format_option(settings->output),
                        output_option(settings->output)},
            .run = [settings](Console& console) { return fit(*settings, console); }};
}

} // namespace carom::inline cli
