#include "app/report/assembly_output.h"

#include "app/report/assembly_html.h"
#include "render/interference/gl_interference_camera.h"
#include "scenes/library/access.h"

namespace carom::inline report {
namespace {

/// Starting OpenGL takes longer than images can save on fewer parts than this.
constexpr std::size_t fewest_parts_to_draw = 500;

} // namespace

ImageUse image_use(const Assembly& assembly) {
    const AssemblyDocument& document = library::Access::document(assembly);
    if (document.options.method == InterferenceMethod::paper)
        return ImageUse::needed;
    return document.options.method == InterferenceMethod::refined && document.parts.size() >= fewest_parts_to_draw
               ? ImageUse::quicker
               : ImageUse::none;
}

AssemblyCheck check_with_images(Assembly assembly, const CheckOptions& options, bool has_opengl, Progress& progress) {
    const bool draws =
        has_opengl && library::Access::document(assembly).options.method != InterferenceMethod::geometric;
    const std::unique_ptr<InterferenceCamera> camera = draws ? make_gl_interference_camera() : nullptr;
    return library::Access::check(std::move(assembly), options, camera.get(), progress);
}

void write_assembly_report(OutputFile& output, const AssemblyReport& report, std::string_view format,
                           std::string_view table, bool has_opengl, Progress& progress) {
    if (format == "html") {
        const Instructions instructions{report};
        write_assembly_html(output, instructions,
                            has_opengl ? draw_assembly_pictures(instructions, progress) : AssemblyPictures{});
    } else if (format == "csv") {
        write_assembly_csv(output, report, table);
    } else {
        (format == "json" ? write_assembly_json : write_assembly_text)(output, report);
    }
}

} // namespace carom::inline report
