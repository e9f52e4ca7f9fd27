// A variable that is integral in the plain relaxation of a binary model keeps its state under any
// tightening by cycles (Shekhovtsov, 2016). So only the fractional ones go to the simplex method,
// as spins, with one more spin that stands for state 1.

#include <tightrope/learning/cliques/tightened_clique.h>

#include <tightrope/learning/cliques/pair_order.h>
#include <tightrope/learning/cliques/triangle_simplex.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// A pivot takes time in the fourth power of the variables, so more go to the general solver.
constexpr int mostForSimplex = 24;

class TightenedCliqueSolver final : public RelaxedSolver {
public:
    TightenedCliqueSolver(std::shared_ptr<const Coordinates> shape, std::vector<Cluster> triangles)
        : shape_(std::move(shape)), options_{.clusters = std::move(triangles)},
          plain_(makeRelaxedSolver(shape_)), spins_(shape_->variableCount()) {}

private:
    /// A variable is `sign` times one of the simplex's spins; spin 0 is state 1.
    struct Spin {
        int index = 0;
        double sign = 1;
    };

    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& hooks) override {
        RelaxedResult result = plain_->solveOrdinary(problem, control);
        if (result.status == Status::Infeasible || result.integral()) {
            return result;
        }
        if (result.isPersistent && result.fractionalVariables <= mostForSimplex &&
            std::ranges::count(problem.scores, forbidden) == 0 &&
            tighten(problem, control, result)) {
            return result;
        }
        if (!general_) {
            general_ = makeRelaxedSolver(shape_, options_);
        }
        return general_->solveOrdinary(problem, control, hooks);
    }

    bool tighten(const Problem& problem, const RunControl& control, RelaxedResult& result) {
        count_ = 1;
        for (int variable = 0; variable < shape_->variableCount(); ++variable) {
            const double on = result.marginals[2 * variable + 1];
            spins_[variable] = on == 0 || on == 1 ? Spin{0, 2 * on - 1} : Spin{count_++, 1};
        }
        const double constant = collectGains(problem);
        if (!simplex_.solve(count_, gains_, control)) {
            return false;
        }
        fillMarginals(result.marginals);
        result.value = problem.value(result.marginals);
        result.upperBound = constant + simplex_.upperBound(gains_);
        result.isPersistent = false;
        result.solver = "triangles";
        result.work += simplex_.work();
        return boundsMeet(result.value, result.upperBound, exactTolerance, problem);
    }

    /// Of two different spins.
    int pairOf(Spin first, Spin second) const {
        return placeOfPair(first.index, second.index, count_);
    }

    /// Writes the scores as gains of correlations, and returns the constant that is left.
    double collectGains(const Problem& problem) {
        gains_.assign(pairsBefore(count_, count_), 0);
        double constant = problem.constant;
        const auto add = [&](Spin first, Spin second, double gain) {
            (first.index == second.index ? constant : gains_[pairOf(first, second)]) +=
                first.sign * second.sign * gain;
        };
        for (int variable = 0; variable < shape_->variableCount(); ++variable) {
            const auto scores = shape_->ofVariable(problem.scores, variable);
            constant += (scores[0] + scores[1]) / 2;
            add({}, spins_[variable], (scores[1] - scores[0]) / 2);
        }
        for (int scope = 0; scope < shape_->scopeCount(); ++scope) {
            const auto table = shape_->ofScope(problem.scores, scope);
            const Spin first = spins_[shape_->scope(scope)[0]];
            const Spin second = spins_[shape_->scope(scope)[1]];
            constant += (table[0] + table[1] + table[2] + table[3]) / 4;
            add({}, first, (table[2] + table[3] - table[0] - table[1]) / 4);
            add({}, second, (table[1] + table[3] - table[0] - table[2]) / 4);
            add(first, second, (table[0] + table[3] - table[1] - table[2]) / 4);
        }
        return constant;
    }

    void fillMarginals(Marginals& marginals) const {
        const auto correlation = [&](Spin first, Spin second) {
            return first.sign * second.sign *
                   (first.index == second.index ? 1
                                                : simplex_.correlations()[pairOf(first, second)]);
        };
        for (int variable = 0; variable < shape_->variableCount(); ++variable) {
            const double mean = correlation({}, spins_[variable]);
            marginals[2 * variable] = (1 - mean) / 2;
            marginals[2 * variable + 1] = (1 + mean) / 2;
        }
        for (int scope = 0; scope < shape_->scopeCount(); ++scope) {
            const Spin first = spins_[shape_->scope(scope)[0]];
            const Spin second = spins_[shape_->scope(scope)[1]];
            double* entry = &marginals[shape_->scopeOffset(scope)];
            for (const double row : {-1, 1}) {
                for (const double column : {-1, 1}) {
                    *entry++ =
                        (1 + row * correlation({}, first) + column * correlation({}, second) +
                         row * column * correlation(first, second)) /
                        4;
                }
            }
        }
        constexpr double roundingError = 1e-10;
        for (double& marginal : marginals) {
            marginal = marginal < roundingError ? 0 : marginal > 1 - roundingError ? 1 : marginal;
        }
    }

    std::shared_ptr<const Coordinates> shape_;
    RelaxedOptions options_;
    std::unique_ptr<RelaxedSolver> plain_;
    std::unique_ptr<RelaxedSolver> general_;
    std::vector<Spin> spins_; ///< By variable.
    int count_ = 0;           ///< Of the simplex's spins.
    std::vector<double> gains_;
    TriangleSimplex simplex_;
};

} // namespace

bool isBinaryClique(const Coordinates& shape) {
    const std::int64_t count = shape.variableCount();
    return shape.isPlain() && shape.isPairwise() && shape.isBinary() &&
           shape.variableEntries() == 2 * count && shape.scopeCount() == count * (count - 1) / 2;
}

std::unique_ptr<RelaxedSolver>
makeTightenedCliqueSolver(const std::shared_ptr<const Coordinates>& shape,
                          std::vector<Cluster> triangles) {
    return std::make_unique<TightenedCliqueSolver>(shape, std::move(triangles));
}

} // namespace tightrope
