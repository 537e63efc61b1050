#pragma once

#include "scenes/format/alignment.h"
#include "scenes/format/toml_layout.h"

namespace carom::inline scenes {

/// Collects changes to the text of a TOML document, and sees to its commas, lines and comments.
class TomlSplices {
public:
    /// `text` ends with `line_end`, and must outlive this.
    TomlSplices(std::string_view text, std::string_view line_end) : text_{text}, line_end_{line_end} {}

    std::string_view text_of(const TomlNode& value) const { return text_.substr(value.begin, value.end - value.begin); }

    void replace(const TomlNode& value, std::string text);
    /// A key of a section, with its value, or a section with all that lies in it. A comment beside a key stays, and so
    /// do the comments above a header, which may be meant for more than that section.
    void remove(const TomlNode& node);
    /// Gives the key of a section another name and value in its place. The key must not be dotted.
    void rewrite(const TomlNode& entry, const std::string& key, std::string value);
    /// `line` is "key = value". The table is a section or is dotted.
    void add_line(const TomlNode& table, const std::string& line);
    /// Whole sections go after `node` and all that lies in it. Of those that meet at one place, the deepest come first.
    void add_sections_after(const TomlNode& node, std::string sections, int depth);
    void add_sections_before(const TomlNode& node, const std::string& sections, int depth);
    /// Makes the items of a list or inline table those of `origins`, where `fresh` gives the text of each new one.
    /// At least one must be kept.
    void rearrange(const TomlNode& container, const Origins& origins,
                   const std::function<std::string(std::size_t)>& fresh);

    std::string result();

private:
    struct Splice {
        std::size_t begin = 0, end = 0;
        std::string text;
        int rank = 0; ///< Orders insertions at one place.
    };

    std::size_t line_start(std::size_t at) const;
    std::size_t next_line(std::size_t at) const { return text_.find('\n', at) + 1; }
    /// The first character from `at` on that is no space.
    std::size_t past_spaces(std::size_t at) const { return text_.find_first_not_of(" \t\r", at); }
    /// What stands before `at` on its line, if that is only spaces.
    std::optional<std::string_view> indent_of(std::size_t at) const;
    bool has_own_lines(const TomlNode& item) const;
    void remove_lines(const TomlNode& item);
    void insert_item(const TomlNode& neighbour, bool before, const std::string& text, bool comma);

    std::string_view text_, line_end_;
    std::vector<Splice> splices_;
};

} // namespace carom::inline scenes
