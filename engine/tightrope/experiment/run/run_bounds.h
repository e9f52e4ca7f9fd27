#pragma once

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/experiment/run/run_record.h>

namespace tightrope {

/// Independent draws can repeat an input, so a few repeats are no sign of leakage; many are.
/// Of the examples, `trainedOn` occur in the training set, and `chosenOn` others in data on which
/// the run was stopped or chosen.
std::vector<BrokenAssumption> checkFresh(double trainedOn, double chosenOn, double examples);

bool isBinaryPairwise(const RunRecord& record);

/// The bound from the "test." figures, which fill in the examples, the empirical term and the seen
/// share of `inputs`. Nothing if one of them is missing.
std::optional<BoundReport> heldOutBoundFrom(const Figures& figures, const BoundInputs& inputs,
                                            std::vector<BrokenAssumption> broken);

} // namespace tightrope
