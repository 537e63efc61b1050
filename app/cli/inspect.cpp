#include "app/cli/subcommands.h"
#include "scenes/io/output_file.h"
#include "scenes/io/text.h"
#include "scenes/library/access.h"
#include "scenes/parts/parts_json.h"
#include "scenes/parts/review.h"

#include <fmt/core.h>

#include <memory>

namespace carom::inline cli {
namespace {

struct InspectSettings {
    std::vector<std::string> files;
    OutputOptions output;
};

std::string describe_box(const Aabb& box) {
    const Vec3 size = box.size();
    return fmt::format("{:.6g} x {:.6g} x {:.6g}, from ({:.6g}, {:.6g}, {:.6g}) to ({:.6g}, {:.6g}, {:.6g})", size.x,
                       size.y, size.z, box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z);
}

void write_text(OutputFile& output, const LoadedParts& loaded) {
    Aabb bounds;
    std::size_t triangles = 0;
    for (std::size_t i = 0; i < loaded.parts.size(); ++i) {
        const Part& part = loaded.parts[i];
        const PartSource& source = loaded.sources[i];
        const std::size_t count = triangles_read(part, source);
        output.write(fmt::format("{}  ({})\n  {}{}\n  size {}\n", part.name, printable(source.file),
                                 count > 0 ? counted(count, "triangle") : counted(part.mesh.vertices.size(), "point"),
                                 source.closed ? fmt::format(", closed, volume {:.6g}", signed_volume(part.mesh)) : "",
                                 describe_box(part.mesh.bounds())));
        if (!source.instance.empty())
            output.write(fmt::format("  instance {}\n", source.instance));
        if (const std::string defects = describe_defects(loaded, i); !defects.empty())
            output.write(fmt::format("  defects: {}\n", defects));
        bounds.include(part.mesh.bounds());
        triangles += count;
    }
    output.write(fmt::format("\n{}, {}\nSize: {}\nUnit: {}\n", counted(loaded.parts.size(), "part"),
                             counted(triangles, "triangle"), describe_box(bounds),
                             loaded.unit().empty() ? "not stated; lengths are the files' own" : loaded.unit()));
}

void write_csv(OutputFile& output, const LoadedParts& loaded) {
    output.write("name,file,triangles,vertices,min_x,min_y,min_z,max_x,max_y,max_z,unit,closed,volume,defects\n");
    for (std::size_t i = 0; i < loaded.parts.size(); ++i) {
        const Part& part = loaded.parts[i];
        const PartSource& source = loaded.sources[i];
        const auto [low, high] = part.mesh.bounds();
        output.write(fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", csv_field(part.name),
                                 csv_field(source.file), triangles_read(part, source), part.mesh.vertices.size(), low.x,
                                 low.y, low.z, high.x, high.y, high.z, source.in_millimetres ? "mm" : "", source.closed,
                                 source.closed ? format_number(signed_volume(part.mesh)) : "",
                                 csv_field(describe_defects(loaded, i))));
    }
}

void write_json(OutputFile& output, const LoadedParts& loaded) {
    JsonWriter json{output};
    write_parts_fields(json.begin_object(), loaded);
    json.end_object();
}

ExitStatus inspect(const InspectSettings& settings, Console& console) {
    OutputFile output{settings.output.path};
    const PartSet read{settings.files, std::nullopt, &console.progress()};
    for (const std::string& warning : read.warnings())
        console.warn(warning);
    const std::string& format = settings.output.format;
    (format == "json" ? write_json : format == "csv" ? write_csv : write_text)(output, library::Access::loaded(read));
    output.commit();
    return ExitStatus::done;
}

} // namespace

Subcommand inspect_subcommand() {
    auto settings = std::make_shared<InspectSettings>();
    return {.name = "inspect",
            .summary = "Show what is read from part files: parts, triangles, bounds, unit and defects",
            .example = "carom inspect gearbox.step\ncarom inspect parts/ --format csv -o parts.csv",
            .options = {{.names = "FILES",
                         .variable = &settings->files,
                         .help = "STL, OBJ, PLY, XYZ, 3MF, glTF, GLB or STEP files, or folders of them",
                         .required = true},
                        format_option(settings->output),
                        output_option(settings->output)},
            .run = [settings](Console& console) { return inspect(*settings, console); }};
}

} // namespace carom::inline cli
