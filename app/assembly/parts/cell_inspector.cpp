#include "app/assembly/parts/cell_inspector.h"

#include "app/assembly/core/worker_gl.h"
#include "app/assembly/parts/matrix_panel.h"
#include "app/ui/dialog.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "render/gl/picture_texture.h"
#include "render/interference/gl_interference_camera.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr const char* job_title = "Examining the cell";
constexpr int small_side = 128, large_side = 400;

/// The three also differ in lightness.
constexpr std::array stencil_colours{rgb(0x16307a), rgb(0x7ddc8a), rgb(0xe01b2e)};

/// Shrinks the image by taking the greatest value of each block, so that a red line one pixel wide still shows.
void upload(const GlTexture& texture, const StencilImage& image, int side) {
    std::vector<std::uint8_t> values(static_cast<std::size_t>(side) * side);
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x) {
            std::uint8_t& value =
                values[static_cast<std::size_t>(y * side / image.height) * side + x * side / image.width];
            value = std::max(value, image.values[static_cast<std::size_t>(y) * image.width + x]);
        }
    std::vector<Rgba> pixels;
    pixels.reserve(values.size());
    for (const std::uint8_t value : values)
        pixels.push_back(stencil_colours[std::min<std::size_t>(value, 2)]);
    set_picture(texture, {side, side, std::move(pixels)});
}

const char* noun_of(Interference entry) {
    return entry == Interference::collision ? "collision" : entry == Interference::contact ? "contact" : "free";
}

void draw_verdict(AssemblyState& state, Interference entry, double width) {
    const MatrixCell cell = *state.cell;
    const AssemblyReport& report = state.analysed->report;
    const float left = ImGui::GetCursorPosX();
    const double name_room = (width - ui::text_size(verb_of(entry)).x - 50) / 2;
    const double moving_room =
        std::max(name_room, 2 * name_room - ui::text_size(state.name(cell.fixed), ui::Font::strong).x);
    const std::string moving = ui::elided(state.name(cell.moving), moving_room);
    ui::label(moving, IM_COL32(250, 184, 90, 255), ui::Font::strong);
    ImGui::SameLine(0, 5);
    ui::label(verb_of(entry));
    ImGui::SameLine(0, 5);
    ui::label(ui::elided(state.name(cell.fixed), 2 * name_room - ui::text_size(moving).x), IM_COL32(130, 180, 250, 255),
              ui::Font::strong);
    ui::tooltip(fmt::format("{} slides along {} past {}", state.name(cell.moving), report.direction(cell.matrix),
                            state.name(cell.fixed)));
    ImGui::SameLine(left + static_cast<float>(width - ui::row_height));
    if (ui::icon_button("Show the whole assembly", ui::icon::close, "Esc", false, ui::row_height))
        state.stop_examining();
}

} // namespace

CellInspector::~CellInspector() {
    shell_.jobs.cancel(job_title);
}

void CellInspector::follow(const AssemblyState& state) {
    if (cell_ == state.cell && analysed_ == state.analysed)
        return;
    cell_ = state.cell;
    analysed_ = state.analysed;
    enlarged_ = false;
    detail_.reset();
    stencils_.reset();
    if (!cell_)
        return shell_.jobs.cancel(job_title);
    shell_.jobs.start(
        job_title, [this, &gl = gl_, cell = *cell_, analysed = analysed_](Progress& progress) -> Jobs::Finish {
            const Vec3 direction = analysed->report.analysis.matrices[cell.matrix].direction;
            const auto detail =
                std::make_shared<const CellDetail>(analysed->probe.cell(cell.moving, cell.fixed, direction));
            progress.report(0.5);
            std::optional<CellStencils> images;
            gl.use([&](bool has_opengl) {
                const std::vector<Part>& parts = analysed->loaded->document.parts;
                if (has_opengl)
                    images = cell_stencils(parts[cell.moving].mesh, parts[cell.fixed].mesh, direction,
                                           *make_gl_interference_camera());
            });
            return [this, detail, images = std::move(images)] {
                detail_ = detail;
                has_opengl_ = images.has_value();
                if (!images || images->before.values.empty())
                    return;
                stencils_ = Stencils{.view = images->view, .entry = images->entry};
                for (const int k : {0, 1}) {
                    upload(stencils_->small[k], k == 0 ? images->before : images->after, small_side);
                    upload(stencils_->large[k], k == 0 ? images->before : images->after, large_side);
                }
            };
        });
}

