#include "collision/solid/contact/box_model.h"

#include <algorithm>

namespace carom::solids {

BoxModel::BoxModel(const Vec3& half_size, const Vec3& near, double range) : half_size_(half_size) {
    core = Vec3{0};
    convex = true;
    reach = length(half_size);
    half_thickness = std::min({half_size.x, half_size.y, half_size.z});
    std::vector<Vec3> corners;
    corners.reserve(8);
    tree.nodes.reserve(8);
    features.faces.reserve(12);
    // Each face, edge and corner is the part of the box where the axes with a sign are at their extremes.
    for (int code = 0; code < 27; ++code) {
        const Vec3 signs = Vec3{glm::ivec3{code % 3, code / 3 % 3, code / 9} - 1};
        const Vec3 free = 1.0 - abs(signs), middle = signs * half_size;
        const double fixed = dot(signs, signs);
        if (fixed == 3)
            corners.push_back(middle);
        if (fixed == 0 || length_squared(glm::max(abs(near - middle) - free * half_size, 0.0)) > range * range)
            continue;
        const int axis = signs.x != 0 ? 0 : signs.y != 0 ? 1 : 2;
        Vec3 first{0};
        first[axis] = signs[axis];
        if (fixed == 1)
            add_face(signs, {signs.z, signs.x, signs.y});
        else if (fixed == 2)
            add_edge(first, signs - first);
        else
            add_corner(signs);
    }
    outline = Outline(std::move(corners));
}

void BoxModel::add_root(FeatureId::Kind kind, std::size_t index, const Vec3& signs) {
    const bool is_face = kind == FeatureId::face;
    const Vec3 half = (1.0 - abs(signs)) * half_size_;
    tree.add_root({signs * half_size_,
                   glm::mat3{1},
                   half,
                   is_face ? signs : 0.5 * signs,
                   (is_face ? 0 : 0.5) * abs(signs) + 1e-5,
                   static_cast<float>(length(half)),
                   0,
                   is_face                     ? FeatureHull::flat_face
                   : kind == FeatureId::crease ? FeatureHull::straight_crease
                                               : FeatureHull::other_wire,
                   {kind, static_cast<std::uint32_t>(index)}});
}

void BoxModel::add_face(const Vec3& normal, const Vec3& across) {
    const Vec3 middle = normal * half_size_, u = across * half_size_, v = cross(normal, across) * half_size_;
    for (const double side : {1.0, -1.0}) {
        add_root(FeatureId::face, features.faces.size(), normal);
        features.faces.push_back({{middle - side * (u + v), middle + side * (u - v), middle + side * (u + v)}, normal});
    }
}

void BoxModel::add_edge(const Vec3& left, const Vec3& right) {
    const Vec3 middle = (left + right) * half_size_, along = cross(left, right) * half_size_;
    add_root(FeatureId::crease, features.creases.size(), left + right);
    features.creases.push_back(Crease::straight(middle - along, middle + along, left, right));
}

void BoxModel::add_corner(const Vec3& signs) {
    add_root(FeatureId::tip, features.tips.size(), signs);
    features.tips.push_back(
        {signs * half_size_, normalize(signs), static_cast<std::uint32_t>(features.spokes.size()), 3});
    features.spokes.insert(features.spokes.end(), {{-signs.x, 0, 0}, {0, -signs.y, 0}, {0, 0, -signs.z}});
}

bool BoxModel::contains(const Vec3& point) const {
    return Aabb{-half_size_, half_size_}.contains(point);
}

Model::Depth BoxModel::depth(const Vec3& point) const {
    if (const Vec3 outside = point - glm::clamp(point, -half_size_, half_size_); outside != Vec3{0})
        return {length(outside), normalize(outside)};
    const Vec3 beyond = abs(point) - half_size_;
    const int axis = beyond.x >= beyond.y && beyond.x >= beyond.z ? 0 : beyond.y >= beyond.z ? 1 : 2;
    Depth result{beyond[axis]};
    result.outward[axis] = point[axis] < 0 ? -1 : 1;
    return result;
}

} // namespace carom::solids
