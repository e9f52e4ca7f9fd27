#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/inference/tables/entries.h>
#include <tightrope/inference/tables/max_plus.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace tightrope {
namespace {

/// A factor graph's trees, each hung from its lowest variable.
struct Forest {
    struct Branch {
        int scope;
        int parent; ///< The scope's variable nearest the root.
    };

    std::vector<int> roots;
    std::vector<Branch> branches; ///< Nearer ones first.
};

std::optional<Forest> asForest(const Coordinates& coordinates) {
    if (coordinates.scopeCount() >= std::max(1, coordinates.variableCount()) ||
        !coordinates.diagrams().empty()) {
        return std::nullopt;
    }
    Forest forest;
    std::vector<char> reached(coordinates.variableCount(), 0);
    std::vector<char> used(coordinates.scopeCount(), 0);
    std::vector<int> waiting;
    for (int root = 0; root < coordinates.variableCount(); ++root) {
        if (std::exchange(reached[root], 1) == 0) {
            forest.roots.push_back(root);
            waiting.push_back(root);
        }
        while (!waiting.empty()) {
            const int parent = waiting.back();
            waiting.pop_back();
            for (const int scope : coordinates.scopesOf(parent)) {
                if (std::exchange(used[scope], 1) != 0) {
                    continue;
                }
                forest.branches.push_back({scope, parent});
                for (const int child : coordinates.scope(scope)) {
                    if (child == parent) {
                        continue;
                    }
                    if (std::exchange(reached[child], 1) != 0) {
                        return std::nullopt;
                    }
                    waiting.push_back(child);
                }
            }
        }
    }
    return forest;
}

/// Without cycles the relaxation is exact, and dynamic programming solves it.
class ForestSolver : public RelaxedSolver {
public:
    explicit ForestSolver(std::shared_ptr<const Coordinates> coordinates)
        : coordinates_(std::move(coordinates)), forest_(asForest(*coordinates_).value()),
          message_(coordinates_->maxStates()) {}

private:
    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& /*hooks*/) override {
        RelaxedResult result{.solver = "forest"};
        below_.assign(problem.scores.begin(),
                      problem.scores.begin() + coordinates_->variableEntries());
        std::int64_t work = 0;
        for (const Forest::Branch& branch : std::views::reverse(forest_.branches)) {
            if (work += coordinates_->scopeSize(branch.scope); work > 1'000'000) {
                work = 0;
                if (control.shouldStop()) {
                    return result;
                }
            }
            sendUp(problem, branch);
        }
        Assignment assignment(coordinates_->variableCount(), 0);
        for (const int root : forest_.roots) {
            const auto scores = coordinates_->ofVariable(below_, root);
            assignment[root] = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
        }
        for (const Forest::Branch& branch : forest_.branches) {
            decide(problem, branch, assignment);
        }
        result.upperBound = result.value = problem.score(assignment);
        result.marginals = indicators(*coordinates_, assignment);
        return result;
    }

    double* below(int variable) { return &below_[coordinates_->variableOffset(variable)]; }

    /// An entry's score with the best of everything that hangs from the branch's children.
    double subtreeScore(const Problem& problem, const Forest::Branch& branch, int entry) {
        double total = problem.scores[coordinates_->scopeOffset(branch.scope) + entry];
        forEachState(entry, coordinates_->scope(branch.scope), coordinates_->stateCounts(),
                     [&](int variable, int state) {
                         total += variable == branch.parent ? 0 : below(variable)[state];
                     });
        return total;
    }

    void sendUp(const Problem& problem, const Forest::Branch& branch) {
        const auto scope = coordinates_->scope(branch.scope);
        const double* table = &problem.scores[coordinates_->scopeOffset(branch.scope)];
        const int states = coordinates_->states(branch.parent);
        if (scope.size() > 2) {
            std::fill_n(message_.begin(), states, forbidden);
            const int stride = strideOf(branch.parent, scope, coordinates_->stateCounts());
            for (int entry = 0; entry < coordinates_->scopeSize(branch.scope); ++entry) {
                double& most = message_[entry / stride % states];
                most = std::max(most, subtreeScore(problem, branch, entry));
            }
        } else if (scope[0] == branch.parent) {
            maxplus::ontoRows(table, states, coordinates_->states(scope[1]), below(scope[1]),
                              message_.data());
        } else {
            maxplus::ontoColumns(table, coordinates_->states(scope[0]), states, below(scope[0]),
                                 message_.data());
        }
        for (int state = 0; state < states; ++state) {
            below(branch.parent)[state] += message_[state];
        }
    }

    void decide(const Problem& problem, const Forest::Branch& branch, Assignment& assignment) {
        const auto scope = coordinates_->scope(branch.scope);
        const int stride = strideOf(branch.parent, scope, coordinates_->stateCounts());
        const int states = coordinates_->states(branch.parent);
        int chosen = assignment[branch.parent] * stride;
        double most = forbidden;
        for (int block = chosen; block < coordinates_->scopeSize(branch.scope);
             block += stride * states) {
            for (int entry = block; entry < block + stride; ++entry) {
                if (const double score = subtreeScore(problem, branch, entry); score > most) {
                    most = score;
                    chosen = entry;
                }
            }
        }
        forEachState(chosen, scope, coordinates_->stateCounts(),
                     [&](int variable, int state) { assignment[variable] = state; });
    }

    std::shared_ptr<const Coordinates> coordinates_;
    Forest forest_;
    std::vector<double> below_; ///< By state: the best score of the subtree under it.
    std::vector<double> message_;
};

} // namespace

RelaxedSolverEntry forestSolver() {
    return {
        .name = "forest",
        .description = "dynamic programming, for untightened models without cycles",
        .fits = [](const Coordinates& coordinates) { return asForest(coordinates).has_value(); },
        .make = [](const std::shared_ptr<const Coordinates>& coordinates,
                   std::span<const Cluster>) -> std::unique_ptr<RelaxedSolver> {
            return std::make_unique<ForestSolver>(coordinates);
        }};
}

} // namespace tightrope
