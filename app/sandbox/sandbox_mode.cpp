#include "app/sandbox/sandbox_mode.h"

#include "app/graphics/scene_drawing.h"
#include "app/sandbox/core/editing.h"
#include "app/sandbox/core/placing.h"
#include "app/sandbox/overlays/overlays.h"
#include "app/sandbox/panels/panels.h"
#include "app/sandbox/standard_features.h"
#include "app/sandbox/tools/tools.h"
#include "app/ui/dialog.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

/// How long a frame waits for the commands that it has sent, so that a dragged body keeps up with the pointer.
constexpr double patience = 0.006; ///< s.
/// In a narrower window, the lessons are only in the File menu.
constexpr double least_width_for_lessons = 760;

void draw_notices(const View& view, const std::vector<std::string>& notices) {
    Vec2 corner = view.rect().max;
    for (const std::string& text : notices) {
        ui::draw_key(view.canvas(), corner - Vec2{ui::text_size(text, ui::Font::small).x + 20, 19}, text);
        ui::mark(text, view.rect());
        corner.y -= 22;
    }
}

} // namespace

SandboxMode::SandboxMode(Shell& shell) : sandbox_(shell), files_(sandbox_), pictures_(sandbox_), gallery_(shell) {
    add_features(sandbox_);
    sandbox_.open = [this](const std::string& source) { files_.open({source}); };
}

void SandboxMode::event(const SDL_Event& event) {
    for (const auto& hook : sandbox_.features.events)
        hook(sandbox_, event);
}

void SandboxMode::keep_up() {
    sandbox_.refresh();
    files_.keep_up();
}

void SandboxMode::frame(Rect area) {
    Shell& shell = sandbox_.shell;
    View& view = sandbox_.view;
    sandbox_.follow_presses();
    for (const Hook& hook : sandbox_.features.each_frame)
        shell.guarded([&] { hook(sandbox_); });
    shell.guarded([&] { use_shortcuts(); });

    shell.presenting = sandbox_.presenting;
    if (sandbox_.hands_off())
        sandbox_.choose_tool(sandbox_.features.tools.front().name);
    view.begin(layout_.draw_panels(sandbox_, area));
    sandbox_.follow_body();
    sandbox_.find_hovered();
    const bool dragging = view.captured() && view.pointer().held != Button::none;
    shell.guarded([&] { sandbox_.present_tool().use(sandbox_); });
    // Putting the bodies back where they were is not enough: the drag has changed their start too.
    if (dragging && ui::escape_pressed() && !sandbox_.running())
        sandbox_.take_back_press();
    draw_tool_card(sandbox_);
    context_menu();
    const bool keyed = shell.keys.any();
    view.navigate(keyed ? bounds_of(sandbox_.frame(), sandbox_.selected()) : Aabb{},
                  keyed ? body_bounds(sandbox_.frame()) : Aabb{});
    if (sandbox_.commands_pending())
        sandbox_.refresh(patience);

    // The next ticks run on their thread while this one draws.
    if (pictures_.recording())
        pictures_.record();
    else if (!shell.messages.asking() && !shell.files.is_open() && !gallery_.is_open())
        sandbox_.advance(shell.frame_time);
    if (sandbox_.take_redraw() || shell.stirred || view.stale())
        view.show(shell.drawing ? sandbox_picture(sandbox_) : DrawList{});
    draw_flat_overlays(sandbox_);
    std::vector<std::string> notices = solver_notices(sandbox_);
    if (falling_behind(sandbox_) && !pictures_.recording())
        notices.insert(notices.begin(), fmt::format("Running at {:.2g} × real time", sandbox_.real_time_factor()));
    draw_notices(view, notices);
    set_status();
    gallery_.draw();
}

void SandboxMode::context_menu() {
    const ui::Panel host("context", {Vec2{-2}, Vec2{-1}});
    if (const auto& hit = sandbox_.hovered(); hit && sandbox_.view.pointer().clicked(Button::right)) {
        if (!sandbox_.selection.contains(hit->body))
            sandbox_.selection.set({hit->body});
        ImGui::OpenPopup("menu");
    }
    if (!ImGui::BeginPopup("menu"))
        return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {10, 9});
    sandbox_.shell.guarded([&] {
        draw_menu(selection_actions());
        ImGui::Separator();
        draw_menu({{"Frame", {"F"}, [this] { sandbox_.view.frame(bounds_of(sandbox_.frame(), sandbox_.selected())); }},
                   {"Follow", {"Shift+F"}, [this] { toggle_following(sandbox_); }},
                   {"Properties", {}, [this] { sandbox_.show_panel("Bodies"); }}});
    });
    ImGui::PopStyleVar();
    ImGui::EndPopup();
}

