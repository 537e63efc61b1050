#include "collision/formula/program.h"

#include "collision/formula/evaluate.h"

namespace carom::inline formulas {
namespace {

constexpr std::uint32_t coordinates = 3;

// What a step does to a plain number and to a jet.
[[gnu::always_inline]] inline double value_of(double a) {
    return a;
}
[[gnu::always_inline]] inline double value_of(const Jet& a) {
    return a.value();
}
[[gnu::always_inline]] inline double chained(double /*a*/, double value, double /*slope*/, double /*bend*/) {
    return value;
}
[[gnu::always_inline]] inline Jet chained(const Jet& a, double value, double slope, double bend) {
    return a.chain(value, slope, bend);
}
[[gnu::always_inline]] inline void put(double& slot, double result, double offset) {
    slot = result + offset;
}
[[gnu::always_inline]] inline void put(Jet& slot, const Jet& result, double offset) {
    slot = {result.value_z + DoublePair{offset, 0}, result.x_y, result.xx_yy, result.xy_yz, result.zz_zx};
}
double rare(const Instruction& instruction, double a, double b) {
    return apply(instruction, a, b);
}
Jet rare(const Instruction& instruction, const Jet& a, const Jet& b) {
    return rare_jet(instruction, a, b);
}

template <class Number>
[[gnu::always_inline]] inline Number squared(const Number& a) {
    return chained(a, value_of(a) * value_of(a), 2 * value_of(a), 2);
}

} // namespace

/// Takes constants into the steps that use them, and joins a step that has one user to that one where it can.
class Program::Compiler {
public:
    Compiler(const Tape& tape, std::vector<Step>& steps)
        : code_(tape.code), steps_(steps), uses_(code_.size()), slots_(code_.size(), unplaced) {
        for (const Instruction& instruction : code_) {
            uses_[instruction.a] += operand_count(instruction.op) > 0 ? 1 : 0;
            uses_[instruction.b] += operand_count(instruction.op) > 1 ? 1 : 0;
        }
        // Constants and squares wait until a step turns out to need them on their own.
        for (std::uint32_t k = 0; k < code_.size(); ++k)
            if (!is_constant(k) && !is_lone_square(k))
                slot_of(k);
    }

    std::uint32_t slot_of(std::uint32_t k) { return slots_[k] == unplaced ? slots_[k] = place(code_[k]) : slots_[k]; }

private:
    static constexpr std::uint32_t unplaced = ~std::uint32_t{0};

    bool is_constant(std::uint32_t k) const { return code_[k].op == Op::constant; }
    bool is_lone_square(std::uint32_t k) const {
        return code_[k].op == Op::square && uses_[k] == 1 && code_[code_[k].a].op != Op::square;
    }

    std::uint32_t emit(Code code, const Instruction& instruction, double offset = -0.0) {
        steps_.push_back({code, instruction, offset});
        return static_cast<std::uint32_t>(steps_.size()) + coordinates - 1;
    }
    std::uint32_t unary(Code code, std::uint32_t a, double value = 0, double offset = -0.0) {
        return emit(code, {.a = slot_of(a), .value = value}, offset);
    }
    std::uint32_t binary(Code code, std::uint32_t a, std::uint32_t b) {
        return emit(code, {.a = slot_of(a), .b = slot_of(b)});
    }
    std::uint32_t shifted(std::uint32_t a, double offset) {
        const std::uint32_t slot = slot_of(a);
        if (slot < coordinates || uses_[a] > 1 || steps_[slot - coordinates].offset != 0)
            return unary(Code::scale, a, 1, offset);
        steps_[slot - coordinates].offset += offset;
        return slot;
    }

