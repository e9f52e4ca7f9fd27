#include <tightrope/inference/proving/prover.h>

#include <tightrope/core/stopwatch.h>
#include <tightrope/inference/exact/score_lattice.h>
#include <tightrope/inference/proving/dual_shifts.h>
#include <tightrope/inference/proving/proof_search.h>
#include <tightrope/inference/scaling/surrogate.h>
#include <tightrope/model/score_range.h>

#include <cmath>
#include <numeric>

namespace tightrope {
namespace proof {
namespace {

std::optional<Assignment> bestKnown(const FactorGraph& graph, const Analysis& analysis) {
    const bool hasExact = analysis.exact && analysis.exact->hasAssignment();
    const bool isProven = hasExact && analysis.exact->status == Status::Optimal;
    if (!isProven && analysis.rounded &&
        graph.score(analysis.rounded->assignment) >
            (hasExact ? analysis.exact->value : forbidden)) {
        return analysis.rounded->assignment;
    }
    return hasExact ? std::optional(analysis.exact->assignment) : std::nullopt;
}

/// As fine as it can be while the scores that matter, and shifts a million times their size, stay
/// within the checker's limit. Penalties far beyond any that the assignment pays may be capped.
int choosePrecision(const FactorGraph& graph, const Problem& problem,
                    const std::optional<Assignment>& assignment) {
    double bests = std::abs(problem.constant) < -forbidden ? std::abs(problem.constant) : 0;
    double worsts = 0;
    const auto take = [&](std::span<const double> table, int uses) {
        const auto [worst, best] = allowedRange(table);
        bests += uses * std::abs(best);
        worsts += uses * std::abs(worst);
    };
    // Sums of factors may cancel, and rules have no tables, so both forms of the model count.
    for (int index = 0; index < problem.coordinates->tableCount(); ++index) {
        const auto [offset, size, uses] = problem.coordinates->table(index);
        take(std::span(problem.scores).subspan(offset, size), uses);
    }
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (!graph.isSwitchedOff(factor)) {
            take(graph.scores(factor), 1);
            bests += assignment ? std::abs(graph.factorScore(factor, *assignment)) : 0;
        }
    }
    const double size =
        bests + (assignment && bests > 0 ? std::min(worsts, 0x1p20 * bests) : worsts);
    constexpr int bitsForScores = 96;
    return std::clamp(bitsForScores - 1 - std::ilogb(size > 0 ? size : 1), -largestPrecision,
                      largestPrecision);
}

/// A hidden variable comes just after the variable that leads to it.
std::vector<double> ranksOf(const FirstRegions& first) {
    std::vector<double> ranks(first.variables.states.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    for (const Chain& chain : first.chains) {
        for (int index = chain.lastRegion - 1; index > chain.firstRegion; --index) {
            const std::vector<int>& layer = first.regions[index].variables;
            ranks[layer[0]] = layer[1] - 0.5;
            ranks[layer[2]] = layer[1] + 0.5;
        }
    }
    return ranks;
}

class Prover {
public:
    Prover(const FactorGraph& graph, const Problem& problem, const Analysis& analysis,
           const std::filesystem::path& path, const RunControl& control)
        : graph_(graph), problem_(problem), analysis_(analysis), control_(control),
          assignment_(bestKnown(graph, analysis)),
          precision_(choosePrecision(graph, problem, assignment_)),
          step_(analysis.exact ? ScoreLattice(problem).step() : 0),
          writer_(path, keepShape(firstRegions(graph, precision_, {})), precision_, step_) {}

    WrittenProof run(const WarmStart& warm) {
        if (assignment_) {
            writer_.setAssignment(*assignment_);
        }
        const double claim =
            analysis_.exact ? analysis_.exact->upperBound : analysis_.relaxed->upperBound;
        if (analysis_.exact || claim == forbidden) {
            const bool isStopped = analysis_.exact && analysis_.exact->status == Status::Stopped;
            writer_.setGoal(goalFor(isStopped ? claim : forbidden));
            if (!writer_.isSettled()) {
                shiftByRelaxation(warm);
            }
            searchForProof(writer_, ranks_, isStopped, control_);
        } else {
            if (!shiftByRelaxation(warm)) {
                shiftByNewDual();
            }
            writer_.close();
        }
        WrittenProof written{verdictOf(graph_, writer_.state(), precision_, assignment_)};
        const bool claimsOptimum = analysis_.exact && analysis_.exact->status == Status::Optimal;
        written.isComplete =
            claimsOptimum ? written.verdict.isOptimal
                          : written.verdict.upperBound <= claim ||
                                (claim != forbidden && boundsMeet(claim, written.verdict.upperBound,
                                                                  relaxedTolerance, problem_));
        written.bytes = writer_.finish();
        return written;
    }

private:
    FirstRegions keepShape(FirstRegions first) {
        ranks_ = ranksOf(first);
        chains_ = first.chains;
        return first;
    }

    /// The highest bound that shows the claim, or that nothing beats the assignment if that is
    /// more.
    Score goalFor(double claim) const {
        const Derivation& state = writer_.state();
        // Below the worst total nothing is allowed. The margin gives ascent a gap to work with.
        Score goal = std::max(-largestScore,
                              state.lowest() - std::max(state.largestRange(), Score{1} << 64));
        const auto raiseTo = [&](double score) {
            if (std::ldexp(score, precision_) < 0x1p110) {
                goal = std::max(goal, roundedUp(score, precision_));
            }
        };
        if (const auto toBeat = graph_.scoreToBeat()) {
            raiseTo(std::min(*toBeat, std::ldexp(1, 109 - precision_)));
        }
        if (std::isfinite(claim)) {
            raiseTo(claim + exactTolerance / 2 * std::max(problem_.scale(), std::abs(claim)));
        }
        if (assignment_) {
            goal = std::max(goal, highestOptimalBound(graph_, state, precision_, *assignment_));
        }
        const Score nearlyAStepMore = goal + roundedUp(0.99 * step_, precision_);
        return state.sharpened(nearlyAStepMore) <= goal ? nearlyAStepMore : goal;
    }

    /// False if the relaxation left no dual solution for the model's own scores.
    bool shiftByRelaxation(const WarmStart& warm) {
        const Surrogate* surrogate =
            analysis_.relaxed ? analysis_.relaxed->surrogate.get() : nullptr;
        return (surrogate == nullptr || surrogate->penalties.empty()) &&
               shiftBy(warm, surrogate != nullptr ? surrogate->unit : 1);
    }

    void shiftByNewDual() {
        WarmStart warm;
        const auto solver =
            makeRelaxedSolver(problem_.coordinates, {"dual-ascent", analysis_.clusters});
        const RelaxedResult result = solver->solve(problem_, control_.quiet(), {.warm = &warm});
        if (result.surrogate && !result.surrogate->penalties.empty()) {
            warm = {};
            solver->solveOrdinary(problem_, control_.quiet(), {.warm = &warm});
            shiftBy(warm, 1);
        } else {
            shiftBy(warm, result.surrogate ? result.surrogate->unit : 1);
        }
    }

    bool shiftBy(const WarmStart& warm, double unit) {
        const SavedDual* dual = std::get_if<SavedDual>(&warm);
        if (dual == nullptr) {
            return false;
        }
        const RegionGraph regions(problem_.coordinates, analysis_.clusters);
        const auto isTooLarge = [&](double message) {
            return std::isfinite(message) &&
                   std::abs(std::ldexp(unit * message, precision_)) > 0x1p108;
        };
        if (dual->graph != regions.fingerprint() ||
            std::ssize(dual->messages) != regions.messageCount() ||
            std::ranges::any_of(dual->messages, isTooLarge)) {
            return false;
        }
        shiftByDual(writer_, graph_, chains_, regions, dual->messages, unit);
        return true;
    }

    const FactorGraph& graph_;
    const Problem& problem_;
    const Analysis& analysis_;
    const RunControl& control_;
    std::optional<Assignment> assignment_;
    int precision_;
    double step_;
    std::vector<double> ranks_;
    std::vector<Chain> chains_;
    ProofWriter writer_;
};

} // namespace
} // namespace proof

WrittenProof writeProof(const FactorGraph& graph, const Problem& problem, const Analysis& analysis,
                        const WarmStart& warm, const std::filesystem::path& path,
                        const RunControl& control) {
    const Stopwatch stopwatch;
    control.report({"proof", {}, {}, {}});
    WrittenProof written = proof::Prover(graph, problem, analysis, path, control).run(warm);
    written.seconds = stopwatch.seconds();
    return written;
}

} // namespace tightrope
