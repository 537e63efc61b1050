#include "scenes/script/pattern_search.h"

#include <carom/error.h>

#include <algorithm>

namespace carom::inline scripting {
namespace {

constexpr std::size_t failed = std::string_view::npos;
constexpr std::size_t most_captures = 32;
constexpr int deepest = 200;

/// Whether `c` is what "%" and `letter` stand for, in ASCII whatever the locale.
bool in_class(unsigned char c, unsigned char letter) {
    const bool lower = 'a' <= c && c <= 'z', upper = 'A' <= c && c <= 'Z', digit = '0' <= c && c <= '9';
    const bool visible = '!' <= c && c <= '~', negated = 'A' <= letter && letter <= 'Z';
    const bool hexadecimal = digit || ('a' <= (c | 32U) && (c | 32U) <= 'f');
    constexpr std::string_view letters = "acdglpsuwx";
    const bool answers[]{lower || upper,
                         c < ' ' || c == 127,
                         digit,
                         visible,
                         lower,
                         visible && !(lower || upper || digit),
                         c == ' ' || ('\t' <= c && c <= '\r'),
                         upper,
                         lower || upper || digit,
                         hexadecimal};
    const std::size_t known = letters.find(static_cast<char>(negated ? letter | 32U : letter));
    return known == failed ? c == letter : answers[known] != negated;
}

/// `set` is what stands between the brackets.
bool in_set(unsigned char c, std::string_view set) {
    const bool negated = set.starts_with('^');
    const auto at = [&](std::size_t k) { return static_cast<unsigned char>(set[k]); };
    for (std::size_t k = negated ? 1 : 0; k < set.size(); ++k) {
        bool found = at(k) == c;
        if (set[k] == '%') {
            found = in_class(c, at(++k));
        } else if (k + 2 < set.size() && set[k + 1] == '-') {
            found = at(k) <= c && c <= at(k + 2);
            k += 2;
        }
        if (found)
            return !negated;
    }
    return negated;
}

/// The part at the front of `pattern` that stands for one character.
std::string_view first_class(std::string_view pattern) {
    if (pattern == "%")
        throw Error{"malformed pattern (ends with '%')"};
    if (pattern[0] != '[')
        return pattern.substr(0, pattern[0] == '%' ? 2 : 1);
    // A bracket that comes first in the set is a member of it.
    const std::size_t first = pattern.starts_with("[^") ? 2 : 1;
    for (std::size_t k = first; k < pattern.size(); k += pattern[k] == '%' ? 2 : 1)
        if (pattern[k] == ']' && k > first)
            return pattern.substr(0, k + 1);
    throw Error{"malformed pattern (missing ']')"};
}

bool accepts(std::string_view item, char character) {
    const auto c = static_cast<unsigned char>(character);
    if (item[0] == '[')
        return in_set(c, item.substr(1, item.size() - 2));
    return item[0] == '%' ? in_class(c, static_cast<unsigned char>(item[1])) : item[0] == '.' || item[0] == character;
}

/// Each function gives where the match of `pattern` from `at` ends, or `failed`.
struct Matcher {
    std::string_view text;
    const std::function<void(std::size_t)>& charge;
    std::vector<PatternMatch::Capture> captures;

    std::size_t match(std::size_t at, std::string_view pattern, int depth) {
        if (depth > deepest)
            throw Error{"pattern too complex"};
        while (!pattern.empty() && at != failed) {
            charge(1);
            if (pattern[0] == '(')
                return open_capture(at, pattern.substr(1), depth + 1);
            if (pattern[0] == ')')
                return close_capture(at, pattern.substr(1), depth + 1);
            if (pattern == "$")
                return at == text.size() ? at : failed;
            if (take_special(at, pattern))
                continue;
            const std::string_view item = first_class(pattern);
            pattern.remove_prefix(item.size());
            if (!pattern.empty() && std::string_view{"*+-?"}.find(pattern[0]) != failed)
                return repeat(at, item, pattern[0], pattern.substr(1), depth + 1);
            at = takes(item, at) ? at + 1 : failed;
        }
        return at;
    }

    bool takes(std::string_view item, std::size_t at) const {
        charge(item.size());
        return at < text.size() && accepts(item, text[at]);
    }

