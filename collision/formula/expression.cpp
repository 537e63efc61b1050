#include "collision/formula/expression.h"

#include "collision/formula/evaluate.h"
#include "collision/formula/formula.h"
#include "collision/formula/tokens.h"

#include <algorithm>

namespace carom::inline formulas {
namespace {

/// None if the text has a character that no formula may have.
std::vector<Token> dotted_names(std::string_view text) {
    if (text.find('.') == std::string_view::npos)
        return {};
    try {
        std::vector<Token> tokens = tokenise(text, Dialect::number);
        std::erase_if(tokens, [](const Token& token) {
            return token.kind != Token::Kind::name || split_name(token.text).rest.empty();
        });
        return tokens;
    } catch (const FormulaError&) {
        return {};
    }
}

} // namespace

double Expression::operator()(std::span<const double> variables) const {
    return with_slots<double>(tape.code.size(), [&](double* slots) {
        double* next = slots;
        for (const Instruction& step : tape.code) {
            *next = step.op == Op::constant ? step.value
                    : step.op == Op::x      ? variables[static_cast<std::size_t>(step.value)]
                                            : apply(step, slots[step.a], slots[step.b]);
            // A solid's min passes over NaN, but a reading must not hide that it has no value.
            if (std::isnan(*next++))
                break;
        }
        return next[-1];
    });
}

std::optional<double> Expression::constant() const {
    const Instruction& result = tape.code.back();
    return result.op == Op::constant ? std::optional{result.value} : std::nullopt;
}

bool is_plain_name(std::string_view text) {
    try {
        const Token first = tokenise(text, Dialect::number).front();
        return first.kind == Token::Kind::name && split_name(first.text).head == text;
    } catch (const FormulaError&) {
        return false;
    }
}

std::string spelled_name(std::string_view name) {
    const char quote = name.find('\'') == std::string_view::npos ? '\'' : '"';
    return is_plain_name(name) ? std::string{name} : quote + std::string{name} + quote;
}

bool mentions(std::string_view text, const std::function<bool(const std::string&)>& head) {
    return std::ranges::any_of(dotted_names(text),
                               [&](const Token& token) { return head(std::string{split_name(token.text).head}); });
}

std::string with_heads_renamed(std::string_view text, const std::function<std::string(const std::string&)>& new_name) {
    std::string result;
    const char* copied = text.data();
    for (const Token& token : dotted_names(text)) {
        const DottedName name = split_name(token.text);
        if (const std::string to = new_name(std::string{name.head}); to != name.head) {
            result.append(copied, token.text.data()).append(spelled_name(to));
            copied = name.rest.data() - 1;
        }
    }
    return result.append(copied, text.data() + text.size());
}

} // namespace carom::inline formulas
