#include "scenes/parts/formats/word_reader.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline parts {
namespace {

bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Whether the mark at this place could part the thousands of a whole number.
bool may_group(std::string_view word, std::size_t mark) {
    const std::size_t first = word.find_first_not_of("+-");
    return mark > first && mark <= first + 3 && word[first] != '0' && word.size() == mark + 4 &&
           word.find_first_of("eE") == word.npos;
}

/// The digits after the decimal mark, which the number must have.
std::string_view decimals_of(std::string_view number) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto first = std::ranges::find_if(number, [](char c) { return c == '.' || c == ','; }) + 1;
    return {first, std::find_if_not(first, number.end(), is_digit)};
}

} // namespace

bool is_gap(std::string_view word) {
    word.remove_prefix(std::min(word.find_first_not_of("+-"), word.size()));
    return equal_ignoring_case(word.substr(0, word.find('(')), "nan") || word.starts_with("1.#QNAN") ||
           word.starts_with("1.#IND");
}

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

std::string_view WordReader::name() {
    const std::size_t start = at_;
    rest_of_line();
    const std::string_view line = text_.substr(start, at_ - start);
    for (std::size_t at = 1; at < line.size(); ++at) {
        if (line[at] != '#' || !is_blank(line[at - 1]) || (at + 1 < line.size() && !is_blank(line[at + 1])))
            continue;
        if (!parse_integer(trim(line.substr(at + 1))))
            return trim(line.substr(0, at));
    }
    return trim(line);
}

bool WordReader::next_line() {
    const std::size_t end = text_.find('\n', at_);
    at_ = end == text_.npos ? text_.size() : end + 1;
    return at_ < text_.size();
}

double WordReader::number(std::string_view word) {
    const std::optional<double> value = parse_coordinate(word);
    if (!value)
        unexpected(word, parse_number(word) ? fmt::format("a number within {:g} of zero", part_limits::coordinate)
                                            : "a number");
    const auto place = std::ranges::find_if(word, [](char c) { return c == '.' || c == ','; });
    if (place == word.end())
        return *value;
    if (std::abs(*value) > largest_) {
        largest_ = std::abs(*value);
        largest_word_ = word;
    }
    keeps_zeros_ = keeps_zeros_ || decimals_of(word).ends_with("00");
    Mark &mark = *place == ',' ? comma_ : point_, &other = *place == ',' ? point_ : comma_;
    if (mark.first.empty())
        mark.first = word;
    if (!may_group(word, place - word.begin()))
        mark.surely_decimal = true;
    else if (mark.first_doubtful.empty())
        mark.first_doubtful = word;
    if (!other.first.empty())
        for (const auto& [doubtful, witness] : {std::pair{comma_, point_}, std::pair{point_, comma_}})
            if (!doubtful.first_doubtful.empty())
                fail_ambiguous(doubtful.first_doubtful, cited(witness.first) + " has another decimal mark");
    return *value;
}

double WordReader::last_place() const {
    if (!keeps_zeros_ || largest_ == 0)
        return infinity;
    const std::string_view decimals = decimals_of(largest_word_);
    const std::string_view mantissa{largest_word_.data(), decimals.data() + decimals.size()};
    const double power_of_exponent = largest_ / std::abs(parse_coordinate(mantissa).value_or(0));
    return power_of_exponent * std::pow(10.0, -static_cast<double>(decimals.size()));
}

double WordReader::number_or_gap(std::string_view word) {
    return is_gap(word) ? std::numeric_limits<double>::quiet_NaN() : number(word);
}

void WordReader::require_clear_commas() {
    if (!comma_.first_doubtful.empty() && !comma_.surely_decimal)
        fail_ambiguous(comma_.first_doubtful, "no other number shows which");
}

void WordReader::fail_ambiguous(std::string_view word, std::string_view why) {
    seek(word.data() - text_.data());
    fail(fmt::format("{} is ambiguous: its {} may mark decimals or group thousands, and {}. Save the numbers with "
                     "decimal points and no grouping",
                     cited(word), word.find(',') == word.npos ? "point" : "comma", why));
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

} // namespace carom::inline parts
