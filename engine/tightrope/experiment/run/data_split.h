#pragma once

#include <tightrope/experiment/run/run_spec.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// What training does with an example that has some of its labels.
enum class PartlyLabelled { Kept, LeftOut };

/// Indices of the examples that can teach something, in a random order.
struct HeldOutSplit {
    std::vector<int> kept;
    std::vector<int> heldOut;
};

/// The first step of splitData(), which copies no examples.
HeldOutSplit holdOut(const RunSpec& resolved, const Dataset& data, bool hasTest,
                     PartlyLabelled partly = PartlyLabelled::Kept);

/// The examples that a run trains and tests on, once its options have held some out, limited their
/// number and shuffled their labels. Examples of weight 0 are left out, and so are training
/// examples without any label. Throws Error if too few are left.
RunData splitData(const RunSpec& resolved, const RunData& given,
                  PartlyLabelled partly = PartlyLabelled::Kept);

/// How many training examples that leaves, as if no test data were given.
int trainingCount(const RunSpec& spec, const Dataset& data);
int labelledCount(const RunSpec& resolved, const Dataset& data, PartlyLabelled partly);

} // namespace tightrope
