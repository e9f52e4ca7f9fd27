#pragma once

#include <tightrope/experiment/run/resolve.h>

namespace tightrope {

/// Undoes resolve(): puts back to "auto" whatever the data would choose anyway, so that changing
/// one option lets the others follow.
RunSpec withoutDefaults(const RunSpec& resolved, const Dataset& data);

struct Baseline {
    std::string name; ///< Such as "without edges".
    RunSpec spec;
};

/// The runs worth setting beside a resolved spec: each changes one thing, keeps the split and the
/// seed, and suits the data.
std::vector<Baseline> baselinesFor(const RunSpec& resolved, const Dataset& data);

} // namespace tightrope
