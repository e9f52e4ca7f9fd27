#pragma once

#include <tightrope/structured/dataset.h>

namespace tightrope {

/// A fold, from 0, for each of these examples. Copies of an input share one, and each label is
/// spread evenly. Neither the order of the rows nor writing a weight as copies changes the result.
/// Throws Error if there are fewer distinct inputs than folds.
std::vector<int> stratifiedFolds(const Dataset& data, std::span<const int> examples, int folds,
                                 std::uint64_t seed);

} // namespace tightrope
