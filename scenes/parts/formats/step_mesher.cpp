#include "scenes/parts/formats/step_mesher.h"

#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/child_process.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/step_messages.h"

#include <fmt/core.h>

#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <sys/auxv.h>

namespace carom::inline parts {
namespace {

/// Below the installation's prefix, or below the build folder.
constexpr std::string_view reader_path = "libexec/carom/carom-step";

/// The program, the shared library or the Python module that holds this code.
std::filesystem::path own_file() {
    std::error_code failure;
    Dl_info symbol{};
    link_map* object = nullptr;
    if (dladdr1(&reader_path, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) != 0 && *object->l_name)
        return std::filesystem::canonical(object->l_name, failure);
    const std::filesystem::path program = std::filesystem::canonical("/proc/self/exe", failure);
    return failure ? std::filesystem::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), failure) : program;
}

std::string find_reader(const PartInput& input) {
    const std::filesystem::path folder = own_file().parent_path();
    std::vector roots{folder, folder.parent_path()};
    // Libraries and modules lie at any depth below the prefix's lib.
    for (std::filesystem::path above = folder; above.has_relative_path() && roots.size() == 2;
         above = above.parent_path())
        if (above.filename() == "lib" || above.filename() == "lib64")
            roots.push_back(above.parent_path());
    for (const std::filesystem::path& root : roots)
        if (std::string reader = root / reader_path; path_exists(reader))
            return reader;
    input.fail(fmt::format("this copy of Carom cannot read STEP: it lacks {}, which needs Open CASCADE", reader_path));
}

template <class Item>
std::vector<Item> array_of(const std::string& bytes) {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    std::copy_n(bytes.data(), items.size() * sizeof(Item), reinterpret_cast<char*>(items.data()));
    return items;
}

/// Receives the meshes of one body, and gives any warnings about it.
std::vector<std::string> receive(ChildProcess& reader, StepBody& body, const std::string& name, const PartInput& input,
                                 const std::function<void()>& waiting) {
    std::vector<std::string> warnings;
    for (StepMessage message{}; reader.read(&message, sizeof message, waiting);) {
        input.check_limit(message.size / sizeof(Vec3), part_limits::vertices, "vertices");
        std::string bytes(message.size, '\0');
        if (!reader.read(bytes.data(), bytes.size(), waiting))
            break;
        switch (message.kind) {
        case StepMessageKind::vertices:
            body.pieces.push_back({.vertices = array_of<Vec3>(bytes)});
            break;
        case StepMessageKind::triangles:
            body.pieces.back().triangles = array_of<std::array<std::uint32_t, 3>>(bytes);
            break;
        case StepMessageKind::warning:
            warnings.push_back(fmt::format("{} {}", name, printable(bytes)));
            break;
        case StepMessageKind::failure:
            input.fail(fmt::format("{}: {}", name, printable(bytes)));
        case StepMessageKind::done:
            return warnings;
        }
    }
    input.fail(fmt::format("the STEP reader stopped short at {}: it is damaged, or too large for the memory", name));
}

} // namespace

void mesh_exact_bodies(StepStructure& structure, const PartInput& input, double tolerance,
                       const std::function<void(double)>& report) {
    std::string texts;
    std::vector<std::size_t> ends;
    for (const StepBody& body : structure.bodies)
        ends.push_back(texts.append(body.exact).append(!body.exact.empty(), '\0').size());
    if (texts.empty())
        return;
    std::vector<std::string> names(structure.bodies.size());
    for (const StepProduct& product : structure.products)
        for (const std::size_t body : product.bodies)
            names[body] = cited(product.name.empty() ? structure.bodies[body].name : product.name);
    try {
        ChildProcess reader{{find_reader(input), format_number(tolerance)}, texts};
        double done = 0;
        for (std::size_t i = 0; i < structure.bodies.size(); ++i) {
            if (structure.bodies[i].exact.empty())
                continue;
            for (std::string& warning : receive(reader, structure.bodies[i], names[i], input, [&] { report(done); }))
                structure.warnings.push_back(std::move(warning));
            done = static_cast<double>(ends[i]) / static_cast<double>(texts.size());
        }
    } catch (const std::system_error& error) {
        input.fail(fmt::format("cannot start the STEP reader: {}", error.what()));
    }
}

} // namespace carom::inline parts
