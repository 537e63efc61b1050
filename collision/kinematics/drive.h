#pragma once

#include "collision/kinematics/linkage.h"

namespace carom::kinematics {

/// Two parts that are forced into each other as the machine runs, or a loop of links that is strained.
struct Clash {
    std::array<int, 2> parts{}; ///< Of a joint, one may be negative for the frame.
    bool in_joint = false;
    double from = 0, at = 0; ///< The input's position where it began, and where it was deepest.
    double depth = 0;
    Vec3 point{0};
    bool at_rest = false; ///< They overlap too deeply as modelled to push each other, and were let pass.
};

/// Where the machine can go no further.
struct Jam {
    std::array<int, 2> parts{};
    bool in_joint = false; ///< The links cannot reach; otherwise the parts meet.
    double at = 0;         ///< The input's position.
    Vec3 point{0};
    bool self_locks = false;           ///< Only friction stops it, as the first part pushes the second.
    std::optional<double> locks_above; ///< The coefficient above which it does, once that is measured.
};

/// A part that is close enough to a link to push it.
struct Touch {
    int freedom = 0, part = 0;
    int way = 1; ///< In which it would move the freedom.

    auto operator<=>(const Touch&) const = default;
};

/// A link whose teeth were modelled inside another's, and was moved until they meshed.
struct Rephasing {
    int freedom = 0;
    double amount = 0;
};

/// A mechanism that is being moved slowly: joints hold exactly, parts push each other on their triangles, and whatever
/// is not pushed stays where it is, but for the followers. There is no inertia or weight, and friction decides only
/// whether it moves at all.
class Drive {
public:
    /// The mechanism has joints.
    Drive(std::shared_ptr<const Mechanism> mechanism, const AssemblyOptions& options);
    Drive(Drive&&) noexcept;
    Drive& operator=(Drive&&) noexcept;
    ~Drive();

    const Mechanism& mechanism() const;
    const Linkage& linkage() const;
    /// The freedom of the mechanism's input.
    int input() const;
    const std::vector<double>& positions() const;
    /// For each link.
    const std::vector<Pose>& poses() const;
    const std::vector<Clash>& clashes() const;
    const std::vector<Rephasing>& rephasings() const;
    /// Set while it stands against one.
    const std::optional<Jam>& jam() const;
    std::vector<Touch> touches() const;

    /// Takes one step of a freedom towards `goal`, short enough that nothing passes through anything. At a jam it
    /// goes back to where the parts first met. Returns false if it has arrived or is jammed.
    bool advance(int freedom, double goal);
    /// Sets `locks_above` of a jam that self-locks. That takes as long as a turn or two of the machine.
    void measure_lock();
    /// How far a freedom can move to and fro while the input is held; infinite if nothing stops it.
    double play(int freedom);
    /// Goes back to where it started.
    void reset();

private:
    class Solver;
    std::unique_ptr<Solver> solver_;
};

} // namespace carom::kinematics
