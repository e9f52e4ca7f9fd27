#include <tightrope/learning/oracle.h>

#include <tightrope/core/error.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/learning/cliques/clique_solver.h>
#include <tightrope/learning/cliques/tightened_clique.h>
#include <tightrope/learning/lone_mistakes.h>
#include <tightrope/learning/viterbi.h>
#include <tightrope/structured/loss.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Tightened inference adds at most this many short cycles.
constexpr int mostCycles = 20'000;
/// Solvers are kept for reuse until their models have this many entries in all.
constexpr std::int64_t mostSolverEntries = 4'000'000;

std::unique_ptr<RelaxedSolver> solverFor(const std::shared_ptr<const Coordinates>& shape,
                                         Inference inference) {
    if (inference != Inference::Tightened) {
        return makeRelaxedSolver(shape);
    }
    std::vector<Cluster> cycles = shortCycles(*shape, mostCycles);
    return isBinaryClique(*shape) && std::ssize(cycles) < mostCycles
               ? makeTightenedCliqueSolver(shape, std::move(cycles))
               : makeRelaxedSolver(shape, {.clusters = std::move(cycles)});
}

} // namespace

std::optional<double> Oracle::hinge(int example, Weights weights, std::span<const int> reference,
                                    const RunControl& control, Direction* direction, double scale) {
    if (graphs_.isChainAt(example)) {
        ChainScores chain;
        graphs_.fillChain(example, weights, chain);
        const auto worst = mostViolatingPath(std::move(chain), *graphs_.coordinates(example),
                                             reference, scale, control, graphs_.costs());
        if (worst && direction != nullptr) {
            directionToPath(example, worst->assignment, *direction);
        }
        return worst ? std::optional(worst->value) : std::nullopt;
    }
    if (graphs_.isClique() && inference_ == Inference::Relaxed && direction == nullptr &&
        scale == 1) {
        if (const auto hinge =
                loadClique(example, weights).hinge(reference, graphs_.costs(), control)) {
            return hinge;
        }
    }
    load(example, weights, scale);
    const RelaxedResult answer = solveAugmented(reference, control);
    if (answer.status != Status::Optimal && control.shouldStop()) {
        return std::nullopt;
    }
    if (direction != nullptr) {
        directionTo(answer.marginals, *direction);
    }
    return answer.upperBound;
}

void Oracle::directionToPath(int example, std::span<const int> path, Direction& direction) const {
    const Coordinates& shape = *graphs_.coordinates(example);
    const Assignment& truth = graphs_.labels(example);
    direction.coordinates.clear();
    direction.amounts.clear();
    direction.loss = Loss(truth, graphs_.costs()).of(path);
    const auto move = [&](int from, int to) {
        if (from != to) {
            const double amount = from < to ? 1 : -1;
            direction.coordinates.insert(direction.coordinates.end(),
                                         {std::min(from, to), std::max(from, to)});
            direction.amounts.insert(direction.amounts.end(), {-amount, amount});
        }
    };
    for (int item = 0; item < shape.variableCount(); ++item) {
        move(shape.variableOffset(item) + truth[item], shape.variableOffset(item) + path[item]);
    }
    for (int link = 0; link < shape.scopeCount(); ++link) {
        move(shape.entry(link, truth), shape.entry(link, path));
    }
}

const Problem& Oracle::load(int example, Weights weights, double scale) {
    example_ = example;
    if (problem_.coordinates != graphs_.coordinates(example)) {
        problem_.coordinates = graphs_.coordinates(example);
        problem_.scores.resize(problem_.coordinates->size());
    }
    graphs_.fillScores(example, weights, problem_.scores);
    if (scale != 1) {
        std::ranges::for_each(problem_.scores, [scale](double& score) { score *= scale; });
    }
    return problem_;
}

CliqueSolver& Oracle::loadClique(int example, Weights weights) {
    if (!clique_) {
        clique_ = std::make_shared<CliqueSolver>();
    }
    clique_->load(graphs_, example, weights);
    return *clique_;
}

RelaxedSolver& Oracle::solver() {
    const Coordinates* shape = problem_.coordinates.get();
    if (const auto found = solvers_.find(shape); found != solvers_.end()) {
        return *found->second;
    }
    if (solverEntries_ > mostSolverEntries) {
        solvers_.clear();
        solverEntries_ = 0;
    }
    solverEntries_ += shape->size() + 1000;
    return *solvers_.emplace(shape, solverFor(problem_.coordinates, inference_)).first->second;
}

RelaxedResult Oracle::solve(const RunControl& control) {
    if (inference_ != Inference::Exact) {
        return solver().solveOrdinary(problem_, control);
    }
    // An integral relaxation settles it, and our solver is already set up.
    RelaxedResult result = solver().solveOrdinary(problem_, control);
    if (result.status == Status::Optimal && result.integral()) {
        return result;
    }
    const ExactResult exact = solveExact(problem_, {.relaxed = &result}, control);
    return {.status = exact.status,
            .value = exact.value,
            .upperBound = exact.upperBound,
            .marginals = exact.hasAssignment() ? indicators(*problem_.coordinates, exact.assignment)
                                               : Marginals()};
}

RelaxedResult Oracle::solveAugmented(std::span<const int> reference, const RunControl& control) {
    const Coordinates& shape = *problem_.coordinates;
    const double shift = Loss::largest - problem_.score(reference);
    plainScores_.assign(problem_.scores.begin(), problem_.scores.begin() + shape.variableEntries());
    const Loss loss(reference, graphs_.costs());
    loss.augment(shape, problem_.scores);
    RelaxedResult result = solve(control);
    std::ranges::copy(plainScores_, problem_.scores.begin());
    result.value += shift;
    result.upperBound = std::max(0.0, result.upperBound + shift);
    if (graphs_.costs() != nullptr) {
        addLoneMistakes(problem_, reference, loss, result);
    }
    return result;
}

void Oracle::directionTo(std::span<const double> marginals, Direction& direction) const {
    if (marginals.empty()) {
        throw Error("inference found no solution for a training example", Error::Kind::Failure);
    }
    const Coordinates& shape = *problem_.coordinates;
    const Assignment& truth = graphs_.labels(example_);
    direction.coordinates.clear();
    direction.amounts.clear();
    direction.loss = Loss(truth, graphs_.costs()).of(shape, marginals);
    const auto addTable = [&](int start, int size, int trueEntry) {
        if (marginals[trueEntry] == 1) {
            return;
        }
        for (int coordinate = start; coordinate < start + size; ++coordinate) {
            const double amount = marginals[coordinate] - (coordinate == trueEntry ? 1 : 0);
            if (amount != 0 && graphs_.hasFeatures(coordinate)) {
                direction.coordinates.push_back(coordinate);
                direction.amounts.push_back(amount);
            }
        }
    };
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        const int start = shape.variableOffset(variable);
        addTable(start, shape.states(variable), start + truth[variable]);
    }
    for (int scope = 0; scope < shape.scopeCount(); ++scope) {
        addTable(shape.scopeOffset(scope), shape.scopeSize(scope), shape.entry(scope, truth));
    }
}

} // namespace tightrope
