#include "collision/solid/contact/collector.h"

#include "collision/solid/contact/wires.h"

#include <algorithm>

namespace carom::solids {

ContactCollector::Feature ContactCollector::feature(const PlacedModel& body, FeatureId id) {
    return {&body, id, body.model.features.sheet_of(id)};
}

bool ContactCollector::is_flat(const Feature& feature) {
    if (feature.id.kind == FeatureId::crease)
        return !feature.body->model.features.creases[feature.id.index].curved;
    return feature.id.kind == FeatureId::face && (!feature.sheet || feature.sheet->spread == 0);
}

void ContactCollector::keep(const std::optional<ContactPoint>& contact) {
    if (!contact || !query_.wants(*contact))
        return;
    found.reserve(8);
    found.push_back(*contact);
    // An overlap may yet be overruled by a shallower one, so the margin stays above zero.
    if (nearest_only_)
        query_.margin = std::min(query_.margin, std::max(contact->separation, 0.0) + 1e-6 * query_.size);
}

/// Any two points of the surfaces bound the distance. That cuts the search short, and answers if no descent does.
void ContactCollector::keep_bound(const Vec3& on_a, const Vec3& on_b) {
    if (const double distance = length(on_b - on_a); distance < query_.margin && distance > 1e-5 * query_.size)
        keep(ContactPoint{on_a, (on_b - on_a) / distance, distance, 1});
}

Vec3 ContactCollector::some_point(const Feature& feature) {
    const Features& features = feature.body->model.features;
    const std::uint32_t index = feature.id.index;
    return feature.body->frame.point(feature.sheet                          ? feature.sheet->anchor.position
                                     : feature.id.kind == FeatureId::face   ? features.faces[index].corners[0]
                                     : feature.id.kind == FeatureId::crease ? features.creases[index].controls[0]
                                                                            : features.tips[index].position);
}

/// Whether no descent from a sheet can end where contacts are sought.
bool ContactCollector::is_astray(const Feature& feature) const {
    return query_.radius < infinity && feature.sheet &&
           length(some_point(feature) - query_.about) >
               query_.radius + query_.depth + 1.5 * query_.roaming * feature.body->frame.scale * feature.sheet->radius;
}

bool ContactCollector::leads_to(const Feature& start, const End& end, double downhill) {
    if (start.body != end.feature.body)
        return false;
    if (start.id == end.feature.id)
        return true;
    if (!start.sheet || !end.feature.sheet || (start.sheet->uneven && downhill > 0))
        return false;
    const Sheet& sheet = *start.sheet;
    const Vec3 step = sheet.anchor.position - end.at.position;
    const double reach = (downhill == 0 ? 2.5 : 1.2) * sheet.radius;
    if (length_squared(step) > reach * reach ||
        (downhill > 0 && downhill < 2.5 * start.body->frame.scale * sheet.radius))
        return false;
    // If the curvature there predicts this sheet, no second dip lies between them.
    const Vec3 turn = end.at.curvature * step, mean = sheet.anchor.normal + end.at.normal;
    return length_squared(sheet.anchor.normal - end.at.normal - turn) < 0.3 * length_squared(turn) + 1e-4 &&
           dot(mean, step) * dot(mean, step) <= (0.3 * length_squared(turn) + 1e-6) * length_squared(step);
}

bool ContactCollector::is_known(const Feature& a, const Feature& b) const {
    // The latest trails are the nearest, and a surface that fits another all over leaves very many.
    const auto recent = std::span{trails_}.last(std::min<std::size_t>(trails_.size(), 24));
    return std::any_of(recent.rbegin(), recent.rend(), [&](const Trail& trail) {
        const bool same_order = trail.ends[0].feature.body == a.body;
        return leads_to(a, trail.ends[same_order ? 0 : 1], trail.downhill) &&
               leads_to(b, trail.ends[same_order ? 1 : 0], trail.downhill);
    });
}

void ContactCollector::remember(const Feature& a, const SurfacePoint& on_a, const Feature& b, const SurfacePoint& on_b,
                                double downhill) {
    const auto end = [](const Feature& feature, const SurfacePoint& at) {
        return End{feature, feature.sheet ? feature.body->frame.own_surface(at) : at};
    };
    trails_.reserve(4);
    trails_.push_back({{end(a, on_a), end(b, on_b)}, downhill});
}

/// A crease or a tip may lean only over a face that is level that way. A ball beside it meets the face instead.
bool ContactCollector::admits(const Feature& source, double along, const Mat3& other_curvature,
                              ContactPoint& contact) const {
    const Wire::Lean lean = Wire(*source.body, source.id).lean(along, contact.normal);
    contact.lean += lean.angle;
    return lean.angle == 0 ||
           (contact.lean <= query_.lean && query_.is_level(dot(other_curvature * lean.towards, lean.towards)));
}

bool ContactCollector::is_within(const Feature& face, ContactPoint& contact) const {
    const Face& flat = face.body->model.features.faces[face.id.index];
    const Vec3 foot = face.body->frame.own_point(contact.other_point());
    const TrianglePoint nearest = closest_on_triangle(flat.corners, foot);
    const double miss = face.body->frame.scale * length(nearest.point - foot);
    if (nearest.feature.kind == TriangleFeature::face ||
        miss <= 1e-7 * query_.size + 2e-6 * std::abs(contact.separation))
        return true;
    unsigned edges = 1U << nearest.feature.corner;
    if (nearest.feature.kind == TriangleFeature::vertex)
        edges |= 1U << (nearest.feature.corner + 2U) % 3;
    contact.extended = true;
    return (flat.concave_edges & edges) != 0 && miss < std::min(query_.depth, 0.1 * query_.size) &&
           face.body->contains(contact.other_point() - 1e-3 * miss * contact.normal);
}

std::optional<ContactPoint> ContactCollector::onto(const Feature& source, const Feature& face, Walker& target) {
    const Features& features = source.body->model.features;
    std::optional<Walker> walker;
    std::optional<Descent> descent;
    if (source.sheet)
        descent = descend(walker.emplace(*source.body, *source.sheet), target, query_);
    else if (source.id.kind == FeatureId::crease)
        descent = descend(*source.body, features.creases[source.id.index], target, query_);
    else
        descent = descend(source.body->frame.point(features.tips[source.id.index].position), target, query_);
    if (!descent)
        return std::nullopt;
    if (source.sheet || face.sheet)
        remember(source, walker ? walker->at : SurfacePoint{}, face, target.at, descent->downhill);
    if (!source.sheet && !admits(source, descent->along, target.at.curvature, descent->contact))
        return std::nullopt;
    return descent->contact;
}

std::optional<ContactPoint> ContactCollector::onto_face(const Feature& source, const Feature& face) {
    // Between flat or straight features, the separation is least at their ends, which other features stand for.
    if ((is_flat(source) && is_flat(face)) || is_astray(source) || is_astray(face) || is_known(source, face))
        return std::nullopt;
    if (face.sheet) {
        Walker target(*face.body, *face.sheet);
        return onto(source, face, target);
    }
    const Face& flat = face.body->model.features.faces[face.id.index];
    Walker target(face.body->frame.point(flat.corners[0]), face.body->frame.direction(flat.normal));
    auto contact = onto(source, face, target);
    return contact && contact->separation <= query_.margin && contact->separation >= -query_.depth &&
                   is_within(face, *contact)
               ? contact
               : std::nullopt;
}

void ContactCollector::add(const PlacedModel& a, FeatureId on_a, const PlacedModel& b, FeatureId on_b) {
    const Feature first = feature(a, on_a), second = feature(b, on_b);
    if (nearest_only_)
        keep_bound(some_point(first), some_point(second));
    if (on_a.kind != FeatureId::face && on_b.kind != FeatureId::face)
        return keep(contact_between(Wire(a, on_a), Wire(b, on_b), query_));
    // The finer of two faces is the one to move over the other.
    const auto coarseness = [](const Feature& feature) {
        if (feature.id.kind != FeatureId::face)
            return 0.0;
        return feature.sheet && feature.sheet->spread > 0 ? feature.body->frame.scale * feature.sheet->radius
                                                          : infinity;
    };
    if (coarseness(first) <= coarseness(second))
        keep(onto_face(first, second));
    else if (const auto contact = onto_face(second, first))
        keep(contact->reversed());
}

void ContactCollector::add(const Vec3& point, const PlacedModel& b, FeatureId on_b) {
    const Feature face = feature(b, on_b);
    if (nearest_only_)
        keep_bound(point, some_point(face));
    if (on_b.kind != FeatureId::face)
        return keep(contact_between(Wire(point), Wire(b, on_b), query_));
    if (!face.sheet) {
        const Face& flat = b.model.features.faces[on_b.index];
        const Vec3 normal = b.frame.direction(flat.normal);
        ContactPoint contact{point, -normal, dot(point - b.frame.point(flat.corners[0]), normal)};
        if (is_within(face, contact))
            keep(contact);
    } else if (!is_known({}, face)) {
        Walker target(b, *face.sheet);
        if (const auto descent = descend(point, target, query_)) {
            remember({}, {}, face, target.at, descent->downhill);
            keep(descent->contact);
        }
    }
}

void ContactCollector::add(const PlacedModel& a, FeatureId on_a, const Vec3& point, const Vec3& normal) {
    const Feature source = feature(a, on_a);
    if (nearest_only_)
        if (const Vec3 sample = some_point(source); dot(sample - point, normal) > 0)
            keep_bound(sample, sample - dot(sample - point, normal) * normal);
    if (Walker plane(point, normal); !is_flat(source) && !is_known(source, {}))
        keep(onto(source, {}, plane));
}

} // namespace carom::solids
