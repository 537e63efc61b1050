#include "scenes/format/toml_editor.h"

#include "scenes/format/toml_reader.h"
#include "scenes/format/toml_splices.h"
#include "scenes/io/input_file.h"
#include "scenes/io/text.h"

#include <algorithm>
#include <set>

namespace carom::inline scenes {
namespace {

using Entry = TomlFields::Entry;
using Form = TomlNode::Form;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

bool any_kept(const Origins& origins) {
    return std::ranges::any_of(origins, [](const auto& origin) { return origin.has_value(); });
}

/// A value as the writer would spell it, so that 1.0 is 1 and 'a' is "a".
std::string respelled(std::string_view text, const TomlNode& node) {
    if (node.form == Form::list) {
        std::string items = "[";
        for (const TomlNode& item : node.children)
            items += respelled(text.substr(item.begin - node.begin, item.end - item.begin), item) + ',';
        return items;
    }
    if (text.front() == '{' || text == "true" || text == "false")
        return std::string{text};
    const TomlFile file{"value = " + std::string{text}, ""};
    const TomlValue value = file.root().at("value");
    return value.is_text() ? toml_text(value.text()) : toml_text(value.number());
}

/// Text keeps its single quotes where they can hold it.
std::string quoted_like(std::string_view old, std::string text) {
    if (old.starts_with('\'') && text.starts_with('"') && text.find_first_of("\\'") == std::string::npos)
        text.front() = text.back() = '\'';
    return text;
}

Origins origins_of(const Entry& before, const Entry& after) {
    if (!after.origins.empty())
        return after.origins;
    const auto texts = [](const Entry& entry) {
        std::vector<std::string> all;
        for (const TomlFields& table : entry.tables)
            all.push_back(table.find("name") ? table.find("name")->text : table.inline_table());
        return all;
    };
    return align(texts(before), texts(after),
                 [&](std::size_t a, std::size_t b) { return likeness(before.tables[a], after.tables[b]); });
}

/// Where a table is.
struct Place {
    std::string path;   ///< How a header names it, with a final dot.
    std::string prefix; ///< What a key of it begins with in its section.
    int depth = 0;

    Place inside(const TomlNode& table, const std::string& key) const {
        const std::string step = toml_key(key) + '.';
        return {path + step, table.form == Form::dotted ? prefix + step : "", depth + 1};
    }
    std::string header(bool listed) const {
        const std::string name = path.substr(0, path.size() - 1);
        return listed ? "[[" + name + "]]" : "[" + name + "]";
    }
};

class Editor {
public:
    Editor(TomlSplices& splices, const TomlSpellings& spellings) : splices_{splices}, spellings_{spellings} {}

    void revise_table(const TomlNode& table, const TomlFields& before, const TomlFields& after, const Place& place) {
        std::vector<const TomlNode*> dropped;
        std::vector<Entry> added;
        for (const std::string_view key : changed_keys(table, before, after)) {
            const TomlNode* written = find(table, key);
            const Entry *was = before.find(key), *now = after.find(key);
            if (written && now && revise_entry(*written, was, *now, place.inside(*written, written->key)))
                continue;
            if (written)
                dropped.push_back(written);
            if (now && !now->usual)
                added.push_back(written || !was ? *now : without_repeats(*was, *now));
        }
        if (table.form == Form::inline_table)
            return rearrange_inline(table, dropped, added);
        for (const TomlNode* node : dropped) {
            const auto heir =
                std::ranges::find_if(added, [&](const Entry& entry) { return in_one_group(entry.key, node->key); });
            if (heir == added.end() || !node->is_inline() || table.form != Form::section) {
                splices_.remove(*node);
                continue;
            }
            splices_.rewrite(*node, toml_key(heir->key), heir->value());
            added.erase(heir);
        }
        add_entries(table, added, place);
    }

private:
    const TomlNode* find(const TomlNode& table, std::string_view key) const {
        for (const auto& [own, other] : spellings_.synonyms)
            if (own == key && !table.find(key))
                return table.find(other);
        return table.find(key);
    }

    bool in_one_group(std::string_view a, std::string_view b) const {
        return std::ranges::any_of(spellings_.groups, [&](const auto& group) {
            return std::ranges::count(group, a) > 0 && std::ranges::count(group, b) > 0;
        });
    }

