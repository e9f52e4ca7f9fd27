#pragma once

#include <tightrope/core/random.h>
#include <tightrope/inference/rounding/rounding.h>

namespace tightrope {

/// An assignment, and the order in which its variables were decided.
struct RoundingTrace {
    Assignment assignment;
    std::vector<int> order;
};

struct RoundingScheme {
    std::string_view name;
    std::string_view description;
    bool randomised;
    RoundingTrace (*round)(const Problem&, std::span<const double> marginals, Random&,
                           const RunControl&);
};

std::span<const RoundingScheme> roundingSchemes();

} // namespace tightrope
