#pragma once

#include <optional>
#include <string>

namespace carom {

/// One window's spare copy of its unsaved scene. The window holds a lock beside it for as long as it lives, so a copy
/// whose lock is free was left by a crash. The copy goes when this object does.
class AutosaveFile {
public:
    /// Claims a new name in `folder`. Throws Error.
    explicit AutosaveFile(const std::string& folder);
    /// Takes over a copy that a crash has left in `folder`, if there is one.
    static std::optional<AutosaveFile> find_abandoned(const std::string& folder);
    AutosaveFile(AutosaveFile&& other) noexcept;
    ~AutosaveFile();

    /// A scene file.
    std::string path() const { return stem_ + ".toml"; }
    /// `source` is what the scene was opened from.
    void write(const std::string& scene_text, const std::string& source) const;
    std::string source() const;
    void clear() const;
    /// Whether the copy is to outlive this object, and so be offered again.
    void keep(bool kept) { kept_ = kept; }

private:
    AutosaveFile(std::string stem, int lock) : stem_(std::move(stem)), lock_(lock) {}

    std::string stem_;
    int lock_ = -1; ///< A descriptor of the lock file, which also holds the source.
    bool kept_ = false;
};

} // namespace carom
