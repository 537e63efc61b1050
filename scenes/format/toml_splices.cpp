#include "scenes/format/toml_splices.h"

#include <algorithm>
#include <tuple>

namespace carom::inline scenes {
namespace {

using Form = TomlNode::Form;

/// Sections rank after keys, which belong to the section before them.
constexpr int rank_of_sections = 100;

/// Where the last line of a table or of any table in it ends.
std::size_t extent(const TomlNode& node) {
    std::size_t end = node.end;
    for (const TomlNode& child : node.children)
        end = child.is_inline() ? end : std::max(end, extent(child));
    return end;
}

} // namespace

std::size_t TomlSplices::line_start(std::size_t at) const {
    return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
}

std::optional<std::string_view> TomlSplices::indent_of(std::size_t at) const {
    const std::size_t start = at == 0 ? 0 : text_.find_last_not_of(" \t", at - 1) + 1;
    return start == 0 || text_[start - 1] == '\n' ? std::optional{text_.substr(start, at - start)} : std::nullopt;
}

bool TomlSplices::has_own_lines(const TomlNode& item) const {
    const char following = text_[past_spaces(item.past_comma)];
    return indent_of(item.start) && (following == '\n' || following == '#');
}

void TomlSplices::replace(const TomlNode& value, std::string text) {
    splices_.push_back({value.begin, value.end, std::move(text)});
}

void TomlSplices::rewrite(const TomlNode& entry, const std::string& key, std::string value) {
    const std::size_t equals = text_.rfind('=', entry.begin);
    splices_.push_back({entry.start, text_.find_last_not_of(" \t", equals - 1) + 1, key});
    replace(entry, std::move(value));
}

void TomlSplices::remove_lines(const TomlNode& item) {
    if (const std::size_t rest = past_spaces(item.past_comma); text_[rest] == '#')
        splices_.push_back({item.start, rest});
    else
        splices_.push_back({line_start(item.start), rest + 1});
}

void TomlSplices::remove(const TomlNode& node) {
    if (node.is_inline())
        return remove_lines(node);
    if (node.form == Form::section) {
        const std::size_t start = line_start(node.start), above = start == 0 ? 0 : line_start(start - 1);
        splices_.push_back({text_[past_spaces(above)] == '\n' ? above : start, node.end});
    }
    for (const TomlNode& child : node.children)
        if (node.form != Form::section || !child.is_inline())
            remove(child);
}

void TomlSplices::add_line(const TomlNode& table, const std::string& line) {
    const std::size_t model = table.children.empty() ? table.start : table.children.front().start;
    splices_.push_back({table.end, table.end, std::string{indent_of(model).value_or("")} + line + '\n'});
}

void TomlSplices::add_sections_after(const TomlNode& node, std::string sections, int depth) {
    // Comments that follow at once belong to what is above them, unless they run on into the next header.
    std::size_t place = extent(node), past = place;
    while (past < text_.size() && text_[past_spaces(past)] == '#')
        past = next_line(past);
    if (past == text_.size() || text_[past_spaces(past)] == '\n')
        place = past;
    splices_.push_back({place, place, std::move(sections), rank_of_sections - depth});
}

void TomlSplices::add_sections_before(const TomlNode& node, const std::string& sections, int depth) {
    const std::size_t place = line_start(node.start);
    splices_.push_back({place, place, sections.substr(1) + '\n', rank_of_sections - depth});
}

void TomlSplices::insert_item(const TomlNode& neighbour, bool before, const std::string& text, bool comma) {
    const std::string item = comma ? text + ',' : text;
    if (has_own_lines(neighbour)) {
        const std::size_t place = before ? line_start(neighbour.start) : next_line(neighbour.past_comma);
        splices_.push_back({place, place, std::string{*indent_of(neighbour.start)} + item + '\n'});
    } else {
        const std::size_t place = before ? neighbour.start : neighbour.past_comma;
        splices_.push_back({place, place, before ? item + ' ' : ' ' + item});
    }
}

void TomlSplices::rearrange(const TomlNode& container, const Origins& origins,
                            const std::function<std::string(std::size_t)>& fresh) {
    const std::vector<TomlNode>& items = container.children;
    const bool trailing_comma = items.back().past_comma != items.back().end;
    const std::size_t first_kept =
        **std::ranges::find_if(origins, [](const auto& origin) { return origin.has_value(); });
    std::vector<bool> kept(items.size());
    const TomlNode* previous = nullptr;
    for (std::size_t index = 0; index < origins.size(); ++index) {
        const bool comma = trailing_comma || index + 1 < origins.size();
        if (!origins[index]) {
            insert_item(previous ? *previous : items[first_kept], !previous, fresh(index), comma);
            continue;
        }
        kept[*origins[index]] = true;
        previous = &items[*origins[index]];
        if (const bool has_comma = previous->past_comma != previous->end; comma != has_comma)
            splices_.push_back({previous->past_comma - (has_comma ? 1 : 0), previous->past_comma, comma ? "," : ""});
    }
    for (std::size_t index = 0; index < items.size(); ++index) {
        const TomlNode& item = items[index];
        if (kept[index])
            continue;
        if (has_own_lines(item))
            remove_lines(item);
        else if (index < first_kept)
            splices_.push_back({item.start, text_.find_first_not_of(" \t", item.past_comma)});
        else
            splices_.push_back({text_.find_last_not_of(" \t", item.start - 1) + 1, item.past_comma});
    }
}

std::string TomlSplices::result() {
    std::stable_sort(splices_.begin(), splices_.end(), [](const Splice& a, const Splice& b) {
        return std::tie(a.begin, a.end, a.rank) < std::tie(b.begin, b.end, b.rank);
    });
    std::string out;
    std::size_t copied = 0;
    for (const Splice& splice : splices_) {
        out += text_.substr(copied, std::max(copied, splice.begin) - copied);
        for (const char c : splice.text)
            c == '\n' ? out += line_end_ : out += c;
        copied = std::max(copied, splice.end);
    }
    return out += text_.substr(copied);
}

} // namespace carom::inline scenes
