#pragma once

#include <tightrope/learning/example_figures.h>
#include <tightrope/learning/oracle.h>

namespace tightrope {

enum class Depth {
    Quick,     ///< The rounding, its error and the losses against the truth. U is 0 or 1.
    Distances, ///< The rounding, F and U: what needs no labels.
    Full,      ///< Everything, with exact answers where a fixed amount of work proves them.
};

int knownLabelCount(const GraphSet& graphs, int example);
/// The share of known labels that an assignment gets wrong; nothing if none is known.
std::optional<double> labelError(const GraphSet& graphs, int example,
                                 std::span<const int> assignment);

/// The oracle's inference must be relaxed or tightened.
ExampleFigures measureExample(Oracle& oracle, const GraphSet& graphs, int example, Weights weights,
                              Depth depth, const RunControl& control = {});

/// Calls use(oracle, index, control) for every index below `count`, in parallel.
void forEachWithOracle(const GraphSet& graphs, Inference inference, int count,
                       const RunControl& control,
                       const std::function<void(Oracle&, int, const RunControl&)>& use);

} // namespace tightrope
