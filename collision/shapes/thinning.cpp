#include "collision/shapes/thinning.h"

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr std::size_t most_kept = 12;
/// Of the size: how far outside the outline of the others a third point must lie, and a fifth.
constexpr double noise = 1e-9, least_bulge = 0.1;

/// The place of the first contact with the greatest score.
template <class Score>
std::size_t best_of(std::span<const Contact> contacts, const Score& score) {
    std::size_t place = 0;
    double most = -infinity;
    for (std::size_t k = 0; k < contacts.size(); ++k) {
        const double own = score(contacts[k]);
        place += (k - place) * static_cast<std::size_t>(own > most); // No processor could guess this.
        most = std::max(most, own);
    }
    return place;
}

/// Whether they are a few that all lie well apart, so that little could be saved. Faces that lie flat are always
/// thinned out: those that line up cross midway along their edges, and such points only make their forces harder to
/// find.
bool are_sparse(std::span<const Contact> contacts, double size) {
    constexpr std::size_t few = 6;
    constexpr double least_rise = 1e-3; // Of the size.
    if (contacts.size() > few)
        return false;
    double least = infinity, rise = 0;
    for (std::size_t k = 1; k < contacts.size(); ++k) {
        rise = std::max(rise, std::abs(contacts[k].separation - contacts[0].separation));
        for (std::size_t other = 0; other < k; ++other)
            least = std::min(least, length_squared(contacts[k].point - contacts[other].point));
    }
    return least > 4 * least_bulge * least_bulge * size * size && rise > least_rise * size;
}

} // namespace

std::size_t thin_out(std::span<Contact> contacts, double size, double level) {
    if (contacts.size() <= 4 || are_sparse(contacts, size))
        return contacts.size();
    // Among level points the choice falls on an extreme one, and so does not flicker.
    const Vec3 bias = level * Vec3{0.8, 0.5, 0.3}, normal = contacts[0].normal;
    const std::size_t lowest = best_of(contacts, [&](const Contact& c) { return dot(c.point, bias) - c.separation; });
    const std::size_t farthest =
        best_of(contacts, [&](const Contact& c) { return length_squared(c.point - contacts[lowest].point); });

    // Each side of the outline knows the point that is farthest outside it, and the worst side is split there. Ties go
    // alike for opposite sides: the friction on a regular face that spins would otherwise not cancel.
    struct Side {
        std::size_t from, to, tip;
        double bulge, rank;
    };
    const Vec3 slant = normalize(contacts[farthest].point - contacts[lowest].point),
               favoured = 0.96 * slant + 0.28 * cross(normal, slant);
    const auto side = [&](std::size_t from, std::size_t to) {
        const Vec3 &start = contacts[from].point, along = normalize(contacts[to].point - start),
                   outward = cross(normal, along), way = outward + 1e-3 * along;
        const std::size_t tip = best_of(contacts, [&](const Contact& c) { return dot(c.point, way); });
        const double bulge = dot(contacts[tip].point - start, outward), favour = dot(along, favoured);
        return Side{from, to, tip, bulge, bulge * (1 + 0.05 * favour * favour)};
    };
    std::array<Side, most_kept> sides{side(lowest, farthest), side(farthest, lowest)};
    std::size_t count = 2;
    for (; count < std::min(contacts.size(), most_kept); ++count) {
        Side& worst = *std::ranges::max_element(std::span{sides}.first(count), {}, &Side::rank);
        if (!(worst.rank > (count < 4 ? noise : least_bulge) * size))
            break;
        if (count + 1 == contacts.size())
            return contacts.size();
        sides[count] = side(worst.tip, worst.to);
        worst = side(worst.from, worst.tip);
    }
    std::array<Contact, most_kept> kept;
    for (std::size_t k = 0; k < count; ++k)
        kept[k] = contacts[sides[k].from];
    std::copy_n(kept.begin(), count, contacts.begin());
    return count;
}

} // namespace carom
