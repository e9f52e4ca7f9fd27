#include <tightrope/learning/hinge/pairwise_hinge.h>

#include <tightrope/core/error.h>
#include <tightrope/core/parallel.h>
#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/score_range.h>
#include <tightrope/structured/loss.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Where one of an example's tables lies among the coordinates.
struct TablePlace {
    int table;
    int offset;
    bool isTransposed;
};

/// One example's scores, or their gradient.
template <class Number>
struct PairwiseArrays {
    std::span<Number> unaries;
    std::span<Number> tables;
};

class BatchHinge {
public:
    BatchHinge(const PairwiseBatch& batch, const HingeOutput& output)
        : batch_(batch), output_(output), edgeCount_(static_cast<int>(batch.edges.size() / 2)),
          tableSize_(std::int64_t{batch.states} * batch.states),
          unaryEntries_(std::int64_t{batch.variables} * batch.states),
          tableEntries_(tableSize_ * (batch.edgesShareTable ? 1 : edgeCount_)) {
        checkSizes();
        layOut();
    }

    void run(const RunControl& control) const {
        // Starting a thread takes about as long as solving models of this size.
        constexpr double entriesPerThread = 5000;
        const int threads =
            static_cast<int>(std::clamp(batch_.examples * shape_->unsharedSize() / entriesPerThread,
                                        1.0, 1.0 * control.threadCount()));
        RunControl each = control.nested();
        each.threads = std::max(1, threads / std::max(1, batch_.examples));
        std::vector<Worker> workers(threads);
        parallelFor(batch_.examples, threads, [&](int example, int index) {
            Worker& worker = workers[index];
            if (!worker.solver) {
                worker = {{.coordinates = shape_}, makeRelaxedSolver(shape_)};
            }
            solve(example, worker, each);
        });
    }

private:
    struct Worker {
        Problem problem;
        std::unique_ptr<RelaxedSolver> solver;
    };

    void checkSizes() const {
        const std::int64_t count = batch_.examples;
        if (batch_.variables < 0 || batch_.states < 1 || batch_.edges.size() % 2 != 0 ||
            std::ssize(batch_.unaries) != count * unaryEntries_ ||
            std::ssize(batch_.tables) != (batch_.examplesShareTables ? 1 : count) * tableEntries_ ||
            std::ssize(batch_.truths) != count * batch_.variables ||
            std::ssize(output_.values) != count ||
            output_.unaryGradients.size() != batch_.unaries.size() ||
            std::ssize(output_.tableGradients) != count * tableEntries_) {
            throw Error("the arrays' sizes do not fit each other");
        }
    }

    void layOut() {
        FactorGraph skeleton;
        for (int variable = 0; variable < batch_.variables; ++variable) {
            skeleton.addVariable(batch_.states);
        }
        for (int edge = 0; edge < edgeCount_; ++edge) {
            const auto scope = batch_.edges.subspan(2 * edge, 2);
            edge == 0 ? skeleton.addFactor(scope, std::vector<double>(skeleton.tableSize(scope)))
                      : skeleton.addFactorLike(scope, 0);
        }
        shape_ = compile(skeleton, batch_.edgesShareTable ? Sharing::WhereLarge : Sharing::Never)
                     .coordinates;
        std::set<int> sharedOffsets;
        for (int edge = 0; edge < edgeCount_; ++edge) {
            const int first = batch_.edges[2 * edge];
            const int second = batch_.edges[2 * edge + 1];
            const int scope =
                *shape_->findScope(std::array{std::min(first, second), std::max(first, second)});
            // A shared table is scored once, and its marginals are already summed over its scopes.
            const int offset = shape_->scopeOffset(scope);
            if (!shape_->isShared(scope) || sharedOffsets.insert(offset).second) {
                places_.push_back({batch_.edgesShareTable ? 0 : edge, offset, first > second});
            }
        }
    }

    /// Calls visit(index among the example's tables, coordinate).
    void forEachTableEntry(const auto& visit) const {
        const int states = batch_.states;
        for (const auto& [table, offset, isTransposed] : places_) {
            std::int64_t index = table * tableSize_;
            for (int row = 0; row < states; ++row) {
                for (int column = 0; column < states; ++column) {
                    visit(index++,
                          offset + (isTransposed ? column * states + row : row * states + column));
                }
            }
        }
    }

