#pragma once

#include <tightrope/inference/clauses/sat_solver.h>
#include <tightrope/model/problem.h>

#include <map>

namespace tightrope {

/// A problem as weighted MaxSAT. An assignment is allowed if the clauses can be satisfied with its
/// states' literals true. It then scores the ceiling, less the least weight of soft literals that
/// must be false.
struct ClauseEncoding {
    std::vector<Literal> states; ///< Laid out by Coordinates::variableOffset.
    std::map<Literal, double> softLiterals;
    double ceiling = 0;
};

/// Adds the clauses to `solver`. Gives nothing if it was stopped.
std::optional<ClauseEncoding> encodeAsClauses(const Problem& problem, SatSolver& solver,
                                              const RunControl& control);

/// What some factors forbid, as clauses that hold only while the factor's switch is true.
struct SwitchedRules {
    std::vector<Literal> states;
    std::vector<Literal> switches; ///< One for each of the factors.
};

/// `variables` lays the graph's states out. Gives nothing if it was stopped.
std::optional<SwitchedRules> encodeHardRules(const FactorGraph& graph, const Coordinates& variables,
                                             std::span<const int> factors, SatSolver& solver,
                                             const RunControl& control);

/// How well a problem suits clauses.
struct ClauseProfile {
    double work = 0; ///< About what encoding it takes.
    bool hasHardRules = false;
    /// How many different losses its tables have; many are not counted to the end.
    int distinctLosses = 0;
};

ClauseProfile clauseProfileOf(const Problem& problem);

} // namespace tightrope