void SandboxMode::set_status() {
    std::string& status = sandbox_.shell.status;
    status = counted(sandbox_.frame().states.size(), "body", "bodies");
    if (const std::size_t selected = sandbox_.selected().size(); selected > 0)
        status += fmt::format(", {} selected", selected);
    if (sandbox_.frame().bodies->find(sandbox_.followed))
        status += "   ·   following " + cited(sandbox_.followed);
    if (sandbox_.frame().tick > 0 && !sandbox_.hands_off())
        status += "   ·   edits also change the start";
    status +=
        sandbox_.running() ? fmt::format("   ·   {:.2f} × real time", sandbox_.real_time_factor()) : "   ·   paused";
}

std::vector<SandboxMode::Action> SandboxMode::file_actions() {
    return {{"Presets…", {"P"}, [this] { gallery_.open(); }},
            {"Lessons…", {"L"}, [this] { gallery_.open(true); }},
            {"New scene", {"Ctrl+N"}, [this] { files_.create(); }},
            {},
            {"Save", {"Ctrl+S"}, [this] { files_.save(); }},
            {"Save as…", {"Ctrl+Shift+S"}, [this] { files_.save_as(); }},
            {"Save this instant as a scene…", {}, [this] { files_.save_instant(); }},
            {"Save a recording of this run…", {}, [this] { files_.save_run(); }},
            {},
            {"Save a picture…", {"F12"}, [this] { pictures_.save_picture(); }},
            {"Save a video…", {}, [this] { pictures_.start_video(); }, !pictures_.recording()},
            {"Save frames…", {}, [this] { pictures_.start_sequence(); }, !pictures_.recording()}};
}

std::vector<SandboxMode::Action> SandboxMode::selection_actions() {
    Sandbox& s = sandbox_;
    const bool any = s.active_body().has_value();
    const auto cut = [&s] {
        copy_selection(s);
        delete_selection(s);
    };
    return {{"Cut", {"Ctrl+X"}, cut, any},
            {"Copy", {"Ctrl+C"}, [&s] { copy_selection(s); }, any},
            {"Paste", {"Ctrl+V"}, [&s] { paste(s); }},
            {"Duplicate", {"Ctrl+D", "Shift+D"}, [&s] { duplicate_selection(s); }, any},
            {"Glue into one body", {"Ctrl+G"}, [&s] { glue_selection(s); }, s.selected().size() > 1},
            {"Delete", {"Delete", "X", "Backspace"}, [&s] { delete_selection(s); }, any}};
}

std::vector<SandboxMode::Action> SandboxMode::edit_actions() {
    Sandbox& s = sandbox_;
    const HistoryView& history = s.frame().history;
    const auto named = [](const std::string& verb, const std::string& edit) {
        return edit.empty() ? verb : verb + ": " + ui::elided(printable(edit), 240);
    };
    std::vector<Action> actions{
        {named("Undo", history.undo), {"Ctrl+Z"}, [&s] { s.undo(); }, !history.undo.empty()},
        {named("Redo", history.redo), {"Ctrl+Shift+Z"}, [&s] { s.redo(); }, !history.redo.empty()},
        {},
        {},
        {"Select all", {"Ctrl+A"}, [&s] { select_all(s); }},
        {"Select none", {"Alt+A"}, [&s] { s.selection.clear(); }},
        {},
        {"Add a part file as a body…", {}, [&s] { offer_part_file(s); }}};
    const std::vector<Action> middle = selection_actions();
    actions.insert(actions.begin() + 3, middle.begin(), middle.end());
    return actions;
}

void SandboxMode::draw_menu(const std::vector<Action>& actions) {
    for (const Action& action : actions) {
        if (action.name.empty())
            ImGui::Separator();
        else if (ui::menu_item(action.name.c_str(), action.shortcuts.empty() ? "" : action.shortcuts[0],
                               action.enabled))
            action.act();
    }
}

void SandboxMode::file_menu() {
    draw_menu(file_actions());
    for (const Hook& hook : sandbox_.features.file_menu)
        hook(sandbox_);
}

