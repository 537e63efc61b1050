#include "scenes/format/toml_editor.h"
#include "scenes/format/toml_tree.h"
#include "scenes/io/input_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace carom::inline scenes {
namespace {

/// Keys that say one thing in two ways. Setting either takes the other away.
constexpr std::array<std::array<std::string_view, 2>, 2> alternatives{
    {{"mass", "density"}, {"rotation", "orientation"}}};

/// So many characters of an assignment stand in a message. It may hold a whole mesh.
constexpr std::size_t most_cited = 200;

struct Assignment {
    std::string source; ///< How messages name it.
    std::string value;

    /// A table with the one key "value". It is parsed for each use because copies of nodes lose their source.
    toml::table parsed() const {
        try {
            return parse_toml("value = " + value, source);
        } catch (const toml::parse_error&) {
            return toml::table{{"value", value}};
        }
    }
};

std::string_view first_step(std::string_view path) {
    return path.substr(0, path.find('.'));
}

void assign(toml::node& node, std::string_view path, const Assignment& assignment);

void assign_in_table(toml::table& table, std::string_view path, const Assignment& assignment) {
    const std::string_view key = first_step(path);
    if (key.size() < path.size()) {
        const std::string_view rest = path.substr(key.size() + 1);
        if (!table.contains(key) && (rest == "x" || rest == "y" || rest == "z"))
            throw Error{fmt::format("the file gives no {} to change a part of; set all three numbers", cited(key))};
        if (rest == "+")
            table.emplace<toml::array>(key);
        assign(table.emplace<toml::table>(key).first->second, rest, assignment);
        return;
    }
    for (const auto& [one, other] : alternatives)
        if (key == one || key == other)
            table.erase(key == one ? other : one);
    table.erase(key);
    table.insert(key, std::move(*assignment.parsed().get("value")));
}

/// The table whose name begins `path`. Names may hold dots, so the longest wins.
std::pair<toml::node*, std::size_t> named_item(toml::array& array, std::string_view path) {
    std::pair<toml::node*, std::size_t> best{nullptr, 0};
    for (toml::node& item : array) {
        const auto* name = item.is_table() ? item.as_table()->get_as<std::string>("name") : nullptr;
        if (name && name->get().size() >= best.second && path.starts_with(name->get() + "."))
            best = {&item, name->get().size()};
    }
    return best;
}

[[noreturn]] void fail_to_find(toml::array& array, std::string_view step) {
    std::vector<std::string_view> names;
    for (toml::node& item : array)
        if (const auto* name = item.is_table() ? item.as_table()->get_as<std::string>("name") : nullptr)
            names.push_back(name->get());
    if (std::find(names.begin(), names.end(), step) != names.end())
        throw Error{fmt::format("say which key of {} to set", cited(step))};
    throw Error{names.empty() ? fmt::format("{} is not a number from 1 to {}", cited(step), array.size())
                              : fmt::format("nothing is named {}; did you mean {}?", cited(step),
                                            cited(nearest_word(step, names)))};
}

void assign_in_list(toml::array& array, std::string_view path, const Assignment& assignment) {
    if (path == "+")
        return array.push_back(std::move(*assignment.parsed().get("value")));
    if (const auto [item, length] = named_item(array, path); item) {
        assign(*item, path.substr(length + 1), assignment);
        return;
    }
    const std::string_view step = first_step(path);
    std::int64_t first = 1, last = std::ssize(array);
    if (step != "*") {
        const bool axis = !array.is_array_of_tables() && (step == "x" || step == "y" || step == "z");
        const auto number = axis ? std::optional<std::int64_t>{step[0] - 'x' + 1} : parse_integer(step);
        if (!number || *number < first || *number > last)
            fail_to_find(array, step);
        first = last = *number;
    }
    for (std::int64_t index = first - 1; index < last; ++index) {
        if (step.size() < path.size())
            assign(array[static_cast<std::size_t>(index)], path.substr(step.size() + 1), assignment);
        else
            array.replace(array.cbegin() + index, std::move(*assignment.parsed().get("value")));
    }
}

void assign(toml::node& node, std::string_view path, const Assignment& assignment) {
    if (auto* table = node.as_table())
        assign_in_table(*table, path, assignment);
    else if (auto* array = node.as_array())
        assign_in_list(*array, path, assignment);
    else
        throw Error{fmt::format("a single value has no part {}", cited(path))};
}

TomlFields fields_of(const toml::table& table, bool top);

std::string text_of(const toml::node& node) {
    if (const auto* table = node.as_table())
        return fields_of(*table, false).inline_table();
    if (const auto* array = node.as_array()) {
        std::vector<std::string> items;
        for (const toml::node& item : *array)
            items.push_back(text_of(item));
        return toml_list(items);
    }
    if (node.is_string() || node.is_boolean())
        return node.is_string() ? toml_text(node.as_string()->get()) : toml_text(node.as_boolean()->get());
    return node.is_integer() ? toml_text(node.as_integer()->get()) : toml_text(node.value_or(0.0));
}

/// The keys of one assignment stay in the order in which they were given.
TomlFields fields_of(const toml::table& table, bool top) {
    std::vector<std::pair<std::string_view, const toml::node*>> entries;
    for (const auto& [key, node] : table)
        entries.emplace_back(key.str(), &node);
    std::ranges::stable_sort(entries, {}, [](const auto& entry) {
        return std::pair{entry.second->source().begin.line, entry.second->source().begin.column};
    });
    TomlFields fields;
    for (const auto& [key, node] : entries) {
        if (node->is_array_of_tables()) {
            std::vector<TomlFields> tables;
            for (const toml::node& item : *node->as_array())
                tables.push_back(fields_of(*item.as_table(), false));
            fields.add_sections(key, std::move(tables));
        } else if (const auto* inner = node->as_table()) {
            top ? fields.add_section(key, fields_of(*inner, false)) : fields.add(key, fields_of(*inner, false));
        } else {
            fields.add_text(key, text_of(*node));
        }
    }
    return fields;
}

} // namespace

TomlFields TomlFile::fields() const {
    return fields_of(tree_->root, true);
}

std::string with_overrides(const std::string& bytes, std::span<const std::string> assignments) {
    if (assignments.empty())
        return bytes;
    TomlFile file{decode_text(bytes), ""};
    const TomlFields before = file.fields();
    for (const std::string& assignment : assignments)
        file.set(assignment);
    return revised_toml(bytes, before, file.fields());
}

void TomlFile::set(const std::string& assignment) {
    const std::string source = "--set " + printable(shortened(assignment, most_cited)) +
                               (shortened(assignment, most_cited) == assignment ? "" : "...");
    const std::size_t equals = assignment.find('=');
    try {
        const std::string_view path = trim(std::string_view{assignment}.substr(0, equals));
        if (equals == std::string::npos || path.empty() || std::count(path.begin(), path.end(), '.') > 32)
            throw Error{"expected a key and a value, such as body.ball.restitution=0.8"};
        assign(tree_->root, path, {source, std::string{trim(std::string_view{assignment}.substr(equals + 1))}});
    } catch (const Error& error) {
        throw Error{fmt::format("{} ({}): {}", name_, source, error.what())};
    }
}

} // namespace carom::inline scenes
