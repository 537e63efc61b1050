#include "collision/formula/formula.h"

#include "collision/formula/expression.h"
#include "collision/formula/graph.h"
#include "collision/formula/library.h"
#include "collision/formula/tokens.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline formulas {
namespace {

using Node = Graph::Node;

/// Calls read a function's body again, so a short text can ask for any amount of reading.
constexpr std::size_t max_tokens_read = 3'000'000;

[[noreturn]] void fail(const Token& at, const std::string& cause) {
    throw FormulaError(at.line, at.column, cause);
}

std::string quoted(const Token& token) {
    return token.kind == Token::Kind::end ? "the end" : fmt::format("'{}'", token.text.substr(0, 40));
}

/// What the parsers of a formula and of the functions that it calls have in common.
struct Compilation {
    const ParameterValues& values;
    const NameResolver* resolve = nullptr; ///< Of a formula for a number; null for a solid.
    Graph graph;
    std::vector<Parameter> parameters;
    int nesting = 0;
    std::size_t tokens_read = 0;
};

/// Recursive descent that builds the graph as it reads. A call is expanded by a parser of its own.
class Parser {
public:
    /// `outer` is the parser whose definitions this one sees, if any.
    Parser(Compilation& shared, const Token* first, const Parser* outer = nullptr)
        : shared_(shared), graph_(shared.graph), next_(first), outer_(outer) {}

    /// Definitions, then the result.
    Node program() {
        while (true) {
            while (accept(";")) {
            }
            if (is_solid() && next_->text == "param" && next_[1].kind == Token::Kind::name)
                parameter();
            else if (next_->kind == Token::Kind::name && next_[1].is("="))
                variable();
            else if (at_function())
                function();
            else
                return result();
            if (!next_->is(";") && !next_->starts_line && next_->kind != Token::Kind::end)
                unexpected();
        }
    }

private:
    struct Function {
        std::vector<std::string_view> arguments;
        const Token *body, *end;
    };

    bool is_solid() const { return shared_.resolve == nullptr; }

    const Token& take() {
        if (++shared_.tokens_read > max_tokens_read)
            fail(*next_, fmt::format("the formula is too large: the limit is {} operations", max_formula_operations));
        return *next_++;
    }

    bool accept(std::string_view symbol) {
        if (!next_->is(symbol))
            return false;
        take();
        return true;
    }

    void expect(std::string_view symbol) {
        if (!accept(symbol))
            fail(*next_, fmt::format("expected '{}' but found {}", symbol, quoted(*next_)));
    }

    [[noreturn]] void unexpected() const {
        if (next_->is("=") && is_solid())
            fail(*next_, "unexpected '=': the solid is where the formula is zero or less, so write a - b for a = b");
        const bool is_operand = next_->kind != Token::Kind::symbol || next_->is("(");
        fail(*next_,
             fmt::format(fmt::runtime(is_operand ? "an operator such as * is missing before {}" : "unexpected {}"),
                         quoted(*next_)));
    }

    /// Runs `build`, and blames `at` for its faults.
    template <class Build>
    Node blaming(const Token& at, const Build& build) {
        try {
            return build();
        } catch (const FormulaError& error) {
            fail(at, error.cause);
        } catch (const Error& error) {
            fail(at, error.what());
        }
    }

    Node result() {
        if (next_->kind == Token::Kind::end)
            fail(*next_, is_solid() ? "the formula must end with an expression for the solid, such as sphere(0.5)"
                                    : "expected a number or a formula");
        lines_end_statements_ = false;
        const Node node = sum();
        while (accept(";")) {
        }
        if (next_->kind != Token::Kind::end)
            unexpected();
        return node;
    }

    void define(const Token& name, Node value) {
        if (is_solid() && (name.text == "x" || name.text == "y" || name.text == "z"))
            fail(name, fmt::format("{} is a coordinate and cannot be defined", quoted(name)));
        if (!variables_.emplace(name.text, value).second)
            fail(name, fmt::format("{} is already defined", quoted(name)));
    }

    void variable() {
        const Token& name = take();
        take();
        define(name, sum());
    }

    double number() {
        const Token& start = *next_;
        if (const auto value = graph_.number(sum()))
            return *value;
        fail(start, "this must be a number that does not depend on x, y or z");
    }

