#include "app/sandbox/control/control.h"
#include "app/sandbox/control/forms.h"
#include "app/sandbox/core/sandbox.h"
#include "scenes/format/recording_file.h"
#include "scenes/simulation/simulation.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

/// In a scene that listens to devices, the player must know that it is the past that is playing.
void show_replay_badge(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    const bool listens = !frame.setup->bindings.empty() || sandbox.source.ends_with(recording_extension);
    if (!listens || frame.tick >= frame.history.last_tick)
        return;
    const Rect& view = sandbox.view.rect();
    const ui::Card card("replay", {view.centre().x, view.min.y + 10}, {0.5, 0}, {10, 5});
    ui::label(fmt::format("Replay, {:.0f} s to go", std::max(0.0, std::ceil(frame.history.last_time - frame.time))),
              ui::colour::warning);
    if (frame.history.parted_at && frame.tick >= *frame.history.parted_at) {
        ImGui::SameLine(0, 10);
        ui::label("No longer as recorded", ui::colour::bad);
    }
    ImGui::SameLine(0, 10);
    if (ui::button("Take over"))
        sandbox.run([](Simulation& simulation) {
            simulation.take_over();
            return Jobs::Finish{};
        });
    ui::tooltip(
        "Drops the rest of the run, so that you play on from here. Using one of the scene's controls does too.");
}

} // namespace

void add_replay(Sandbox& sandbox) {
    sandbox.features.each_frame.emplace_back(show_replay_badge);
    sandbox.features.each_frame.emplace_back([told_in_scene = -1](Sandbox& own) mutable {
        const auto& tick = own.frame().history.parted_at;
        if (tick && std::exchange(told_in_scene, own.scene_count()) != own.scene_count())
            own.shell.messages.warning(parted_message(*tick));
    });
}

} // namespace carom::inline sandbox