void SandboxMode::menus() {
    if (ui::begin_menu("Edit")) {
        sandbox_.shell.guarded([&] { draw_menu(edit_actions()); });
        ImGui::EndMenu();
    }
    const HistoryView& history = sandbox_.frame().history;
    const auto centre_next = [] {
        ImGui::SetCursorPosY((ImGui::GetWindowHeight() - static_cast<float>(ui::row_height)) / 2);
    };
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {4, 4});
    ImGui::Dummy({4, 1});
    centre_next();
    if (ui::button("New", ui::icon::file, ui::Look::quiet))
        files_.create();
    ui::tooltip("An empty floor to build on", "Ctrl+N");
    centre_next();
    if (ui::button("Presets", ui::icon::grid, ui::Look::quiet))
        gallery_.open();
    ui::tooltip("Ready-made scenes", "P");
    if (ImGui::GetIO().DisplaySize.x >= least_width_for_lessons) {
        centre_next();
        if (ui::button("Lessons", ui::icon::flask, ui::Look::quiet))
            gallery_.open(true);
        ui::tooltip("A first course in mechanics", "L");
    }
    const SceneWorld& world = sandbox_.frame().setup->world;
    centre_next();
    if (const bool flat = world.physics.flat != Flat::no;
        ui::button("2D", ui::icon::none, flat ? ui::Look::primary : ui::Look::quiet)) {
        SceneWorld changed = world;
        changed.physics.flat = flat ? Flat::no : Flat::xy;
        sandbox_.apply(SetWorld{changed, world});
        // Over an empty floor, the ground goes low in the view.
        if (const Camera& camera = sandbox_.view.camera;
            !flat && !sandbox_.hands_off() && body_bounds(sandbox_.frame()).empty())
            sandbox_.view.shift(Vec3{0, 0.24 * camera.viewport.y * camera.pixel_size(camera.target), 0} -
                                camera.target);
    }
    ui::tooltip("Keeps all motion in the upright plane");
    for (const bool back : {true, false}) {
        centre_next();
        ImGui::BeginDisabled((back ? history.undo : history.redo).empty());
        if (ui::icon_button(back ? "Undo##bar" : "Redo##bar", back ? ui::icon::undo : ui::icon::redo,
                            back ? "Ctrl+Z" : "Ctrl+Shift+Z", false, ui::row_height))
            back ? sandbox_.undo() : sandbox_.redo();
        ImGui::EndDisabled();
    }
    ImGui::PopStyleVar();
}

void SandboxMode::use_shortcuts() {
    Sandbox& s = sandbox_;
    Keys& keys = s.shell.keys;
    // During a drag the keys that edit would pull the ground from under it.
    const bool dragging = s.view.captured() && s.view.pointer().held != Button::none;
    if (keys.pressed("Space") || keys.pressed("Pause"))
        s.set_running(!s.running());
    if (!keys.any() || dragging)
        return;
    if (keys.pressed("Ctrl+Z", true))
        s.undo();
    if (keys.pressed("Ctrl+Shift+Z", true) || keys.pressed("Ctrl+Y", true))
        s.redo();
    for (const std::vector<Action>& actions : {file_actions(), edit_actions()})
        for (const Action& action : actions)
            for (const char* shortcut : action.shortcuts)
                if (action.enabled && keys.pressed(shortcut))
                    action.act();
    for (const ToolFeature& tool : s.features.tools)
        if (keys.pressed(tool.shortcut))
            s.choose_tool(tool.name);
    if (keys.pressed(".", true))
        s.step();
    if (keys.pressed(",", true))
        s.step_back();
    if (keys.pressed("Ctrl+R"))
        s.reset();
    if (keys.pressed("Shift+F"))
        toggle_following(s);
    if (keys.pressed("F5") || (s.presenting && keys.pressed("Escape")))
        s.presenting = !s.presenting;
    if (keys.pressed("Escape")) {
        if (s.tool() == s.features.tools.front().name)
            s.selection.clear();
        s.choose_tool(s.features.tools.front().name);
    }
}

std::vector<Mode::Control> SandboxMode::controls() const {
    std::vector<Control> rows{{"On a body", "Click", "Select; Shift adds"},
                              {"On a body", "Left drag", "Pull and throw; paused, move"},
                              {"On a body", "Middle drag", "Move in depth"},
                              {"On a body", "Right drag", "Resize"},
                              {"On a body", "Right click", "Menu"},
                              {"On a body", "Shift+drag", "Select in a box"},
                              {"On a body", "Shift+F", "Follow it with the camera"}};
    for (const ToolFeature& tool : sandbox_.features.tools)
        if (!tool.shortcut.empty())
            rows.push_back({"Tools", tool.shortcut, tool.name});
    rows.insert(rows.end(), {{"Tools", "Escape", "Cancel, or back to Select"},
                             {"Time", "Space", "Play or pause"},
                             {"Time", "Full stop", "One step forward"},
                             {"Time", "Comma", "One step back"},
                             {"Time", "Ctrl+R", "Back to the start"},
                             {"Editing", "Ctrl+Z", "Undo; with Shift, redo"},
                             {"Editing", "Ctrl+C  V  X", "Copy, paste, cut"},
                             {"Editing", "Ctrl+D", "Duplicate"},
                             {"Editing", "Delete", "Delete"},
                             {"Editing", "Ctrl+A", "Select all"},
                             {"Window", "P", "Presets"},
                             {"Window", "L", "Lessons"},
                             {"Window", "F5", "Present"},
                             {"Window", "Ctrl+N", "New scene"},
                             {"Window", "Ctrl+S", "Save; with Shift, save as"},
                             {"Window", "F12", "Save a picture"}});
    rows.insert(rows.end(), sandbox_.features.controls.begin(), sandbox_.features.controls.end());
    return rows;
}

} // namespace carom::inline sandbox
