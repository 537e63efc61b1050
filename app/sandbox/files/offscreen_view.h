#pragma once

#include "app/sandbox/core/sandbox.h"
#include "app/ui/state.h"
#include "scenes/simulation/simulation.h"

namespace carom::inline sandbox {

/// The sandbox's view with no window round it. It makes the pictures, plots and readings that the window would export,
/// of a simulation that the caller runs.
class OffscreenView {
public:
    struct Settings {
        glm::ivec2 size{1};                ///< Pixels.
        double scale = 1;                  ///< Pixels to the point.
        std::vector<std::string> overlays; ///< Besides the scene's own, in any letter case.
        std::vector<std::string> selected; ///< Bodies, as if they had been clicked.
        bool exact_formulas = false, grid = true;
        bool readings = false;                    ///< Whether plots or readings will be asked for.
        bool plain = false;                       ///< Pictures show only the bodies.
        std::string overlays_option = "overlays"; ///< What an error calls `overlays`.
    };

    /// An OpenGL context must be current for as long as it lives. Throws Error if there is no such overlay.
    OffscreenView(const Settings& settings, std::shared_ptr<const Frame> first);

    /// Call at the start and after each tick, for plots, readings and the overlays that show the past.
    void note(const Simulation& simulation);
    /// What frames must hold for picture().
    FrameOptions frame_options() const;

    Picture picture(std::shared_ptr<const Frame> frame, const Camera& camera, DrawQuality quality);
    /// Of the run so far: the scene's own plots or else its energy, as PNG if `path` ends so and otherwise as SVG.
    std::string plots(const std::string& path);
    std::string readings();

private:
    /// An ImGui context that only ever fills draw lists.
    struct Interface {
        explicit Interface(const Settings& settings);
        Interface(const Interface&) = delete;
        Interface& operator=(const Interface&) = delete;
        ~Interface();

        ui::State state;
    };

    void turn_on(const std::string& overlay);
    void within_frame(const std::function<void()>& work);

    Settings settings_;
    Interface interface_;
    Shell shell_;
    Sandbox sandbox_;
    std::shared_ptr<const std::vector<std::string>> formulas_;
    std::size_t card_corner_ = 0;
    bool has_overlays_ = false;
};

} // namespace carom::inline sandbox