    /// In the writer's order, and then those that it no longer has.
    std::vector<std::string_view> changed_keys(const TomlNode& table, const TomlFields& before,
                                               const TomlFields& after) const {
        std::set<std::string_view> changed;
        for (const Entry& now : after.entries()) {
            // A value that has stayed must still be written if the usual one has moved away from it.
            const Entry* was = before.find(now.key);
            if (!was || !was->same_value(now) || (was->usual && !now.usual && !find(table, now.key)))
                changed.insert(now.key);
        }
        for (const Entry& was : before.entries())
            if (!after.find(was.key))
                changed.insert(was.key);
        for (const auto& group : spellings_.groups)
            if (std::ranges::any_of(group, [&](std::string_view key) { return changed.contains(key); }))
                changed.insert(group.begin(), group.end());
        std::vector<std::string_view> keys;
        for (const Entry& now : after.entries())
            if (changed.erase(now.key) > 0)
                keys.push_back(now.key);
        keys.insert(keys.end(), changed.begin(), changed.end());
        return keys;
    }

    /// A table that the file has so far done without needs only the keys that have changed.
    static Entry without_repeats(const Entry& was, Entry now) {
        if (now.form == TomlFields::Form::table && was.form == now.form)
            for (Entry& entry : now.tables[0].entries())
                if (const Entry* old = was.tables[0].find(entry.key); old && !old->usual && old->same_value(entry))
                    entry.usual = true;
        return now;
    }

    /// False if it has to be written afresh.
    bool revise_entry(const TomlNode& written, const Entry* was, const Entry& now, const Place& place) {
        const bool alike = was && was->form == now.form;
        const bool is_list = written.form == Form::list || written.form == Form::sections;
        if (alike && now.form == TomlFields::Form::table && !is_list && written.form != Form::value)
            revise_table(written, was->tables[0], now.tables[0], place);
        else if (alike && now.form == TomlFields::Form::tables && is_list &&
                 was->tables.size() == written.children.size())
            revise_tables(written, *was, now, place);
        else if (written.is_inline() && now.form == TomlFields::Form::value)
            revise_value(written, now.text, !was || was->text.find('"') == std::string::npos);
        else if (written.is_inline())
            splices_.replace(written, now.value());
        else
            return false;
        return true;
    }

    bool is_formula_for(const TomlNode& written, const std::string& number) const {
        const std::string text{splices_.text_of(written)};
        if (!text.starts_with('"') && !text.starts_with('\''))
            return false;
        const auto formula = spellings_.formulas.find(TomlFile{"value = " + text, ""}.root().at("value").text());
        return formula != spellings_.formulas.end() && parse_number(number) == formula->second;
    }

    /// If it is `numeric`, the writer has given only numbers for it, whatever the file has.
    void revise_value(const TomlNode& written, const std::string& text, bool numeric) {
        if (numeric && is_formula_for(written, text))
            return;
        const std::string line = text + '\n';
        const TomlNode wanted = value_layout(line);
        if (written.form != Form::list || wanted.form != Form::list)
            return splices_.replace(written, quoted_like(splices_.text_of(written), text));
        const auto item = [&](std::size_t k) {
            return text.substr(wanted.children[k].begin, wanted.children[k].end - wanted.children[k].begin);
        };
        std::vector<std::string> earlier, later;
        for (const TomlNode& node : written.children)
            earlier.push_back(respelled(splices_.text_of(node), node));
        for (std::size_t k = 0; k < wanted.children.size(); ++k)
            later.push_back(respelled(item(k), wanted.children[k]));
        Origins origins(later.size());
        if (earlier.size() == later.size())
            for (std::size_t k = 0; k < later.size(); ++k)
                origins[k] = k;
        else
            origins = align(earlier, later, [](std::size_t, std::size_t) { return 1; });
        if (!any_kept(origins))
            return splices_.replace(written, text);
        for (std::size_t k = 0; k < later.size(); ++k)
            if (origins[k] && earlier[*origins[k]] != later[k])
                revise_value(written.children[*origins[k]], item(k), numeric);
        splices_.rearrange(written, origins, item);
    }

