#include "scenes/format/toml_writer.h"

#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

constexpr std::size_t line_width = 100;

bool is_control(char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
}

std::string escaped(std::string_view text) {
    std::string out = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\')
            out += {'\\', c};
        else if (c == '\n')
            out += "\\n";
        else if (is_control(c))
            out += fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            out += c;
    }
    return out + '"';
}

bool suits_literal_lines(std::string_view text) {
    return text.find('\n') != std::string_view::npos && text.find("'''") == std::string_view::npos &&
           text.front() != '\n' && text.back() != '\'' &&
           std::none_of(text.begin(), text.end(), [](char c) { return is_control(c) && c != '\n' && c != '\t'; });
}

bool is_bare_key(std::string_view key) {
    return !key.empty() && std::ranges::all_of(key, [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
    });
}

} // namespace

std::string toml_text(double number) {
    std::string text = format_number(number);
    // Written as integers, these would lose their sign or overflow.
    const bool needs_point = (number == 0 && std::signbit(number)) || std::abs(number) >= 0x1p53;
    if (needs_point && text.find_first_of(".en") == std::string::npos)
        text += ".0";
    return text;
}

std::string toml_text(bool flag) {
    return flag ? "true" : "false";
}

std::string toml_text(std::string_view text) {
    const std::string valid = valid_utf8(text);
    return suits_literal_lines(valid) ? "'''\n" + valid + "'''" : escaped(valid);
}

std::string toml_text(const Vec3& v) {
    return fmt::format("[{}, {}, {}]", toml_text(v.x), toml_text(v.y), toml_text(v.z));
}

std::string toml_text(const Quat& q) {
    return fmt::format("[{}, {}, {}, {}]", toml_text(q.w), toml_text(q.x), toml_text(q.y), toml_text(q.z));
}

std::string toml_text(const Aabb& box) {
    return fmt::format("[{}, {}]", toml_text(box.min), toml_text(box.max));
}

std::string toml_text(const TomlFields& table) {
    return table.inline_table();
}

std::string toml_list(const std::vector<std::string>& items) {
    std::size_t width = 0;
    for (const std::string& item : items)
        width += item.size() + 2;
    std::string out = "[";
    for (const std::string& item : items)
        out += width > line_width ? "\n    " + item + "," : (out.size() > 1 ? ", " : "") + item;
    return out + (width > line_width ? "\n]" : "]");
}

std::string toml_key(std::string_view key) {
    return is_bare_key(key) ? std::string{key} : escaped(valid_utf8(key));
}

std::string TomlFields::Entry::value() const {
    return form == Form::value ? text : form == Form::table ? tables[0].inline_table() : toml_text(tables);
}

std::string TomlFields::Entry::sections(const std::string& path) const {
    std::string out;
    if (!has_header)
        return out;
    const std::string name = path + toml_key(key);
    const std::string header = form == Form::table ? "[" + name + "]" : "[[" + name + "]]";
    for (const TomlFields& table : tables)
        out += table.section(header);
    return out;
}

bool TomlFields::Entry::same_value(const Entry& other) const {
    const auto same_table = [](const TomlFields& a, const TomlFields& b) {
        return std::equal(
            a.entries().begin(), a.entries().end(), b.entries().begin(), b.entries().end(),
            [](const Entry& x, const Entry& y) { return x.key == y.key && x.usual == y.usual && x.same_value(y); });
    };
    return form == other.form && text == other.text && origins == other.origins &&
           std::equal(tables.begin(), tables.end(), other.tables.begin(), other.tables.end(), same_table);
}

TomlFields TomlFields::brief() {
    TomlFields fields;
    fields.brief_ = true;
    fields.entries_.reserve(6);
    return fields;
}

TomlFields& TomlFields::add_text(std::string_view key, std::string text) {
    entries_.push_back({.key = std::string{key}, .text = std::move(text)});
    return *this;
}

TomlFields& TomlFields::add(std::string_view key, TomlFields table) {
    entries_.push_back({.key = std::string{key}, .form = Form::table});
    entries_.back().tables.push_back(std::move(table));
    return *this;
}

TomlFields& TomlFields::add(std::string_view key, std::vector<TomlFields> tables) {
    entries_.push_back({.key = std::string{key}, .form = Form::tables, .tables = std::move(tables)});
    return *this;
}

TomlFields& TomlFields::add_section(std::string_view key, TomlFields table) {
    Entry& entry = add(key, std::move(table)).entries_.back();
    entry.has_header = true;
    entry.usual = entry.tables[0].empty();
    return *this;
}

TomlFields& TomlFields::add_sections(std::string_view key, std::vector<TomlFields> tables,
                                     std::vector<std::optional<std::size_t>> origins) {
    Entry& entry = add(key, std::move(tables)).entries_.back();
    entry.has_header = true;
    entry.usual = entry.tables.empty();
    entry.origins = std::move(origins);
    return *this;
}

void TomlFields::erase(std::string_view key) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.key == key; });
}

const TomlFields::Entry* TomlFields::find(std::string_view key) const {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    return found == entries_.end() ? nullptr : &*found;
}

bool TomlFields::empty() const {
    return std::ranges::all_of(entries_, &Entry::usual);
}

std::string TomlFields::section(std::string_view header) const {
    std::string out = header.empty() || empty() ? "" : fmt::format("\n{}\n", header);
    for (const Entry& entry : entries_)
        if (!entry.usual && !entry.has_header)
            out.append(toml_key(entry.key)).append(" = ").append(entry.value()) += '\n';
    const std::size_t brackets = header.find_first_not_of('[');
    const std::string path =
        header.empty() ? "" : std::string{header.substr(brackets, header.size() - 2 * brackets)} + '.';
    for (const Entry& entry : entries_)
        out += entry.sections(path);
    return out;
}

std::string TomlFields::inline_table() const {
    std::string out = "{";
    for (const Entry& entry : entries_)
        if (!entry.usual)
            out.append(out.size() > 1 ? ", " : " ").append(toml_key(entry.key)).append(" = ") += entry.value();
    return out + " }";
}

} // namespace carom::inline scenes
