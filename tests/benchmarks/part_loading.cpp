// How long part files take to read and repair, on one thread, and that the time grows in step with their size.

#include "collision/base/parallel.h"
#include "collision/mesh/builders.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"

#include <fmt/core.h>

#include <ctime>
#include <filesystem>
#include <unistd.h>

namespace carom {
namespace {

std::string to_obj(const TriangleMesh& mesh) {
    std::string text;
    for (const Vec3& vertex : mesh.vertices)
        text += fmt::format("v {:.7g} {:.7g} {:.7g}\n", vertex.x, vertex.y, vertex.z);
    for (const auto& [a, b, c] : mesh.triangles)
        text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    return text;
}

void measure(std::string_view format, const std::string& content) {
    const std::string path = std::filesystem::temp_directory_path() / fmt::format("carom-{}.{}", getpid(), format);
    write_file(path, content);
    const std::clock_t start = std::clock();
    const auto triangles = static_cast<double>(load_parts({path}).parts[0].mesh.triangles.size());
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    remove_file(path);
    fmt::print("{:6} {:10} {:9.3f} {:18.2f}\n", format, triangles, seconds, 1e6 * seconds / triangles);
}

} // namespace
} // namespace carom

int main() {
    using namespace carom;
    fmt::print("format  triangles   CPU (s)  us for a triangle\n");
    ThreadPool{1}.run([] {
        for (const int segments : {316, 1000, 2000}) {
            const TriangleMesh ball = build::sphere(10, segments);
            measure("stl", to_stl(ball));
            measure("obj", to_obj(ball));
        }
    });
}
