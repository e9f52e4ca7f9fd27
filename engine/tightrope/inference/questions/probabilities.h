#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/problem.h>

/// How likely: an assignment's probability is exp(score) / Z, where Z is the sum of exp(score) over
/// the assignments that the evidence allows.
namespace tightrope {

enum class ProbabilityStatus {
    Exact,
    Estimated,  ///< By perturb-and-MAP, or without regard to the score to beat.
    Infeasible, ///< No assignment is allowed, so there are no probabilities.
    Stopped,    ///< There are none yet.
};

/// "exact", "estimated", "infeasible" or "stopped".
const char* toString(ProbabilityStatus status);

struct Probabilities {
    ProbabilityStatus status = ProbabilityStatus::Stopped;
    double logZ = forbidden;
    /// A distribution for each variable, laid out by Coordinates::variableOffset. May be empty.
    std::vector<double> marginals;
    /// Chances are kept as logarithms, since in a large model they are too small for a double.
    std::optional<double> logChanceOfBest;
    /// Absent without evidence, and where the model without it is too wide for elimination.
    std::optional<double> logChanceOfEvidence;

    /// Above 0 for perturb-and-MAP. `logZ` is then the mean of this many draws, whose expectation
    /// is at least ln Z, and lies within `margin` of `logZ` with 95% confidence.
    int draws = 0;
    double margin = 0;
    /// The sums include assignments that miss the score to beat, and those may weigh something.
    bool ignoresScoreToBeat = false;
    double seconds = 0;
};

/// By elimination if the model is narrow enough, and otherwise by perturb-and-MAP. `problem` is
/// the graph compiled, and `best` its best assignment or empty.
Probabilities findProbabilities(const FactorGraph& graph, const Problem& problem,
                                std::span<const int> best, const RunControl& control = {},
                                std::uint64_t seed = 0);

/// Adds Gumbel noise to every state's score and solves the relaxation, many times. `best` is an
/// allowed assignment or empty; one that is good narrows the margin. With no number of `draws`, it
/// makes as many as take a few seconds' work.
Probabilities perturbAndMap(const Problem& problem, std::span<const int> best,
                            const RunControl& control = {}, std::uint64_t seed = 0, int draws = 0);

/// A chance from its logarithm, to four digits, such as "0.0123" or "4.2e-512".
std::string chanceInDigits(double logChance);
/// Why the figures are only estimates; empty if they are not.
std::string whyEstimated(const Probabilities& probabilities);

} // namespace tightrope
