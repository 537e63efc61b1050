#pragma once

#include "collision/kinematics/drive.h"

namespace carom::kinematics {

/// What one freedom did while the input was driven. Amounts are in radians, or in the parts' unit.
struct Response {
    enum class Kind { still, steady, to_and_fro };

    int freedom = 0;
    Kind kind = Kind::still;
    double rate = 0;   ///< Steady: how far it goes for each unit of the input.
    double ripple = 0; ///< Steady: from farthest behind that rate to farthest ahead.
    double stroke = 0; ///< Between its extremes.
    double shift = 0;  ///< From where it began to where it ended.
    /// How far it can move while the input is held, at the places where that was tried. Infinite if it is free,
    /// and NaN if the run was too short to try.
    double least_backlash = 0, most_backlash = 0;
    std::optional<double> lost_at; ///< The input's position when it ceased to be driven, as a rack does at its end.
    bool out_of_mesh = false;      ///< A gear or a rack that was never driven, or a gear that ceased to be.
    std::vector<Touch> touches;    ///< The most frequent first.

    /// Steady, but pushed only once or too briefly to have a rate.
    bool is_nudged() const { return kind == Kind::steady && rate == 0; }
};

struct Trial {
    std::vector<Freedom> freedoms;
    int input = 0;                   ///< A freedom.
    double travel = 0;               ///< How far the input went.
    std::vector<Response> responses; ///< Of all the other freedoms.
    std::optional<int> output;       ///< The response that the machine seems to be for: the slowest on the frame.
    std::vector<Rephasing> rephasings;
    std::vector<Clash> clashes;
    std::optional<Jam> jam;

    bool passes() const;
    /// Whether a turning input jammed before it had done more than take up the play.
    bool jams_at_once() const;
};

/// Drives the input by `travel`, which may be negative. By default a hinge goes on until the slowest wheel has been
/// round once, and a slider for half its own length. The mechanism has joints.
Trial run_trial(const std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options,
                std::optional<double> travel, Progress& progress);
/// As by default, but `way` is 1 or -1.
Trial run_whole_trial(const std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options, double way,
                      Progress& progress);

/// Whether the output only goes round with the input, on the same axis.
bool turns_as_one(const Mechanism& mechanism, const Trial& trial);

} // namespace carom::kinematics
