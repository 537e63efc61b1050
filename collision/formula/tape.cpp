#include "collision/formula/tape.h"

namespace carom::inline formulas {

Tape extract_tape(const std::vector<Instruction>& code, std::uint32_t result) {
    std::vector<bool> needed(result + 1);
    needed[result] = true;
    for (std::uint32_t k = result; k > 0; --k) {
        const int operands = needed[k] ? operand_count(code[k].op) : 0;
        if (operands > 0)
            needed[code[k].a] = true;
        if (operands > 1)
            needed[code[k].b] = true;
    }
    Tape tape;
    std::vector<std::uint32_t> place(result + 1);
    for (std::uint32_t k = 0; k <= result; ++k) {
        if (!needed[k])
            continue;
        place[k] = static_cast<std::uint32_t>(tape.code.size());
        tape.code.push_back({code[k].op, place[code[k].a], place[code[k].b], code[k].value});
    }
    return tape;
}

} // namespace carom::inline formulas
