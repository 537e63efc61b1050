#include "collision/solid/solid.h"

#include "collision/formula/formula.h"
#include "collision/solid/bake.h"

#include <carom/progress.h>

#include <algorithm>
#include <utility>

namespace carom {

using namespace solids;

namespace {

/// The next level of a sphere tree. Leaves that end early are carried down, so that every level covers the surface.
std::vector<Bound> level_below(const SphereTree& tree, const std::vector<Bound>& level) {
    std::vector<Bound> below;
    for (const Bound& bound : level) {
        if (bound.id.kind != FeatureId::node) {
            below.push_back(bound);
            continue;
        }
        const SphereNode& node = tree.nodes[bound.id.index];
        for (unsigned k = 0; k < node.count; ++k)
            below.push_back(node.child(k));
    }
    return below;
}

int levels_from(const SphereTree& tree, FeatureId id) {
    int below = 0;
    if (id.kind == FeatureId::node)
        for (unsigned k = 0; k < tree.nodes[id.index].count; ++k)
            below = std::max(below, levels_from(tree, tree.nodes[id.index].ids[k]));
    return below + 1;
}

} // namespace

SolidPtr Solid::from_tape(const Tape& tape, const Aabb& bounds, Progress* progress) {
    Progress unwatched;
    return std::make_shared<Solid>(std::make_shared<Bake>(tape, bounds, progress ? *progress : unwatched), 1);
}

SolidPtr Solid::from_mesh(TriangleMesh mesh) {
    return std::make_shared<Solid>(std::make_shared<Bake>(std::move(mesh)), 1);
}

Solid::Solid(std::shared_ptr<const Bake> bake, double scale)
    : Shape(ShapeKind::solid), bake_(std::move(bake)), scale_(scale) {
    if (!(scale > 0 && scale < infinity))
        throw Error("a solid's scale must be positive and finite");
    if (bake_->form && !bake_->form->ring)
        convex_ = std::make_shared<const convex::Convex>(bake_->form->convex.scaled(scale));
    // An open mesh has no centre of mass, and turns about its origin.
    reach_ = convex_ ? convex_->reach() : scale * (bake_->reach + (closed() ? 0 : length(bake_->centre)));
    half_thickness_ = convex_ ? convex_->half_thickness() : scale * bake_->half_thickness;
}

SolidPtr Solid::scaled(double factor) const {
    return std::make_shared<Solid>(bake_, scale_ * factor);
}

const TriangleMesh& Solid::mesh() const {
    return bake_->surface.mesh();
}

bool Solid::closed() const {
    return bake_->volume.volume > 0;
}

const Tape* Solid::tape() const {
    return bake_->implicit ? &bake_->implicit->tape() : nullptr;
}

const Aabb& Solid::clip() const {
    return bake_->implicit ? bake_->implicit->clip() : bake_->bounds;
}

const std::string& Solid::warning() const {
    return bake_->warning;
}

int Solid::sphere_levels() const {
    return levels_from(bake_->tree, bake_->tree.root().id);
}

std::vector<Solid::BoundingSphere> Solid::spheres(int level) const {
    const SphereTree& tree = bake_->tree;
    std::vector<Bound> bounds{tree.root()};
    for (int k = std::min(level, sphere_levels()); k > 0; --k)
        bounds = level_below(tree, bounds);
    std::vector<BoundingSphere> result;
    for (const Bound& bound : bounds)
        result.push_back({tree.origin + Vec3{bound.centre}, bound.radius});
    return result;
}

Aabb Solid::bounds(const Pose& pose) const {
    if (convex_)
        return convex::Core(*convex_, pose, Vec3{0}).bounds();
    const Aabb box = transformed({scale_ * bake_->bounds.min, scale_ * bake_->bounds.max}, pose);
    const Vec3 centre = pose.to_world(scale_ * bake_->centre);
    return {glm::max(box.min, centre - reach()), glm::min(box.max, centre + reach())};
}

VolumeProperties Solid::volume_properties() const {
    if (convex_)
        return convex_->volume_properties();
    const VolumeProperties& own = bake_->volume;
    const double cube = scale_ * scale_ * scale_;
    return {cube * own.volume, scale_ * own.centre, cube * scale_ * scale_ * own.inertia};
}

ShapePtr with_holes_filled(const ShapePtr& shape) {
    if (shape->kind() == ShapeKind::compound) {
        std::vector<Compound::Piece> pieces = static_cast<const Compound&>(*shape).pieces();
        bool any = false;
        for (Compound::Piece& piece : pieces) {
            const ShapePtr before = std::exchange(piece.shape, with_holes_filled(piece.shape));
            any = any || piece.shape != before;
        }
        return any ? std::make_shared<Compound>(std::move(pieces)) : shape;
    }
    const auto* solid = shape->kind() == ShapeKind::solid ? static_cast<const Solid*>(shape.get()) : nullptr;
    if (!solid || solid->closed() || !solid->bake()->filled())
        return shape;
    return std::make_shared<Solid>(solid->bake()->filled(), solid->scale());
}

SolidPtr SolidCache::formula(std::string_view text, const Aabb& bounds, const ParameterValues& values,
                             Progress* progress) {
    constexpr std::size_t spare = 16;
    const Tape tape = compile_formula(text, values).tape;
    if (const std::scoped_lock lock(mutex_); SolidPtr known = find(tape, bounds))
        return known;
    SolidPtr made = Solid::from_tape(tape, bounds, progress);
    const std::scoped_lock lock(mutex_);
    if (SolidPtr known = find(tape, bounds))
        return known;
    solids_.push_back(made);
    if (solids_.size() > spare) {
        const auto unused = std::remove_if(solids_.begin(), solids_.end() - spare, [](const SolidPtr& solid) {
            return solid.use_count() == 1 && solid->bake().use_count() == 1;
        });
        solids_.erase(unused, solids_.end() - spare);
    }
    return made;
}

SolidPtr SolidCache::find(const Tape& tape, const Aabb& bounds) {
    const auto found = std::ranges::find_if(
        solids_, [&](const SolidPtr& solid) { return solid->clip() == bounds && *solid->tape() == tape; });
    if (found == solids_.end())
        return nullptr;
    std::rotate(found, found + 1, solids_.end());
    return solids_.back();
}

ShapePtr make_formula_solid(std::string_view formula, const Aabb& bounds, const ParameterValues& parameters) {
    return Solid::from_tape(compile_formula(formula, parameters).tape, bounds);
}

ShapePtr make_mesh_solid(std::vector<Vec3> vertices, std::vector<std::array<std::uint32_t, 3>> triangles) {
    return Solid::from_mesh({std::move(vertices), std::move(triangles)});
}

} // namespace carom