    /// The gradient is minus the truth's indicators afterwards.
    void subtractTruth(int example, std::span<const int> truth, PairwiseArrays<const double> scores,
                       PairwiseArrays<double> gradient) const {
        const auto refuse = [&](const char* what, int index) {
            throw Error(fmt::format("truth: in example {}, {} {}", example, what, index));
        };
        std::ranges::fill(gradient.unaries, 0);
        std::ranges::fill(gradient.tables, 0);
        for (int variable = 0; variable < batch_.variables; ++variable) {
            if (truth[variable] < 0 || truth[variable] >= batch_.states) {
                refuse("there is no such state of variable", variable);
            }
            const int entry = shape_->variableOffset(variable) + truth[variable];
            if (scores.unaries[entry] == forbidden) {
                refuse("the unaries forbid the state of variable", variable);
            }
            gradient.unaries[entry] = -1;
        }
        for (int edge = 0; edge < edgeCount_; ++edge) {
            const std::int64_t entry = (batch_.edgesShareTable ? 0 : edge) * tableSize_ +
                                       truth[batch_.edges[2 * edge]] * batch_.states +
                                       truth[batch_.edges[2 * edge + 1]];
            if (scores.tables[entry] == forbidden) {
                refuse("the tables forbid the states on edge", edge);
            }
            gradient.tables[entry] -= 1;
        }
    }

    Marginals mostViolating(std::span<const int> truth, PairwiseArrays<const double> scores,
                            Worker& worker, const RunControl& control) const {
        std::vector<double>& augmented = worker.problem.scores;
        augmented.assign(shape_->size(), 0);
        std::ranges::copy(scores.unaries, augmented.begin());
        forEachTableEntry(
            [&](std::int64_t index, int entry) { augmented[entry] += scores.tables[index]; });
        checkScores(augmented);
        Loss(truth).augment(*shape_, augmented);
        RelaxedResult result = worker.solver->solve(worker.problem, control);
        if (control.shouldStop() || !result.hasPoint()) {
            throw Error(control.shouldStop() ? "stopped before every hinge was found"
                                             : "rounding errors kept the solver from any solution",
                        Error::Kind::Failure);
        }
        return std::move(result.marginals);
    }

    void solve(int example, Worker& worker, const RunControl& control) const {
        const auto partOf = [](auto all, std::int64_t index, std::int64_t size) {
            return all.subspan(index * size, size);
        };
        const auto truth = partOf(batch_.truths, example, batch_.variables);
        const PairwiseArrays<const double> scores{
            partOf(batch_.unaries, example, unaryEntries_),
            partOf(batch_.tables, batch_.examplesShareTables ? 0 : example, tableEntries_)};
        const PairwiseArrays<double> gradient{
            partOf(output_.unaryGradients, example, unaryEntries_),
            partOf(output_.tableGradients, example, tableEntries_)};
        subtractTruth(example, truth, scores, gradient);
        const Marginals marginals = mostViolating(truth, scores, worker, control);
        for (std::size_t entry = 0; entry < gradient.unaries.size(); ++entry) {
            gradient.unaries[entry] += marginals[entry];
        }
        forEachTableEntry(
            [&](std::int64_t index, int entry) { gradient.tables[index] += marginals[entry]; });

        // Summed from the gradient, the value is exactly 0 at the truth, whatever the offsets.
        PreciseSum value(Loss(truth).of(*shape_, marginals));
        const auto addProduct = [&value](std::span<const double> slopes, const double* score) {
            for (std::size_t entry = 0; entry < slopes.size(); ++entry) {
                if (slopes[entry] != 0) {
                    value += PreciseSum(score[entry]) * slopes[entry];
                }
            }
        };
        addProduct(gradient.unaries, scores.unaries.data());
        addProduct(gradient.tables, scores.tables.data());
        output_.values[example] = value.rounded();
    }

    const PairwiseBatch& batch_;
    const HingeOutput& output_;
    int edgeCount_;
    std::int64_t tableSize_;
    std::int64_t unaryEntries_; ///< Of one example, as is the next.
    std::int64_t tableEntries_;
    std::shared_ptr<const Coordinates> shape_;
    std::vector<TablePlace> places_;
};

} // namespace

void relaxedHinge(const PairwiseBatch& batch, const HingeOutput& output,
                  const RunControl& control) {
    BatchHinge(batch, output).run(control);
}

} // namespace tightrope
