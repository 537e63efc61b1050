#include "scenes/parts/formats/step.h"

#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/bytes.h"
#include "scenes/parts/formats/child_process.h"
#include "scenes/parts/formats/step_messages.h"
#include "scenes/parts/limits.h"

#include <fmt/core.h>

#include <filesystem>
#include <sys/auxv.h>

namespace carom {
namespace {

/// Below the installation's prefix, or below the build folder.
constexpr std::string_view reader_path = "libexec/carom/carom-step";

std::string find_reader(const PartInput& input) {
    std::error_code failure;
    std::filesystem::path program = std::filesystem::canonical("/proc/self/exe", failure);
    if (failure)
        program = std::filesystem::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), failure);
    for (const std::filesystem::path& root : {program.parent_path(), program.parent_path().parent_path()})
        if (std::string reader = root / reader_path; path_exists(reader))
            return reader;
    input.fail(fmt::format("this copy of Carom cannot read STEP: it lacks {}, which needs Open CASCADE", reader_path));
}

void check_frame(std::string_view text, const PartInput& input) {
    if (text.substr(0, 4096).find("ISO-10303-21") == text.npos)
        input.fail("this is not a STEP file: it does not start with 'ISO-10303-21'");
    if (text.rfind("END-ISO-10303-21") == text.npos)
        input.fail(fmt::format("line {}: the file ends without 'END-ISO-10303-21': it is truncated",
                               1 + std::count(text.begin(), text.end() - 1, '\n')));
}

template <class Item>
std::vector<Item> items_of(const std::string& bytes) {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    std::copy_n(bytes.data(), items.size() * sizeof(Item), reinterpret_cast<char*>(items.data()));
    return items;
}

PartInstance to_instance(const std::string& bytes) {
    const auto sent = load_number<StepInstance>(bytes.data(), std::endian::native);
    return {sent.shape, sent.placement, bytes.substr(sizeof sent),
            sent.linear_colour.x < 0 ? std::nullopt : std::optional{encode_srgb(sent.linear_colour)}};
}

PartModel receive(ChildProcess& reader, const PartInput& input, const std::function<void(double)>& report) {
    PartModel model{.in_millimetres = true};
    double done = 0;
    const std::function<void()> waiting = [&] { report(done); };
    for (StepMessage message{}; reader.read(&message, sizeof message, waiting);) {
        input.check_limit(message.size / sizeof(Vec3), part_limits::vertices, "vertices");
        std::string bytes(message.size, '\0');
        if (!reader.read(bytes.data(), bytes.size(), waiting))
            break;
        switch (message.kind) {
        case StepMessageKind::progress:
            done = items_of<double>(bytes).at(0);
            break;
        case StepMessageKind::vertices:
            model.shapes.push_back({.mesh = {.vertices = items_of<Vec3>(bytes)}});
            if (!std::all_of(model.shapes.back().mesh.vertices.begin(), model.shapes.back().mesh.vertices.end(),
                             is_usable_point))
                input.fail(fmt::format("a solid does not lie within {:g} of the origin", part_limits::coordinate));
            break;
        case StepMessageKind::triangles:
            model.shapes.back().mesh.triangles = items_of<std::array<std::uint32_t, 3>>(bytes);
            break;
        case StepMessageKind::instance:
            model.instances.push_back(to_instance(bytes));
            break;
        case StepMessageKind::warning:
            model.warnings.push_back(printable(bytes));
            break;
        case StepMessageKind::failure:
            input.fail(printable(bytes));
        case StepMessageKind::success:
            return model;
        }
    }
    input.fail("the STEP reader stopped short: the file is damaged, or too large for the memory");
}

} // namespace

PartModel read_step(PartInput& input, double tolerance, const std::function<void(double)>& report) {
    const std::string text = decode_text(std::move(input.bytes));
    check_frame(text, input);
    try {
        ChildProcess reader{{find_reader(input), input.name, format_number(tolerance)}, text};
        return receive(reader, input, report);
    } catch (const std::system_error& error) {
        input.fail(fmt::format("cannot start the STEP reader: {}", error.what()));
    }
}

} // namespace carom
