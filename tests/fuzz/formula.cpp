#include "collision/formula/formula.h"
#include "collision/formula/evaluate.h"
#include "collision/formula/interval.h"
#include "collision/formula/program.h"
#include "tests/fuzz/targets.h"

namespace carom {
namespace {

void check_within(const Tape& tape, const Aabb& box) {
    const Interval bounds = evaluate_interval(tape, box);
    const Tape shorter = specialised(tape, box);
    const Program program(tape);
    for (const Vec3& point : {box.min, box.centre(), box.max}) {
        const bool inside = evaluate(tape, point) <= 0;
        must_hold(inside ? !bounds.all_outside() : !bounds.all_inside(), "an interval agrees with the points in it");
        must_hold(inside == (evaluate(shorter, point) <= 0), "a specialised tape gives the same solid");
        must_hold(inside == (program.value(point) <= 0) && inside == (program.jet(point).value() <= 0),
                  "so does a program");
    }
}

} // namespace

bool fuzz_formula(std::string_view bytes) {
    try {
        const Tape tape = compile_formula(bytes).tape;
        check_within(tape, {Vec3{-1}, Vec3{1}});
        check_within(tape, {{0.25, -0.75, 0}, {0.375, -0.5, 0.125}});
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace carom
