#include "app/cli/parts_picture.h"
#include "app/graphics/scene_drawing.h"
#include "app/sandbox/files/offscreen_view.h"
#include "python/binding/held.h"
#include "python/binding/opengl.h"
#include "scenes/document/checks.h"
#include "scenes/document/words.h"
#include "scenes/library/access.h"

#include <fmt/core.h>

namespace carom::python {
namespace {

/// Rows of red, green and blue bytes, from the top.
Block rows_of(const Picture& picture) {
    std::vector<std::array<std::uint8_t, 3>> pixels;
    pixels.reserve(picture.pixels.size());
    for (const Rgba& pixel : picture.pixels)
        pixels.push_back({pixel.r, pixel.g, pixel.b});
    return Block{std::move(pixels)};
}

struct Sitting {
    int width = 0, height = 0;
    Viewpoint viewpoint;
    std::string follow;
    std::vector<std::string> overlays, selected;
    bool plain = false;

    Pixel viewport() const { return picture_viewport(width, height); }

    Block take(const DrawList& list, const Camera& camera) const {
        return rows_of(OpenGlTurn{true}.renderer().picture(list, camera, width, height));
    }
    Block take(const PartsPicture& picture) const {
        if (!overlays.empty() || !selected.empty())
            throw Error{"overlays and select are for a scene: parts are drawn as they stand"};
        return take(picture.list, parts_camera(picture, viewpoint, viewport()));
    }
};

Sitting sitting_for(int width, int height, const std::string& view, std::optional<Triple> eye,
                    std::optional<Triple> target, std::string follow, double zoom, std::optional<double> field_of_view,
                    bool orthographic, std::vector<std::string> overlays, std::vector<std::string> selected,
                    bool plain) {
    if (std::min(width, height) < 1 || std::max(width, height) > Renderer::max_picture_side)
        throw Error{fmt::format("each side of a picture must be from 1 to {}", Renderer::max_picture_side)};
    Viewpoint viewpoint{{}, from_python(eye), from_python(target), field_of_view, zoom, orthographic};
    if (!view.empty())
        viewpoint.side = static_cast<ViewSide>(choose_word(view_names, view));
    check_vector("eye", viewpoint.eye.value_or(Vec3{0}));
    check_vector("target", viewpoint.target.value_or(Vec3{0}));
    check_viewpoint(viewpoint);
    if (plain && !overlays.empty())
        throw Error{"plain and overlays cannot be used together"};
    return {width, height, viewpoint, std::move(follow), std::move(overlays), std::move(selected), plain};
}

std::shared_ptr<const Frame> shared_frame(const SceneRun& run, bool forces) {
    const auto owner = std::make_shared<const SceneFrame>(run.frame(forces));
    return {owner, &library::Access::frame(*owner)};
}

Block draw_run(const Sitting& sitting, const SceneRun& run) {
    const std::shared_ptr<const Frame> present = shared_frame(run, false);
    const Frame& frame = *present;
    const Viewpoint& viewpoint = sitting.viewpoint;
    Camera camera = camera_for(viewpoint, opening_camera(frame, sitting.viewport()), body_bounds(frame));
    const auto& own = frame.setup->presentation.camera;
    if (!sitting.follow.empty())
        camera.target = run.world().state(run.body(sitting.follow)).position;
    else if (const auto followed =
                 own && !viewpoint.eye && !viewpoint.target ? frame.bodies->find(own->follow) : std::nullopt)
        camera.target = frame.states[*followed].position;
    if (sitting.plain)
        return sitting.take(draw_list_of(frame, camera, {.valid_area = false}), camera);
    for (const std::string& name : sitting.selected)
        static_cast<void>(run.body(name)); // It throws for a wrong name.
    const OpenGlTurn turn{true};
    OffscreenView view{{.size = {sitting.width, sitting.height},
                        .scale = sitting.height / sitting.viewport().y,
                        .overlays = sitting.overlays,
                        .selected = sitting.selected},
                       present};
    return rows_of(view.picture(shared_frame(run, view.frame_options().forces), camera, DrawQuality::fine));
}

py::bytes png_of(int width, int height, std::string_view rows) {
    if (width < 1 || height < 1 || rows.size() != std::size_t{3} * width * height)
        throw Error{"these are not the pixels of a picture"};
    Picture picture{width, height};
    for (std::size_t at = 0; at < rows.size(); at += 3) {
        const auto channel = [&](std::size_t k) { return static_cast<std::uint8_t>(rows[at + k]); };
        picture.pixels.push_back({channel(0), channel(1), channel(2), 255});
    }
    return unlocked([&] { return encode_png(picture); });
}

} // namespace

void bind_pictures(py::module_& module) {
    using library::Access;
    module.def("png", png_of);
    py::class_<Sitting>(module, "Sitting")
        .def(py::init(&sitting_for))
        .def("draw_run",
             [](const Sitting& sitting, HeldRun& held) {
                 const auto run = held.use();
                 return unlocked([&] { return draw_run(sitting, *run); });
             })
        .def("draw_parts",
             [](const Sitting& sitting, const PartSet& read) {
                 return unlocked(
                     [&] { return sitting.take(picture_of_parts(Access::loaded(read), {}, sitting.follow)); });
             })
        .def("draw_assembly",
             [](const Sitting& sitting, HeldAssembly& held) {
                 const auto assembly = held.use();
                 const AssemblyDocument& document = Access::document(*assembly);
                 return unlocked([&] {
                     return sitting.take(picture_of_parts({document.parts, document.origins}, document.options.left_out,
                                                          sitting.follow));
                 });
             })
        .def("draw_fit", [](const Sitting& sitting, HeldFit& held) {
            const auto components = held.use();
            return unlocked(
                [&] { return sitting.take(picture_of_fit(Access::document(*components), sitting.follow)); });
        });
}

} // namespace carom::python
