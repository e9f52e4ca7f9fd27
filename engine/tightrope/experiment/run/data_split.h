#pragma once

#include <tightrope/experiment/run/run_spec.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// The examples that a run trains and tests on, once its options have held some out, limited their
/// number and shuffled their labels. Training examples that lack labels are left out.
/// Throws Error if too few are left.
RunData splitData(const RunSpec& resolved, const RunData& given);

/// How many training examples that leaves, as if no test data were given.
int trainingCount(const RunSpec& spec, const Dataset& data);
int unlabelledCount(const RunSpec& resolved, const Dataset& data);

/// Of the examples themselves, so a file's name and format do not change it.
std::string digestOf(const RunData& data);
/// A hash of each example's input, in order.
std::vector<std::uint64_t> inputHashes(const Dataset& data);
/// How many of the data's inputs are among those with these hashes.
int countSeen(const Dataset& data, std::vector<std::uint64_t> seen);

} // namespace tightrope
