#include "app/sandbox/control/control.h"
#include "app/sandbox/control/forms.h"
#include "app/sandbox/control/tracks/track_sheet.h"
#include "app/sandbox/core/sandbox.h"
#include "scenes/simulation/simulation.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr const char* panel_name = "Tracks";
constexpr ui::Icon play_backwards{"M17 4.5 L17 19.5 L4.5 12 F"};
constexpr double list_width = 150, details_width = 250;

bool tool_button(const char* name, ui::Icon icon, bool on = false) {
    const bool clicked = ui::icon_button(name, icon, {}, on, ui::row_height);
    ImGui::SameLine(0, 3);
    return clicked;
}

template <class Item>
void erase_at(std::vector<Item>& items, std::optional<std::size_t>& index) {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(*std::exchange(index, std::nullopt)));
}

template <class Value>
bool offer_channel(const char* name, std::optional<Value>& channel, const Value& present) {
    if (!ui::button(name, ui::icon::plus, ui::Look::quiet, -1))
        return false;
    channel = present;
    return true;
}

class TrackPanel {
public:
    void draw(Sandbox& sandbox) {
        const Frame& frame = sandbox.frame();
        const std::optional<std::size_t> index = focused_track(frame);
        {
            const Column column("list", list_width);
            draw_list(sandbox);
        }
        if (!index) {
            const Column column("advice", 0);
            return ui::note(
                "A track moves a body through keyed poses. Select a body and choose New track. Then click a "
                "later time, move the body, and add a key. Or record the body while you drag it about.");
        }
        Track track = frame.setup->tracks[*index];
        const Playhead& playhead = frame.playheads[*index];
        follow(playhead, track);
        bool changed = false;
        {
            const Column column("sheet", std::max(ui::room().x - details_width - 14, 200.0));
            draw_transport(sandbox, track, playhead);
            draw_key_buttons(sandbox, track);
            const TrackSheet::Change change = sheet_.draw(track, focus_);
            if (change == TrackSheet::Change::cursor)
                go_to_cursor(sandbox, track);
            changed = change == TrackSheet::Change::track;
        }
        const Column column("details", 0);
        changed |= focus_.key     ? draw_key(frame, track)
                   : focus_.range ? draw_range(sandbox, track)
                                  : draw_settings(sandbox, track);
        if (changed)
            sandbox.apply(SetTrack{track});
    }

    /// The way that the track in the editor takes its body.
    void draw_path(const Sandbox& sandbox, DrawList& list) {
        constexpr int segments = 240;
        const auto index = sandbox.bottom_panel == panel_name ? focused_track(sandbox.frame()) : std::nullopt;
        if (!index)
            return;
        const Track& track = sandbox.frame().setup->tracks[*index];
        const auto position_at = [&](int step) {
            return sample(track, std::lerp(track.keys.front().time, track.keys.back().time, 1.0 * step / segments))
                .position;
        };
        for (int step = 0; step < segments && position_at(0); ++step)
            list.lines.push_back({*position_at(step), *position_at(step + 1), {rgb(0x3a7cf0), 2, true}});
        for (std::size_t i = 0; i < track.keys.size(); ++i)
            if (const auto& position = track.keys[i].position)
                list.points.push_back({*position, {rgb(focus_.key == i ? 0xff8a14 : 0x1f4fa8), 9, true}});
    }

private:
    /// Also drops whatever of the focus an undo or a new scene has taken away.
    std::optional<std::size_t> focused_track(const Frame& frame) {
        const std::vector<Track>& tracks = frame.setup->tracks;
        if (tracks.empty())
            return std::nullopt;
        auto track = std::find_if(tracks.begin(), tracks.end(), [&](const Track& t) { return t.name == focus_.track; });
        if (track == tracks.end())
            focus_ = {(track = tracks.begin())->name};
        if (focus_.key >= track->keys.size())
            focus_.key.reset();
        if (focus_.range >= track->ranges.size())
            focus_.range.reset();
        return track - tracks.begin();
    }