    void parameter() {
        take();
        const Token& name = take();
        expect("=");
        const double usual = number();
        Parameter made{std::string(name.text), usual, usual, std::min(2 * usual, 0.0),
                       usual == 0 ? 1 : std::max(2 * usual, 0.0)};
        if (next_->text == "in") {
            const Token& range = take();
            expect("[");
            made.low = number();
            expect(",");
            made.high = number();
            expect("]");
            if (made.low >= made.high)
                fail(range, "a range runs from a lower number to a higher one");
        }
        if (const auto given = shared_.values.find(made.name); given != shared_.values.end())
            made.value = given->second;
        define(name, blaming(name, [&] { return graph_.constant(made.value); }));
        shared_.parameters.push_back(std::move(made));
    }

    /// Whether "name(a, b) =" comes next.
    bool at_function() const {
        if (next_->kind != Token::Kind::name || !next_[1].is("("))
            return false;
        const Token* token = next_ + 2;
        while (token->kind == Token::Kind::name && token[1].is(","))
            token += 2;
        return token->kind == Token::Kind::name && token[1].is(")") && token[2].is("=");
    }

    void function() {
        const Token& name = take();
        Function made;
        while (!take().is(")"))
            made.arguments.push_back(take().text);
        take();
        made.body = next_;
        // A trial call finds the body's mistakes and its end.
        next_ = made.end = call_parser(made, std::vector<Node>(made.arguments.size(), Graph::x)).skip_expression();
        if (!functions_.emplace(name.text, std::move(made)).second)
            fail(name, fmt::format("{} is already defined", quoted(name)));
    }

    const Token* skip_expression() {
        sum();
        return next_;
    }

    Parser call_parser(const Function& function, const std::vector<Node>& arguments) const {
        Parser parser(shared_, function.body, outer_ ? outer_ : this);
        for (std::size_t k = 0; k < arguments.size(); ++k)
            parser.variables_[function.arguments[k]] = arguments[k];
        return parser;
    }

    /// Whether the next token starts another statement. Only these two can also continue one.
    bool statement_ends() const {
        return lines_end_statements_ && brackets_ == 0 && next_->starts_line && (next_->is("-") || next_->is("("));
    }

    Node binary(Op op, Node a, Node (Parser::*read)()) {
        const Token& symbol = take();
        const Node b = (this->*read)();
        return blaming(symbol, [&] { return graph_.apply(op, a, b); });
    }

    Node sum() {
        Node node = product();
        while ((next_->is("+") || next_->is("-")) && !statement_ends())
            node = binary(next_->is("+") ? Op::add : Op::subtract, node, &Parser::product);
        return node;
    }

    Node product() {
        Node node = factor();
        while (next_->is("*") || next_->is("/"))
            node = binary(next_->is("*") ? Op::multiply : Op::divide, node, &Parser::factor);
        return node;
    }

    /// Signs and powers: -a^b is -(a^b), and a^b^c is a^(b^c).
    Node factor() {
        const Token& start = *next_;
        if (++shared_.nesting > max_formula_nesting)
            fail(start, fmt::format("the formula is nested too deeply: the limit is {} levels", max_formula_nesting));
        const bool has_sign = accept("-") || accept("+");
        Node node = has_sign ? factor() : operand();
        if (start.is("-"))
            node = blaming(start, [&] { return graph_.apply(Op::negate, node); });
        else if (next_->is("^"))
            node = binary(Op::power, node, &Parser::factor);
        --shared_.nesting;
        return node;
    }

    Node operand() {
        if (next_->is("("))
            return bracketed(false).front();
        if (next_->kind != Token::Kind::number && next_->kind != Token::Kind::name)
            fail(*next_, fmt::format("expected a number, a name or '(' but found {}", quoted(*next_)));
        const Token& token = take();
        if (token.kind == Token::Kind::number)
            return blaming(token, [&] { return graph_.constant(token.number); });
        if (next_->is("(") && !statement_ends())
            return call(token, bracketed(true));
        return lookup(token);
    }

    std::vector<Node> bracketed(bool is_list) {
        const Token& open = take();
        ++brackets_;
        std::vector<Node> nodes{sum()};
        while (is_list && accept(","))
            nodes.push_back(sum());
        --brackets_;
        if (next_->kind == Token::Kind::end)
            fail(open, "this '(' is never closed");
        if (!accept(")"))
            unexpected();
        return nodes;
    }

