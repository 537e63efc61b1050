#include "scenes/parts/formats/step_file.h"

#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace carom::inline parts {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_in_word(char c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '.' || c == '_';
}

/// The length of the "#12 =" that `text` starts with, or zero.
std::size_t label_length(std::string_view text) {
    if (!text.starts_with('#'))
        return 0;
    const std::size_t equals = text.find_first_not_of(" \t\n", text.find_first_not_of(digits, 1));
    return equals != text.npos && text[equals] == '=' ? equals + 1 : 0;
}

/// Cuts at the commas, or else after the closing brackets, that lie outside all brackets and strings.
std::vector<std::string_view> cut(std::string_view text, bool at_commas) {
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if ((in_string ^= text[at] == '\''))
            continue;
        depth += (text[at] == '(') - (text[at] == ')');
        if (depth == 0 && text[at] == (at_commas ? ',' : ')')) {
            pieces.push_back(text.substr(start, at + !at_commas - start));
            start = at + 1;
        }
    }
    if (at_commas && !text.empty())
        pieces.push_back(text.substr(start));
    return pieces;
}

std::string bytes_of_hex(std::string_view hex) {
    std::string bytes;
    for (unsigned char byte = 0; hex.size() >= 2; hex.remove_prefix(2)) {
        std::from_chars(hex.data(), hex.data() + 2, byte, 16);
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

} // namespace

StepId StepValue::id() const {
    return file_->records_[record_].id;
}

bool StepValue::is(std::string_view wanted) const {
    return as(wanted).type() == wanted;
}

StepValue StepValue::as(std::string_view wanted) const {
    if (text_.starts_with('('))
        for (const std::string_view part : cut(text_.substr(1), false))
            if (const StepValue value{*file_, record_, part}; value.type() == wanted)
                return value;
    return *this;
}

std::vector<StepValue> StepValue::list() const {
    check_sound();
    const std::size_t open = text_.find('(');
    if (open == text_.npos || !text_.ends_with(')'))
        fail("expected a list, but found " + cited(text_));
    std::vector<StepValue> members;
    for (const std::string_view member : cut(text_.substr(open + 1, text_.size() - open - 2), true))
        members.emplace_back(*file_, record_, member);
    return members;
}

StepValue StepValue::operator[](int place) const {
    const std::vector<StepValue> members = list();
    const std::size_t index = place < 0 ? members.size() + place : place;
    if (index >= members.size())
        fail("there are too few values in " + cited(text_));
    return members[index];
}

double StepValue::number() const {
    const std::optional<double> value = parse_number(text_.ends_with(')') ? (*this)[0].text_ : text_);
    if (!value)
        fail("expected a number, but found " + cited(text_));
    return *value;
}

std::string StepValue::string() const {
    if (text_.size() < 2 || !text_.starts_with('\''))
        return {};
    std::string result, encoding = "ISO-8859-1";
    for (std::string_view left = text_.substr(1, text_.size() - 2); !left.empty();) {
        std::size_t used = left.starts_with("''") || left.starts_with("\\\\") ? 2 : 1;
        if (left.starts_with("\\X2\\") || left.starts_with("\\X4\\")) {
            const std::string_view hex = left.substr(4, left.find('\\', 4) - 4);
            result += to_utf8(bytes_of_hex(hex), left[2] == '2' ? "UTF-16BE" : "UTF-32BE");
            used = hex.size() + 8;
        } else if (left.starts_with("\\X\\")) {
            result += to_utf8(bytes_of_hex(left.substr(3, 2)), "ISO-8859-1");
            used = 5;
        } else if (left.size() > 3 && left.starts_with("\\S\\")) {
            result += to_utf8(std::string{static_cast<char>(left[3] + 128)}, encoding);
            used = 4;
        } else if (left.size() > 3 && left.starts_with("\\P") && left[2] >= 'A' && left[2] <= 'I' && left[3] == '\\') {
            encoding.back() = static_cast<char>(left[2] - 'A' + '1');
            used = 4;
        } else {
            result += left[0];
        }
        left.remove_prefix(std::min(used, left.size()));
    }
    return result;
}

StepValue StepValue::entity() const {
    const std::optional<StepId> id = text_.starts_with('#') ? parse_integer(text_.substr(1)) : std::nullopt;
    if (!id)
        fail("expected a reference to an entity, but found " + cited(text_));
    const auto found = file_->by_id_.find(*id);
    if (found == file_->by_id_.end())
        fail(fmt::format("it refers to {}, which is missing", text_));
    return (*file_)[found->second];
}

std::vector<StepValue> StepValue::references() const {
    check_sound();
    std::vector<StepValue> entities;
    bool in_string = false;
    for (std::size_t at = 0; at < text_.size(); ++at)
        if (!(in_string ^= text_[at] == '\'') && text_[at] == '#')
            entities.push_back(
                StepValue{*file_, record_, text_.substr(at, text_.find_first_not_of(digits, at + 1) - at)}.entity());
    return entities;
}

void StepValue::check_sound() const {
    if (const char* damage = file_->records_[record_].damage)
        fail(damage);
}

void StepValue::fail(std::string_view cause) const {
    throw Error{fmt::format("{}:{}: {} is damaged or unsupported: {}", file_->name_, file_->records_[record_].line,
                            id() == 0 ? "the text" : fmt::format("entity #{}", id()), cause)};
}

StepFile::StepFile(std::string text, std::string name) : name_{std::move(name)} {
    if (std::string_view{text}.substr(0, 4096).find("ISO-10303-21") == text.npos)
        throw Error{name_ + ": this is not a STEP file: it does not start with 'ISO-10303-21'"};
    if (text.rfind("END-ISO-10303-21") == text.npos)
        throw Error{fmt::format("{}: line {}: the file ends without 'END-ISO-10303-21': it is truncated", name_,
                                1 + std::count(text.begin(), text.end() - 1, '\n'))};
    compact_.reserve(text.size());
    split(text);
}

StepValue StepFile::operator[](std::size_t record) const {
    return {*this, record, std::string_view{compact_}.substr(records_[record].start, records_[record].size)};
}

void StepFile::split(std::string_view text) {
    Record record;
    std::size_t line = 1;
    int depth = 0;
    bool in_string = false, after_blank = false;
    const auto end_record = [&] {
        record.damage = in_string ? "a string is not closed" : depth != 0 ? "its brackets do not match" : record.damage;
        add(record);
        record = {.start = compact_.size(), .line = line};
        depth = 0;
        in_string = false;
    };
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const std::size_t from = at;
        if (c == '\n') {
            // A stray apostrophe must not take the rest of the file for a string.
            if (in_string && label_length(text.substr(at + 1)) > 0 && trim(compact_).ends_with(';'))
                end_record();
        } else if (in_string || c == '\'') {
            in_string ^= c == '\'';
            compact_ += c == '\0' ? ' ' : c;
        } else if (c == '/' && text.substr(at, 2) == "/*") {
            at = std::min(text.find("*/", at + 2), text.size() - 2) + 1;
        } else if (const std::size_t length = label_length(text.substr(at))) {
            end_record();
            record.id = parse_integer(trim(text.substr(at + 1, length - 2))).value_or(0);
            at += length - 1;
        } else if (c == ';') {
            end_record();
        } else if (static_cast<unsigned char>(c) > ' ') {
            if (after_blank && is_in_word(c) && compact_.size() > record.start && is_in_word(compact_.back()))
                record.damage = "a comma is missing";
            record.line = record.id == 0 && compact_.size() == record.start ? line : record.line;
            depth += (c == '(') - (c == ')');
            compact_ += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
        }
        after_blank = c == ' ' || c == '\t';
        line += std::count(&text[from], &text[at] + 1, '\n');
    }
}

void StepFile::add(Record record) {
    record.size = compact_.size() - record.start;
    const std::string_view text = std::string_view{compact_}.substr(record.start);
    if (record.id == 0) {
        // The header and the marks of sections refer to no entity.
        if (records_.empty() || text.find('#') == text.npos)
            return;
        record.damage = "it is no entity";
    } else if (const auto [entry, is_new] = by_id_.try_emplace(record.id, records_.size()); !is_new) {
        if ((*this)[entry->second].text() == text)
            return;
        record.damage = records_[entry->second].damage = "another entity has the same number";
    }
    records_.push_back(record);
}

} // namespace carom::inline parts
