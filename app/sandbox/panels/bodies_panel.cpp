#include "app/sandbox/panels/panels.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr double list_row_pitch = 24;

ui::Icon icon_of(ShapeForm form) {
    constexpr ui::Icon icons[] = {ui::icon::ball, ui::icon::box, ui::icon::plane, ui::icon::ring, ui::icon::layers};
    const auto index = static_cast<std::size_t>(form);
    return index < std::size(icons) ? icons[index] : has_height(form) ? ui::icon::cylinder : ui::icon::outline;
}

class BodyList {
public:
    void draw(Sandbox& sandbox);

private:
    void filter(const Frame& frame);
    void draw_row(Sandbox& sandbox, int row);
    void reveal_selection(const Sandbox& sandbox);

    std::string query_;
    std::shared_ptr<const Roster> roster_; ///< That `rows_` were chosen from.
    std::vector<std::size_t> rows_;
    std::string revealed_;
    int anchor_ = 0; ///< The row where a range chosen with Shift starts.
};

void BodyList::filter(const Frame& frame) {
    roster_ = frame.bodies;
    rows_.clear();
    const std::string wanted = lowercase(trim(query_));
    for (std::size_t i = 0; i < roster_->size(); ++i) {
        const SceneBody& body = (*roster_)[i].description;
        if (wanted.empty() || lowercase(body.name).find(wanted) != std::string::npos ||
            wanted == word_for(body.shape.form) || wanted == word_for(body.motion) || wanted == body.material_name)
            rows_.push_back(i);
    }
}

void BodyList::draw_row(Sandbox& sandbox, int row) {
    const LiveBody& live = (*roster_)[rows_[row]];
    const SceneBody& body = live.description;
    const glm::vec3 tint = glm::mix(live.colour, Vec3{1}, 0.2);
    const std::string_view detail = body.sensor                      ? "sensor"
                                    : body.motion != Motion::dynamic ? word_for(body.motion)
                                                                     : "";
    const bool clicked = ui::list_row(printable(body.name), sandbox.selection.contains(body.name),
                                      icon_of(body.shape.form), ImColor(tint.r, tint.g, tint.b), detail);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0))
        sandbox.view.frame(bounds_of(sandbox.frame(), {&rows_[row], 1}));
    if (!clicked)
        return;
    const ImGuiIO& io = ImGui::GetIO();
    anchor_ = io.KeyShift ? std::min(anchor_, static_cast<int>(rows_.size()) - 1) : row;
    if (!io.KeyCtrl)
        sandbox.selection.clear();
    for (int i = anchor_; i != row; i += row > anchor_ ? 1 : -1)
        sandbox.selection.add((*roster_)[rows_[i]].description.name);
    sandbox.selection.toggle(body.name);
    revealed_ = sandbox.selection.empty() ? "" : sandbox.selection.names().back();
}

/// Scrolls to a body that has just been selected in the view.
void BodyList::reveal_selection(const Sandbox& sandbox) {
    const auto active = sandbox.active_body();
    const std::string name = active ? (*roster_)[*active].description.name : "";
    const auto row = std::lower_bound(rows_.begin(), rows_.end(), active.value_or(0));
    if (std::exchange(revealed_, name) != name && active && row != rows_.end())
        ImGui::SetScrollFromPosY(static_cast<float>(list_row_pitch * (static_cast<double>(row - rows_.begin()) + 0.5)) -
                                 ImGui::GetScrollY());
}

void BodyList::draw(Sandbox& sandbox) {
    if (ui::search_box("Search bodies", query_) || roster_ != sandbox.frame().bodies)
        filter(sandbox.frame());
    const double rows = std::clamp(std::floor(0.23 * ui::room().y / list_row_pitch), 2.0, 12.0);
    ImGui::BeginChild("list", to_imgui({0, rows * list_row_pitch}));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 2});
    reveal_selection(sandbox);
    ui::for_visible_rows(static_cast<int>(rows_.size()), [&](int row) { draw_row(sandbox, row); });
    ImGui::PopStyleVar();
    if (rows_.empty())
        ui::note(query_.empty() ? "The scene is empty." : "No name, shape, motion or material matches.");
    ImGui::EndChild();
}

void describe_scene(const Sandbox& sandbox) {
    const Presentation& presentation = sandbox.frame().setup->presentation;
    if (!presentation.description.empty()) {
        ui::heading("What to watch for");
        ui::text(presentation.description);
    }
    if (!presentation.controls.empty()) {
        ui::heading("How to play");
        ui::text(presentation.controls);
    }
    ui::heading("Try this");
    for (const char* tip :
         {"Pick a ramp, a ball or a box from the tools on the left, and click in the scene to add it.",
          "Drag a body to pull it, and let go to throw it. Click one to see its properties here.",
          "Space pauses and plays. Drag the timeline to go back.", "F1 lists all the controls."}) {
        ui::text(tip, ui::colour::muted);
        ImGui::Spacing();
    }
}

} // namespace

void add_bodies_panel(Sandbox& sandbox) {
    const auto draw = [list = std::make_shared<BodyList>()](Sandbox& s) {
        list->draw(s);
        ImGui::Separator();
        const ui::Scroller details(s.active_body() ? "inspector" : "description");
        if (s.active_body())
            draw_inspector(s);
        else
            describe_scene(s);
    };
    sandbox.features.panels.push_back({"Bodies", ui::icon::list, PanelFeature::Place::side, draw});
}

} // namespace carom::inline sandbox