    std::uint32_t place(const Instruction& instruction) {
        const auto [op, a, b, value] = instruction;
        // For the operations whose operands may change places.
        const bool has_constant = operand_count(op) == 2 && is_constant(a) != is_constant(b);
        const std::uint32_t other = is_constant(a) ? b : a;
        const double constant = code_[is_constant(a) ? a : b].value;
        switch (op) {
        case Op::constant:
            return emit(Code::constant, instruction);
        case Op::x:
        case Op::y:
        case Op::z:
            return static_cast<std::uint32_t>(op) - static_cast<std::uint32_t>(Op::x);
        case Op::negate:
            return unary(Code::scale, a, -1);
        case Op::square:
            return unary(Code::square, a);
        case Op::sqrt:
            return unary(Code::sqrt, a);
        case Op::abs:
            return unary(Code::abs, a);
        case Op::add:
            if (has_constant)
                return shifted(other, constant);
            if (is_lone_square(b))
                return binary(Code::add_square, a, code_[b].a);
            return is_lone_square(a) ? binary(Code::add_square, b, code_[a].a) : binary(Code::add, a, b);
        case Op::subtract:
            if (has_constant)
                return is_constant(b) ? shifted(a, -constant) : unary(Code::scale, b, -1, constant);
            return binary(Code::subtract, a, b);
        case Op::multiply:
            return has_constant ? unary(Code::scale, other, constant) : binary(Code::multiply, a, b);
        case Op::min:
            return is_constant(b) ? unary(Code::at_most, a, code_[b].value) : binary(Code::min, a, b);
        case Op::max:
            return is_constant(b) ? unary(Code::at_least, a, code_[b].value) : binary(Code::max, a, b);
        default:
            return emit(Code::rare, {op, slot_of(a), operand_count(op) == 2 ? slot_of(b) : 0, value});
        }
    }

    const std::vector<Instruction>& code_;
    std::vector<Step>& steps_;
    std::vector<std::uint32_t> uses_, slots_;
};

Program::Program(const Tape& tape) {
    result_ = Compiler(tape, steps_).slot_of(static_cast<std::uint32_t>(tape.code.size()) - 1);
}

template <class Number>
[[gnu::always_inline]] inline Number Program::run(Number* slots) const {
    Number* next = slots + coordinates;
    for (const auto& [code, instruction, offset] : steps_) {
        const Number &a = slots[instruction.a], &b = slots[instruction.b];
        Number& out = *next++;
        switch (code) {
        case Code::constant:
            put(out, Number(), instruction.value + offset);
            break;
        case Code::scale:
            put(out, a * instruction.value, offset);
            break;
        case Code::at_least:
            if (max_takes_first(value_of(a), instruction.value))
                put(out, a, offset);
            else
                put(out, Number(), instruction.value + offset);
            break;
        case Code::at_most:
            if (min_takes_first(value_of(a), instruction.value))
                put(out, a, offset);
            else
                put(out, Number(), instruction.value + offset);
            break;
        case Code::abs:
            put(out, a * std::copysign(1.0, value_of(a)), offset);
            break;
        case Code::square:
            put(out, squared(a), offset);
            break;
        case Code::sqrt: {
            const double root = std::sqrt(value_of(a)), slope = root == 0 ? 0 : 0.5 / root;
            put(out, chained(a, root, slope, -2 * slope * slope * slope), offset);
            break;
        }
        case Code::add:
            put(out, a + b, offset);
            break;
        case Code::add_square:
            put(out, a + squared(b), offset);
            break;
        case Code::subtract:
            put(out, a + b * -1, offset);
            break;
        case Code::multiply:
            put(out, a * b, offset);
            break;
        case Code::min:
            put(out, min_takes_first(value_of(a), value_of(b)) ? a : b, offset);
            break;
        case Code::max:
            put(out, max_takes_first(value_of(a), value_of(b)) ? a : b, offset);
            break;
        case Code::rare:
            put(out, rare(instruction, a, b), offset);
        }
    }
    return slots[result_];
}

double Program::value(const Vec3& point) const {
    return with_slots<double>(coordinates + steps_.size(), [&](double* slots) {
        slots[0] = point.x;
        slots[1] = point.y;
        slots[2] = point.z;
        return run(slots);
    });
}

Jet Program::jet(const Vec3& point) const {
    return with_slots<Jet>(coordinates + steps_.size(), [&](Jet* slots) {
        slots[0] = Jet::linear(point.x, {1, 0, 0});
        slots[1] = Jet::linear(point.y, {0, 1, 0});
        slots[2] = Jet::linear(point.z, {0, 0, 1});
        return run(slots);
    });
}

} // namespace carom::inline formulas
