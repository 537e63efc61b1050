// carom-step TOLERANCE: see step_messages.h.

#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/step_messages.h"
#include "scenes/parts/step_reader/step_solids.h"

#include <carom/error.h>

#include <BRepBndLib.hxx>
#include <Bnd_Box.hxx>
#include <Standard_Failure.hxx>
#include <fmt/core.h>

#include <csignal>
#include <iostream>
#include <sys/prctl.h>
#include <unistd.h>

namespace carom::inline parts {
namespace {

/// Two facing surfaces then err by half the tolerance at most.
constexpr double deflection_share_of_tolerance = 0.25;
constexpr double default_deflection_share_of_size = 2e-4;
/// Finer than this, a solid would have many millions of triangles.
constexpr double least_deflection_share_of_size = 2e-6;

/// The messages to the parent. It takes over standard output, where Open CASCADE would chatter.
class Parent {
public:
    Parent() : stream_{fdopen(dup(STDOUT_FILENO), "wb")} { dup2(STDERR_FILENO, STDOUT_FILENO); }
    ~Parent() { std::fclose(stream_); }

    void send(StepMessageKind kind, std::string_view bytes) {
        const StepMessage message{kind, bytes.size()};
        std::fwrite(&message, sizeof message, 1, stream_);
        std::fwrite(bytes.data(), 1, bytes.size(), stream_);
        std::fflush(stream_);
    }
    template <class Item>
    void send(StepMessageKind kind, const std::vector<Item>& items) {
        send(kind, {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
    }

private:
    std::FILE* stream_;
};

double size_of(const TopoDS_Shape& solid) {
    Bnd_Box box;
    BRepBndLib::Add(solid, box);
    return std::sqrt(box.SquareExtent());
}

/// Gives the count of its triangles.
std::size_t send_mesh(Parent& parent, const TopoDS_Shape& solid, double tolerance) {
    const double size = size_of(solid);
    const double wanted =
        tolerance > 0 ? deflection_share_of_tolerance * tolerance : default_deflection_share_of_size * size;
    const double deflection = std::max(wanted, least_deflection_share_of_size * size);
    const auto [mesh, failed_faces, open_edges] = mesh_step_solid(solid, deflection);
    if (deflection > tolerance && tolerance > 0)
        parent.send(StepMessageKind::warning,
                    fmt::format("is meshed to {:.2g} mm, the finest for its size, which is coarser than the tolerance",
                                deflection));
    if (failed_faces > 0)
        parent.send(StepMessageKind::warning, fmt::format("has faces that could not be meshed: {}", failed_faces));
    parent.send(StepMessageKind::vertices, mesh.vertices);
    parent.send(StepMessageKind::triangles, mesh.triangles);
    return mesh.triangles.size();
}

void serve(Parent& parent, double tolerance) {
    std::size_t triangles = 0;
    for (std::string text; std::getline(std::cin, text, '\0');) {
        for (const TopoDS_Shape& solid : read_step_solids(text))
            if ((triangles += send_mesh(parent, solid, tolerance)) > part_limits::triangles)
                throw Error{
                    fmt::format("more than the limit of {} triangles: try a larger tolerance", part_limits::triangles)};
        parent.send(StepMessageKind::done, "");
    }
}

} // namespace
} // namespace carom::inline parts

int main(int argc, char** argv) {
    using carom::StepMessageKind;
    if (argc != 2 || isatty(STDOUT_FILENO)) {
        std::fputs("carom-step is run by carom; try 'carom inspect FILE.step'\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::ios::sync_with_stdio(false);
    carom::Parent parent;
    try {
        carom::serve(parent, std::strtod(argv[1], nullptr));
    } catch (const Standard_Failure& failure) {
        parent.send(StepMessageKind::failure, fmt::format("the geometry is damaged: {}", failure.GetMessageString()));
    } catch (const std::exception& error) {
        parent.send(StepMessageKind::failure, error.what());
    }
}
