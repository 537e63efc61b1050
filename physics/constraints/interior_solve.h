#pragma once

#include "physics/constraints/body_matrix.h"

namespace carom::physics {

/// Finds which contacts lift and which slip, by a primal-dual interior-point method (Mehrotra's predictor and
/// corrector). It takes a dozen or two factorisations, however many contacts change and however redundant they are.
///
/// Coulomb's law is a complementarity between the friction cone and its dual, once the speed of slip times the
/// coefficient is added to the speed of parting (De Saxce and Feng 1998). That term is taken from the last iteration.
/// Motors and rolling friction keep to the side of their bounds that they are on.
class InteriorSolve {
public:
    /// Changes no impulse unless it converges. `error` is about how far off the rows' speeds are. Adds to `effort`.
    bool solve(RowSystem& system, BodyMatrix& matrix, double error, double& effort);

private:
    /// A one-sided row and its two rows of friction, if any. The first entry of `x` is the bound on the other two.
    struct Cone {
        std::size_t row;
        int rows;
        double coefficient; ///< One if there is no friction.
        double slip;        ///< m/s.
        Vec3 x, s;          ///< The impulse, and the speed that goes with it.
        Vec3 misfit;        ///< How far the rows' true speeds are from `s`.
        Mat3 scaling;
        Vec3 dx, ds;
    };
    struct FreeRow {
        std::size_t row;
        double weight, residual, change;
    };

    void begin(RowSystem& system, double error);
    void apply(RowSystem& system, const Cone& cone) const;
    double linearise(const RowSystem& system, BodyMatrix& matrix, bool follow_slip);
    double find_step(const RowSystem& system, const BodyMatrix& matrix, double gap, bool corrector);
    double mean_gap(double share) const;

    std::vector<Cone> cones_;
    std::vector<FreeRow> free_;
    std::vector<double> saved_;
    std::vector<Six> change_;
};

} // namespace carom::physics
