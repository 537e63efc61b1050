#include "scenes/document/words.h"
#include "scenes/format/toml_layout.h"
#include "scenes/format/toml_tree.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {

struct TomlAccess {
    static const toml::node& node(const TomlValue& value) { return *static_cast<const toml::node*>(value.node_); }
    static const toml::table& table(const TomlValue& value) { return *node(value).as_table(); }

    static std::string place(const TomlValue& value, const toml::source_region& region) {
        const std::string& name = value.file_->name_;
        if (name.empty())
            return {};
        if (region.path || !region.begin)
            return fmt::format("{} ({})", name, region.path ? printable(*region.path) : "--set");
        return fmt::format("{}:{}:{}", name, region.begin.line, region.begin.column);
    }
};

namespace {

constexpr int max_key_depth = 64;

[[noreturn]] void fail_at(const std::string& place, std::string_view cause) {
    throw Error{place.empty() ? std::string{cause} : fmt::format("{}: {}", place, cause)};
}

/// The parser limits the nesting of values, but not of dotted keys, and its tables are freed recursively.
void check_key_depth(std::string_view text) {
    int dots = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'') {
            at = end_of_string(text, at);
        } else if (c == '#') {
            at = std::min(text.find('\n', at), text.size()) - 1;
        } else if (c == '\n' || c == ',' || c == '=') {
            dots = 0;
        } else if (c == '.' && ++dots > max_key_depth) {
            const auto line = static_cast<toml::source_index>(1 + std::count(text.begin(), text.begin() + at, '\n'));
            throw toml::parse_error{"a key is nested more than 64 deep", toml::source_position{line, 1}};
        }
    }
}

/// The parser's words, with advice for the slips that people make most.
std::string explain(const toml::parse_error& error, std::string_view text) {
    std::string cause = printable(error.description());
    if (const auto colon = cause.find(": "); cause.starts_with("Error while parsing") && colon != std::string::npos)
        cause.erase(0, colon + 2);
    for (auto line = error.source().begin.line; line > 1; --line)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    text = text.substr(0, text.find('\n'));
    const auto holds = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
    if (holds("\\") && holds("\""))
        return cause + "; write a path with forward slashes, or in 'single quotes'";
    if (holds("“") || holds("”") || holds("‘") || holds("’"))
        return cause + "; use straight quotes, not curly ones";
    if (holds("−") || holds("–"))
        return cause + "; use a plain - for minus";
    if (cause.find("saw ','") != std::string::npos)
        return cause + "; write decimals with a point, and lists in [brackets]";
    if (cause.find("could not determine value type") != std::string::npos || cause.starts_with("expected '"))
        return cause + "; text needs \"quotes\", and a number a digit on each side of its point";
    return cause;
}

} // namespace

toml::table parse_toml(std::string_view text, std::string_view source) {
    check_key_depth(text);
    return toml::parse(text, source);
}

TomlFile::TomlFile(std::string_view text, std::string name) : tree_{std::make_unique<Tree>()}, name_{std::move(name)} {
    try {
        tree_->root = parse_toml(text, {});
    } catch (const toml::parse_error& error) {
        fail_at(TomlAccess::place(root().value(), error.source()), explain(error, text));
    }
}

TomlFile::~TomlFile() = default;

TomlTable TomlFile::root() const {
    return TomlValue{*this, static_cast<const toml::node*>(&tree_->root), {}}.table();
}

void TomlFile::check_version(int newest) const {
    const auto version = root().find("version");
    if (version && version->integer(1, std::numeric_limits<int>::max()) > newest)
        version->fail(fmt::format("this file needs a newer Carom; this one reads up to version {}", newest));
}

double TomlValue::number() const {
    const toml::node& node = TomlAccess::node(*this);
    if (const auto* whole = node.as_integer())
        return static_cast<double>(whole->get());
    if (is_text() && file_->formula_value) {
        try {
            return file_->formula_value(text());
        } catch (const Error& error) {
            fail(fmt::format("in the formula {}, {}", cited(text()), error.what()));
        }
    }
    const auto* real = node.as_floating_point();
    if (!real)
        fail(is_text() ? "expected a number, without quotes" : "expected a number");
    if (!std::isfinite(real->get()))
        fail("expected a finite number");
    return real->get();
}

std::int64_t TomlValue::integer(std::int64_t lowest, std::int64_t highest) const {
    const auto whole = TomlAccess::node(*this).as_integer();
    const double real = number();
    if (whole || (real == std::floor(real) && std::abs(real) < 0x1p53)) {
        const std::int64_t value = whole ? whole->get() : static_cast<std::int64_t>(real);
        if (lowest <= value && value <= highest)
            return value;
    }
    fail(fmt::format("expected a whole number from {} to {}", lowest, highest));
}

bool TomlValue::flag() const {
    if (const auto* value = TomlAccess::node(*this).as_boolean())
        return value->get();
    fail("expected true or false");
}

