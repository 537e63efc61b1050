#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace carom::inline app {

/// One window's spare copy of its unsaved work. The window holds a lock beside it for as long as it lives, so a copy
/// whose lock is free was left by a crash. The copy goes when this object does.
class AutosaveFile {
public:
    struct Origin {
        std::string source;                  ///< What the work was opened from.
        std::optional<std::uint64_t> digest; ///< Of that file as the window knew it; absent if Save may not write it.
    };

    /// Claims a new name in `folder`, which starts with `kind`. Throws Error.
    AutosaveFile(const std::string& folder, const std::string& kind);
    /// Takes over such a copy that a crash has left in `folder`, if there is one.
    static std::optional<AutosaveFile> find_abandoned(const std::string& folder, const std::string& kind);
    AutosaveFile(AutosaveFile&& other) noexcept;
    ~AutosaveFile();

    /// A scene file.
    std::string path() const { return stem_ + ".toml"; }
    void write(const std::string& bytes, const Origin& origin) const;
    Origin origin() const;
    void clear() const;
    /// Whether the copy is to outlive this object, and so be offered again.
    void keep(bool kept) { kept_ = kept; }

private:
    AutosaveFile(std::string stem, int lock) : stem_(std::move(stem)), lock_(lock) {}

    std::string stem_;
    int lock_ = -1; ///< A descriptor of the lock file, which also holds the origin.
    bool kept_ = false;
};

} // namespace carom::inline app
