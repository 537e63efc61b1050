#include "app/assembly/parts/picking.h"

#include "app/assembly/parts/assembly_drawing.h"
#include "collision/interference/overlap.h"

namespace carom::inline assembly {

Picked pick(const AssemblyState& state, Ray ray) {
    double nearest = infinity;
    bool from_cut = false;
    if (const auto plane = section_plane(state)) {
        const double height = dot(ray.origin - plane->point, plane->normal), slope = dot(ray.direction, plane->normal);
        if (height > 0 && slope >= 0)
            return {};
        from_cut = height > 0;
        if (from_cut)
            ray.origin = ray.at(-height / slope);
        else if (slope > 0)
            nearest = -height / slope;
    }
    const std::vector<Pose> poses = state.poses();
    Picked found;
    Picked cut; // Of parts that overlap there, the smallest.
    for (int part = 0; part < state.part_count(); ++part) {
        if (!state.is_shown(part) || state.is_ghost(part))
            continue;
        const TriangleTree& tree = state.loaded->trees[part];
        const Ray local{poses[part].to_local(ray.origin), conjugate(poses[part].orientation) * ray.direction};
        if (from_cut && state.loaded->document.origins[part].closed && winding(tree, local) > 0 &&
            (cut.part < 0 || half_area(tree.bounds()) < half_area(state.loaded->trees[cut.part].bounds())))
            cut = {part, ray.origin};
        if (const auto hit = tree.cast_ray(local, nearest)) {
            nearest = hit->distance;
            found = {part, ray.at(nearest), tree.corners(hit->triangle)};
            for (Vec3& corner : *found.facet)
                corner = poses[part].to_world(corner);
        }
    }
    return cut.part >= 0 ? cut : found;
}

} // namespace carom::inline assembly