    /// The cursor goes with the playhead, unless it was the cursor that moved it.
    void follow(const Playhead& playhead, const Track& track) {
        const bool moved = std::exchange(playhead_time_, playhead.time) != playhead.time;
        if (moved && !sheet_.held() && playhead.time != nearest_time_on(track))
            focus_.cursor = playhead.time;
    }

    double nearest_time_on(const Track& track) const {
        return std::clamp(focus_.cursor, track.keys.front().time, track.keys.back().time);
    }

    void draw_list(Sandbox& sandbox) {
        const Frame& frame = sandbox.frame();
        const auto active = sandbox.active_body();
        ImGui::BeginDisabled(!active);
        if (ui::button("New track", ui::icon::plus, ui::Look::plain, -1) && active)
            add_track(sandbox, frame.body(*active));
        ImGui::EndDisabled();
        draw_record_button(sandbox);
        for (std::size_t i = 0; i < frame.playheads.size(); ++i) {
            const Track& track = frame.setup->tracks[i];
            if (ui::list_row(track.name, track.name == focus_.track, ui::icon::keyframe,
                             frame.playheads[i].playing ? ui::colour::good : ui::colour::muted)) {
                focus_ = {.track = track.name, .cursor = frame.playheads[i].time};
                sandbox.selection.set({track.body});
            }
        }
    }

    void add_track(Sandbox& sandbox, const SceneBody& body) {
        Track track{.body = body.name};
        track.keys.push_back(key_from(body, track, 0));
        sandbox.set_running(false);
        sandbox.apply(SetTrack{track}, [this](const std::vector<std::string>& names) { focus_ = {names.at(0)}; });
    }

    void draw_record_button(Sandbox& sandbox) {
        const bool recording = !sandbox.frame().recorded_body.empty();
        ImGui::BeginDisabled(!recording && sandbox.selection.empty());
        const bool clicked = ui::button(recording ? "Stop recording" : "Record motion", ui::icon::record,
                                        recording ? ui::Look::primary : ui::Look::plain, -1);
        ui::tooltip("Makes a track of how the selected body moves from now on.");
        ImGui::EndDisabled();
        if (!clicked)
            return;
        sandbox.set_running(!recording);
        sandbox.run(
            [this, recording, body = recording ? "" : sandbox.selection.names().back()](Simulation& simulation) {
                if (recording)
                    return Jobs::Finish([this, name = simulation.end_track_recording()] { focus_ = {name}; });
                simulation.begin_track_recording(body);
                return Jobs::Finish{};
            });
    }

    static void play(Sandbox& sandbox, ControlTrack control) {
        control.playing = true;
        sandbox.apply(control);
        sandbox.set_running(true);
    }

    static void draw_transport(Sandbox& sandbox, const Track& track, const Playhead& playhead) {
        const bool playing = playhead.playing && sandbox.running();
        const double speed = playhead.speed != 0 ? std::abs(playhead.speed) : 1;
        if (tool_button("Play track backwards", play_backwards, playing && playhead.speed < 0))
            play(sandbox, {.track = track.name, .speed = -speed});
        if (tool_button("Pause track", ui::icon::pause, !playhead.playing))
            sandbox.apply(ControlTrack{.track = track.name, .playing = false});
        if (tool_button("Play track", ui::icon::play, playing && playhead.speed >= 0))
            play(sandbox, {.track = track.name, .speed = speed});
        ImGui::SameLine(0, 10);
    }

    void draw_key_buttons(Sandbox& sandbox, Track track) {
        if (ui::number_box("Track time", focus_.cursor, {"s", 0.01}, 66))
            go_to_cursor(sandbox, track);
        ImGui::SameLine(0, 10);
        TrackFocus added{.track = track.name, .cursor = focus_.cursor};
        if (const auto body = sandbox.frame().bodies->find(track.body); ui::button("Add key") && body)
            added.key = put_key(track, key_from(sandbox.frame().body(*body), track, focus_.cursor));
        ui::tooltip("Keys the body as it stands, at the blue line. A key that is there already is replaced.");
        ImGui::SameLine(0, 4);
        ImGui::BeginDisabled(track.keys.size() < 2);
        if (ui::button("Add range"))
            added.range = add_range(track, focus_.cursor);
        ui::tooltip("Names a stretch of the track, for a script or a control to play.");
        ImGui::EndDisabled();
        if (added.key || added.range)
            sandbox.apply(SetTrack{track}, [this, added](const auto&) { focus_ = added; });
    }