    void revise_tables(const TomlNode& list, const Entry& was, const Entry& now, const Place& place) {
        const Origins origins = origins_of(was, now);
        const bool all_new = !any_kept(origins);
        if (list.form == Form::list && all_new)
            return splices_.replace(list, now.value());
        std::vector<bool> kept(list.children.size());
        const TomlNode* previous = nullptr;
        for (std::size_t index = 0; index < origins.size(); ++index) {
            const TomlFields& table = now.tables[index];
            if (const auto origin = origins[index]) {
                kept[*origin] = true;
                previous = &list.children[*origin];
                if (previous->form != Form::value)
                    revise_table(*previous, was.tables[*origin], table, place);
                else if (!changed_keys(*previous, was.tables[*origin], table).empty())
                    splices_.replace(*previous, table.inline_table());
            } else if (list.form == Form::sections && (previous || all_new)) {
                splices_.add_sections_after(previous ? *previous : list.children.back(),
                                            table.section(place.header(true)), place.depth);
            } else if (list.form == Form::sections) {
                splices_.add_sections_before(list.children.front(), table.section(place.header(true)), place.depth);
            }
        }
        if (list.form == Form::list)
            return splices_.rearrange(list, origins, [&](std::size_t k) { return now.tables[k].inline_table(); });
        for (std::size_t index = 0; index < kept.size(); ++index)
            if (!kept[index])
                splices_.remove(list.children[index]);
    }

    void rearrange_inline(const TomlNode& table, const std::vector<const TomlNode*>& dropped,
                          const std::vector<Entry>& added) {
        if (dropped.empty() && added.empty())
            return;
        Origins origins;
        for (std::size_t index = 0; index < table.children.size(); ++index)
            if (std::ranges::count(dropped, &table.children[index]) == 0)
                origins.emplace_back(index);
        const std::size_t kept = origins.size();
        if (kept == 0) {
            TomlFields fields;
            fields.entries() = added;
            return splices_.replace(table, fields.inline_table());
        }
        origins.resize(kept + added.size());
        splices_.rearrange(table, origins, [&](std::size_t k) {
            return toml_key(added[k - kept].key) + " = " + added[k - kept].value();
        });
    }

    void add_entries(const TomlNode& table, const std::vector<Entry>& added, const Place& place) {
        TomlFields under_new_header;
        for (const Entry& entry : added) {
            if (entry.has_header && table.form != Form::dotted)
                splices_.add_sections_after(table, entry.sections(place.path), place.depth + 1);
            else if (table.form == Form::implied)
                under_new_header.entries().push_back(entry);
            else
                splices_.add_line(table, place.prefix + toml_key(entry.key) + " = " + entry.value());
        }
        if (!under_new_header.empty())
            splices_.add_sections_before(table, under_new_header.section(place.header(false)), place.depth);
    }

    TomlSplices& splices_;
    const TomlSpellings& spellings_;
};

} // namespace

double likeness(const TomlFields& a, const TomlFields& b) {
    const auto written = [](const TomlFields& table) {
        return std::ranges::count(table.entries(), false, &Entry::usual);
    };
    const auto same = std::ranges::count_if(a.entries(), [&](const Entry& entry) {
        return !entry.usual && b.find(entry.key) && b.find(entry.key)->same_value(entry);
    });
    return static_cast<double>(same) / static_cast<double>(std::max({written(a), written(b), std::ptrdiff_t{1}}));
}

std::string revised_toml(std::string_view original, const TomlFields& before, const TomlFields& after,
                         const TomlSpellings& spellings) {
    const std::string_view mark = original.starts_with(byte_order_mark) ? byte_order_mark : "";
    std::string text{original.substr(mark.size())}, plain = text;
    std::erase(plain, '\r');
    if (std::string decoded = decode_text(std::string{original}); decoded != plain)
        text = std::move(decoded);
    const std::size_t first_end = text.find('\n');
    const std::string_view line_end =
        first_end != std::string::npos && first_end > 0 && text[first_end - 1] == '\r' ? "\r\n" : "\n";
    const bool open_ended = !text.ends_with('\n');
    if (open_ended)
        text += line_end;

    TomlSplices splices{text, line_end};
    Editor{splices, spellings}.revise_table(document_layout(text), before, after, {});
    std::string result = splices.result();
    if (result == text)
        return std::string{original};
    if (open_ended && result.ends_with(line_end))
        result.erase(result.size() - line_end.size());
    return std::string{mark} + result;
}

} // namespace carom::inline scenes