    Node lookup(const Token& name) {
        for (const Parser* scope = this; scope; scope = scope->outer_)
            if (const auto found = scope->variables_.find(name.text); found != scope->variables_.end())
                return found->second;
        if (!is_solid() && name.text != "pi")
            return blaming(name, [&] {
                const NameMeaning meaning = (*shared_.resolve)(split_name(name.text));
                return meaning.number ? graph_.constant(*meaning.number) : graph_.variable(meaning.variable);
            });
        if (name.text == "x" || name.text == "y" || name.text == "z")
            return name.text == "x" ? Graph::x : name.text == "y" ? Graph::y : Graph::z;
        if (name.text == "pi")
            return blaming(name, [&] { return graph_.constant(pi); });
        for (const LibraryFunction& known : formula_library())
            if (known.name == name.text)
                fail(name, fmt::format("{} is a function: write {}({})", quoted(name), known.name, known.arguments));
        fail(name, fmt::format("unknown name {}", quoted(name)));
    }

    Node call(const Token& name, const std::vector<Node>& arguments) {
        // A function sees only those defined before it, so none can call itself.
        const auto& functions = (outer_ ? outer_ : this)->functions_;
        if (const auto own = functions.find(name.text); own != functions.end() && own->second.end <= &name) {
            if (own->second.arguments.size() != arguments.size())
                fail(name, fmt::format("{} takes {} argument(s)", quoted(name), own->second.arguments.size()));
            return blaming(name, [&] { return call_parser(own->second, arguments).sum(); });
        }
        std::string forms;
        for (const LibraryFunction& known : formula_library()) {
            if (known.name != name.text || (!is_solid() && known.group != LibraryFunction::Group::maths))
                continue;
            if (known.takes(arguments.size()))
                return blaming(name, [&] { return expand(known, arguments); });
            forms += fmt::format("{}{}({})", forms.empty() ? "" : " or ", known.name, known.arguments);
        }
        fail(name, forms.empty() ? fmt::format("unknown function {}", quoted(name))
                                 : fmt::format("wrong number of arguments: write {}", forms));
    }

    Node expand(const LibraryFunction& known, const std::vector<Node>& arguments) {
        if (known.arguments.ends_with("...") && arguments.size() > 2) {
            Node node = arguments.front();
            for (std::size_t k = 1; k < arguments.size(); ++k)
                node = expand(known, {node, arguments[k]});
            return node;
        }
        if (known.name == "remap")
            return graph_.remap(arguments[0], {arguments[1], arguments[2], arguments[3]});
        if (known.body.empty())
            return graph_.apply(known.op, arguments[0], arguments.size() > 1 ? arguments[1] : 0);
        const std::vector<Token> names = tokenise(known.arguments.substr(0, known.arguments.find("...")));
        const std::vector<Token> body = tokenise(known.body);
        Parser parser(shared_, body.data());
        for (std::size_t k = 0; k < arguments.size(); ++k)
            parser.variables_[names[2 * k].text] = arguments[k];
        return parser.program();
    }

    Compilation& shared_;
    Graph& graph_;
    const Token* next_;
    const Parser* outer_;
    std::map<std::string_view, Node> variables_;
    std::map<std::string_view, Function> functions_;
    int brackets_ = 0;
    bool lines_end_statements_ = true;
};

Tape compile_tape(std::string_view text, Compilation& shared) {
    if (text.size() > max_formula_bytes)
        fail({}, fmt::format("the formula is too long: the limit is {} bytes", max_formula_bytes));
    const std::vector<Token> tokens = tokenise(text, shared.resolve ? Dialect::number : Dialect::solid);
    Tape tape = shared.graph.tape(Parser(shared, tokens.data()).program());
    if (tape.code.size() > max_formula_operations)
        fail({}, fmt::format("the formula is too large: it has {} operations, and the limit is {}", tape.code.size(),
                             max_formula_operations));
    return tape;
}

} // namespace

FormulaError::FormulaError(int at_line, int at_column, const std::string& why)
    : Error(at_line > 1 ? fmt::format("line {}, column {}: {}", at_line, at_column, why)
                        : fmt::format("column {}: {}", at_column, why)),
      line(at_line), column(at_column), cause(why) {}

Expression compile_expression(std::string_view text, const NameResolver& resolve) {
    const ParameterValues none;
    Compilation shared{none, &resolve};
    return {compile_tape(text, shared)};
}

Formula compile_formula(std::string_view text, const ParameterValues& values) {
    Compilation shared{values};
    Formula formula{compile_tape(text, shared), std::move(shared.parameters)};
    for (const auto& value : values)
        if (std::ranges::find(formula.parameters, value.first, &Parameter::name) == formula.parameters.end())
            throw Error(fmt::format("the formula has no parameter '{}'", value.first));
    return formula;
}

} // namespace carom::inline formulas
