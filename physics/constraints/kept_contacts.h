#pragma once

#include "collision/solid/contact/manifolds.h"
#include "physics/constraints/contact_law.h"
#include "physics/motion/step_context.h"

namespace carom::physics {

/// Whether a pair's exact test costs so much that its contacts are kept from one to the next.
inline bool keeps_contacts(const Traits& a, const Traits& b) {
    return test_cost(a, b) >= 10;
}

/// Whether a pair with so many contacts has about as many as a test gives, and so probably more.
inline bool is_close_fit(std::size_t contacts) {
    return 4 * contacts >= 3 * solids::most_points;
}

/// In metres.
struct ContactRequest {
    double margin = 0;       ///< Every contact this near is needed.
    double spare = 0;        ///< A new test looks so much farther.
    double drift = 0;        ///< How far the two may have moved against each other since the contacts were found.
    double nested_drift = 0; ///< The same, if more, for two that touch at many points.
    /// How far they will move before the next request. If that calls for another test, nothing spare is looked for.
    double travel = 0;
};

/// As find_contacts(), but a costly pair's last contacts serve again while they meet the request. They are fixed in the
/// two bodies, which makes their separations right to first order. Returns whether the shapes had to be tested.
bool recall_contacts(const StepContext& context, const IndexPair& pair, const Kinetics& at_a, const Kinetics& at_b,
                     const ContactRequest& request, std::vector<Contact>& out);

} // namespace carom::physics
