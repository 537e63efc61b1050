#include "physics/solvers/direct/island_forces.h"

namespace carom::physics {

void IslandForces::reset(const Members& members) {
    members_ = &members;
    const Forcing& forcing = members.context->forcing;
    vary_ = std::ranges::any_of(std::span{members.index}.first(members.dynamic),
                                [&](Index body) { return forcing.varies(body); });
    driving_ = 0;
    for (std::size_t m = 0; m < members.dynamic && vary_; ++m)
        driving_ = std::max<double>(driving_, forcing.rates[members.index[m]]);
    forces_.assign(vary_ ? members.dynamic : 0, {});
}

bool IslandForces::coarse() const {
    const Forcing& forcing = members_->context->forcing;
    return forcing.coupling_slack > 0 && driving_ == 0 &&
           std::ranges::all_of(std::span{members_->index}.first(members_->dynamic), [&](Index body) {
               return forcing.middle[body].total == Load{forcing.middle[body].attraction};
           });
}

Vec3 IslandForces::extra_pull(std::size_t member, const Forces& forces) const {
    const Forcing& forcing = members_->context->forcing;
    return forcing.primary ? forces.by_primary - forcing.middle[members_->index[member]].by_primary : Vec3{0};
}

Vec3 IslandForces::steady_acceleration(std::size_t member) const {
    const StepContext& context = *members_->context;
    const Index body = members_->index[member];
    return context.forcing.varies(body)
               ? context.state.gravity + context.forcing.held[body].force * context.state.traits[body].inverse_mass
               : context.state.free_acceleration(body);
}

Vec3 IslandForces::steady_torque(std::size_t member) const {
    const StepContext& context = *members_->context;
    const Index body = members_->index[member];
    return context.forcing.varies(body) ? context.forcing.held[body].torque : context.state.load_of(body).torque;
}

void IslandForces::set_instant(Poses poses, double time, double hold) {
    poses_ = poses;
    instant_ = {time,
                [this](Index body) {
                    // Coupled bodies are of one island, so any other is an obstacle.
                    const StepContext& context = *members_->context;
                    return context.state.traits[body].dynamic() ? poses_[context.places[body]]
                                                                : context.at(body, instant_.time);
                },
                hold};
}

std::span<const Forces> IslandForces::evaluate(Poses poses, double time, double hold) {
    StepContext& context = *members_->context;
    set_instant(poses, time, hold);
    for (std::size_t m = 0; m < forces_.size(); ++m)
        if (const Index body = members_->index[m]; context.forcing.varies(body))
            forces_[m] = sum_forces(context, body, poses[m], instant_);
    return forces_;
}

double IslandForces::rate(Poses poses, double time) {
    StepContext& context = *members_->context;
    set_instant(poses, time, 0);
    double rate = driving_;
    for (std::size_t m = 0; m < forces_.size(); ++m)
        if (const Index body = members_->index[m]; context.forcing.varies(body))
            rate = std::max(rate, force_rate(context, body, poses[m], instant_));
    return rate;
}

} // namespace carom::physics
