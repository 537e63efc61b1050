#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace carom::inline scenes {

/// Where a value or a table stands in the text of a TOML document. Places are counted in bytes.
struct TomlNode {
    enum class Form : std::uint8_t {
        value,        ///< Also an inline table with dotted keys, which is never taken apart.
        list,         ///< In [brackets].
        inline_table, ///< In {braces}.
        section,      ///< Under a header, or the top of the document.
        sections,     ///< All those under [[one header]].
        dotted,       ///< A table made by keys such as `label.text`.
        implied       ///< A table that only the headers of deeper ones mention.
    };

    Form form = Form::value;
    std::string key;            ///< In its table, without quotes.
    std::size_t start = 0;      ///< Of its whole key or its header; in a list, `begin`.
    std::size_t begin = 0;      ///< Of a value, a list or an inline table.
    std::size_t end = 0;        ///< Of these; for a section or a dotted table, of the line with its own last key.
    std::size_t past_comma = 0; ///< In a list or an inline table: past the comma that follows it, or else `end`.
    std::vector<TomlNode> children;

    bool is_inline() const { return form <= Form::inline_table; }
    const TomlNode* find(std::string_view name) const;
};

// These take text that the parser has accepted, with a line end after its last line.

TomlNode document_layout(std::string_view text);
TomlNode value_layout(std::string_view text);

/// The index of the last character of the string that opens at `start`. The text need not be valid.
std::size_t end_of_string(std::string_view text, std::size_t start);

} // namespace carom::inline scenes
