#pragma once

#include "app/shell/watched_file.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace carom::inline app {

class AutosaveFile;
class Shell;

/// What a mode has open, and its file. It loses nobody's work: it asks before it drops edits, never overwrites what
/// another program has written meanwhile, and keeps a spare copy against a crash.
class Document {
public:
    /// `kind` is "scene" or "assembly", for questions and for the spare copy's name.
    Document(Shell& shell, std::string kind) : shell_(shell), kind_(std::move(kind)) {}
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    virtual ~Document() = default;

    virtual std::string title() const = 0;
    /// The files and folders that it was read from.
    virtual std::vector<std::string> inputs() const = 0;
    /// Whether closing it now would lose work.
    bool modified() const { return recovered_ || edited(); }
    /// Where Save writes; empty if it must ask.
    const std::string& path() const { return file_.path(); }

    /// Reads files, folders or a preset in the background. If that fails, what is open stays.
    void open(const std::vector<std::string>& sources);
    /// Reads path() again.
    void reload();
    /// `then` runs once the file is written.
    void save(const std::function<void()>& then = {});
    void save_as(const std::function<void()>& then = {});
    /// Calls `then` if there is no unsaved work, and otherwise once the user has saved or discarded it.
    void after_saving(const std::function<void()>& then);

    /// Call every frame, whichever mode is showing. Follows the files on disk, and keeps the spare copy current.
    void keep_up();
    /// Whether a file has been written since keep_up() last looked.
    bool touched() const { return file_.touched() || linked_.touched(); }
    /// Asks about a spare copy that a crash has left, if there is one. `show` brings the mode into view.
    void offer_recovery(const std::function<void()>& show);

protected:
    struct Reading {
        enum class Purpose { open, reload, recover };

        Purpose purpose = Purpose::open;
        std::vector<std::string> sources;
        std::shared_ptr<AutosaveFile> copy; ///< To recover.
        std::uint64_t revision = 0;         ///< Of what was open when it began.

        /// The scene file to read, and the path from which the files that it names are found.
        std::string file() const;
        std::string place() const;
    };
    /// Gets a file's content, and what to call if that is saved.
    using Composed = std::function<void(const std::string& bytes, const std::function<void()>& mark_saved)>;

    /// Starts a job called reading_job(), which ends in accept() and then opened().
    virtual void read(const Reading& reading) = 0;
    /// Makes what Save would write at `path`, now or in a later frame.
    virtual void compose(const std::string& path, const Composed& done) = 0;
    /// Whether it differs from what was opened or last saved.
    virtual bool edited() const = 0;
    /// Changes with each edit.
    virtual std::uint64_t revision() const = 0;
    /// Calls `then` once edited() shows every edit that the user has made.
    virtual void settle(const std::function<void()>& then) { then(); }
    /// The linked file has changed, and a reload would lose edits.
    virtual void linked_file_changed() {}
    virtual std::string suggested_stem() const { return title(); }

    std::string reading_job() const { return "Opening the " + kind_; }
    Reading reading_of(std::vector<std::string> sources, Reading::Purpose purpose = Reading::Purpose::open) const;
    /// Calls `adopt`, unless that would lose edits which were made during the reading.
    void accept(const Reading& reading, const std::function<void()>& adopt);
    /// `digest` is that of reading.file(), if that is one which Save may write. `linked` is a file that it names.
    void opened(const Reading& reading, std::optional<std::uint64_t> digest, WatchedFile linked = {});
    Shell& shell() const { return shell_; }

private:
    void write(const std::string& path, bool overwrite, const std::function<void()>& then);
    void ask_about_conflict(const std::function<void()>& then);
    void follow_files();
    void autosave();

    Shell& shell_;
    std::string kind_;
    std::string source_; ///< What was opened or saved last: a path, a preset's name, or empty.
    WatchedFile file_, linked_;
    bool recovered_ = false; ///< And not saved since.

    std::shared_ptr<AutosaveFile> spare_;
    std::optional<std::uint64_t> spare_revision_; ///< Absent while there is no spare copy.
    std::uint64_t seen_revision_ = 0;
    double changed_at_ = 0, spared_at_ = 0; ///< s, on ImGui's clock.
};

} // namespace carom::inline app
