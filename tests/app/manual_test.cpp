#include "collision/mesh/builders.h"
#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"
#include "tests/support/program.h"
#include "tests/support/source_path.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <sys/stat.h>

namespace carom {
namespace {

#ifdef CAROM_HAS_STEP
constexpr bool reads_step = true;
#else
constexpr bool reads_step = false;
#endif

/// Stands for `carom` and `./run`. Pictures are kept few and small, and what the window would open is drawn instead.
constexpr std::string_view launcher = R"(#!/bin/sh
case $1 in
    '' | build | test | bench) exit 0 ;;
    simulate | assembly | machine | fit | inspect | -*) ;;
    render) set -- "$@" --size 32x18 --fps 1 ;;
    *) set -- render "$@" --size 32x18 -o window.png ;;
esac
exec "$CAROM" "$@"
)";

struct Example {
    std::string page, command;
    std::string output; ///< How it starts, where the page shows that.
};

struct Manual {
    std::vector<Example> examples;
    std::vector<std::pair<std::string, std::string>> files; ///< From the blocks that start like "# drop.toml".

    Manual() {
        read(source_path("README.md"));
        for (const std::string& page : list_folder(source_path("docs")))
            if (page.ends_with(".md"))
                read(page);
    }

    void read(const std::string& page) {
        const std::string text = read_text_file(page, mebibyte);
        std::string_view language;
        bool first = false, continued = false;
        for (const std::string_view line : split_at(text, "\n")) {
            const bool names_file = language == "toml" && first && line.starts_with("# ") && line.ends_with(".toml");
            if (line.starts_with("```"))
                language = line.substr(3);
            else if (names_file)
                files.emplace_back(line.substr(2), "");
            else if (language == "file")
                files.back().second.append(line) += '\n';
            else if (continued)
                examples.back().command.append("\n").append(line);
            else if (language == "sh" || (language == "console" && line.starts_with("$ ")))
                examples.push_back({file_name(page), std::string{line.substr(language == "sh" ? 0 : 2)}});
            else if (language == "console" && line != "...")
                examples.back().output.append(line) += '\n';
            language = names_file ? "file" : language;
            first = line.starts_with("```");
            continued = language == "sh" && (line.ends_with('\\') || line.ends_with('|'));
        }
    }
};

std::string to_ply(const TriangleMesh& mesh) {
    std::string text =
        fmt::format("ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
                    "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
                    mesh.vertices.size(), mesh.triangles.size());
    for (const Vec3& v : mesh.vertices)
        text += fmt::format("{} {} {}\n", v.x, v.y, v.z);
    for (const auto& [a, b, c] : mesh.triangles)
        text += fmt::format("3 {} {} {}\n", a, b, c);
    return text;
}

/// What the examples take the reader to have.
void write_samples(const TemporaryFolder& folder) {
    for (const std::string parts : {"parts/", "my_parts/"}) {
        folder.write(parts + "bolt.stl", to_stl(build::cylinder(3, -5, 15, 24)));
        folder.write(parts + "nut.stl", to_stl(build::tube(2.5, 5, 8, 12, 24)));
        folder.write(parts + "housing.stl", to_stl(build::tube(3.5, 8, 0, 6, 24)));
    }
    for (const char* name : {"battery.stl", "receiver.stl"})
        folder.write(name, to_stl(build::box(Vec3{1}, Vec3{3})));
    for (const char* name : {"canal.ply", "scan.ply", "shell.ply"})
        folder.write(name, to_ply(build::box(Vec3{-40}, Vec3{40})));
    for (const char* name : {"gearbox.step", "cad/gearbox.step", "tests/fixtures/bracket.step"})
        folder.write(name, read_file(source_path("tests/fixtures/bracket.step"), mebibyte));
    folder.write("scene.toml", "version = 2\nbody = [{shape = 'sphere', radius = 1}]\n");
    folder.write("lessons/swing.toml", "version = 2\nscript = {file = '../common/rules.lua'}\n");
    folder.write("common/rules.lua", "x = 1\n");
    for (const char* name : {"run", "bin/carom"})
        chmod(folder.write(name, launcher).c_str(), 0700);
}

} // namespace

TEST_CASE("manual: every command runs as it is printed") {
    const Manual manual;
    const TemporaryFolder folder;
    write_samples(folder);
    for (const auto& [name, content] : manual.files)
        folder.write(name, content);
    int count = 0;
    for (const auto& [page, command, output] : manual.examples) {
        const auto has = [&text = command](std::string_view word) { return text.find(word) != text.npos; };
        if (!(has("carom ") || command.starts_with("./run ")) || (has(".step") && !reads_step))
            continue;
        const std::string script =
            folder.write("example.sh", fmt::format("cd '{0}'\nunset DISPLAY WAYLAND_DISPLAY\n"
                                                   "export PATH='{0}/bin':$PATH CAROM='{1}' SLURM_ARRAY_TASK_ID=5\n"
                                                   "exec >out 2>err\n{2}\n",
                                                   folder.path(), program_path(), command));
        const int status = std::system(fmt::format("sh '{}'", script).c_str());
        const std::string context = fmt::format("{}: {}\n{}", page, command, folder.read("err"));
        INFO(context);
        CHECK(status == 0);
        std::string printed;
        const std::string out = folder.read("out");
        for (const std::string_view line : split_at(out, "\n"))
            printed.append(line) += '\n';
        CHECK(printed.substr(0, output.size()) == output);
        ++count;
    }
    CHECK(count >= 20);
}

} // namespace carom
