#pragma once

#include <tightrope/io/text/source.h>
#include <tightrope/model/factor_graph.h>

#include <cmath>

/// What the model formats have in common.
namespace tightrope {

/// Only one-state variables can fill a scope this long within the limit on table entries.
inline constexpr std::int64_t longestScope = 1000;

/// Adds up the tables that a file declares, so that it is refused before any of them is allocated.
class TableBudget {
public:
    explicit TableBudget(const Source& source) : source_(source) {}

    /// Checks the scope, and returns the size of its table.
    std::int64_t add(const FactorGraph& graph, std::span<const int> scope, std::string_view place);
    std::int64_t entries() const { return entries_; }

private:
    const Source& source_;
    std::int64_t entries_ = 0;
};

/// addVariable() for a count from a file, which may not fit an int.
int addVariableAt(const Source& source, std::string_view place, FactorGraph& graph,
                  std::int64_t states);

inline bool isProbability(double entry) {
    return entry >= 0 && std::isfinite(entry);
}

/// The logarithm of a table's entry, which must be finite and not negative.
double scoreOfProbability(const Source& source, std::string_view place, double entry);

/// The unit of the solvers' tolerances, against which a writer judges what it would round away.
double scoreScale(const FactorGraph& graph);

} // namespace tightrope
