#pragma once

#include <tightrope/experiment/run/run_spec.h>

#include <vector>

namespace tightrope {

struct SweptOption {
    std::string name; ///< One of runOptions().
    std::vector<std::string> values;

    bool operator==(const SweptOption& other) const = default;
};

/// Every combination of the swept values, each repeated over seeds and folds.
struct ExperimentSpec {
    RunSpec base;
    std::vector<SweptOption> sweeps;
    int seeds = 1;                ///< Counted from the base's seed.
    int folds = 0;                ///< Above 1: every fold of a cross-validation.
    bool shuffledControl = false; ///< Repeat every run on shuffled labels.
    int repeats = 1;              ///< Of the cross-validation, each on another partition.
    /// Before each extension: how many seeds, repeats, and values of each sweep there were.
    std::vector<std::vector<int>> earlierSizes;

    bool operator==(const ExperimentSpec& other) const = default;
};

} // namespace tightrope