    void go_to_cursor(Sandbox& sandbox, const Track& track) const {
        sandbox.set_running(false);
        sandbox.apply(ControlTrack{.track = track.name, .range = "", .time = nearest_time_on(track)});
    }

    bool draw_key(const Frame& frame, Track& track) {
        TrackKey& key = track.keys[*focus_.key];
        double time = key.time;
        const bool moved = ui::number_field("Key time", time, {"s", 0.01});
        bool changed = moved;
        const auto index = frame.bodies->find(track.body);
        const SceneBody body = index ? frame.body(*index) : SceneBody{};
        if (key.position)
            changed |= ui::vector_field("Position##key", *key.position, {"m"});
        else
            changed |= offer_channel("Key the position too", key.position, body.state.position);
        if (key.rotation)
            changed |= ui::vector_field("Rotation##key", *key.rotation, {"°", 0.5});
        else if (!key.orientation)
            changed |= offer_channel("Key the rotation too", key.rotation, to_degrees(body.state.orientation));
        if (key.scale)
            changed |= ui::number_field("Scale##key", *key.scale, {"", 0.01, 1e-3});
        else
            changed |= offer_channel("Key the scale too", key.scale, body.shape.scale);
        if (moved)
            focus_.key = move_key(track, *focus_.key, time);
        if (track.keys.size() < 2 || !ui::button("Delete key", ui::icon::trash, ui::Look::quiet, -1))
            return changed;
        erase_at(track.keys, focus_.key);
        return true;
    }

    bool draw_range(Sandbox& sandbox, Track& track) {
        TrackRange& range = track.ranges[*focus_.range];
        bool changed = ui::text_field("Range name", range.name);
        changed |= ui::number_field("From", range.from, {"s", 0.01, -infinity, range.to});
        changed |= ui::number_field("To", range.to, {"s", 0.01, range.from});
        const double speed = track.speed != 0 ? std::abs(track.speed) : 1;
        if (tool_button("Play range backwards", play_backwards))
            play(sandbox, {.track = track.name, .speed = -speed, .range = range.name});
        if (tool_button("Play range", ui::icon::play))
            play(sandbox, {.track = track.name, .speed = speed, .range = range.name});
        if (!ui::button("Delete range", ui::icon::trash, ui::Look::quiet, -1))
            return changed;
        erase_at(track.ranges, focus_.range);
        return true;
    }

    /// These are saved with the scene, and also take hold of the running track at once.
    static bool draw_settings(Sandbox& sandbox, Track& track) {
        bool changed = enum_field("Between keys", track.interpolation);
        const bool looped = enum_field("Loop", track.loop), sped = ui::number_field("Speed##track", track.speed, {"×"});
        if (looped || sped)
            sandbox.apply(ControlTrack{.track = track.name, .speed = track.speed, .loop = track.loop});
        changed |= ui::switch_field("Plays from the start", track.playing);
        if (ui::button("Delete track", ui::icon::trash, ui::Look::quiet, -1))
            sandbox.apply(RemoveTrack{track.name});
        return changed || looped || sped;
    }

    TrackFocus focus_;
    TrackSheet sheet_;
    double playhead_time_ = 0;
};

} // namespace

void add_track_panel(Sandbox& sandbox) {
    const auto panel = std::make_shared<TrackPanel>();
    sandbox.features.panels.push_back(
        {panel_name, ui::icon::keyframe, PanelFeature::Place::bottom, [panel](Sandbox& s) { panel->draw(s); }});
    sandbox.features.overlays.push_back({.name = "Track path",
                                         .explanation = "The way and the keys of the track that is being edited.",
                                         .on_at_first = true,
                                         .draw = [panel](Sandbox& s, DrawList& list) { panel->draw_path(s, list); }});
}

} // namespace carom::inline sandbox
