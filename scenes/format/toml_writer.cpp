#include "scenes/format/toml_writer.h"

#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom {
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
    return !key.empty() && key.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") ==
                               std::string_view::npos;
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

TomlFields& TomlFields::add_text(std::string_view key, std::string text) {
    lines_.push_back((is_bare_key(key) ? std::string{key} : escaped(valid_utf8(key))) + " = " + std::move(text));
    return *this;
}

std::string TomlFields::section(std::string_view header) const {
    std::string out = header.empty() || empty() ? "" : fmt::format("\n{}\n", header);
    for (const std::string& line : lines_)
        out.append(line) += '\n';
    return out;
}

std::string TomlFields::inline_table() const {
    std::string out = "{";
    for (const std::string& line : lines_)
        out.append(out.size() > 1 ? ", " : " ") += line;
    return out + " }";
}

} // namespace carom
