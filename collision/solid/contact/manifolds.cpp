#include "collision/solid/contact/manifolds.h"

#include <algorithm>

namespace carom::solids {
namespace {

constexpr double one_manifold = 0.995; ///< The cosine between normals.
constexpr double level = 1e-6;         ///< Separations within this share of the size count as equal.

/// rad. Of more manifolds than there is room for points, only the first is tried.
constexpr std::array tippings{1.0, 1e-2, 1e-3, 1e-4};

using ContactManifold = std::vector<ContactPoint>;

void add_once(ContactManifold& manifold, const ContactPoint& contact, double size) {
    const auto twin = std::ranges::find_if(manifold, [&](const ContactPoint& other) {
        return length_squared(other.point - contact.point) < 1e-6 * size * size;
    });
    if (twin == manifold.end())
        manifold.push_back(contact);
    else if (contact.separation < twin->separation)
        *twin = contact;
}

/// The points that would bear the load if the manifold tipped a little, or a lot, in each of six directions.
ContactManifold supports(const ContactManifold& manifold, std::span<const double> angles, double size,
                         const Mat3& axes) {
    const Vec3 normal = manifold.front().normal;
    const Vec3 u = axes * perpendicular(normal * axes), v = cross(normal, u);
    // Turned by an odd angle, so that no direction is square to an edge of an aligned face.
    const Vec3 first = 0.96 * u + 0.28 * v, side = 0.866 * cross(normal, first);
    ContactManifold kept;
    const auto tip = [&](const Vec3& direction, double angle) {
        const auto load = [&](const ContactPoint& contact) {
            return angle * dot(contact.point, direction) - contact.separation;
        };
        const ContactPoint& best = *std::ranges::max_element(manifold, {}, load);
        // On a line or a long face most directions find the same ends, and a point must add something to be kept.
        const double gain = size * std::max(level, (angle < 1 ? 0.001 : 0.02) * angle);
        if (std::ranges::none_of(kept, [&](const ContactPoint& contact) { return load(contact) >= load(best) - gain; }))
            kept.push_back(best);
    };
    for (const double angle : angles)
        for (const Vec3& direction : {first, 0.5 * first + side, 0.5 * first - side}) {
            tip(direction, angle);
            tip(-direction, angle);
        }
    tip(normal, 0);
    return kept;
}

/// Keeps the deepest point, then the nearest in each of a few quite different directions, however far off, and then
/// each time the one that is least like those kept, for its depth.
void thin_out(std::vector<ContactPoint>& contacts, double size) {
    std::vector<double> novelty(contacts.size(), infinity);
    constexpr std::size_t directions = 6;
    std::vector<bool> kept(contacts.size()), faced(contacts.size());
    const double least = contacts.front().separation;
    for (std::size_t count = 0, latest = 0; count < most_points; ++count) {
        kept[latest] = true;
        for (std::size_t k = 0; k < contacts.size(); ++k) {
            const double unlike = length(contacts[k].point - contacts[latest].point) +
                                  size * length(contacts[k].normal - contacts[latest].normal);
            faced[k] = faced[k] || dot(contacts[k].normal, contacts[latest].normal) > 0.5;
            novelty[k] =
                std::min(novelty[k], unlike / (1 + 300 * std::max(contacts[k].separation - least, 0.0) / size));
        }
        latest = static_cast<std::size_t>(std::find(faced.begin(), faced.end(), false) - faced.begin());
        if (latest == contacts.size() || count + 1 >= directions)
            latest = static_cast<std::size_t>(std::ranges::max_element(novelty) - novelty.begin());
    }
    std::size_t count = 0;
    for (std::size_t k = 0; k < contacts.size(); ++k)
        if (kept[k])
            contacts[count++] = contacts[k];
    contacts.resize(count);
}

} // namespace

void reduce_to_manifolds(std::vector<ContactPoint>& contacts, double size, const Mat3& axes) {
    if (contacts.size() < 2)
        return;
    const double least = std::ranges::min(contacts, {}, &ContactPoint::separation).separation;
    std::ranges::stable_sort(
        contacts, {}, [&](const ContactPoint& contact) { return std::max(contact.separation - least, level * size); });
    std::vector<ContactManifold> manifolds;
    for (const ContactPoint& contact : contacts) {
        const auto manifold = std::ranges::find_if(manifolds, [&](const ContactManifold& known) {
            return dot(known.front().normal, contact.normal) > one_manifold;
        });
        add_once(manifold == manifolds.end() ? manifolds.emplace_back() : *manifold, contact, size);
    }
    contacts.clear();
    for (ContactManifold& manifold : manifolds) {
        if (manifold.size() > 2)
            manifold =
                supports(manifold, std::span{tippings}.first(manifolds.size() > most_points ? 1 : 4), size, axes);
        std::ranges::iter_swap(manifold.begin(), std::ranges::min_element(manifold, {}, &ContactPoint::separation));
        contacts.insert(contacts.end(), manifold.begin(), manifold.end());
    }
    if (contacts.size() > most_points)
        thin_out(contacts, size);
}

} // namespace carom::solids
