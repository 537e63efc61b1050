#include "app/shell/file_browser.h"

#include "app/shell/watched_file.h"
#include "app/ui/dialog.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <carom/error.h>

#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>

namespace carom::inline app {
namespace {

using Kind = FileRequest::Kind;

std::string home_folder() {
    const char* home = std::getenv("HOME");
    return home != nullptr ? home : "/";
}

bool has_extension(const std::string& name, const std::vector<std::string>& extensions) {
    const std::string lower = lowercase(name);
    return extensions.empty() || std::any_of(extensions.begin(), extensions.end(),
                                             [&](const std::string& ending) { return lower.ends_with(ending); });
}

} // namespace

void FileBrowser::open(FileRequest request) {
    request_ = std::move(request);
    enter(is_folder(folder) ? folder : absolute_path("."));
    name_ = request_->name;
}

void FileBrowser::enter(const std::string& path) {
    problem_ = to_replace_ = "";
    focus_name_ = true;
    try {
        const std::vector<std::string> paths = list_folder(path);
        folder = absolute_path(path);
        entries_.clear();
        anchor_ = 0;
        for (const std::string& item : paths) {
            const Entry entry{file_name(item), is_folder(item)};
            const bool wanted = request_->kind != Kind::folder && has_extension(entry.name, request_->extensions);
            if (!entry.name.starts_with('.') && (entry.is_folder || wanted))
                entries_.push_back(entry);
        }
        std::stable_partition(entries_.begin(), entries_.end(), [](const Entry& entry) { return entry.is_folder; });
    } catch (const Error& error) {
        problem_ = error.what();
    }
}

void FileBrowser::draw() {
    if (!request_)
        return;
    const ui::Dialog dialog("files", request_->title, {720, 500});
    draw_places();
    draw_entries();
    if (request_)
        draw_footer();
    if (dialog.dismissed())
        request_.reset();
}

void FileBrowser::draw_places() {
    if (ui::icon_button("Parent folder", ui::icon::up, {}, false, 26))
        enter(folder + "/..");
    ImGui::SameLine();
    if (ui::icon_button("Home folder", ui::icon::home, {}, false, 26))
        enter(home_folder());
    ImGui::SameLine();
    if (ui::icon_button("Working folder", ui::icon::console, {}, false, 26))
        enter(".");
    ImGui::SameLine(0, 10);
    ui::label(ui::elided(printable(folder), ui::room().x), ui::colour::muted);
}

void FileBrowser::draw_entries() {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ui::colour::bar);
    ImGui::BeginChild(("entries of " + folder).c_str(), {0, -66}, true);
    ImGui::PopStyleColor();
    std::optional<std::size_t> clicked;
    bool opened = false;
    ui::for_visible_rows(static_cast<int>(entries_.size()), [&](int i) {
        const Entry& entry = entries_[i];
        ui::list_row(printable(entry.name), entry.selected, entry.is_folder ? ui::icon::folder : ui::icon::file,
                     entry.is_folder ? ui::colour::warning : ui::colour::muted);
        if (ImGui::IsItemClicked()) {
            clicked = i;
            opened = ImGui::IsMouseDoubleClicked(0);
        }
    });
    if (entries_.empty())
        ui::note("Nothing here is of a kind that fits.");
    ImGui::EndChild();
    if (!clicked)
        return;
    click(*clicked);
    if (opened && entries_[*clicked].is_folder)
        enter(folder + "/" + entries_[*clicked].name);
    else if (opened)
        accept();
}

void FileBrowser::click(std::size_t index) {
    const bool many = request_->kind == Kind::open_many;
    const bool range = many && ImGui::GetIO().KeyShift, toggle = many && ImGui::GetIO().KeyCtrl;
    if (!range)
        anchor_ = index;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const bool spanned = i >= std::min(anchor_, index) && i <= std::max(anchor_, index);
        entries_[i].selected = toggle ? entries_[i].selected != spanned : spanned;
    }
    if (request_->kind != Kind::save)
        name_.clear();
    else if (!entries_[index].is_folder)
        name_ = entries_[index].name;
    problem_ = to_replace_ = "";
}

std::vector<std::string> FileBrowser::chosen_paths() const {
    if (const std::string typed(trim(name_)); !typed.empty())
        return {typed.starts_with("~/") ? home_folder() + typed.substr(1) : resolve_path(folder, typed)};
    std::vector<std::string> paths;
    for (const Entry& entry : entries_)
        if (entry.selected)
            paths.push_back(resolve_path(folder, entry.name));
    if (paths.empty() && (request_->kind == Kind::folder || request_->kind == Kind::open_many))
        paths.push_back(folder);
    return paths;
}

void FileBrowser::draw_footer() {
    const bool saving = request_->kind == Kind::save;
    ImGui::Spacing();
    if (std::exchange(focus_name_, false)) {
        ImGui::SetWindowFocus(); // ImGui 1.90 gives the keyboard only within the window that has the focus.
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-212);
    if (ImGui::InputTextWithHint("##name", "Type a name or a path", &name_, ImGuiInputTextFlags_AutoSelectAll))
        problem_ = to_replace_ = "";
    ui::mark("File name");
    ImGui::SameLine();
    const char* verb = !to_replace_.empty()             ? "Replace##files"
                       : saving                         ? "Save##files"
                       : request_->kind == Kind::folder ? "Choose##files"
                                                        : "Open##files";
    const bool accepted = ui::button(verb, ui::icon::none, ui::Look::primary, 100) ||
                          (ui::enter_pressed() && !ImGui::IsWindowAppearing());
    ImGui::SameLine();
    const bool cancelled = ui::button("Cancel##files", ui::icon::none, ui::Look::plain, 100);
    if (!problem_.empty())
        ui::label(ui::elided(problem_, ui::room().x), ui::colour::warning);
    else if (request_->kind == Kind::open_many)
        ui::label("Ctrl and Shift choose several files. With none chosen, Open takes the whole folder.",
                  ui::colour::muted, ui::Font::small);
    if (cancelled)
        request_.reset();
    else if (accepted)
        accept();
}

bool FileBrowser::would_replace_input(const std::string& path) const {
    return inputs && !same_file(path, request_->own_file) &&
           std::ranges::any_of(inputs(), [&](const std::string& input) { return same_file(path, input); });
}

void FileBrowser::accept() {
    std::vector<std::string> paths = chosen_paths();
    focus_name_ = true;
    if (paths.empty())
        return;
    const Kind kind = request_->kind;
    std::string& path = paths.front();
    if (is_folder(path) && (kind == Kind::open || kind == Kind::save)) {
        name_ = request_->name;
        return enter(path);
    }
    if (kind == Kind::save && !has_extension(path, request_->extensions))
        path += request_->extensions.front();
    if (kind == Kind::save && would_replace_input(path)) {
        problem_ = "What is open was read from " + cited(file_name(path)) + ". Choose another name.";
        return;
    }
    if (kind == Kind::save && path_exists(path) && std::exchange(to_replace_, path) != path) {
        problem_ = cited(file_name(path)) + " exists. Replace it?";
        return;
    }
    if (!path_exists(kind == Kind::save || kind == Kind::folder ? parent_folder(path) : path)) {
        problem_ = "There is no " + cited(kind == Kind::save ? parent_folder(path) : path) + ".";
        return;
    }
    if (!is_folder(path))
        folder = parent_folder(path);
    // The callback may open the browser again.
    const FileRequest request = *std::exchange(request_, std::nullopt);
    try {
        request.chosen(paths);
    } catch (const Error& error) {
        request_ = request;
        problem_ = error.what();
    }
}

} // namespace carom::inline app