    std::size_t repeat(std::size_t at, std::string_view item, char how, std::string_view rest, int depth) {
        if (how == '-') {
            std::size_t end = failed;
            while ((end = match(at, rest, depth)) == failed && takes(item, at))
                ++at;
            return end;
        }
        std::size_t count = 0;
        while ((how != '?' || count == 0) && takes(item, at + count))
            ++count;
        for (std::size_t tries = count + (how == '+' ? 0 : 1); tries > 0; --tries, --count)
            if (const std::size_t end = match(at + count, rest, depth); end != failed)
                return end;
        return failed;
    }

    std::size_t open_capture(std::size_t at, std::string_view rest, int depth) {
        if (captures.size() == most_captures)
            throw Error{"too many captures"};
        const bool position_only = rest.starts_with(')');
        captures.push_back({at, at, position_only, position_only});
        const std::size_t end = match(at, rest.substr(position_only ? 1 : 0), depth);
        if (end == failed)
            captures.pop_back();
        return end;
    }

    std::size_t close_capture(std::size_t at, std::string_view rest, int depth) {
        const auto open = std::find_if(captures.rbegin(), captures.rend(), [](const auto& one) { return !one.closed; });
        if (open == captures.rend())
            throw Error{"invalid pattern capture"};
        const auto index = static_cast<std::size_t>(captures.rend() - open - 1);
        captures[index].end = at;
        captures[index].closed = true;
        const std::size_t end = match(at, rest, depth);
        captures[index].closed = end != failed;
        return end;
    }

    /// Moves past %b, %f or a back reference, if the pattern begins with one.
    bool take_special(std::size_t& at, std::string_view& pattern) const {
        if (pattern.starts_with("%b")) {
            if (pattern.size() < 4)
                throw Error{"malformed pattern (missing arguments to '%b')"};
            at = balanced(at, pattern[2], pattern[3]);
            pattern.remove_prefix(4);
        } else if (pattern.starts_with("%f")) {
            if (!pattern.starts_with("%f["))
                throw Error{"missing '[' after '%f' in pattern"};
            const std::string_view set = first_class(pattern.substr(2));
            charge(set.size());
            if (accepts(set, at > 0 ? text[at - 1] : '\0') || !accepts(set, at < text.size() ? text[at] : '\0'))
                at = failed;
            pattern.remove_prefix(2 + set.size());
        } else if (pattern.size() > 1 && pattern[0] == '%' && '0' <= pattern[1] && pattern[1] <= '9') {
            at = again(at, static_cast<std::size_t>(pattern[1] - '1'));
            pattern.remove_prefix(2);
        } else {
            return false;
        }
        return true;
    }

    std::size_t balanced(std::size_t at, char opening, char closing) const {
        if (at >= text.size() || text[at] != opening)
            return failed;
        for (std::size_t open = 1; ++at < text.size(); charge(1)) {
            open += text[at] == closing ? -1 : text[at] == opening ? 1 : 0;
            if (open == 0)
                return at + 1;
        }
        return failed;
    }

    std::size_t again(std::size_t at, std::size_t index) const {
        if (index >= captures.size() || !captures[index].closed)
            throw Error{"invalid capture index in pattern"};
        const std::string_view earlier =
            text.substr(captures[index].begin, captures[index].end - captures[index].begin);
        charge(earlier.size() / 16);
        return !captures[index].position_only && text.substr(at).starts_with(earlier) ? at + earlier.size() : failed;
    }
};

} // namespace

std::optional<PatternMatch> search_pattern(std::string_view text, std::string_view pattern, std::size_t from,
                                           bool anchored, const std::function<void(std::size_t)>& charge) {
    Matcher matcher{text, charge};
    for (std::size_t at = from; at <= text.size() && (at == from || !anchored); ++at) {
        const std::size_t end = matcher.match(at, pattern, 0);
        if (end == failed)
            continue;
        if (std::any_of(matcher.captures.begin(), matcher.captures.end(), [](const auto& one) { return !one.closed; }))
            throw Error{"unfinished capture"};
        return PatternMatch{at, end, std::move(matcher.captures)};
    }
    return std::nullopt;
}

} // namespace carom::inline scripting
