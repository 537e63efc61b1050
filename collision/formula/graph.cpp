#include "collision/formula/graph.h"

#include "collision/formula/evaluate.h"
#include "collision/formula/formula.h"

#include <fmt/core.h>

namespace carom::inline formulas {
namespace {

constexpr double largest_whole_power = 1024;

} // namespace

Graph::Graph() {
    for (const Op axis : {Op::x, Op::y, Op::z})
        add({axis});
}

Graph::Node Graph::constant(double value) {
    if (!std::isfinite(value))
        throw Error(std::isnan(value) ? "this has no value" : "this is infinite");
    return add({Op::constant, 0, 0, value});
}

Graph::Node Graph::apply(Op op, Node a, Node b) {
    const auto first = number(a), second = operand_count(op) == 2 ? number(b) : 0.0;
    if (first && second) {
        // Quarter turns are exact, though pi is rounded.
        const double value = carom::apply({op}, *first, *second);
        const bool is_zero = (op == Op::sin || op == Op::cos) && std::abs(value) < 2e-16 * std::abs(*first);
        return constant(is_zero && std::abs(value) < 1e-14 ? 0 : value);
    }
    if (const auto node = shortcut(op, a, b))
        return *node;
    return add({op, a, b});
}

Graph::Node Graph::remap(Node node, const std::array<Node, 3>& coordinates) {
    spend(node / 64);
    std::vector<Node> copies;
    for (const Instruction& step : tape(node).code) {
        if (step.op == Op::constant)
            copies.push_back(constant(step.value));
        else if (operand_count(step.op) == 0)
            copies.push_back(coordinates[static_cast<std::size_t>(step.op) - static_cast<std::size_t>(Op::x)]);
        else if (step.op == Op::whole_power)
            copies.push_back(apply(Op::power, copies[step.a], constant(step.value)));
        else
            copies.push_back(apply(step.op, copies[step.a], operand_count(step.op) == 2 ? copies[step.b] : 0));
    }
    return copies.back();
}

std::optional<double> Graph::number(Node node) const {
    return nodes_[node].op == Op::constant ? std::optional(nodes_[node].value) : std::nullopt;
}

Graph::Node Graph::add(const Instruction& instruction) {
    spend(1);
    const auto& [op, a, b, value] = instruction;
    const auto [entry, is_new] = known_.try_emplace({op, a, b, value}, static_cast<Node>(nodes_.size()));
    if (is_new)
        nodes_.push_back(instruction);
    return entry->second;
}

Graph::Node Graph::whole_power(Node base, double exponent) {
    if (exponent < 0)
        return apply(Op::divide, constant(1), whole_power(base, -exponent));
    if (exponent < 2)
        return exponent == 0 ? constant(1) : base;
    return exponent == 2 ? add({Op::square, base}) : add({Op::whole_power, base, 0, exponent});
}

std::optional<Graph::Node> Graph::shortcut(Op op, Node a, Node b) {
    if (operand_count(op) != 2)
        return std::nullopt;
    const auto first = number(a), second = number(b);
    if (op == Op::power && second && *second == std::floor(*second) && std::abs(*second) <= largest_whole_power)
        return whole_power(a, *second);
    if (op == Op::power && second == 0.5)
        return apply(Op::sqrt, a);
    if ((op == Op::divide || op == Op::mod) && second == 0)
        throw Error("this divides by zero");
    if (op == Op::multiply && a == b)
        return apply(Op::square, a);
    // Dropping zero times a coordinate keeps quarter turns short. Any other factor might be NaN.
    if (op == Op::multiply && ((first == 0 && b <= z) || (second == 0 && a <= z)))
        return constant(0);
    const double neutral = op == Op::add || op == Op::subtract ? 0 : 1;
    if ((op == Op::add || op == Op::multiply) && first == neutral)
        return b;
    if ((op == Op::add || op == Op::subtract || op == Op::multiply || op == Op::divide) && second == neutral)
        return a;
    return std::nullopt;
}

void Graph::spend(std::size_t work) {
    // Moving a solid copies it, so much more is built than ends up on the tape.
    work_ += work;
    if (work_ > 100 * max_formula_operations)
        throw Error(fmt::format("the formula is too large: the limit is {} operations", max_formula_operations));
}

} // namespace carom::inline formulas
