#pragma once

#include "collision/formula/tape.h"

#include <array>
#include <map>
#include <optional>
#include <tuple>

namespace carom::inline formulas {

/// Expressions under construction. Equal ones are one node, and those without x, y or z are folded to numbers.
/// Its functions throw Error if a number is not finite or the graph grows too large.
class Graph {
public:
    using Node = std::uint32_t;
    static constexpr Node x = 0, y = 1, z = 2;

    Graph();

    Node constant(double value);
    /// Of an Expression.
    Node variable(std::size_t index) { return add({Op::x, 0, 0, static_cast<double>(index)}); }
    Node apply(Op op, Node a, Node b = 0);
    /// `node` with x, y and z replaced.
    Node remap(Node node, const std::array<Node, 3>& coordinates);

    std::optional<double> number(Node node) const;
    Tape tape(Node result) const { return extract_tape(nodes_, result); }

private:
    Node add(const Instruction& instruction);
    Node whole_power(Node base, double exponent);
    std::optional<Node> shortcut(Op op, Node a, Node b);
    void spend(std::size_t work);

    std::vector<Instruction> nodes_;
    std::map<std::tuple<Op, Node, Node, double>, Node> known_;
    std::size_t work_ = 0;
};

} // namespace carom::inline formulas
