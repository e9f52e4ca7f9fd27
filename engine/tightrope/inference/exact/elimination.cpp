// Bucket elimination (Dechter, 1999). One variable at a time, the tables that hold it are summed
// and it is maximised away. A second pass, in reverse, reads off the best states.
#include <tightrope/inference/exact/elimination.h>

#include <tightrope/core/parallel.h>
#include <tightrope/inference/exact/bucket.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/exact/unrolling.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace tightrope {
namespace {

/// An eliminated variable's best state for each entry over its neighbours, a byte at a time.
struct Choices {
    std::vector<int> variables;
    std::vector<std::vector<std::uint8_t>> bytes;

    int at(std::size_t entry) const {
        int state = 0;
        for (std::size_t place = 0; place < bytes.size(); ++place) {
            state |= bytes[place][entry] << (8 * place);
        }
        return state;
    }
};

/// Fills `out` with the best sum for each entry over the kept variables, in blocks from `first` up
/// to `end`. False if it was stopped.
bool maximiseBlocks(Bucket<AddedScores>& bucket, std::size_t first, std::size_t end, double* out,
                    Choices& choices, const RunControl& control) {
    const int size = bucket.blockSize();
    std::vector<double> sum(size);
    std::vector<double> chosen(size); // As wide as the scores, so that the loop vectorises.
    bucket.skip(first);
    for (std::size_t block = first; block < end; ++block, bucket.advance()) {
        const std::size_t start = block * size;
        double* best = out + start;
        bucket.combine(0, best);
        std::ranges::fill(chosen, 0);
        for (int state = 1; state < bucket.states(); ++state) {
            bucket.combine(state, sum.data());
            for (int index = 0; index < size; ++index) {
                const double gained = sum[index] > best[index] ? state : 0;
                chosen[index] = std::max(chosen[index], gained);
                best[index] = std::max(best[index], sum[index]);
            }
        }
        for (std::size_t place = 0; place < choices.bytes.size(); ++place) {
            std::ranges::transform(chosen, &choices.bytes[place][start], [place](double state) {
                return static_cast<std::uint8_t>(static_cast<int>(state) >> (8 * place));
            });
        }
        if (block % 128 == 127 && control.shouldStop()) {
            return false;
        }
    }
    return true;
}

bool maximise(Bucket<AddedScores> bucket, double* out, std::size_t size, Choices& choices,
              const RunControl& control) {
    constexpr std::size_t entriesInShare = 1 << 18;
    const std::size_t blocks = size / bucket.blockSize();
    const std::size_t shares = std::min(blocks, size / entriesInShare);
    if (shares < 2 || control.threadCount() == 1) {
        return maximiseBlocks(bucket, 0, blocks, out, choices, control);
    }
    parallelFor(static_cast<int>(shares), control.threadCount(), [&](int share, int /*worker*/) {
        Bucket<AddedScores> own = bucket;
        maximiseBlocks(own, blocks * share / shares, blocks * (share + 1) / shares, out, choices,
                       control);
    });
    return !control.shouldStop();
}

class Eliminator {
public:
    Eliminator(const Problem& problem, std::span<const int> order)
        : states_(problem.coordinates->stateCounts()), order_(order),
          buckets_(*problem.coordinates, problem.scores, order), choices_(order.size()) {}

    std::optional<Assignment> run(const RunControl& control) {
        for (const int variable : order_) {
            if (control.shouldStop() || !eliminate(variable, control)) {
                return std::nullopt;
            }
        }
        Assignment assignment(order_.size());
        for (const int variable : std::views::reverse(order_)) {
            std::size_t entry = 0;
            for (const int other : choices_[variable].variables) {
                entry = entry * states_[other] + assignment[other];
            }
            assignment[variable] = choices_[variable].at(entry);
        }
        return assignment;
    }

private:
    bool eliminate(int variable, const RunControl& control) {
        const std::vector<int>& kept = choices_[variable].variables = buckets_.keptBy(variable);
        const std::vector<BucketTable> tables = std::move(buckets_[variable]);
        const std::size_t size = entriesOver(kept, states_);
        choices_[variable].bytes.resize((std::bit_width(states_[variable] - 1U) + 7) / 8);
        for (auto& bytes : choices_[variable].bytes) {
            bytes.resize(size);
        }
        auto values = std::make_unique_for_overwrite<double[]>(size);
        if (!maximise({variable, tables, kept, states_}, values.get(), size, choices_[variable],
                      control)) {
            return false;
        }
        if (kept.empty()) {
            return true;
        }
        // Tables over the same variables are summed at once, so that they do not pile up.
        std::vector<BucketTable>& next = buckets_[kept[0]];
        const auto twin = std::ranges::find_if(
            next, [&](const BucketTable& table) { return table.owned && table.variables == kept; });
        if (twin != next.end()) {
            std::transform(values.get(), values.get() + size, twin->values, twin->owned.get(),
                           std::plus());
        } else {
            next.push_back({kept, values.get(), std::move(values)});
        }
        return true;
    }

    std::span<const int> states_;
    std::span<const int> order_;
    Buckets buckets_;
    std::vector<Choices> choices_;
};

std::optional<EliminationPlan> planPatiently(const Problem& problem, double workLimit,
                                             const RunControl& control) {
    StageTimes unused;
    Effort effort{control, unused};
    return planElimination(*problem.coordinates, workLimit, -forbidden, effort);
}

std::optional<std::string> eliminationDeclines(const Problem& problem, const RunControl& control) {
    if (planPatiently(problem, mostEliminationWork, control) || control.shouldStop()) {
        return std::nullopt;
    }
    return "its tables would not fit in memory";
}

ExactResult solveByElimination(const Problem& problem, const ExactOptions& options,
                               const RunControl& control, const SearchHooks& /*hooks*/) {
    const auto plan = planPatiently(
        problem, options.workLimit > 0 ? options.workLimit : mostEliminationWork, control);
    auto best = plan ? eliminate(problem, *plan, control) : std::nullopt;
    return best ? ExactResult{.upperBound = best->value, .assignment = std::move(best->assignment)}
                : ExactResult{};
}

} // namespace

std::optional<ScoredAssignment> eliminate(const Problem& problem, const EliminationPlan& plan,
                                          const RunControl& control) {
    auto assignment = problem.coordinates->diagrams().empty()
                          ? Eliminator(problem, plan.order).run(control)
                          : Eliminator(unrolledProblem(problem), plan.order).run(control);
    if (!assignment) {
        return std::nullopt;
    }
    assignment->resize(problem.coordinates->variableCount());
    return ScoredAssignment{problem.score(*assignment), std::move(*assignment)};
}

ExactSolverEntry eliminationSolver() {
    return {.name = "elimination",
            .description = "variable elimination, for models of small width",
            .declines = eliminationDeclines,
            .solve = solveByElimination};
}

} // namespace tightrope
