#include "app/sandbox/core/sandbox.h"
#include "app/sandbox/formula/formula_features.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"
#include "collision/solid/solid.h"
#include "render/view/draw_list.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_spheres = 30'000;

class SphereTreeView {
public:
    void draw(const Sandbox& sandbox, DrawList& list) const {
        std::size_t drawn = 0;
        for (const auto& [solid, pose] : solids(sandbox)) {
            for (const auto& [centre, radius] : solid->spheres(level_)) {
                if (++drawn > most_spheres)
                    return;
                list.spheres.push_back({{pose.to_world(solid->scale() * centre)},
                                        solid->scale() * radius,
                                        rgb(0x54c884, 0.3),
                                        Outline::none,
                                        false});
            }
        }
    }

    void options(const Sandbox& sandbox) {
        const auto shown = solids(sandbox);
        if (shown.empty())
            return ui::note("Only formulas and meshes have them.");
        const Solid& solid = *shown.back().first;
        ui::integer_field("Tree level", level_, 0, solid.sphere_levels() - 1);
        ui::note(counted(solid.spheres(level_).size(), "sphere", "spheres"));
    }

private:
    /// The selected solids, or all of them if none is.
    static std::vector<std::pair<const Solid*, Pose>> solids(const Sandbox& sandbox) {
        const Frame& frame = sandbox.frame();
        std::vector<std::pair<const Solid*, Pose>> found;
        const auto add = [&](std::size_t index) {
            if (const Shape& shape = *(*frame.bodies)[index].shape; shape.kind() == ShapeKind::solid)
                found.emplace_back(&static_cast<const Solid&>(shape), frame.states[index].pose());
        };
        std::ranges::for_each(sandbox.selected(), add);
        for (std::size_t index = 0, count = found.empty() ? frame.states.size() : 0; index < count; ++index)
            add(index);
        return found;
    }

    int level_ = 2;
};

} // namespace

void add_sphere_tree_overlay(Sandbox& sandbox) {
    const auto view = std::make_shared<SphereTreeView>();
    sandbox.features.overlays.push_back(
        {.name = "Sphere trees",
         .explanation = "The spheres that collision tests descend, of the selected solids or of all",
         .draw = [view](Sandbox& own, DrawList& list) { view->draw(own, list); },
         .options = [view](Sandbox& own) { view->options(own); }});
}

} // namespace carom::inline sandbox
