// The relaxation of a binary pairwise model is its roof dual (Hammer, Hansen and Simeone, 1984),
// which one maximum flow solves. Its marginals are 0, 1/2 or 1.
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/inference/relaxed/roof_network.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tightrope {
namespace {

constexpr std::string_view roofName = "max-flow";

/// A good share of all pairs is joined, as in a multi-label model.
bool isDense(const Coordinates& coordinates) {
    const double count = coordinates.variableCount();
    return coordinates.scopeCount() >= std::max(count, count * count / 8);
}

/// Translates a problem to a SpinModel and the cut back, and checks the result against the scores.
class RoofDualitySolver : public RelaxedSolver {
public:
    explicit RoofDualitySolver(std::shared_ptr<const Coordinates> coordinates)
        : coordinates_(std::move(coordinates)),
          network_(isDense(*coordinates_) ? makeDenseNetwork(*coordinates_)
                                          : makeSparseNetwork(*coordinates_)) {}

private:
    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& hooks) override {
        RelaxedResult result{.solver = std::string(roofName)};
        double magnitude = splitScores(problem, forbidden);
        if (!std::isfinite(magnitude)) {
            magnitude = splitScores(problem, standInForForbidden(problem));
        }
        // The fallback's warm start must survive a flow that turns out to be of no use.
        SavedFlows fresh;
        SavedFlows* saved = std::get_if<SavedFlows>(hooks.warm);
        SavedFlows& start = saved != nullptr ? *saved : fresh;
        const auto optimum =
            network_->solve(model_, hooks.warm != nullptr ? &start.flows : nullptr, control);
        if (!optimum) {
            return result;
        }
        result.upperBound = *optimum;
        fillMarginals(problem, result);
        const double roundingError = 1e-15 * magnitude;
        const double widest = std::max(result.upperBound, result.value) + roundingError;
        if (boundsMeet(result.value, widest, exactTolerance, problem)) {
            if (hooks.warm != nullptr && saved == nullptr) {
                *hooks.warm = std::move(fresh);
            }
            result.isPersistent = true;
            return result;
        }
        // Forbidden entries could not be avoided, or their stand-ins drowned the small scores.
        if (!fallback_) {
            fallback_ =
                firstRelaxedSolverThat(&RelaxedSolverEntry::takesClusters).make(coordinates_, {});
        }
        return fallback_->solveOrdinary(problem, control, hooks);
    }

    /// Half of this outweighs all other scores, so it is taken only if it cannot be avoided.
    static double standInForForbidden(const Problem& problem) {
        double total = 0;
        for (const double score : problem.scores) {
            total += score == forbidden ? 0 : std::abs(score);
        }
        return total > 0 ? -8 * total : -1;
    }

    /// Where a scope's four entries lie; a variable with one state takes it for both.
    std::array<int, 4> entriesOf(int scope) const {
        const int offset = coordinates_->scopeOffset(scope);
        if (coordinates_->scopeSize(scope) == 4) {
            return {offset, offset + 1, offset + 2, offset + 3};
        }
        const int across = coordinates_->states(coordinates_->scope(scope)[1]) - 1;
        const int down = coordinates_->states(coordinates_->scope(scope)[0]) - 1;
        return {offset, offset + across, offset + down, offset + down + across};
    }

    /// Gives the total size of the scores, to which the rounding error is proportional.
    double splitScores(const Problem& problem, double floor) {
        const auto scoreAt = [&](int entry) { return std::max(problem.scores[entry], floor); };
        double constant = problem.constant;
        double magnitude = 0;
        model_.fields.resize(coordinates_->variableCount());
        model_.couplings.resize(coordinates_->scopeCount());
        for (int variable = 0; variable < coordinates_->variableCount(); ++variable) {
            const double zero = scoreAt(coordinates_->variableOffset(variable));
            const double one = scoreAt(coordinates_->variableOffset(variable + 1) - 1);
            model_.fields[variable] = one - zero;
            constant += zero;
            magnitude += std::abs(zero) + std::abs(one);
        }
        for (int scope = 0; scope < coordinates_->scopeCount(); ++scope) {
            const auto entries = entriesOf(scope);
            const std::array table{scoreAt(entries[0]), scoreAt(entries[1]), scoreAt(entries[2]),
                                   scoreAt(entries[3])};
            const double coupling = ((table[0] - table[1]) + (table[3] - table[2])) / 2;
            model_.couplings[scope] = coupling;
            model_.fields[coordinates_->scope(scope)[0]] += table[2] - table[0] + coupling;
            model_.fields[coordinates_->scope(scope)[1]] += table[1] - table[0] + coupling;
            constant += table[0] + (std::abs(coupling) - coupling) / 2;
            magnitude +=
                std::abs(table[0]) + std::abs(table[1]) + std::abs(table[2]) + std::abs(table[3]);
        }
        model_.constant = constant;
        return magnitude;
    }

    void fillMarginals(const Problem& problem, RelaxedResult& result) const {
        result.marginals.assign(coordinates_->size(), 0);
        const std::span<const char> halves = network_->halves();
        double twiceValue = 0;
        // Each variable and scope is two halves, which coincide where it is integral.
        const auto addHalves = [&](int first, int second) {
            result.marginals[first] += 0.5;
            result.marginals[second] += 0.5;
            twiceValue += problem.scores[first] + problem.scores[second];
        };
        for (int variable = 0; variable < coordinates_->variableCount(); ++variable) {
            const int offset = coordinates_->variableOffset(variable);
            const int last = coordinates_->states(variable) - 1;
            addHalves(offset + last * (halves[variable] / 2),
                      offset + last * ((halves[variable] + 1) / 2));
        }
        for (int scope = 0; scope < coordinates_->scopeCount(); ++scope) {
            const int first = halves[coordinates_->scope(scope)[0]];
            const int second = halves[coordinates_->scope(scope)[1]];
            const int crossed = model_.couplings[scope] < 0 ? 1 : 0;
            const auto entries = entriesOf(scope);
            addHalves(entries[2 * (first / 2) + (second + crossed) / 2],
                      entries[2 * ((first + 1) / 2) + (second + 1 - crossed) / 2]);
        }
        result.value = problem.constant + twiceValue / 2;
    }

    std::shared_ptr<const Coordinates> coordinates_;
    std::unique_ptr<RoofNetwork> network_;
    SpinModel model_;
    std::unique_ptr<RelaxedSolver> fallback_;
};

} // namespace

RelaxedSolverEntry roofDualitySolver() {
    return {.name = roofName,
            .description = "roof duality, for untightened models of binary variables and pairs",
            .fits =
                [](const Coordinates& coordinates) {
                    return coordinates.isBinary() && coordinates.isPairwise() &&
                           coordinates.isPlain();
                },
            .make = [](const std::shared_ptr<const Coordinates>& coordinates,
                       std::span<const Cluster>) -> std::unique_ptr<RelaxedSolver> {
                return std::make_unique<RoofDualitySolver>(coordinates);
            }};
}

} // namespace tightrope
