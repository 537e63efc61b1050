#pragma once

#include "collision/solid/model.h"

namespace carom::solids {

/// A box about the origin as a model, made for one test. It has only the features within `range` of `near`.
class BoxModel final : public Model {
public:
    BoxModel(const Vec3& half_size, const Vec3& near, double range);

    bool contains(const Vec3& point) const override;
    Depth depth(const Vec3& point) const override;

private:
    void add_face(const Vec3& normal, const Vec3& across);
    void add_edge(const Vec3& left, const Vec3& right);
    void add_corner(const Vec3& signs);
    void add_root(FeatureId::Kind kind, std::size_t index, const Vec3& signs);

    Vec3 half_size_;
};

} // namespace carom::solids
