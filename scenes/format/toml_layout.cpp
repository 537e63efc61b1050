#include "scenes/format/toml_layout.h"

#include "scenes/format/toml_reader.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

using Form = TomlNode::Form;

class Scanner {
public:
    explicit Scanner(std::string_view text) : text_{text} {}

    TomlNode document() {
        TomlNode root{.form = Form::section};
        TomlNode* table = &root;
        for (skip_gaps(); at_ < text_.size(); skip_gaps()) {
            if (peek() == '[')
                table = &header(root);
            else
                key_line(*table);
        }
        return root;
    }

    TomlNode value() {
        TomlNode node{.start = at_, .begin = at_};
        if (peek() == '[' || peek() == '{')
            items(node);
        else if (peek() == '"' || peek() == '\'')
            at_ = end_of_string(text_, at_) + 1;
        else
            at_ = text_.find_last_not_of(" \t", text_.find_first_of(",]}#\r\n", at_ + 1) - 1) + 1;
        node.end = node.past_comma = at_;
        return node;
    }

private:
    char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
    void skip(std::string_view characters) { at_ = std::min(text_.find_first_not_of(characters, at_), text_.size()); }
    std::size_t skip_line() { return at_ = std::min(text_.find('\n', at_), text_.size() - 1) + 1; }
    void skip_gaps() {
        for (skip(" \t\r\n"); peek() == '#'; skip(" \t\r\n"))
            skip_line();
    }

    /// Reads "a.b.c", and the "=" or "]" that ends it.
    std::vector<std::string> key_path() {
        std::vector<std::string> path;
        do {
            skip(" \t");
            const std::size_t from = at_;
            const bool quoted = peek() == '"' || peek() == '\'';
            at_ = quoted ? end_of_string(text_, at_) + 1 : text_.find_first_of(" \t.=]", at_);
            const std::string written{text_.substr(from, at_ - from)};
            path.push_back(quoted ? TomlFile{"key = " + written, ""}.root().at("key").text() : written);
            skip(" \t");
        } while (text_.at(at_++) == '.');
        skip(" \t");
        return path;
    }

    void items(TomlNode& node) {
        const bool keyed = text_[at_++] == '{';
        bool dotted = false;
        for (skip_gaps(); peek() != ']' && peek() != '}'; skip_gaps()) {
            const std::size_t start = at_;
            const std::vector<std::string> path = keyed ? key_path() : std::vector<std::string>{""};
            dotted = dotted || path.size() > 1;
            TomlNode& item = node.children.emplace_back(value());
            item.key = path.back();
            item.start = start;
            skip_gaps();
            if (peek() == ',')
                item.past_comma = ++at_;
        }
        ++at_;
        node.form = dotted ? Form::value : keyed ? Form::inline_table : Form::list;
    }

    static TomlNode& child(TomlNode& table, const std::string& key, Form form, std::size_t start) {
        const auto found = std::ranges::find(table.children, key, &TomlNode::key);
        return found != table.children.end()
                   ? *found
                   : table.children.emplace_back(TomlNode{.form = form, .key = key, .start = start});
    }

    TomlNode& header(TomlNode& root) {
        const std::size_t start = at_;
        const bool listed = text_[at_ + 1] == '[';
        at_ += listed ? 2 : 1;
        const std::vector<std::string> path = key_path();
        TomlNode* table = &root;
        for (const std::string& key : path) {
            if (table->form == Form::sections)
                table = &table->children.back();
            table = &child(*table, key, Form::implied, start);
        }
        if (listed) {
            table->form = Form::sections;
            table = &table->children.emplace_back();
        }
        table->form = Form::section;
        table->start = start;
        table->end = skip_line();
        return *table;
    }

    void key_line(TomlNode& section) {
        const std::size_t start = at_;
        const std::vector<std::string> path = key_path();
        TomlNode entry = value();
        entry.key = path.back();
        entry.start = start;
        section.end = skip_line();
        TomlNode* table = &section;
        for (std::size_t k = 0; k + 1 < path.size(); ++k) {
            table = &child(*table, path[k], Form::dotted, start);
            table->end = section.end;
        }
        table->children.push_back(std::move(entry));
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace

const TomlNode* TomlNode::find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &TomlNode::key);
    return found == children.end() ? nullptr : &*found;
}

TomlNode document_layout(std::string_view text) {
    return Scanner{text}.document();
}

TomlNode value_layout(std::string_view text) {
    return Scanner{text}.value();
}

std::size_t end_of_string(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const bool triple = text.substr(start, 3) == std::string(3, quote);
    const std::string_view closing = text.substr(start, triple ? 3 : 1);
    for (std::size_t at = start + closing.size(); at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"')
            ++at;
        else if (text[at] == quote && text.substr(at, closing.size()) == closing)
            return triple ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
    }
    return text.size();
}

} // namespace carom::inline scenes
