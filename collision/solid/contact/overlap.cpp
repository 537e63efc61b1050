#include "collision/solid/contact/overlap.h"

#include "collision/solid/contact/hulls.h"
#include "collision/solid/contact/layers.h"
#include "collision/solid/contact/sounding.h"
#include "collision/solid/contact/tree_search.h"

#include <algorithm>
#include <utility>

// Two features that face each other from behind may overlap, or may be the far sides of shapes that stand back to
// back. So overlaps are sought only to a shallow depth at first, and deeper only when there is a sign of one.

namespace carom::solids {
namespace {

class Overlap {
public:
    Overlap(const PlacedModel& a, const PlacedModel& b, const Query& query) : a_(a), b_(b), query_(query) {
        query_.depth =
            std::max(0.2 * std::min(a.half_thickness(), b.half_thickness()), 1.5 * (a.tolerance() + b.tolerance()));
        noise_ = 1e-6 * query.size;
        // An open sheet faces both ways, and its back must not take hold of the far side of a thin body. Nor has it
        // an inside to sound, so the first search goes as deep as it may.
        if (a.model.core.has_value() != b.model.core.has_value()) {
            const PlacedModel& body = a.model.core ? a : b;
            query_.depth = 0.8 * body.half_thickness();
            if (body.model.convex)
                query_.side = {body.centre(), a.model.core ? 1.0 : -1.0};
        }
    }

    std::vector<ContactPoint> contacts(bool nearest_only) const {
        Query query = query_;
        query.margin = std::max(query.margin, noise_);
        const double gap = hull_gap(a_, b_, query.margin);
        if (gap > query.margin)
            return {};
        std::vector<ContactPoint> contacts = search(query, nearest_only);
        // Looking for crossings costs more than all the rest, so it is left out where a plane parts the shapes.
        if (gap == 0 && !parted(contacts, query)) {
            const std::vector<Crossing> crossed = crossings();
            // Flat faces that meet from outside, and cross nowhere, show that neither is within the other.
            const bool outside =
                is_flat() && crossed.empty() && std::ranges::any_of(contacts, [&](const ContactPoint& contact) {
                    return std::abs(contact.separation) < 0.1 * query_.depth;
                });
            const bool engulfed = !outside && (holds_core(a_, b_) || holds_core(b_, a_));
            const Crossing* crossing = engulfed ? nullptr : unexplained(contacts, crossed);
            const bool local = (!engulfed && !crossing) || deepen(contacts, crossing);
            if (const std::size_t known = contacts.size(); local && have_insides()) {
                const Crossing* unsounded = add_deep_overlaps(a_, b_, crossed, query_.depth, contacts);
                sharpen(std::span{contacts}.subspan(known));
                if (unsounded && contacts.size() == known)
                    add_nick(*unsounded, contacts);
            }
        }
        drop_overruled(a_, b_, noise_, contacts);
        std::erase_if(contacts, [&](const ContactPoint& contact) { return contact.separation > query_.margin; });
        return contacts;
    }

private:
    bool parted(const std::vector<ContactPoint>& contacts, Query query) const {
        const auto parts = [&](const ContactPoint& contact) { return parts_hulls(a_, b_, contact); };
        if (!contacts.empty())
            return parts(*std::ranges::min_element(contacts, {}, [](const ContactPoint& contact) {
                return contact.is_minimum() ? contact.separation : infinity;
            }));
        // They may be just beyond the margin, and still too near for their hulls to tell.
        query.margin += 6 * (a_.tolerance() + b_.tolerance());
        return a_.model.convex && b_.model.convex && std::ranges::any_of(search(query, true), parts);
    }

    std::vector<ContactPoint> search(const Query& query, bool nearest_only) const {
        std::vector<ContactPoint> contacts = search_pair(a_, b_, query, nearest_only);
        std::erase_if(contacts, [&](const ContactPoint& contact) {
            return contact.separation < -0.25 * query_.depth && !is_real(contact);
        });
        return contacts;
    }

    bool have_insides() const { return a_.model.core && b_.model.core; }
    bool is_flat() const { return a_.tolerance() + b_.tolerance() == 0 && have_insides(); }

