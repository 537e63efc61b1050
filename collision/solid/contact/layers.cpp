#include "collision/solid/contact/layers.h"

#include <algorithm>
#include <bit>

namespace carom::solids {
namespace {

/// The slabs of space that overlaps take up, each along its own normal. Surfaces that fit all over have hundreds, so
/// they are sifted four at a time.
class Layers {
public:
    Layers(const std::vector<ContactPoint>& contacts, double noise) : origin_(contacts[0].point), noise_(noise) {
        for (const ContactPoint& contact : contacts) {
            if (contact.separation > noise)
                continue;
            const std::size_t lane = overlaps_.size() % 4;
            Four& four = lane == 0 ? fours_.emplace_back() : fours_.back();
            for (std::size_t axis = 0; axis < 3; ++axis)
                four.normal[axis][lane] = static_cast<float>(contact.normal[static_cast<int>(axis)]);
            four.middle[lane] =
                static_cast<float>(dot(contact.point - origin_, contact.normal) + 0.5 * contact.separation);
            four.half[lane] = static_cast<float>(3 * noise - 0.5 * contact.separation);
            overlaps_.push_back(contact);
        }
    }

    /// A shallower contact that faces another way, and in whose layer this one wholly lies.
    const ContactPoint* around(const ContactPoint& deep) const {
        const glm::vec3 point{deep.point - origin_};
        for (std::size_t k = 0; k < fours_.size(); ++k) {
            const Four& four = fours_[k];
            for (unsigned near =
                     lanes::bits(lanes::magnitude(lanes::dot(four.normal, point) - four.middle) < four.half);
                 near != 0; near &= near - 1)
                if (const ContactPoint& shallow = overlaps_[4 * k + static_cast<std::size_t>(std::countr_zero(near))];
                    overrules(shallow, deep))
                    return &shallow;
        }
        return nullptr;
    }

private:
    struct Four {
        LaneVector normal{};
        Lanes middle{}, half{};
    };

    bool overrules(const ContactPoint& shallow, const ContactPoint& deep) const {
        const auto in_layer = [&](const Vec3& point) {
            const double height = dot(point - shallow.point, shallow.normal);
            return height <= noise_ && height >= shallow.separation - noise_;
        };
        return deep.separation < shallow.separation - noise_ && dot(deep.normal, shallow.normal) < 0.7 &&
               in_layer(deep.point) && in_layer(deep.other_point());
    }

    Vec3 origin_;
    double noise_;
    std::vector<ContactPoint> overlaps_;
    std::vector<Four> fours_;
};

/// Whether the overlap at a deep contact goes on outside the layer of a shallow one, as where a peg whose shoulder lies
/// on a plate is pressed against the rim of the hole.
bool goes_beyond(const PlacedModel& a, const PlacedModel& b, const ContactPoint& deep, const ContactPoint& shallow,
                 double noise) {
    const Vec3 middle = deep.point + 0.5 * deep.separation * deep.normal;
    const double height = dot(middle - shallow.point, shallow.normal), extra = noise - 0.05 * deep.separation;
    const Vec3 in_b = middle + (extra - height) * shallow.normal,
               in_a = middle + (shallow.separation - extra - height) * shallow.normal;
    return (a.contains(in_b) && b.contains(in_b)) || (b.contains(in_a) && a.contains(in_a));
}

} // namespace

void drop_overruled(const PlacedModel& a, const PlacedModel& b, double noise, std::vector<ContactPoint>& contacts) {
    const auto is_open_to_doubt = [&](const ContactPoint& contact) {
        return !contact.extended && contact.separation < -noise;
    };
    if (contacts.size() < 2 || std::ranges::none_of(contacts, is_open_to_doubt))
        return;
    const Layers layers(contacts, noise);
    std::erase_if(contacts, [&](const ContactPoint& contact) {
        const ContactPoint* shallow = is_open_to_doubt(contact) ? layers.around(contact) : nullptr;
        return shallow && !goes_beyond(a, b, contact, *shallow, noise);
    });
}

} // namespace carom::solids
