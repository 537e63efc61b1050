// carom-step PATH TOLERANCE: see step_messages.h.

#include "scenes/parts/limits.h"
#include "scenes/parts/step_reader/step_solids.h"

#include <carom/error.h>

#include <BRepBndLib.hxx>
#include <Bnd_Box.hxx>
#include <Message_ProgressIndicator.hxx>
#include <Message_ProgressScope.hxx>
#include <fmt/core.h>

#include <csignal>
#include <iostream>
#include <sstream>
#include <sys/prctl.h>
#include <unistd.h>

namespace carom {
namespace {

/// Two facing surfaces then err by half the tolerance at most.
constexpr double deflection_share_of_tolerance = 0.25;
constexpr double default_deflection_share_of_size = 2e-4;
/// Finer than this, a solid would have many millions of triangles.
constexpr double least_deflection_share_of_size = 2e-6;

/// The messages to the parent. It takes over standard output, where Open CASCADE would chatter.
class Parent : public Message_ProgressIndicator {
public:
    Parent() : stream_{fdopen(dup(STDOUT_FILENO), "wb")} { dup2(STDERR_FILENO, STDOUT_FILENO); }
    ~Parent() override { std::fclose(stream_); }

    void send(StepMessageKind kind, std::string_view bytes) {
        const StepMessage message{kind, bytes.size()};
        std::fwrite(&message, sizeof message, 1, stream_);
        std::fwrite(bytes.data(), 1, bytes.size(), stream_);
        std::fflush(stream_);
    }
    template <class Item>
    static std::string_view bytes_of(const Item* items, std::size_t count) {
        return {reinterpret_cast<const char*>(items), count * sizeof(Item)};
    }

private:
    void Show(const Message_ProgressScope&, Standard_Boolean) override {
        if (GetPosition() >= shown_ + 0.01) {
            shown_ = GetPosition();
            send(StepMessageKind::progress, bytes_of(&shown_, 1));
        }
    }

    std::FILE* stream_;
    double shown_ = 0;
};

double size_of(const TopoDS_Shape& solid) {
    Bnd_Box box;
    BRepBndLib::Add(solid, box);
    return std::sqrt(box.SquareExtent());
}

const std::string& name_of(const StepSolids& model, std::size_t solid) {
    return std::find_if(model.uses.begin(), model.uses.end(),
                        [&](const StepSolids::Use& use) { return use.instance.shape == solid; })
        ->name;
}

void send_meshes(Parent& parent, StepSolids& model, double tolerance, const Message_ProgressRange& range) {
    Message_ProgressScope progress{range, nullptr, static_cast<double>(model.solids.size())};
    std::size_t triangles = 0;
    for (std::size_t i = 0; i < model.solids.size(); ++i, progress.Next()) {
        const double size = size_of(model.solids[i]);
        const double wanted =
            tolerance > 0 ? deflection_share_of_tolerance * tolerance : default_deflection_share_of_size * size;
        const double deflection = std::max(wanted, least_deflection_share_of_size * size);
        const auto [mesh, failed_faces, open_edges] = mesh_step_solid(model.solids[i], deflection);
        if (deflection > tolerance && tolerance > 0)
            model.warnings.push_back(
                fmt::format("'{}' is meshed to {:.2g} mm, the finest for its size, which is coarser "
                            "than the tolerance",
                            name_of(model, i), deflection));
        if (failed_faces > 0)
            model.warnings.push_back(
                fmt::format("'{}' has faces that could not be meshed: {}", name_of(model, i), failed_faces));
        if ((triangles += mesh.triangles.size()) > part_limits::triangles)
            throw Error{
                fmt::format("more than the limit of {} triangles: try a larger tolerance", part_limits::triangles)};
        parent.send(StepMessageKind::vertices, Parent::bytes_of(mesh.vertices.data(), mesh.vertices.size()));
        parent.send(StepMessageKind::triangles, Parent::bytes_of(mesh.triangles.data(), mesh.triangles.size()));
    }
}

void serve(Parent& parent, const std::string& path, double tolerance) {
    Message_ProgressScope progress{parent.Start(), nullptr, 2};
    std::stringstream text;
    text << std::cin.rdbuf();
    StepSolids model = read_step_solids(text, path, progress.Next());
    send_meshes(parent, model, tolerance, progress.Next());
    for (const auto& [instance, name] : model.uses)
        parent.send(StepMessageKind::instance, std::string{Parent::bytes_of(&instance, 1)} + name);
    for (const std::string& warning : model.warnings)
        parent.send(StepMessageKind::warning, warning);
}

} // namespace
} // namespace carom

int main(int argc, char** argv) {
    using carom::StepMessageKind;
    if (argc != 3 || isatty(STDOUT_FILENO)) {
        std::fputs("carom-step is run by carom; try 'carom inspect FILE.step'\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::ios::sync_with_stdio(false);
    const opencascade::handle<carom::Parent> parent = new carom::Parent;
    try {
        carom::serve(*parent, argv[1], std::strtod(argv[2], nullptr));
        parent->send(StepMessageKind::success, "");
    } catch (const Standard_Failure& failure) {
        parent->send(StepMessageKind::failure, fmt::format("the geometry is damaged: {}", failure.GetMessageString()));
    } catch (const std::exception& error) {
        parent->send(StepMessageKind::failure, error.what());
    }
}
