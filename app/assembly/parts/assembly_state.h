#pragma once

#include "app/assembly/parts/loaded_assembly.h"

namespace carom::inline assembly {

/// One entry of one matrix.
struct MatrixCell {
    int matrix = 0;
    int moving = 0, fixed = 0;

    bool operator==(const MatrixCell&) const = default;
};

struct SectionCut {
    bool on = false;
    int axis = 2;
    double share = 0.5; ///< Of the way across the assembly.
    bool flipped = false;
};

/// What the assembly view's panels and tools share: the user's choices, the latest analysis, and how it is shown.
struct AssemblyState {
    explicit AssemblyState(std::shared_ptr<const LoadedAssembly> assembly);

    std::shared_ptr<const LoadedAssembly> loaded;
    AssemblyOptions options;
    /// Null until the first analysis ends. It lags behind `options` while the next one runs.
    std::shared_ptr<const AnalysedAssembly> analysed;

    std::vector<int> selection; ///< In the order of choosing.
    std::vector<bool> hidden;
    int hovered = -1;
    int matrix = 0; ///< The one on show.
    /// A cell or an overlap that is being examined takes the view: its two parts show alone, where they belong.
    std::optional<MatrixCell> cell;
    std::optional<Overlap> overlap;
    std::shared_ptr<const TriangleMesh> overlap_region; ///< Null until it has been worked out.
    std::optional<Clearance> gap;                       ///< Takes the view as an overlap does.
    OverlapListing listing;
    std::shared_ptr<const Comparison> comparison; ///< Of the latest analysis with an earlier revision.
    SectionCut section;
    Vec3 up{0, 1, 0}; ///< The y or the z axis.

    double explosion = 0;       ///< From 0 to 1.
    double steps_done = 0;      ///< Of the order; a fraction is a step under way.
    double steps_goal = 0;      ///< What the animation is heading for.
    std::vector<Vec3> slid;     ///< How far each part has been dragged.
    std::vector<Pose> running;  ///< Where each part is while the machine runs; otherwise empty.
    std::vector<bool> ghosts;   ///< Then, which are drawn as glass and let the pointer through.
    bool wants_framing = false; ///< Asks the view to bring what is shown into the picture.

    int part_count() const { return static_cast<int>(hidden.size()); }
    const std::string& name(int part) const { return loaded->document.parts[part].name; }
    /// Cut to a width so that what tells it from the other names stays.
    std::string short_name(int part, double width) const;
    /// The two parts of the cell, overlap or gap that is being examined.
    std::optional<std::pair<int, int>> examined() const;
    bool is_selected(int part) const;
    bool is_left_out(int part) const;
    bool is_ghost(int part) const { return !ghosts.empty() && ghosts[part]; }
    bool is_shown(int part) const;
    /// Where each part is drawn, from where it belongs.
    std::vector<Pose> poses() const;
    /// Of those of `parts` that are shown, or of all that are.
    Aabb bounds_of(std::span<const int> parts) const;
    Aabb shown_bounds() const;
    /// The leg or pull of the order that is under way, if one is.
    const PathLeg* current_movement() const;

    /// With `add`, toggles the part and keeps the rest of the selection. -1 is no part.
    void select(int part, bool add = false);
    void hide_selection();
    void isolate_selection();
    void show_all();
    void examine(const MatrixCell& chosen);
    void examine(const Overlap& chosen);
    void examine(const Clearance& chosen);
    void stop_examining();
    /// Animates the order to that many steps, from wherever it stands.
    void go_to_step(double goal);
    void set_explosion(double share);
    /// Puts every part back where it belongs.
    void reassemble();
    void take(std::shared_ptr<const AnalysedAssembly> fresh);

    // These keep the choices free of contradictions.
    void toggle_base(int part);
    void toggle_left_out(std::span<const int> parts);
    void group(std::vector<int> parts);
    void fasten(const Fastening& fastening);
    void accept(Acceptance acceptance);
    void toggle_flexible(std::span<const int> parts);
    void toggle_unit(const std::string& kind);
    void toggle_extract(int part);
};

} // namespace carom::inline assembly
