#include "render/draw/changes.h"

#include "render/draw/backdrop.h"

namespace carom::inline render {
namespace {

constexpr std::size_t most_items = 5000;
constexpr int rim = 4;            ///< Pixels, for a box's rim, a tiny ball's swelling and the smoothing of edges.
constexpr double shadow_blur = 8; ///< Texels of the shadow map, for its filters and its offset from surfaces.

/// Gathers the pixels that items bear on.
class Reach {
public:
    Reach(const Shot& shot, MeshCache& meshes)
        : shot_(shot), meshes_(meshes), eye_(shot.camera.eye()), ground_(solid_ground(shot.list.planes, shot.camera)) {
        // A ball of a crowd is lit as a whole.
        for (const Instance& ball : shot.batches.opaque.crowd)
            blur_ = std::max(blur_, 2.0 * ball.size.x);
        blur_ += shadow_blur * shot.light.shadow_view.pixel;
    }

    /// Adds both forms of each item that is not as it was.
    template <class Item>
    void compare(const std::vector<Item>& before, const std::vector<Item>& now) {
        for (std::size_t k = 0; k < std::max(before.size(), now.size()); ++k) {
            if (k < before.size() && k < now.size() && before[k] == now[k])
                continue;
            for (const std::vector<Item>* items : {&before, &now})
                if (k < items->size())
                    add((*items)[k]);
        }
    }

    PixelRect pixels() const {
        PixelRect result = pixels_;
        // A shadow on one vertex of these changes all the triangles round it.
        for (const MeshInstance& mesh : shot_.batches.opaque.meshes) {
            const Aabb box = Aabb{Vec3(mesh.centre), Vec3(mesh.centre)}.grown(length(mesh.size));
            if (!from_sun_.empty() && !from_sun_.within(shot_.light.shadow_view.cover(box, 0)).empty() &&
                is_lit_by_vertex(mesh, shot_.view, shot_.mesh_style))
                result.include(shot_.view.cover(
                    transformed({-Vec3(mesh.size), Vec3(mesh.size)}, {mesh.centre, mesh.orientation()}), rim));
        }
        return result;
    }

private:
    void add(const DrawSphere& ball) {
        add_body(Aabb{ball.pose.position, ball.pose.position}.grown(ball.radius), 1.1 * ball.radius);
    }
    void add(const DrawBox& box) {
        add_body(transformed({-box.half_size, box.half_size}, box.pose), 0.5 * length(box.half_size));
    }
    void add(const DrawMesh& item) {
        if (!item.mesh || item.mesh->triangles.empty())
            return;
        const Aabb& own = item.formula.tape ? item.formula.clip : meshes_.get(item.mesh).bounds();
        add_body(transformed({own.min * item.scale, own.max * item.scale}, item.pose), 0);
    }
    void add(const DrawLine& line) { add_mark({line.from, line.to}, line.stroke); }
    void add(const DrawPoint& point) { add_mark({point.position}, point.stroke); }
    void add(const DrawTriangle& triangle) {
        const auto& [a, b, c] = triangle.corners;
        add_mark({a, b, c}, {.on_top = triangle.on_top});
    }

    void add_mark(std::initializer_list<Vec3> corners, const Stroke& stroke) {
        if (stroke.on_top) // These are drawn afresh over each picture.
            return;
        const double with_arrowhead = (3 + stroke.width) * shot_.view.height / shot_.camera.viewport.y;
        Aabb box;
        for (const Vec3& corner : corners)
            box.include(corner - eye_);
        pixels_.include(shot_.view.cover(box, rim + static_cast<int>(with_arrowhead)));
    }

    /// `shade` is how far from the body the ground is darkened; see contact_shade.vert.
    void add_body(const Aabb& in_world, double shade) {
        const Aabb box{in_world.min - eye_, in_world.max - eye_};
        pixels_.include(shot_.view.cover(box.grown(shade), rim));
        if (!shot_.shadowed)
            return;
        const Aabb blurred = box.grown(blur_);
        const Vec3 fall = -shadow_length(blurred) * shot_.light.sun;
        pixels_.include(shot_.view.cover(blurred, rim));
        pixels_.include(shot_.view.cover({blurred.min + fall, blurred.max + fall}, rim));
        from_sun_.include(shot_.light.shadow_view.cover(blurred, 0));
    }

    /// How far the box must go from the sun to be past all that it can shade.
    double shadow_length(const Aabb& box) const {
        const auto farthest = [](const Aabb& of, const Vec3& along) {
            return dot(of.centre(), along) + 0.5 * dot(of.size(), abs(along));
        };
        const Vec3& sun = shot_.light.sun;
        if (ground_ == nullptr)
            return std::max(0.0, farthest(box, sun) + farthest(shot_.bounds, -sun));
        return shadow_fall(*ground_, farthest(box, ground_->normal) + dot(eye_ - ground_->point, ground_->normal), sun);
    }

    const Shot& shot_;
    MeshCache& meshes_;
    Vec3 eye_;
    const DrawPlane* ground_;
    double blur_ = 0;
    PixelRect pixels_, from_sun_; ///< In the picture, and in the shadow map.
};

auto surroundings(const DrawList& list) {
    return std::tie(list.planes, list.texts, list.section, list.grid, list.shadows, list.studio);
}

} // namespace

LastShot::Setting LastShot::Setting::of(const Shot& shot) {
    const Batch& opaque = shot.batches.opaque;
    return {shot.camera,
            shot.view.whole(),
            shot.mesh_style.error,
            shot.shadowed ? shot.light.shadow_view.pixel : 0,
            {opaque.balls.size(), opaque.crowd.size(), opaque.boxes.size()}};
}

std::optional<LastShot> LastShot::of(const Shot& shot) {
    const DrawList& list = shot.list;
    const std::size_t items = list.spheres.size() + list.boxes.size() + list.meshes.size() + list.lines.size() +
                              list.arrows.size() + list.points.size() + list.triangles.size();
    return items > most_items ? std::nullopt : std::optional(LastShot(shot));
}

PixelRect LastShot::changes(const Shot& shot, MeshCache& meshes) const {
    if (setting_ != Setting::of(shot) || surroundings(list_) != surroundings(shot.list))
        return shot.view.whole();
    Reach reach(shot, meshes);
    const auto compare = [&](auto... kinds) {
        (reach.compare(list_.*kinds, shot.list.*kinds), ...);
        (reach.compare(walls_.*kinds, shot.walls.*kinds), ...);
    };
    compare(&DrawList::spheres, &DrawList::boxes, &DrawList::meshes, &DrawList::lines, &DrawList::arrows,
            &DrawList::points, &DrawList::triangles);
    return reach.pixels();
}

} // namespace carom::inline render
