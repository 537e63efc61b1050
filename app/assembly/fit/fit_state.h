#pragma once

#include "scenes/fit/fit_document.h"

namespace carom::inline assembly {

/// A fit check as it was read and prepared. Jobs share it, and nothing changes it.
struct LoadedFit {
    FitDocument document;
    std::shared_ptr<const FitModels> models;
};

/// Throws Error.
std::shared_ptr<const LoadedFit> load_fit(FitDocument document, Progress& progress);

/// What the fit view draws besides the components.
struct FitDisplay {
    double shell_opacity = 0.25;
    bool vectors = true;
    bool boxes = false;
    double box_level = 2;
    bool inner_balls = false, outer_balls = false;
    double ball_count = 40; ///< Of each kind.
};

/// What the fit view's panel, tools and picture share.
class FitState {
public:
    explicit FitState(std::shared_ptr<const LoadedFit> fit);

    std::shared_ptr<const LoadedFit> loaded;
    FitChoices choices;
    FitDisplay display;
    std::optional<std::size_t> selected, hovered;

    /// Checks again if the choices have changed since the last call. Returns whether they had.
    bool refresh();
    const FitResult& result() const { return result_; }
    /// For each component.
    const std::vector<Vec3>& pushes() const { return pushes_; }
    /// How long the last check took.
    double seconds() const { return seconds_; }
    /// Goes up with every check.
    int revision() const { return revision_; }

    const ObbModel& model(std::size_t component) const { return loaded->models->components[component]; }
    const std::string& name(std::size_t component) const { return loaded->document.components[component].name; }
    /// Where the component's middle is, and how it is turned.
    Pose centre(std::size_t component) const;
    void set_centre(std::size_t component, const Pose& centre);
    Aabb bounds() const;
    /// Moves the component by its push.
    void push_in(std::size_t component);

private:
    FitCheck check_;
    std::optional<FitChoices> checked_;
    FitResult result_;
    std::vector<Vec3> pushes_;
    double seconds_ = 0;
    int revision_ = 0;
};

} // namespace carom::inline assembly
