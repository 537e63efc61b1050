#include "app/sandbox/gallery.h"

#include "app/graphics/scene_drawing.h"
#include "app/ui/dialog.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "render/gl/render_target.h"
#include "scenes/assembly/presets.h"
#include "scenes/fit/ear_canal.h"
#include "scenes/format/presets.h"
#include "scenes/format/scene_file.h"
#include "scenes/simulation/simulation.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr Pixel thumbnail_size{256, 144};
constexpr double caption_height = 82, gap = 12;
constexpr const char* thumbnail_job = "Drawing the gallery";
/// A thumbnail shows its scene this many seconds in, or sooner if that would cost more than so many body-steps.
constexpr double telling_moment = 0.6, telling_path = 1.5, most_work = 40'000;

struct Shot {
    DrawList list;
    Camera camera;
};

Shot shoot_scene(const std::string& name, Progress& progress) {
    const Scene scene = load_scene(name);
    const bool with_paths = std::ranges::count(scene.presentation.handout.overlays, "Paths") > 0;
    std::vector<DrawLine> paths;
    const double ticks = std::min((with_paths ? telling_path : telling_moment) / scene.world.physics.step,
                                  most_work / static_cast<double>(scene.bodies.size()));
    Simulation simulation(scene, {.threads = 1, .history_budget = 0});
    Camera camera = opening_camera(*simulation.frame(), thumbnail_size);
    for (int tick = 0; tick < ticks; ++tick) {
        progress.report(tick / ticks);
        const auto before = with_paths ? simulation.frame() : nullptr;
        simulation.tick();
        const auto after = with_paths ? simulation.frame() : nullptr;
        for (std::size_t k = 0; with_paths && k < std::min(before->states.size(), after->states.size()); ++k)
            paths.push_back(
                {before->states[k].position, after->states[k].position, {rgb(0.8 * (*after->bodies)[k].colour), 1.5F}});
    }
    if (scene.presentation.camera && !scene.presentation.camera->follow.empty())
        camera = opening_camera(*simulation.frame(), thumbnail_size);
    Shot shot{draw_list_of(*simulation.frame(), camera, {.valid_area = false}), camera};
    shot.list.lines.insert(shot.list.lines.end(), paths.begin(), paths.end());
    return shot;
}

Shot in_studio(std::vector<DrawMesh> meshes) {
    Shot shot{{.meshes = std::move(meshes), .grid = false, .studio = true}, {.viewport = thumbnail_size}};
    Aabb bounds;
    for (const DrawMesh& item : shot.list.meshes)
        bounds.include(transformed(item.mesh->bounds(), item.pose));
    shot.camera.look_from(ViewSide::corner);
    shot.camera.frame(bounds);
    return shot;
}

std::vector<DrawMesh> meshes_of(std::vector<Part> parts) {
    std::vector<DrawMesh> meshes;
    for (Part& part : parts) {
        const Rgba colour = part.colour ? rgb(*part.colour) : palette_colour(meshes.size());
        meshes.push_back({std::make_shared<TriangleMesh>(std::move(part.mesh)), {}, colour});
    }
    return meshes;
}

Shot shoot_ear_canal(Progress&) {
    FitDocument canal = make_ear_canal();
    std::vector<DrawMesh> meshes = meshes_of(std::move(canal.components));
    for (std::size_t i = 0; i < meshes.size(); ++i)
        meshes[i].pose = canal.choices.components[i].pose;
    meshes.push_back({std::make_shared<TriangleMesh>(std::move(canal.shell)), {}, rgb(0xd8a890, 0.35)});
    return in_studio(std::move(meshes));
}

} // namespace

struct Gallery::Entry {
    std::string name, title, description;
    std::function<Shot(Progress&)> shoot;
    bool for_assembly_mode = false;
    std::string topic; ///< Of a lesson.
    bool tried = false;
    std::unique_ptr<RenderTarget> thumbnail;
};

Gallery::Gallery(Shell& shell) : shell_(shell) {}

Gallery::~Gallery() = default;

void Gallery::open(bool lessons) {
    open_ = true;
    page_ = lessons ? 1 : 0;
    if (!entries_.empty())
        return;
    for (const Preset& preset : presets())
        entries_.push_back({preset.name, preset.title, preset.description, std::bind_front(shoot_scene, preset.name),
                            false, preset.topic});
    std::ranges::stable_sort(entries_, {}, &Entry::topic);
    for (const AssemblyPreset& preset : assembly_presets())
        entries_.push_back({preset.name, preset.title, preset.description,
                            [&preset](Progress&) { return in_studio(meshes_of(preset.make_parts())); }, true});
    entries_.push_back({ear_canal_preset, "Ear canal",
                        "Move a hearing aid's parts until none pokes through the open shell.", shoot_ear_canal, true});
}

