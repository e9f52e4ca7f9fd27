#pragma once

#include <tightrope/inference/dual/dual_point.h>
#include <tightrope/inference/results.h>
#include <tightrope/inference/tables/sub_problem.h>

namespace tightrope {

/// Solves a part exactly, or gives nothing to say that it will not.
using PartSolver = std::function<std::optional<ScoredAssignment>(const Problem&)>;

struct CoreResult {
    Assignment assignment;
    double upperBound = -forbidden;
    bool proven = false; ///< The assignment is best over the masked states, or none is allowed.
};

/// Where `guess` takes the best entry of every table under the dual point's messages, nothing can
/// beat it. So only the variables of the other tables, the core, are searched: each connected part
/// on its own, assuming the best of the variables around it. Where the guess lets that assumption
/// down, the part grows. (Savchynskyy, Kappes, Swoboda and Schnoerr call this CombiLP.)
CoreResult solveCore(DualPoint& dual, const StateMask& mask, Assignment guess,
                     const PartSolver& solvePart);

} // namespace tightrope