    /// The first search finds every shallow overlap of flat faces, so those that merely fit need not be seen to cross.
    std::vector<Crossing> crossings() const {
        return is_flat() && !crosses_deeper(a_, b_, 0.9 * query_.depth) ? std::vector<Crossing>{}
                                                                        : search_crossings(a_, b_);
    }

    static bool holds_core(const PlacedModel& outer, const PlacedModel& inner) {
        return inner.model.core && outer.contains(inner.frame.point(*inner.model.core));
    }

    /// Whether the shapes do overlap at a contact that says so.
    bool is_real(const ContactPoint& contact) const {
        const Vec3 on_a = contact.point, on_b = contact.other_point(), middle = 0.5 * (on_a + on_b);
        if (b_.contains(on_a) || a_.contains(on_b) || (a_.contains(middle) && b_.contains(middle)))
            return true;
        // Aligned boxes meet on each other's surfaces, and an open sheet has no inside at all.
        const auto reaches = [&](const PlacedModel& body, const Vec3& point) {
            return body.depth(point).distance < 100 * noise_;
        };
        return reaches(b_, on_a) || reaches(a_, on_b) || (reaches(a_, middle) && reaches(b_, middle));
    }

    /// Triangles that only stand for curved surfaces may cross where those do not.
    bool is_real(const Crossing& crossing) const {
        const auto enters = [&](const PlacedModel& body, std::size_t side, const PlacedModel& other) {
            const Vec3 inward = -20 * noise_ * crossing.normals[1 - side];
            if (body.tolerance() == 0)
                return other.contains(crossing.point + inward);
            const auto point = body.project(crossing.point, crossing.normals[side], 2.5 * body.tolerance());
            return point && other.contains(point->position + inward);
        };
        return a_.tolerance() + b_.tolerance() == 0 || enters(a_, 0, b_) || enters(b_, 1, a_);
    }

    /// A place where the surfaces cross, if no overlap has been found.
    const Crossing* unexplained(const std::vector<ContactPoint>& contacts,
                                const std::vector<Crossing>& crossings) const {
        const auto is_overlap = [&](const ContactPoint& contact) {
            return contact.separation <= noise_ && contact.is_minimum();
        };
        if (std::ranges::none_of(contacts, is_overlap))
            for (std::size_t k = 0; k < crossings.size(); k += crossings.size() / 8 + 1)
                if (is_real(crossings[k]))
                    return &crossings[k];
        return nullptr;
    }

    /// The move along `normal` that parts the convex hulls.
    ContactPoint hull_contact(const Vec3& normal) const {
        const Vec3 on_a = support(a_, normal);
        const double separation = dot(support(b_, -normal) - on_a, normal);
        // Through the smaller shape's centre, so that parting them does not spin it.
        const Vec3 centre = (a_.reach() < b_.reach() ? a_ : b_).centre();
        return {centre + dot(on_a - centre, normal) * normal, normal, separation};
    }

    ContactPoint least_hull_contact() const {
        ContactPoint best{.separation = -infinity};
        const auto consider = [&](const Vec3& direction) {
            if (const ContactPoint contact = hull_contact(normalize(direction));
                contact.separation > best.separation + noise_)
                best = contact;
        };
        if (const Vec3 apart = b_.centre() - a_.centre(); length(apart) > noise_)
            consider(apart);
        for (const PlacedModel* body : {&a_, &b_})
            for (int k = 0; k < 6; ++k)
                consider((k % 2 ? -1.0 : 1.0) * body->frame.rotation[k / 2]);
        for (const double angle : {0.5, 0.25, 0.12, 0.06}) {
            const Vec3 normal = best.normal, u = perpendicular(normal), v = cross(normal, u);
            for (const Vec3& aside : {u, -u, v, -v})
                consider(normal + angle * aside);
        }
        return best;
    }