const std::string& TomlValue::text() const {
    if (const auto* value = TomlAccess::node(*this).as_string())
        return value->get();
    fail("expected text in quotes");
}

Vec3 TomlValue::vector() const {
    const auto* array = TomlAccess::node(*this).as_array();
    if (!array || array->size() != 3)
        fail("expected three numbers, as [x, y, z]");
    const auto part = [&](std::size_t k) { return TomlValue{*file_, array->get(k), key_}.number(); };
    return Vec3{part(0), part(1), part(2)};
}

Aabb TomlValue::box() const {
    if (!is_list() || list().size() != 2)
        fail("expected two corners, as [[x, y, z], [x, y, z]]");
    return {list()[0].vector(), list()[1].vector()};
}

std::size_t TomlValue::choice(std::span<const std::string_view> words) const {
    const std::string& word = text();
    try {
        return choose_word(words, word);
    } catch (const Error& error) {
        fail(error.what());
    }
}

std::vector<TomlValue> TomlValue::list() const {
    const auto* array = TomlAccess::node(*this).as_array();
    if (!array)
        fail("expected a list in [brackets]");
    std::vector<TomlValue> items;
    items.reserve(array->size());
    for (const toml::node& item : *array)
        items.push_back({*file_, &item, key_});
    return items;
}

std::vector<TomlValue> TomlValue::list(std::size_t fewest, std::size_t most) const {
    std::vector<TomlValue> items = list();
    if (items.size() < fewest || items.size() > most)
        fail(fewest == most ? fmt::format("expected a list of {}", most)
                            : fmt::format("expected a list of {} to {}", fewest, most));
    return items;
}

TomlTable TomlValue::table() const {
    if (!is_table())
        fail(fmt::format("expected a table, such as [{}] or {{ key = value }}", printable(key_)));
    return TomlTable{*this};
}

bool TomlValue::is_text() const {
    return TomlAccess::node(*this).is_string();
}

bool TomlValue::is_list() const {
    return TomlAccess::node(*this).is_array();
}

bool TomlValue::is_table() const {
    return TomlAccess::node(*this).is_table();
}

int TomlValue::line() const {
    return static_cast<int>(TomlAccess::node(*this).source().begin.line);
}

int TomlValue::end_line() const {
    return static_cast<int>(TomlAccess::node(*this).source().end.line);
}

std::string TomlValue::place() const {
    return TomlAccess::place(*this, TomlAccess::node(*this).source());
}

void TomlValue::fail(std::string_view cause) const {
    fail_at(place(), key_.empty() ? std::string{cause} : fmt::format("{}: {}", printable(key_), cause));
}

void TomlTable::allow(std::span<const std::string_view> keys) const {
    for (const auto& [key, node] : TomlAccess::table(value_))
        if (std::find(keys.begin(), keys.end(), key.str()) == keys.end())
            fail_at(TomlAccess::place(value_, key.source().begin ? key.source() : node.source()),
                    fmt::format("unknown key {}; did you mean '{}'?", cited(key.str()), nearest_word(key.str(), keys)));
}

std::optional<TomlValue> TomlTable::find(std::string_view key) const {
    const toml::table& table = TomlAccess::table(value_);
    const auto found = table.find(key);
    if (found == table.end())
        return std::nullopt;
    return TomlValue{*value_.file_, &found->second, found->first.str()};
}

TomlValue TomlTable::at(std::string_view key) const {
    if (const auto value = find(key))
        return *value;
    value_.fail(fmt::format("'{}' is missing", key));
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
    std::vector<TomlTable> tables;
    if (const auto value = find(key)) {
        if (!value->is_list())
            value->fail(fmt::format("expected a list of tables: write [[{}]], with two brackets", key));
        for (const TomlValue& item : value->list())
            tables.push_back(item.table());
    }
    return tables;
}

std::vector<std::string_view> TomlTable::keys() const {
    std::vector<std::string_view> keys;
    for (const auto& [key, node] : TomlAccess::table(value_))
        keys.push_back(key.str());
    return keys;
}

void TomlTable::read(std::string_view key, double& variable) const {
    if (const auto value = find(key))
        variable = value->number();
}

void TomlTable::read(std::string_view key, bool& variable) const {
    if (const auto value = find(key))
        variable = value->flag();
}

void TomlTable::read(std::string_view key, std::string& variable) const {
    if (const auto value = find(key))
        variable = value->text();
}

void TomlTable::read(std::string_view key, Vec3& variable) const {
    if (const auto value = find(key))
        variable = value->vector();
}

void TomlTable::read(std::string_view key, std::vector<std::string>& variable) const {
    if (const auto value = find(key)) {
        variable.clear();
        for (const TomlValue& item : value->list())
            variable.push_back(item.text());
    }
}

void TomlTable::fail(std::string_view key, std::string_view cause) const {
    if (const auto value = find(key))
        value->fail(cause);
    value_.fail(fmt::format("{}: {}", key, cause));
}

} // namespace carom::inline scenes
