#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/lp/lp_data.h>

namespace tightrope {

struct InteriorSolution {
    std::vector<double> values; ///< By column; exactly 0 off the optimal face.
    std::vector<double> duals;  ///< By row.
};

/// Mehrotra's predictor-corrector method. Simplex needs about a pivot per row, each linear in the
/// rows; this needs a dozen or so sparse factorisations, which wins beyond some hundreds of rows.
/// Among tied optima it gives one in the middle, not a vertex.
///
/// The rows must imply x <= 1, gains must be at most 0, and `start` positive. Gives nothing if it
/// was stopped or did not converge, as when the program is infeasible.
/// It also gives up if one step would take more than `mostWork` multiplications.
std::optional<InteriorSolution> solveByInteriorPoint(const LpData& data,
                                                     const std::vector<double>& start,
                                                     double mostWork, const RunControl& control);

} // namespace tightrope
