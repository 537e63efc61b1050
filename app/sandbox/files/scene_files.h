#pragma once

#include "app/sandbox/sandbox.h"

namespace carom {

class AutosaveFile;

/// Where the sandbox's scene comes from and goes to. Nothing here asks about unsaved changes.
class SceneFiles {
public:
    explicit SceneFiles(Sandbox& sandbox);

    void create();
    /// Reads a file or a preset in the background. If that fails, the scene stays.
    void open(const std::string& source);
    /// `then` runs once the file is written.
    void save(const std::function<void()>& then = {});
    void save_as(const std::function<void()>& then = {});
    /// A copy that starts from the present instant.
    void save_instant();
    void save_run();

    std::string title() const;
    bool modified() const { return sandbox_.frame().history.revision != saved_revision_; }

    /// Call every frame. Keeps a spare copy of unsaved changes.
    void autosave();
    /// Asks about a spare copy that a crash has left, if there is one.
    void offer_recovery();

private:
    void adopt(std::shared_ptr<Simulation> simulation, const std::string& source, const std::function<void()>& then);
    void recover(const std::shared_ptr<AutosaveFile>& copy);
    void write(const std::string& path, const std::function<void()>& then);
    void ask_for_name(const char* title, const std::string& ending, std::function<void(const std::string&)> chosen);
    SceneCamera present_camera() const;

    Sandbox& sandbox_;
    std::string path_; ///< Where Save writes; empty for a preset, a recording or a new scene.
    /// Absent when the scene is nowhere on disk as it stands.
    std::optional<std::uint64_t> saved_revision_;

    std::shared_ptr<AutosaveFile> spare_;
    std::optional<std::uint64_t> spare_revision_; ///< Absent while there is no spare copy.
    std::uint64_t seen_revision_ = 0;
    double changed_at_ = 0, spared_at_ = 0; ///< s, on ImGui's clock.
};

} // namespace carom
