#include "physics/solvers/direct/work.h"

namespace carom::physics {

RowWork work_of(const Row& row, const RowSystem& system, Poses before, std::size_t dynamic) {
    RowWork work;
    row.for_each_side([&](std::uint32_t m, const Vec3& linear, const Vec3& angular) {
        if (m < before.size())
            (m < dynamic ? work.inside : work.outside) += 0.5 * row.impulse *
                                                          (dot(linear, before[m].velocity + system.bodies[m].velocity) +
                                                           dot(angular, before[m].spin + system.bodies[m].spin));
    });
    return work;
}

void enter_work(const Row& row, const RowWork& work, Accounts& accounts) {
    const double own = work.inside + work.outside;
    accounts.drivers -= work.outside;
    if (row.bounded_by >= 0 || row.account == Row::Account::friction)
        accounts.friction -= own;
    else if (row.account == Row::Account::damper)
        accounts.drag -= own;
    else if (row.account == Row::Account::motor)
        accounts.motors += own;
    else if (row.account == Row::Account::hand)
        accounts.applied += own;
    else if (row.kind == Row::Kind::inequality)
        accounts.impacts -= own;
}

void enter_work(const RowSystem& system, Poses before, std::size_t dynamic, Accounts& accounts) {
    for (const Row& row : system.rows)
        if (row.impulse != 0)
            enter_work(row, work_of(row, system, before, dynamic), accounts);
}

} // namespace carom::physics
