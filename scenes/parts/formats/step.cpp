#include "scenes/parts/formats/step.h"

#include "collision/mesh/triangle.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/step_mesher.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace carom::inline parts {
namespace {

/// Triangles are a picture of an exact body if their areas, and their boxes along each axis, agree to this share.
constexpr double picture_share = 0.05;

std::string joined(const std::string& outer, const std::string& inner) {
    return outer.empty() || inner.empty() ? outer + inner : outer + "/" + inner;
}

struct Extent {
    Aabb box;
    double area = 0;

    Extent& include(const StepBody& body) {
        for (const TriangleMesh& piece : body.pieces) {
            box.include(piece.bounds());
            for (std::size_t triangle = 0; triangle < piece.triangles.size(); ++triangle)
                area += length(area_normal(piece.corners(triangle))) / 2;
        }
        return *this;
    }

    bool is_picture_of(const Extent& exact) const {
        const Vec3 error = max(abs(box.min - exact.box.min), abs(box.max - exact.box.max)), size = exact.box.size();
        return std::abs(area - exact.area) <= picture_share * exact.area &&
               all(lessThanEqual(error, picture_share * size + 1e-5 * length(size)));
    }
};

/// A product may hold a body twice: exactly, and as triangles for viewers. Nothing need link the two.
void drop_pictures(StepProduct& product, const std::vector<StepBody>& bodies) {
    const auto is_exact = [&](std::size_t body) { return !bodies[body].exact.empty(); };
    if (std::ranges::all_of(product.bodies, is_exact) || std::ranges::none_of(product.bodies, is_exact))
        return;
    std::vector<Extent> exact;
    Extent all_exact, all_triangles;
    for (const std::size_t body : product.bodies) {
        (is_exact(body) ? all_exact : all_triangles).include(bodies[body]);
        if (is_exact(body))
            exact.push_back(Extent{}.include(bodies[body]));
    }
    std::erase_if(product.bodies, [&](std::size_t body) {
        const Extent own = Extent{}.include(bodies[body]);
        return !is_exact(body) &&
               (all_triangles.is_picture_of(all_exact) ||
                std::ranges::any_of(exact, [&](const Extent& one) { return own.is_picture_of(one); }));
    });
}

/// Follows the assembly down to its bodies.
class Flattener {
public:
    Flattener(StepStructure& structure, const PartInput& input) : structure_{structure}, input_{input} {}

    PartModel flatten() {
        for (StepBody& body : structure_.bodies) {
            first_shapes_.push_back(model_.shapes.size());
            for (TriangleMesh& piece : body.pieces) {
                if (!std::ranges::all_of(piece.vertices, is_usable_point))
                    input_.fail(fmt::format("a solid does not lie within {:g} of the origin", part_limits::coordinate));
                model_.shapes.push_back({.mesh = std::move(piece)});
            }
        }
        walk({}, {}, 0);
        tell_instances_apart();
        model_.warnings = std::move(structure_.warnings);
        return std::move(model_);
    }

private:
    /// What a product takes from the assemblies above it.
    struct Context {
        AffineMap placement;
        std::string name;                   ///< Of the nearest product that has one.
        std::string instance, path;         ///< The name of this instance, and those of all from the top down to it.
        std::optional<Vec3> own_colour;     ///< Of this very instance, which overrides the body's.
        std::optional<Vec3> default_colour; ///< Of the product, or of an assembly above.
    };

    void walk(const StepComponent& component, Context context, std::size_t depth) {
        input_.check_limit(depth, part_limits::nesting, "levels of assembly; one may contain itself");
        input_.check_limit(++nodes_, part_limits::nodes, "components");
        const StepProduct& product = structure_.products[component.product];
        context.placement = context.placement * component.placement;
        if (!product.name.empty() && (!component.whole_file || context.name.empty())) {
            context.name = product.name;
            context.instance.clear();
            context.own_colour.reset();
        }
        if (!component.name.empty() && component.name != context.name) {
            context.instance = component.name;
            context.path = joined(context.path, component.name);
        }
        context.own_colour = component.colour ? component.colour : context.own_colour;
        for (const std::optional<Vec3>& colour : {product.colour, component.colour})
            context.default_colour = colour ? colour : context.default_colour;
        // A product that stands for a file is the one that refers to it over again.
        const bool is_branch = depth > 0 && !component.whole_file &&
                               (!product.name.empty() || product.components.size() + product.bodies.size() > 1);
        const std::string kind = product.name.empty() ? fmt::format("assembly {}", component.product) : product.name;
        if (is_branch)
            trail_.enter(kind, component.name.empty() || lowercase(component.name).find(lowercase(kind)) != kind.npos
                                   ? component.name
                                   : fmt::format("{} ({})", kind, component.name));
        for (const StepComponent& inner : product.components)
            walk(inner, context, depth + 1);
        ++products_;
        for (const std::size_t body : product.bodies)
            add(body, context, product.bodies.size() > 1);
        if (is_branch)
            trail_.leave();
    }

    void add(std::size_t index, const Context& context, bool among_others) {
        const StepBody& body = structure_.bodies[index];
        std::optional<Vec3> colour;
        for (const auto& choice : {context.own_colour, body.colour, context.default_colour, body.face_colour})
            colour = colour ? colour : choice;
        const std::string own = (among_others && body.name != context.name) || context.name.empty() ? body.name : "";
        // "bolt:2" says it all, and "left" does not.
        const auto name_as = [&](const std::string& instance) {
            if (instance.empty() || lowercase(instance).find(lowercase(context.name)) != instance.npos)
                return joined(instance.empty() ? context.name : instance, own);
            return joined(fmt::format("{} ({})", context.name, instance), own);
        };
        for (std::size_t piece = 0; piece < body.pieces.size(); ++piece) {
            model_.instances.push_back({first_shapes_[index] + piece, context.placement, context.name, colour, "",
                                        context.path, trail_.branches(), products_});
            names_.push_back({name_as(""), name_as(context.instance), name_as(context.path)});
            input_.check_limit(model_.instances.size(), part_limits::parts, "parts");
        }
    }

    /// Each takes the shortest of its names that no other has.
    void tell_instances_apart() {
        std::array<std::map<std::string_view, int>, 3> uses;
        for (const auto& names : names_)
            for (std::size_t level = 0; level < uses.size(); ++level)
                ++uses[level][names[level]];
        for (std::size_t i = 0; i < names_.size(); ++i) {
            const auto alone = [&](std::size_t level) { return uses[level][names_[i][level]] == 1; };
            model_.instances[i].full_name = names_[i][alone(0) ? 0 : !alone(1) && alone(2) ? 2 : 1];
        }
    }

    StepStructure& structure_;
    const PartInput& input_;
    PartModel model_{.in_millimetres = true, .last_place = 0}; ///< Its short numbers are exact.
    std::vector<std::size_t> first_shapes_;                    ///< Of each body.
    std::vector<std::array<std::string, 3>> names_;            ///< Of each instance, shortest first.
    BranchTrail trail_;
    std::size_t nodes_ = 0, products_ = 0;
};

} // namespace

bool is_step_file(const std::string& path) {
    return std::ranges::count(step_extensions, lowercase_extension(path)) > 0;
}

PartModel read_step(PartInput& input, double tolerance, const std::function<void(double)>& report) {
    StepStructure structure = read_step_structure(input);
    if (structure.bodies.empty())
        input.fail("there are no solids or faces in it");
    mesh_exact_bodies(structure, input, tolerance, report);
    for (StepProduct& product : structure.products)
        drop_pictures(product, structure.bodies);
    return Flattener{structure, input}.flatten();
}

} // namespace carom::inline parts