void CellInspector::draw_images(const GlTexture (&textures)[2], const Vec3& up, double side) {
    // The images are square whatever they show. They are turned upright and given back their shape, short of a sliver.
    const Vec3 upright = stencils_->view.frame * up, extent = stencils_->view.box.size();
    const bool sideways = std::abs(upright.x) > std::abs(upright.y);
    const std::size_t turns = sideways ? (upright.x > 0 ? 1 : 3) : upright.y < 0 ? 2 : 0;
    const double aspect = std::clamp(sideways ? extent.y / extent.x : extent.x / extent.y, 0.4, 2.5);
    const Vec2 half = 0.5 * side * glm::min(Vec2{aspect, 1 / aspect}, 1.0);
    constexpr double caption_height = 18;
    const std::array<ImVec2, 4> corners{ImVec2{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const auto corner = [&](std::size_t k) { return corners[(k + turns) % 4]; };
    for (const int k : {0, 1}) {
        const char* const caption = k == 0 ? "Stencil" : "After erosion";
        if (k == 1)
            ImGui::SameLine(0, 8);
        const ui::Area area(caption, {side, 2 * half.y + caption_height});
        const Vec2 low = area.rect.min + Vec2{0, caption_height}, high = low + 2.0 * half;
        area.list.AddImageQuad(ui::texture_id(textures[k].name()), to_imgui(low), to_imgui({high.x, low.y}),
                               to_imgui(high), to_imgui({low.x, high.y}), corner(0), corner(1), corner(2), corner(3));
        ui::draw_text(area.list, area.rect.min, {0, 0}, caption, ui::colour::muted, ui::Font::small);
        if (!enlarged_)
            ui::tooltip("Click to enlarge");
        enlarged_ |= area.clicked;
    }
}

void CellInspector::draw(AssemblyState& state) {
    const MatrixCell cell = *state.cell;
    const Interference entry = state.analysed->report.analysis.matrices[cell.matrix].at(cell.moving, cell.fixed);
    draw_verdict(state, entry, ui::room().x);
    if (stencils_)
        draw_images(stencils_->small, state.up,
                    std::floor(std::min({(ui::room().x - 8) / 2, ui::room().y - 40, 260.0})));
    if (detail_ && detail_->entry != entry)
        ui::note(fmt::format("By the parts' exact shapes alone: {}.", noun_of(detail_->entry)));
    else if (stencils_ && stencils_->entry != entry)
        ui::note(fmt::format("By these images alone: {}.", noun_of(stencils_->entry)));
    else if (stencils_)
        ui::note("Green is the moving part, and red what is in its way.");
    else if (detail_)
        ui::note(has_opengl_ ? "The bounding boxes settle this pair, with no need of an image."
                             : "Stencil images need OpenGL.");

    if (enlarged_ && stencils_) {
        const ui::Dialog dialog("stencils", "Seen along the line of travel", {2.0 * large_side + 56, 0});
        draw_images(stencils_->large, state.up, std::floor((ui::room().x - 8) / 2));
        ui::note(
            "Blue is outside the moving part's outline and green inside it. Red is where the other part lies in its "
            "way. Erosion removes red that is under three pixels wide: if any is left, the images say collision.");
        enlarged_ = !dialog.dismissed();
    }
}

} // namespace carom::inline assembly
