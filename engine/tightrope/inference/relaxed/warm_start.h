#pragma once

#include <cstdint>
#include <variant>
#include <vector>

namespace tightrope {

enum class BasisStatus : std::uint8_t;

/// What max-flow leaves: a flow for each scope.
struct SavedFlows {
    std::vector<double> flows;
};

/// What dual ascent leaves. Its messages also serve once more clusters are added.
struct SavedDual {
    struct Share {
        int entry;
        double marginal;
    };

    std::uint32_t graph = 0; ///< The fingerprint of the region graph.
    std::vector<double> messages;
    std::vector<Share> optimum; ///< The marginals that are not 0, in increasing order of entry.
};

/// What simplex leaves.
struct SavedBasis {
    std::uint32_t graph = 0;
    std::vector<BasisStatus> rows;
    std::vector<BasisStatus> columns;
};

/// What a solver leaves behind to start its next solve from. It may be copied and move between
/// threads. State of another solver, or that does not fit the next problem, is ignored.
using WarmStart = std::variant<std::monostate, SavedFlows, SavedDual, SavedBasis>;

} // namespace tightrope
