#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace carom::inline app {

struct FileRequest {
    enum class Kind {
        open,      ///< One file.
        open_many, ///< Files, or a folder.
        save,      ///< A name to write to. The browser asks before it gives one that exists.
        folder
    };

    std::string title;
    Kind kind = Kind::open;
    /// In lower case, with the dot; empty shows every file. Saving adds the first to a name that has none of them.
    std::vector<std::string> extensions;
    std::string name; ///< Suggested when saving.
    /// Not called if the user cancels. If it throws Error, the browser stays open and shows the message.
    std::function<void(const std::vector<std::string>& paths)> chosen;
    std::string own_file; ///< The one input that this may replace.
};

/// The dialog in which the user picks files.
class FileBrowser {
public:
    void open(FileRequest request);
    bool is_open() const { return request_.has_value(); }
    void draw();

    /// Where the browser opens; it follows the user.
    std::string folder;
    /// The files that what is open was read from. Nothing may be saved over them.
    std::function<std::vector<std::string>()> inputs;

private:
    struct Entry {
        std::string name;
        bool is_folder = false;
        bool selected = false;
    };

    void enter(const std::string& path);
    void draw_places();
    void draw_entries();
    void draw_footer();
    void click(std::size_t index);
    std::vector<std::string> chosen_paths() const;
    bool would_replace_input(const std::string& path) const;
    void accept();

    std::optional<FileRequest> request_;
    std::vector<Entry> entries_;
    std::size_t anchor_ = 0; ///< Where a range chosen with Shift starts.
    std::string name_;
    std::string problem_;
    std::string to_replace_; ///< The existing file that the user has been warned about.
    bool focus_name_ = false;
};

} // namespace carom::inline app
