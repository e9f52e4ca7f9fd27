#pragma once

#include <compare>
#include <vector>

namespace tightrope {

/// One step of tightening: variables whose marginals must come from a joint distribution.
/// It changes no assignment's score, and only cuts fractional points off the local polytope.
struct Cluster {
    enum class Kind {
        Cycle, ///< In order round a cycle; binds the marginals of neighbouring pairs.
        Joint, ///< In increasing order; binds every scope inside them, or around them.
    };

    Kind kind = Kind::Cycle;
    std::vector<int> variables;

    auto operator<=>(const Cluster& other) const = default;
};

} // namespace tightrope
