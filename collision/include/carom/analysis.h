#pragma once

// What the check of an assembly finds. Lengths are in the parts' own unit.

#include <carom/math.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace carom::inline interference {

enum class InterferenceMethod {
    refined,   ///< Depth images settle the clear pairs and the triangles settle the rest.
    paper,     ///< The stencil test of Jia et al. (2023) as published, its faults included.
    geometric, ///< The triangles alone. It gives the same entries as `refined` and needs no OpenGL.
};

enum class FasteningKind { thread, press };

/// Two parts that are screwed or pressed together, and so do not block each other along their common axis.
struct Fastening {
    int first = 0; ///< Parts are known everywhere by their index in the list that is analysed.
    int second = 0;
    FasteningKind kind = FasteningKind::thread;
    std::optional<Vec3> axis;    ///< Either way along it. Found from the parts where it is not given.
    std::optional<double> pitch; ///< Of a thread that is deeper than the standard one of its size.

    bool joins(int a, int b) const { return (first == a && second == b) || (first == b && second == a); }
    bool operator==(const Fastening&) const = default;
};

/// One even movement of some parts, in the assembly's frame: they shift while they turn, right-handed, about an axis
/// that goes along with them. They stay where it leaves them.
struct PathLeg {
    std::vector<int> parts;
    Vec3 shift{0};
    double turn = 0; ///< In radians. It may be many whole turns.
    Vec3 axis{0, 0, 1};
    Vec3 through{0}; ///< A point of the axis as the leg begins.

    /// Where a part that stood at `start` is, `share` of the way through.
    Pose applied(const Pose& start, double share = 1) const {
        const Quat rotation = from_rotation_vector(share * turn * axis);
        return {through + rotation * (start.position - through) + share * shift,
                normalize(rotation * start.orientation)};
    }
};

/// What happens to one part as it slides past another for ever, given a tolerance t.
enum class Interference : std::uint8_t {
    free = 0,
    contact = 1,   ///< No collision, but the parts come within t of each other after the first 10 t of travel.
    collision = 2, ///< One reaches deeper than t into the volume that the other sweeps.
};

enum class DirectionSource { axis, user, fastening, found };

/// Every ordered pair of parts, for one direction.
struct InterferenceMatrix {
    std::string name; ///< "+x" to "-z" for the axes, then "+d1", "-d1", "+d2"...
    Vec3 direction{0};
    DirectionSource source = DirectionSource::axis;
    int size = 0;
    std::vector<Interference> entries; ///< Row by row.

    Interference at(int moving, int fixed) const { return entries[index(moving, fixed)]; }
    Interference& at(int moving, int fixed) { return entries[index(moving, fixed)]; }

private:
    std::size_t index(int row, int column) const { return static_cast<std::size_t>(row) * size + column; }
};

/// Two parts that reach into each other where they stand: by more than a tolerance that was given, or else by more than
/// the error of their surfaces at that place.
struct Overlap {
    int first = 0;
    int second = 0;
    double depth = 0; ///< How far the deepest point of either lies below the surface of the other.
    Vec3 point{0};    ///< That point.
    /// A declared thread or press fit explains all of it. If one explains only some, the depth is that of the rest.
    bool fastened = false;
    bool squeezed = false; ///< One of them is flexible, and gives way by this much.
    bool accepted = false; ///< By the user, to at least this depth.
    double volume = 0;     ///< Of all the material that they share.

    bool excused() const { return fastened || squeezed || accepted; }
};

/// Two parts that are nearer than was asked for. Those that touch or overlap have a distance of zero.
struct Clearance {
    int first = 0;
    int second = 0;
    double distance = 0;
    std::array<Vec3, 2> points{}; ///< The nearest of each.
};

/// Parts of equal shape.
struct Item {
    std::string name;
    std::vector<int> parts;
};

/// How a step's parts are held in their place.
enum class Fixing { loose, screwed, screwed_on, pressed, sprung };

/// Splits the group `move` + `from` in two. Reversed and read backwards, the steps put the assembly together.
struct DisassemblyStep {
    std::vector<int> move;
    std::vector<int> from;
    Vec3 direction{0};
    int matrix = 0; ///< The index of that direction in AssemblyAnalysis::matrices, or -1 if it has no matrix.
    std::vector<PathLeg> path; ///< Made before the pull. Its parts need not be those that leave.
    Fixing fixing = Fixing::loose;
    bool turn_over = false; ///< The assembly is turned upside down first.
    std::vector<int> hold;  ///< Parts that lose their support by this step, or by that turn.
    bool repeats = false;   ///< It is the step before over again, for a part of equal shape.
};

/// A hexagon head or a nut that neither a socket nor a spanner can turn when its step comes.
struct CrampedHead {
    int part = 0;
    double across_flats = 0;
    std::vector<int> blockers; ///< Those in the way of a socket.
};

/// What keeps one part of a stuck group from leaving along one direction.
struct Blockage {
    int part = 0;
    int matrix = 0;
    std::vector<int> blockers; ///< Parts of the same group.
};

enum class StuckReason {
    not_searched,   ///< Only straight pulls were tried.
    locked,         ///< Proven: no movement of rigid parts separates them.
    clash,          ///< They overlap too deeply to move, so there was nothing to search.
    search_ran_out, ///< There may be a way that was not found.
};

/// Parts that were not separated.
struct StuckGroup {
    std::vector<int> parts;
    std::vector<Blockage> blockages; ///< For each part, the direction in which the fewest others block it.
    StuckReason reason = StuckReason::not_searched;
};

struct AssemblyAnalysis {
    InterferenceMethod method = InterferenceMethod::refined; ///< The one that ran.
    double tolerance = 0;
    /// In opposite pairs: +x, -x, +y, -y, +z, -z, then the further directions.
    std::vector<InterferenceMatrix> matrices;
    std::vector<Overlap> overlaps;
    std::vector<Fastening> fastenings;           ///< The declared ones, each with its axis.
    std::vector<Fastening> suggested_fastenings; ///< Pairs that look like threads or press fits, with their axes.
    std::vector<DisassemblyStep> sequence;
    std::vector<StuckGroup> stuck;
    std::optional<int> base; ///< As it was given or chosen.
    std::vector<CrampedHead> cramped;
    std::vector<int> suggested_flexible;      ///< Stuck parts that would come off if they could spring.
    std::vector<std::string> suggested_units; ///< Kinds of subassembly that are stuck or clash inside.
    std::vector<Clearance> clearances;        ///< The nearest first.
    std::vector<Item> items;                  ///< In the order of their first parts.
    std::vector<std::string> notes;           ///< Sentences for the user.
    double seconds = 0;                       ///< From the loaded meshes to the finished matrices of the six axes.
    double total_seconds = 0;
    std::size_t settled_by_images = 0; ///< Of the entries that `refined` worked out, those found in depth images.
};

/// A part that is not as it was. It has no earlier number if it was added, and no present one if it was removed.
struct PartChange {
    enum class Kind { added, removed, moved, changed };
    Kind kind = Kind::added;
    int before = -1, now = -1;
    double distance = 0; ///< That the centre of a moved part has gone.
};

/// How an assembly differs from an earlier revision. A clash is an overlap that nothing excuses.
struct Comparison {
    std::vector<std::string> earlier_names;
    std::vector<PartChange> changes;
    std::vector<Overlap> new_clashes, deeper_clashes;
    std::vector<Overlap> gone_clashes; ///< By the earlier numbers.

    bool is_worse() const { return !new_clashes.empty() || !deeper_clashes.empty(); }
};

} // namespace carom::inline interference
