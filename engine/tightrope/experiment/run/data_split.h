#pragma once

#include <tightrope/experiment/run/run_spec.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// Indices of labelled examples, in a random order.
struct HeldOutSplit {
    std::vector<int> kept;
    std::vector<int> heldOut;
};

/// The first step of splitData(), which copies no examples.
HeldOutSplit holdOut(const RunSpec& resolved, const Dataset& data, bool hasTest);

/// The examples that a run trains and tests on, once its options have held some out, limited their
/// number and shuffled their labels. Training examples that lack labels are left out.
/// Throws Error if too few are left.
RunData splitData(const RunSpec& resolved, const RunData& given);

/// How many training examples that leaves, as if no test data were given.
int trainingCount(const RunSpec& spec, const Dataset& data);
int unlabelledCount(const RunSpec& resolved, const Dataset& data);

} // namespace tightrope
