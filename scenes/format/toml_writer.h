#pragma once

#include <carom/math.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom::inline scenes {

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

/// Bare if it can be.
std::string toml_key(std::string_view key);

/// The keys of one table, in the order they are added. A table with its sections is a whole document.
class TomlFields {
public:
    enum class Form : std::uint8_t { value, table, tables };

    struct Entry {
        std::string key;
        Form form = Form::value;
        std::string text;               ///< A value.
        std::vector<TomlFields> tables; ///< One table, or a list of them.
        bool has_header = false;        ///< The tables are sections, such as [key] or [[key]].
        bool usual = false;             ///< It is not written, since a reader takes this value when the key is missing.
        /// For revised_toml: which table of the earlier list each of these stands for. Empty leaves that to it.
        std::vector<std::optional<std::size_t>> origins;

        /// As it is written after "key = ".
        std::string value() const;
        /// Nothing unless it has a header. `path` is that of the table which holds it, with a final dot.
        std::string sections(const std::string& path) const;
        bool same_value(const Entry& other) const;
    };

    /// A table that is only to be written. It does not note usual values, which is quicker.
    static TomlFields brief();

    /// `text` is TOML already.
    TomlFields& add_text(std::string_view key, std::string text);
    template <class Value>
    TomlFields& add(std::string_view key, const Value& value) {
        return add_text(key, toml_text(value));
    }
    TomlFields& add(std::string_view key, TomlFields table);
    TomlFields& add(std::string_view key, std::vector<TomlFields> tables);
    /// Adds nothing if the value is absent.
    template <class Value>
    TomlFields& add(std::string_view key, const std::optional<Value>& value) {
        return value ? add(key, *value) : *this;
    }
    /// The usual value is not written.
    template <class Value>
    TomlFields& add(std::string_view key, const Value& value, const Value& usual) {
        if (!brief_ || value != usual)
            add(key, value).entries_.back().usual = value == usual;
        return *this;
    }
    /// As [key]. It is not written if it has nothing to write.
    TomlFields& add_section(std::string_view key, TomlFields table);
    /// As [[key]].
    TomlFields& add_sections(std::string_view key, std::vector<TomlFields> tables,
                             std::vector<std::optional<std::size_t>> origins = {});

    void append(const TomlFields& more) { entries_.insert(entries_.end(), more.entries_.begin(), more.entries_.end()); }
    void erase(std::string_view key);
    const Entry* find(std::string_view key) const;
    const std::vector<Entry>& entries() const { return entries_; }
    std::vector<Entry>& entries() { return entries_; }

    /// Whether there is nothing to write.
    bool empty() const;
    /// A blank line, a header such as "[[body]]", a key to a line, and then the table's own sections.
    /// An empty table gives nothing.
    std::string section(std::string_view header = {}) const;
    /// As a whole document.
    std::string text() const { return section(); }
    /// "{ key = value, ... }"
    std::string inline_table() const;

private:
    std::vector<Entry> entries_;
    bool brief_ = false;
};

} // namespace carom::inline scenes