    /// Adds the shallowest way out of an overlap that the first search did not reach. Returns false if the only one is
    /// to part the hulls. Without a `crossing`, one model holds the other's core.
    bool deepen(std::vector<ContactPoint>& contacts, const Crossing* crossing) const {
        const ContactPoint hull = least_hull_contact();
        if (!crossing && -hull.separation < 1.3 * (a_.half_thickness() + b_.half_thickness())) {
            contacts = {hull};
            return false;
        }
        const double deepest = -1.05 * hull.separation + query_.depth;
        Query query = query_;
        query.margin = noise_;
        // It may be a shallow overlap that every descent gave up on.
        query.roaming = 4;
        for (double passed = -noise_; passed < deepest; passed = query.depth) {
            query.depth = std::min(3 * query.depth, deepest);
            std::vector<ContactPoint> deeper = search(query, false);
            const ContactPoint* best = nullptr;
            for (const ContactPoint& contact : deeper)
                if (contact.separation < -passed && contact.is_minimum() &&
                    (!best || contact.separation > best->separation))
                    best = &contact;
            if (best) {
                for (const ContactPoint& contact : deeper)
                    if (contact.separation < noise_ && dot(contact.normal, best->normal) > 0.95)
                        contacts.push_back(contact);
                return true;
            }
            // Or a dent whose features cannot be made out, and which must not be taken for the overlap of the hulls.
            if (passed < 0 && crossing && have_insides() && add_dent(a_, b_, *crossing, query_.depth, contacts))
                return true;
        }
        contacts = {last_resort(hull)};
        return false;
    }

    /// The dips of the separation that are deeper than the first search went, down to `depth`. Those that are not
    /// within `radius` of a point may be left out.
    std::vector<ContactPoint> deeper_dips(double depth, const Vec3& about = Vec3{0}, double radius = infinity) const {
        Query query = query_;
        query.about = about;
        query.radius = radius;
        query.margin = noise_;
        query.depth = depth;
        std::vector<ContactPoint> dips = search(query, false);
        std::erase_if(
            dips, [&](const ContactPoint& dip) { return !dip.is_minimum() || dip.separation > -0.5 * query_.depth; });
        return dips;
    }

    /// A sounding leaves by the nearest face, which beside an edge may lead well aside. Where a deeper search finds the
    /// features that overlap there, the shallowest way out that is at all like it takes its place.
    void sharpen(std::span<ContactPoint> soundings) const {
        if (soundings.empty())
            return;
        const std::vector<ContactPoint> dips =
            deeper_dips(-doubt * std::ranges::min(soundings, {}, &ContactPoint::separation).separation);
        for (ContactPoint& sounding : soundings) {
            const ContactPoint rough = sounding;
            double shallowest = doubt * rough.separation;
            for (const ContactPoint& dip : dips)
                if (dip.separation < 0.8 * rough.separation && dip.separation > shallowest &&
                    length(dip.point - rough.point) < -doubt * rough.separation &&
                    dot(dip.normal, rough.normal) > 0.2) {
                    shallowest = dip.separation;
                    sounding = dip;
                }
        }
    }

    /// Sharp edges that are deep in each other share too little room for a sounding.
    void add_nick(const Crossing& crossing, std::vector<ContactPoint>& contacts) const {
        std::vector<ContactPoint> dips =
            deeper_dips(doubt * query_.depth, crossing.point, doubt * doubt * query_.depth);
        std::erase_if(dips, [&](const ContactPoint& dip) {
            return dip.separation > -query_.depth || length(dip.point - crossing.point) > -doubt * dip.separation ||
                   dot(dip.normal, crossing.normals[0] - crossing.normals[1]) < 0;
        });
        if (!dips.empty())
            contacts.push_back(std::ranges::max(dips, {}, &ContactPoint::separation));
    }

    ContactPoint last_resort(const ContactPoint& hull) const {
        const bool a_is_smaller = a_.reach() < b_.reach();
        const PlacedModel &small = a_is_smaller ? a_ : b_, &large = a_is_smaller ? b_ : a_;
        if (-hull.separation < 2.05 * small.reach())
            return hull;
        // The hull of a bowl says nothing about what is stuck in its wall.
        const Vec3 centre = small.centre();
        const auto [distance, outward] = large.depth(centre);
        const double extent = dot(centre - support(small, -outward), outward);
        const ContactPoint contact{centre - extent * outward, -outward, std::min(distance - extent, -noise_)};
        return a_is_smaller ? contact : contact.reversed();
    }

    static constexpr double doubt = 3; ///< An overlap may be so many times as deep as it seems.

    const PlacedModel &a_, &b_;
    Query query_;
    double noise_;
};

} // namespace

std::vector<ContactPoint> pair_contacts(const PlacedModel& a, const PlacedModel& b, Query query, bool nearest_only) {
    return Overlap(a, b, query).contacts(nearest_only);
}

} // namespace carom::solids
