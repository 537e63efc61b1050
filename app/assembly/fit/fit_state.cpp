#include "app/assembly/fit/fit_state.h"

#include "collision/fit/push.h"

#include <chrono>

namespace carom::inline assembly {

std::shared_ptr<const LoadedFit> load_fit(FitDocument document, Progress& progress) {
    auto loaded = std::make_shared<LoadedFit>();
    loaded->document = std::move(document);
    loaded->models = prepare_fit(loaded->document, progress);
    return loaded;
}

FitState::FitState(std::shared_ptr<const LoadedFit> fit)
    : loaded(std::move(fit)), choices(loaded->document.choices), check_(loaded->models) {
    refresh();
    for (std::size_t k = 0; k < choices.components.size() && !selected; ++k)
        if (!result_.components[k].inside())
            selected = k;
}

bool FitState::refresh() {
    if (checked_ == choices)
        return false;
    const auto start = std::chrono::steady_clock::now();
    checked_ = choices;
    result_ = check_.check(choices.poses(), choices.options);
    pushes_.clear();
    for (std::size_t k = 0; k < result_.components.size(); ++k)
        pushes_.push_back(estimate_push(result_.faults(k)));
    seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    ++revision_;
    return true;
}

Pose FitState::centre(std::size_t component) const {
    const Pose& pose = choices.components[component].pose;
    return {pose.to_world(model(component).centre()), pose.orientation};
}

void FitState::set_centre(std::size_t component, const Pose& centre) {
    choices.components[component].pose = {centre.position - centre.orientation * model(component).centre(),
                                          centre.orientation};
}

Aabb FitState::bounds() const {
    Aabb box = loaded->models->shell.surface().tree().bounds();
    for (std::size_t k = 0; k < choices.components.size(); ++k)
        box.include(model(k).bounds(choices.components[k].pose));
    return box;
}

void FitState::push_in(std::size_t component) {
    choices.components[component].pose.position += find_push(check_, choices.poses(), component, choices.options).shift;
}

} // namespace carom::inline assembly
