#include "physics/step/pieces.h"

#include "physics/contact/contact_law.h"

namespace carom {
namespace {

constexpr double most_pieces = 16;
/// A piece's share of sqrt(size / gravity) for the bulk's typical body. A pile of small bodies would be soft otherwise.
constexpr double longest_bulk_piece = 0.5;
/// How many of its own widths the typical body of a crowd may cover in a piece, before swept boxes overlap too often.
constexpr double longest_travel = 3;
/// How many of its half thicknesses any part of a solid may cover in a piece. A thin solid could otherwise swing
/// through its neighbour, between the contacts.
constexpr double longest_solid_travel = 1.2;
/// Fewer solids than this, outside the bulk, will stay with the exact solver, which chooses its own strides.
constexpr double few_solids = 16;

/// Visits the awake bodies among about a hundred, and returns how many bodies each stands for.
template <class Visit>
Index sample_awake(const WorldState& state, const Visit& visit) {
    const Index stride = 1 + state.count() / 100;
    for (Index i = 0; i < state.count(); i += stride)
        if (state.traits[i].shape && state.traits[i].dynamic() && !state.status[i].asleep)
            visit(state.traits[i], state.kinetics[i], state.status[i]);
    return stride;
}

double for_solid(const Traits& body, const Kinetics& k, double duration) {

    return (length(k.velocity) + body.turning_speed(length(k.spin))) * duration / (longest_solid_travel * body.size);
}

int whole(double count) {
    return static_cast<int>(std::clamp(std::ceil(count), 1.0, most_pieces));
}

} // namespace

int pieces(const WorldState& state, double duration) {
    double log_size = 0, bulk = 0, log_travel = 0, awake = 0, for_solids = 1, solids = 0;
    const Index stride = sample_awake(state, [&](const Traits& body, const Kinetics& k, const Status& status) {
        log_travel += std::log1p(length(k.velocity) * duration / (2 * body.reach));
        awake += 1;
        if (status.bulk) {
            log_size += std::log(body.size);
            bulk += 1;
        }
        if (status.supported && is_freeform(body)) {
            for_solids = std::max(for_solids, for_solid(body, k, duration));
            solids += status.bulk ? few_solids : 1;
        }
    });
    const double for_size =
        bulk == 0
            ? 1
            : duration * std::sqrt(length(state.settings.gravity) / std::exp(log_size / bulk)) / longest_bulk_piece;
    const double for_speed = awake * stride < chunk_size ? 1 : std::expm1(log_travel / awake) / longest_travel;
    return whole(std::max({for_size, for_speed, solids * stride < few_solids ? 1 : for_solids}));
}

int takeover_pieces(const WorldState& state, double duration) {
    double most = 1;
    sample_awake(state, [&](const Traits& body, const Kinetics& k, const Status& status) {
        if (status.supported && is_freeform(body))
            most = std::max(most, for_solid(body, k, duration));
    });
    return whole(most);
}

} // namespace carom
