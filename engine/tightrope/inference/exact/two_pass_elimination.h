#pragma once

#include <tightrope/inference/exact/elimination_plan.h>
#include <tightrope/model/problem.h>

namespace tightrope {

enum class Totalling {
    Best,    ///< The best score, and what each state costs: infinity if it cannot be taken.
    Sum,     ///< ln of the sum of exp(score), and each state's probability.
    SumOnly, ///< The same without the probabilities, in one pass.
};

struct StateTotals {
    double total = forbidden;
    std::vector<double> byState; ///< By Coordinates::variableOffset; empty if nothing is allowed.
};

/// For a problem without diagrams. Nothing if it was stopped, if its tables would take more than a
/// gigabyte, or if penalties that must be paid would take the digits of the other scores.
std::optional<StateTotals> eliminateTwice(const Problem& problem, std::span<const int> order,
                                          Totalling totalling, const RunControl& control);

} // namespace tightrope
