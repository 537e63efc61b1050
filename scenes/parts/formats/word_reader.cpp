#include "scenes/parts/formats/word_reader.h"

#include "scenes/io/text.h"
#include "scenes/parts/limits.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom {
namespace {

bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

} // namespace

std::optional<double> parse_coordinate(std::string_view word) {
    std::optional<double> number = parse_number(word);
    if (const std::size_t comma = number ? word.npos : word.find(','); comma < word.size() && comma + 1 < word.size())
        number = parse_number(std::string{word}.replace(comma, 1, 1, '.'));
    return number && std::abs(*number) <= part_limits::coordinate ? number : std::nullopt;
}

std::string_view WordReader::word() {
    const auto continues = [&] { return text_[at_] == '\\' && text_.substr(at_ + 1).starts_with('\n'); };
    while (at_ < text_.size() && text_[at_] != '\n' && (is_blank(text_[at_]) || continues()))
        at_ += continues() ? 2 : 1;
    if (at_ < text_.size() && text_[at_] == '#')
        at_ = std::min(text_.find('\n', at_), text_.size());
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_blank(text_[at_]) && !continues())
        ++at_;
    return text_.substr(start, at_ - start);
}

std::string_view WordReader::any_word() {
    std::string_view found = word();
    while (found.empty() && next_line())
        found = word();
    return found;
}

std::string_view WordReader::rest_of_line() {
    const std::size_t start = at_;
    std::size_t end = at_;
    while (!word().empty())
        end = at_;
    return trim(text_.substr(start, end - start));
}

bool WordReader::next_line() {
    const std::size_t end = text_.find('\n', at_);
    at_ = end == text_.npos ? text_.size() : end + 1;
    return at_ < text_.size();
}

double WordReader::number(std::string_view word) const {
    const std::optional<double> value = parse_coordinate(word);
    if (!value)
        unexpected(word, parse_number(word) ? fmt::format("a number within {:g} of zero", part_limits::coordinate)
                                            : "a number");
    return *value;
}

Vec3 WordReader::point() {
    return Vec3{number(word()), number(word()), number(word())};
}

void WordReader::fail(std::string_view cause) const {
    // A failure at the end of the text belongs to its last line.
    const std::string_view before = text_.substr(0, std::min(at_, text_.size() - 1));
    throw Error{fmt::format("{}:{}: {}", file_, 1 + std::count(before.begin(), before.end(), '\n'), cause)};
}

void WordReader::unexpected(std::string_view found, std::string_view expected) const {
    if (trim(text_.substr(at_)).empty())
        fail(fmt::format("expected {}, but the file ends{}: it may be truncated", expected,
                         found.empty() ? "" : " with " + cited(found)));
    fail(fmt::format("expected {}, but found {}", expected, found.empty() ? "the end of the line" : cited(found)));
}

} // namespace carom
