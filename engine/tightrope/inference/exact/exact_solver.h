#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/results.h>
#include <tightrope/model/problem.h>

namespace tightrope {

struct ExactOptions {
    std::string solver = "auto";
    /// The relaxation's answer, if at hand. When it is integral, "auto" returns that assignment.
    const RelaxedResult* relaxed = nullptr;
    /// Stop, unproven, after about this many table operations; 0 means never. Unlike a deadline,
    /// it stops at the same place on every machine. A billion takes about a second.
    double workLimit = 0;

    bool isAutomatic() const { return solver == "auto"; }
};

/// A best assignment. Progress reports carry the best score and the upper bound so far.
/// Throws Error if the solver is unknown or declines the model.
ExactResult solveExact(const Problem& problem, const ExactOptions& options = {},
                       const RunControl& control = {});

/// Gives a stopped `result` the assignment and the bound of `other`, where those are better.
void keepBetter(const Problem& problem, ExactResult& result, const ExactResult& other);

struct BestAssignments {
    /// Best first, each proven in its place. Short if the search stopped or no more are allowed.
    std::vector<ScoredAssignment> assignments;
    bool stopped = false;
};

BestAssignments bestAssignments(const Problem& problem, int count, const ExactOptions& options = {},
                                const RunControl& control = {});

} // namespace tightrope
