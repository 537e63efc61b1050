#pragma once

#include "app/sandbox/core/sandbox.h"
#include "app/shell/document.h"
#include "scenes/format/scene_file.h"

#include <set>

namespace carom::inline sandbox {

/// Where the sandbox's scene comes from and goes to.
class SceneFiles final : public Document {
public:
    explicit SceneFiles(Sandbox& sandbox);

    std::string title() const override;
    std::vector<std::string> inputs() const override;

    /// Asks about unsaved changes first.
    void create(const Scene& scene = blank_scene(), const std::function<void()>& then = {});
    /// A copy that starts from the present instant.
    void save_instant();
    void save_run();

private:
    struct Loaded;

    void read(const Reading& reading) override;
    void compose(const std::string& path, const Composed& done) override;
    bool edited() const override { return revision() != saved_revision_; }
    std::uint64_t revision() const override;
    void settle(const std::function<void()>& then) override;
    void linked_file_changed() override;
    std::string suggested_stem() const override;

    void ask_for_consent(const Reading& reading, const std::string& script);
    void adopt(const Reading& reading, const std::shared_ptr<Loaded>& loaded);
    void ask_for_name(const char* title, const std::string& ending, std::function<void(const std::string&)> chosen);
    SceneCamera present_camera() const;
    std::optional<SceneCamera> camera_to_save() const;

    Sandbox& sandbox_;
    std::shared_ptr<const SceneFile> original_ = std::make_shared<SceneFile>(); ///< As opened or last saved.
    std::uint64_t saved_revision_ = 0;
    std::optional<SceneCamera> saved_camera_; ///< What `original_` says,
    Camera saved_view_;                       ///< and the view then.
    std::string saved_followed_;
    std::set<std::string> allowed_scripts_; ///< Those outside their scene's folder that the user has agreed to.
};

} // namespace carom::inline sandbox
