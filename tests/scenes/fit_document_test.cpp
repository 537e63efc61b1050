#include "scenes/fit/fit_document.h"

#include "collision/base/random.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

std::string scene(const std::string& height) {
    return "# Left ear\n[fit]\npreset = 'ear_canal'\nclearance = 2e-1 # by the supplier\n\n"
           "[[fit.pose]] # the largest\ncomponent = 'receiver'\nrotation = [0, 90, 0]\nposition = [1.0, " +
           height + ", 3]\n";
}

FitDocument parsed(const std::string& text) {
    Progress progress;
    return parse_fit(text, "ear.toml", progress);
}

} // namespace

TEST_CASE("saving a fit scene changes only what was edited") {
    FitDocument document = parsed(scene("2.0"));
    CHECK(fit_scene_text(document, "ear.toml") == scene("2.0"));
    CHECK(fit_scene_text(document, "copy.toml") == scene("2.0"));
    for (std::size_t k = 0; k < document.components.size(); ++k)
        if (document.components[k].name == "receiver")
            document.choices.components[k].pose.position.y = 2.5;
    CHECK(fit_scene_text(document, "ear.toml") == scene("2.5"));

    Random random{4};
    for (int edit = 0; edit < 12; ++edit) {
        ComponentPose& component = document.choices.components[random.below(3)];
        component.locked = random.below(2) == 0;
        if (random.below(2) == 0)
            component.pose = {random.in_cube(9), random.orientation()};
        document.choices.options.method = edit % 2 == 0 ? FitMethod::exact : FitMethod::medial;
        const std::string text = fit_scene_text(document, "ear.toml");
        CHECK(text.find("clearance = 2e-1 # by the supplier\n") != std::string::npos);
        CHECK(parsed(text).choices == document.choices);
        if (edit % 3 == 2)
            document = parsed(text);
    }
}