void Gallery::make_thumbnail(Entry& entry) {
    entry.tried = true;
    shell_.jobs.start(thumbnail_job, [this, &entry](Progress& progress) {
        return [this, &entry, shot = entry.shoot(progress)] {
            // Twice the size that is shown, so that halving it smooths the edges.
            const glm::ivec2 size = thumbnail_size * std::max(shell_.scale, 2.0);
            entry.thumbnail = std::make_unique<RenderTarget>();
            entry.thumbnail->resize(size.x, size.y);
            shell_.renderer.draw(shot.list, shot.camera, {0, 0, size.x, size.y});
        };
    });
}

bool Gallery::draw_card(Entry& entry, double width) {
    const double picture_height = std::round(width * thumbnail_size.y / thumbnail_size.x);
    const ui::Area area(entry.title.c_str(), {width, picture_height + caption_height});
    if (!ImGui::IsItemVisible())
        return false;
    ui::tooltip(entry.description);
    if (!entry.tried && !shell_.jobs.running(thumbnail_job))
        make_thumbnail(entry);

    ui::fill(area.list, area.rect, area.hovered ? ui::colour::field : ui::colour::raised, 8);
    Rect caption = area.rect;
    const Rect picture = caption.take_top(picture_height);
    if (entry.thumbnail) {
        area.list.AddImageRounded(ui::texture_id(entry.thumbnail->texture()), to_imgui(picture.min),
                                  to_imgui(picture.max), {0, 1}, {1, 0}, IM_COL32_WHITE, 8,
                                  ImDrawFlags_RoundCornersTop);
        ui::mark("Thumbnail of " + entry.name, picture);
    } else {
        ui::draw_icon(area.list, ui::icon::ball, picture.centre(), 36, ui::colour::hovered);
    }
    if (entry.for_assembly_mode)
        ui::draw_key(area.list, picture.min + Vec2{8, 17}, "Assembly");
    if (area.hovered)
        area.list.AddRect(to_imgui(area.rect.min + 1.0), to_imgui(area.rect.max - 1.0), ui::colour::accent, 8, 0, 2.0F);
    ui::draw_text(area.list, caption.min + Vec2{10, 8}, Vec2{0}, ui::elided(entry.title, width - 28), ui::colour::text,
                  ui::Font::strong);
    ui::push_font(ui::Font::small);
    area.list.PushClipRect(to_imgui(caption.min),
                           to_imgui({caption.max.x, caption.min.y + 28 + 3 * ImGui::GetFontSize()}), true);
    area.list.AddText(nullptr, 0, to_imgui(caption.min + Vec2{10, 28}), ui::colour::muted, entry.description.c_str(),
                      nullptr, static_cast<float>(width - 20));
    area.list.PopClipRect();
    ImGui::PopFont();
    return area.clicked;
}

void Gallery::draw() {
    if (!open_)
        return;
    const ui::Dialog dialog("gallery", "Presets", {1130, 660});
    ui::segmented("page", page_, {"Scenes##gallery", "Lessons##gallery"}, 0);
    const ui::Scroller cards(page_ == 0 ? "cards" : "lessons");
    const int columns = std::max(1, static_cast<int>((ui::room().x + gap) / (0.9 * thumbnail_size.x + gap)));
    const double width = std::floor((ui::room().x + gap) / columns - gap);
    const Entry* chosen = nullptr;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, to_imgui(Vec2{gap}));
    std::string topic;
    int column = 0;
    for (Entry& entry : entries_) {
        if (entry.topic.empty() != (page_ == 0))
            continue;
        if (std::exchange(topic, entry.topic) != entry.topic) {
            ui::label(topic, ui::colour::text, ui::Font::title);
            column = 0;
        }
        if (column++ % columns != 0)
            ImGui::SameLine();
        if (draw_card(entry, width))
            chosen = &entry;
    }
    ImGui::PopStyleVar();
    open_ = chosen == nullptr && !dialog.dismissed();
    if (chosen != nullptr)
        shell_.open({chosen->name});
}

} // namespace carom::inline sandbox
