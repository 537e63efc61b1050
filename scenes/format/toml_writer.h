#pragma once

#include <carom/math.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

class TomlFields;

// Values as TOML text. Numbers read back to the same bits, in any locale.

std::string toml_text(double number);
std::string toml_text(bool flag);
/// Text of several lines is written as such.
std::string toml_text(std::string_view text);
inline std::string toml_text(const char* text) {
    return toml_text(std::string_view{text});
}
template <std::integral Integer>
std::string toml_text(Integer number) {
    return std::to_string(number);
}
std::string toml_text(const Vec3& v);
std::string toml_text(const Quat& q);
std::string toml_text(const Aabb& box);
std::string toml_text(const TomlFields& table);

/// Items that are TOML text already, on one line if they fit.
std::string toml_list(const std::vector<std::string>& items);

template <class Item>
std::string toml_text(const std::vector<Item>& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Item& item : items)
        texts.push_back(toml_text(item));
    return toml_list(texts);
}

/// The keys of one table, in the order they are added.
class TomlFields {
public:
    /// `text` is TOML already.
    TomlFields& add_text(std::string_view key, std::string text);
    template <class Value>
    TomlFields& add(std::string_view key, const Value& value) {
        return add_text(key, toml_text(value));
    }
    /// Adds nothing if the value is absent.
    template <class Value>
    TomlFields& add(std::string_view key, const std::optional<Value>& value) {
        return value ? add(key, *value) : *this;
    }
    /// Adds nothing if the value is the usual one.
    template <class Value>
    TomlFields& add(std::string_view key, const Value& value, const Value& usual) {
        return value == usual ? *this : add(key, value);
    }

    void append(const TomlFields& more) { lines_.insert(lines_.end(), more.lines_.begin(), more.lines_.end()); }

    bool empty() const { return lines_.empty(); }
    /// A blank line, a header such as "[[body]]" and a key to a line. With no header, the keys alone.
    /// An empty table gives nothing.
    std::string section(std::string_view header = {}) const;
    /// "{ key = value, ... }"
    std::string inline_table() const;

private:
    std::vector<std::string> lines_;
};

} // namespace carom
