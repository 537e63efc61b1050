#pragma once

#include "app/sandbox/files/picture_export.h"
#include "app/sandbox/files/scene_files.h"
#include "app/sandbox/gallery.h"
#include "app/sandbox/layout.h"

namespace carom::inline sandbox {

/// The sandbox as the window sees it: the order of a frame, the menus and the shortcuts.
class SandboxMode final : public Mode {
public:
    explicit SandboxMode(Shell& shell);

    Document& document() override { return files_; }
    void keep_up() override;
    void frame(Rect area) override;
    void file_menu() override;
    void menus() override;
    void event(const SDL_Event& event) override;
    bool busy() const override { return sandbox_.busy(); }
    std::vector<Control> controls() const override;

    Sandbox& sandbox() { return sandbox_; }
    /// Takes a new scene from elsewhere.
    void receive(const Scene& scene, const std::function<void()>& opened) { files_.create(scene, opened); }

private:
    /// Something that a menu and a key do alike. One with no name is a rule between a menu's groups.
    struct Action {
        std::string name;
        std::vector<const char*> shortcuts;
        std::function<void()> act;
        bool enabled = true;
    };

    std::vector<Action> file_actions();
    std::vector<Action> selection_actions();
    std::vector<Action> edit_actions();
    static void draw_menu(const std::vector<Action>& actions);
    void use_shortcuts();
    void context_menu();
    void set_status();

    Sandbox sandbox_;
    SceneFiles files_;
    PictureExport pictures_;
    Gallery gallery_;
    Layout layout_;
};

} // namespace carom::inline sandbox
