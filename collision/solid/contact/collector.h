#pragma once

#include "collision/solid/contact/descent.h"

namespace carom::solids {

/// Finds and gathers the contacts of features. Many sheets lead to the same contact, so it remembers where each descent
/// ended, and skips the sheets that lie on the same slope.
class ContactCollector {
public:
    /// If `nearest_only`, the margin shrinks to each contact that is found.
    ContactCollector(const Query& query, bool nearest_only) : query_(query), nearest_only_(nearest_only) {}

    /// A feature of `a` with one of `b`.
    void add(const PlacedModel& a, FeatureId on_a, const PlacedModel& b, FeatureId on_b);
    /// A point outside `b` with a feature of it.
    void add(const Vec3& point, const PlacedModel& b, FeatureId on_b);
    /// A feature of `a` with the plane through `point`.
    void add(const PlacedModel& a, FeatureId on_a, const Vec3& point, const Vec3& normal);

    const Query& query() const { return query_; }

    std::vector<ContactPoint> found;

private:
    struct Feature {
        const PlacedModel* body = nullptr; ///< Null for a lone point or a plane.
        FeatureId id{};
        const Sheet* sheet = nullptr;
    };
    /// Where a descent ended on one side, in that model's own frame.
    struct End {
        Feature feature;
        SurfacePoint at;
    };
    struct Trail {
        std::array<End, 2> ends;
        double downhill = 0;
    };

    static Feature feature(const PlacedModel& body, FeatureId id);
    static Vec3 some_point(const Feature& feature);
    static bool is_flat(const Feature& feature);
    bool is_astray(const Feature& feature) const;
    static bool leads_to(const Feature& start, const End& end, double downhill);
    bool is_known(const Feature& a, const Feature& b) const;
    void remember(const Feature& a, const SurfacePoint& on_a, const Feature& b, const SurfacePoint& on_b,
                  double downhill);

    std::optional<ContactPoint> onto(const Feature& source, const Feature& face, Walker& target);
    std::optional<ContactPoint> onto_face(const Feature& source, const Feature& face);
    bool admits(const Feature& source, double along, const Mat3& other_curvature, ContactPoint& contact) const;
    bool is_within(const Feature& face, ContactPoint& contact) const;
    void keep(const std::optional<ContactPoint>& contact);
    void keep_bound(const Vec3& on_a, const Vec3& on_b);

    Query query_;
    bool nearest_only_;
    std::vector<Trail> trails_;
};

} // namespace carom::solids
