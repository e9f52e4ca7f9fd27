#pragma once

#include <tightrope/model/coordinates.h>
#include <tightrope/model/factor_graph.h>

namespace tightrope {

/// The entries of one variable, table or diagram to which a relaxed solution gives weight.
struct Support {
    std::vector<int> variables;
    std::vector<int> factors;             ///< Empty for a variable's own.
    std::shared_ptr<const Diagram> shape; ///< Null unless it is a diagram's.
    std::vector<double> scores;           ///< By entry or arc: 0 with weight, else `forbidden`.
    double probability = 1;               ///< Less the weights that are too small to count.
};

/// Those that hold a variable of `island`, which is in rising order, and that leave an entry out.
std::vector<Support> supportsAround(std::span<const int> island, const FactorGraph& graph,
                                    const Coordinates& coordinates,
                                    std::span<const double> marginals);

/// That an assignment keeps to a support, as a statement in the graph's names.
std::string supportInWords(const FactorGraph& graph, const Support& support);

} // namespace tightrope
