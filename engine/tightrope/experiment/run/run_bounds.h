#pragma once

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/experiment/run/run_record.h>

namespace tightrope {

/// How a run reports one of the bounds in boundCatalogue().
struct RunBound {
    std::string_view name;
    FigureKey term;       ///< Its empirical term. A run that has not measured this lacks the bound.
    FigureId bounded;     ///< The figure whose expectation it bounds.
    bool plotted = false; ///< Whether the curves show it beside that figure.
};

std::span<const RunBound> runBounds();
/// Whether some bound reads this figure.
bool isBoundTerm(FigureKey key);

/// Independent draws can repeat an input, so a few repeats are no sign of leakage; many are.
/// Of the examples, `trainedOn` occur in the training set, and `chosenOn` others in data on which
/// the run was stopped or chosen.
std::vector<BrokenAssumption> checkFresh(double trainedOn, double chosenOn, double examples);

bool isBinaryPairwise(const RunRecord& record);

/// Copies are evidence against independence, so the larger bound stands: that on all rows, or that
/// on the distinct ones. A weight counts as so many copies. Nothing if either is undefined.
std::optional<BoundReport> largerBound(std::string_view name, const BoundInputs& all,
                                       const BoundInputs& distinct,
                                       std::span<const BrokenAssumption> broken);

/// The bound from the held-out figures, which fill in the examples, the empirical term and the seen
/// share of `inputs`. Nothing if one of them is missing.
std::optional<BoundReport> heldOutBoundFrom(const Figures& figures, const BoundInputs& inputs,
                                            std::vector<BrokenAssumption> broken);
/// The same for held-out-error.
std::optional<BoundReport> errorBoundFrom(const Figures& figures, const BoundInputs& inputs,
                                          std::span<const BrokenAssumption> broken);
/// For a bound that has no term of its own for the held-out examples that are not fresh.
void remarkOnStale(BoundReport& report, const Figures& figures);

} // namespace tightrope
