#pragma once

#include <tightrope/experiment/run/run_spec.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// Indices of the examples that can teach something, in a random order.
struct HeldOutSplit {
    std::vector<int> kept;
    std::vector<int> heldOut;
};

/// The first step of splitData(), which copies no examples.
HeldOutSplit holdOut(const RunSpec& resolved, const Dataset& data, bool hasTest,
                     bool needsEveryLabel = false);

/// The examples that a run trains and tests on, once its options have held some out, limited their
/// number and shuffled their labels. Examples of weight 0 are left out, and so are training
/// examples without any label. Throws Error if too few are left.
RunData splitData(const RunSpec& resolved, const RunData& given, bool needsEveryLabel = false);

/// How many training examples that leaves, as if no test data were given.
int trainingCount(const RunSpec& spec, const Dataset& data);
/// How many examples have a label, or with `needsEveryLabel` all their labels.
int labelledCount(const RunSpec& resolved, const Dataset& data, bool needsEveryLabel);

} // namespace tightrope
