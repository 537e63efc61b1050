#include "app/shell/document.h"

#include "app/shell/autosave.h"
#include "app/shell/shell.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>
#include <imgui.h>

namespace carom::inline app {
namespace {

/// The spare copy is written once the user has paused this long, or has gone on for the longer time without a pause.
constexpr double quiet_time = 1.5, longest_unspared = 20;

std::string autosave_folder(const Shell& shell) {
    return shell.configuration_folder + "/autosave";
}

} // namespace

std::string Document::Reading::file() const {
    return copy ? copy->path() : sources.front();
}

std::string Document::Reading::place() const {
    return copy && copy->origin().digest ? copy->origin().source : file();
}

Document::Reading Document::reading_of(std::vector<std::string> sources, Reading::Purpose purpose) const {
    return {purpose, std::move(sources), nullptr, revision()};
}

void Document::open(const std::vector<std::string>& sources) {
    after_saving([this, sources] { read(reading_of(sources)); });
}

void Document::reload() {
    settle([this] {
        const auto again = [this] { read(reading_of({path()}, Reading::Purpose::reload)); };
        if (!modified())
            return again();
        shell_.messages.ask("Reload the file?", "Your changes to " + cited(file_name(path())) + " will be lost.",
                            {{"Reload", again}, {"Cancel", {}}});
    });
}

void Document::accept(const Reading& reading, const std::function<void()>& adopt) {
    settle([this, reading, adopt] {
        if (revision() == reading.revision || !modified())
            adopt();
        else if (reading.purpose == Reading::Purpose::reload)
            ask_about_conflict({});
        else
            after_saving(adopt);
    });
}

void Document::opened(const Reading& reading, std::optional<std::uint64_t> digest, WatchedFile linked) {
    source_ = reading.sources.size() == 1 ? reading.sources.front() : "";
    linked_ = std::move(linked);
    recovered_ = reading.copy != nullptr;
    if (recovered_) {
        digest = reading.copy->origin().digest;
        spare_ = reading.copy;
        spare_->keep(false);
        spare_revision_ = revision();
    }
    file_ = digest ? WatchedFile(absolute_path(source_), *digest) : WatchedFile();
    if (reading.purpose == Reading::Purpose::reload)
        shell_.messages.info("Reloaded " + printable(file_name(source_)));
    else if (path_exists(source_))
        shell_.preferences.add_recent(source_);
}

void Document::after_saving(const std::function<void()>& then) {
    settle([this, then] {
        if (!modified())
            return then();
        shell_.messages.ask("Save your changes?", "The changes to " + title() + " are lost unless you save them.",
                            {{"Save", [this, then] { save(then); }}, {"Discard", then}, {"Cancel", {}}});
    });
}

void Document::save(const std::function<void()>& then) {
    if (path().empty())
        save_as(then);
    else
        write(path(), false, then);
}

void Document::save_as(const std::function<void()>& then) {
    const auto chosen = [this, then](const std::vector<std::string>& paths) { write(paths[0], false, then); };
    shell_.files.open(
        {"Save the " + kind_, FileRequest::Kind::save, {".toml"}, suggested_stem() + ".toml", chosen, path()});
}

void Document::write(const std::string& path, bool overwrite, const std::function<void()>& then) {
    compose(path, [=, this](const std::string& bytes, const std::function<void()>& mark_saved) {
        if (!overwrite && same_file(path, file_.path()) && file_.differs())
            return modified() ? ask_about_conflict(then) : then ? then() : reload();
        write_file(path, bytes);
        mark_saved();
        source_ = absolute_path(path);
        file_ = WatchedFile(source_, WatchedFile::digest_of(bytes));
        recovered_ = false;
        shell_.preferences.add_recent(path);
        shell_.messages.info("Saved " + printable(file_name(path)));
        if (then)
            then();
    });
}

void Document::ask_about_conflict(const std::function<void()>& then) {
    file_.notice_change(); // So that this change is asked about only once.
    const auto theirs = [this, then] { then ? then() : read(reading_of({path()}, Reading::Purpose::reload)); };
    shell_.messages.ask_carefully(
        "The file has changed on disk",
        fmt::format("Another program has changed {}, and you have unsaved changes to it here. Save yours under another "
                    "name to keep both.",
                    cited(file_name(path()))),
        {{"Save as…", [this, then] { save_as(then); }},
         {"Overwrite it", [this, then] { write(path(), true, then); }},
         {then ? "Discard mine" : "Reload it", theirs},
         {"Cancel", {}}});
}

void Document::keep_up() {
    follow_files();
    autosave();
}

void Document::follow_files() {
    const bool occupied = shell_.messages.asking() || shell_.files.is_open() || shell_.jobs.running(reading_job()) ||
                          ImGui::IsAnyMouseDown() || (ImGui::GetIO().WantTextInput && modified());
    if (occupied)
        return;
    const bool own = file_.notice_change();
    if (!own && !linked_.notice_change())
        return;
    if (!modified() && !path().empty())
        return read(reading_of({path()}, Reading::Purpose::reload));
    if (own)
        return ask_about_conflict({});
    linked_.forget_content();
    linked_file_changed();
}

void Document::autosave() {
    const double now = ImGui::GetTime();
    const std::uint64_t present = revision();
    if (std::exchange(seen_revision_, present) != present)
        changed_at_ = now;
    const auto wanted = modified() ? std::optional(present) : std::nullopt;
    if (wanted == spare_revision_ || shell_.configuration_folder.empty()) {
        spared_at_ = now;
        return;
    }
    if (wanted && now - changed_at_ < quiet_time && now - spared_at_ < longest_unspared)
        return;
    spare_revision_ = wanted;
    if (!spare_)
        spare_ = std::make_shared<AutosaveFile>(autosave_folder(shell_), kind_);
    if (!wanted)
        return spare_->clear();
    const auto origin = path().empty() ? AutosaveFile::Origin{source_} : AutosaveFile::Origin{path(), file_.digest()};
    compose(path().empty() ? spare_->path() : path(),
            [this, spare = spare_, origin](const std::string& bytes, const std::function<void()>&) {
                if (spare == spare_ && spare_revision_)
                    spare->write(bytes, origin);
            });
}

void Document::offer_recovery(const std::function<void()>& show) {
    auto found = shell_.configuration_folder.empty() ? std::nullopt
                                                     : AutosaveFile::find_abandoned(autosave_folder(shell_), kind_);
    if (!found)
        return;
    // Until the user has decided, the copy must outlive this window too.
    const auto copy = std::make_shared<AutosaveFile>(std::move(*found));
    copy->keep(true);
    const std::string source = copy->origin().source;
    const auto recover = [this, copy, source, show] {
        show();
        after_saving([this, copy, source] { read({Reading::Purpose::recover, {source}, copy, revision()}); });
    };
    const auto discard = [this, copy, show] {
        copy->keep(false);
        offer_recovery(show);
    };
    shell_.messages.ask(fmt::format("Recover the unsaved {}?", kind_),
                        fmt::format("Carom stopped without saving the changes to {}.",
                                    source.empty() ? "a new " + kind_ : cited(file_name(source))),
                        {{"Recover", recover}, {"Discard", discard}, {"Ask later", {}}});
}

} // namespace carom::inline app
