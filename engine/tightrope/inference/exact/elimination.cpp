// Bucket elimination (Dechter, 1999). One variable at a time, the tables that hold it are summed
// and it is maximised away. A second pass, in reverse, reads off the best states.
#include <tightrope/inference/exact/elimination.h>

#include <tightrope/core/parallel.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/inference/exact/unrolling.h>
#include <tightrope/inference/tables/entries.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace tightrope {
namespace {

struct Table {
    std::vector<int> variables; ///< The last changes fastest.
    const double* values = nullptr;
    std::unique_ptr<double[]> owned; ///< Not a vector, which would zero it first.

    int stride(int variable, std::span<const int> states) const {
        return std::ranges::count(variables, variable) > 0 ? strideOf(variable, variables, states)
                                                           : 0;
    }
};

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

/// Sums a bucket's tables and maximises one variable away. The result is made in blocks that cover
/// its last few variables, so each table costs a pass per block only if it varies both within a
/// block and between blocks.
class Bucket {
public:
    Bucket(int variable, std::span<const Table> tables, std::span<const int> kept,
           std::span<const int> states)
        : stateCounts_(states), states_(states[variable]) {
        constexpr int blockTarget = 512;
        std::size_t split = kept.size();
        while (split > 0 && (block_ == 1 || block_ * states[kept[split - 1]] <= blockTarget)) {
            block_ *= states[kept[--split]];
        }
        outer_ = kept.first(split);
        steady_.assign(static_cast<std::size_t>(states_) * block_, 0);
        for (const Table& table : tables) {
            addTerm(table, variable, kept.subspan(split));
        }
    }

    /// False if it was stopped.
    bool maximise(double* out, std::size_t size, Choices& choices, const RunControl& control) {
        constexpr std::size_t entriesInShare = 1 << 18;
        const std::size_t blocks = size / block_;
        const std::size_t shares = std::min(blocks, size / entriesInShare);
        if (shares < 2 || control.threadCount() == 1) {
            return maximiseBlocks(0, blocks, out, choices, control);
        }
        parallelFor(
            static_cast<int>(shares), control.threadCount(), [&](int share, int /*worker*/) {
                Bucket(*this).maximiseBlocks(blocks * share / shares, blocks * (share + 1) / shares,
                                             out, choices, control);
            });
        return !control.shouldStop();
    }

private:
    struct Term {
        const double* values; ///< At the current block.
        int stateStride;
        std::vector<int> outerStrides;
        std::vector<int> offsets; ///< Within a block; empty if it is constant there.
        bool contiguous;
    };

    bool maximiseBlocks(std::size_t first, std::size_t end, double* out, Choices& choices,
                        const RunControl& control) {
        std::vector<int> digits(outer_.size(), 0);
        for (std::size_t place = digits.size(), rest = first; rest > 0;) {
            const int states = stateCounts_[outer_[--place]];
            turn(digits, place, static_cast<int>(rest % states));
            rest /= states;
        }
        std::vector<double> sum(block_);
        std::vector<double> chosen(block_); // As wide as the scores, so that the loop vectorises.
        for (std::size_t block = first; block < end; ++block, advance(digits)) {
            const std::size_t start = block * block_;
            double* best = out + start;
            sumFor(0, best);
            std::ranges::fill(chosen, 0);
            for (int state = 1; state < states_; ++state) {
                sumFor(state, sum.data());
                for (int index = 0; index < block_; ++index) {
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

    void addTerm(const Table& table, int variable, std::span<const int> inner) {
        Term term{table.values, table.stride(variable, stateCounts_), {}, {0}, true};
        term.offsets.reserve(block_);
        for (const int other : std::views::reverse(inner)) {
            const int stride = table.stride(other, stateCounts_);
            const int length = static_cast<int>(term.offsets.size());
            term.contiguous = term.contiguous && stride == length;
            for (int index = 0; index < length * (stateCounts_[other] - 1); ++index) {
                term.offsets.push_back(term.offsets[index] + stride);
            }
        }
        for (const int other : outer_) {
            term.outerStrides.push_back(table.stride(other, stateCounts_));
        }
        if (std::ranges::all_of(term.outerStrides, [](int stride) { return stride == 0; })) {
            for (int state = 0; state < states_; ++state) {
                addBlock(term, state, &steady_[static_cast<std::size_t>(state) * block_]);
            }
            return;
        }
        if (term.offsets.back() == 0) {
            term.offsets.clear();
        }
        terms_.push_back(std::move(term));
    }

    void addBlock(const Term& term, int state, double* sum) const {
        const double* values = term.values + state * term.stateStride;
        if (term.contiguous) {
            std::transform(sum, sum + block_, values, sum, std::plus());
            return;
        }
        for (int index = 0; index < block_; ++index) {
            sum[index] += values[term.offsets[index]];
        }
    }

    void sumFor(int state, double* sum) const {
        double constant = 0;
        for (const Term& term : terms_) {
            constant += term.offsets.empty() ? term.values[state * term.stateStride] : 0;
        }
        const double* steady = &steady_[static_cast<std::size_t>(state) * block_];
        std::transform(steady, steady + block_, sum,
                       [constant](double score) { return score + constant; });
        for (const Term& term : terms_) {
            if (!term.offsets.empty() && constant != forbidden) {
                addBlock(term, state, sum);
            }
        }
    }

    void turn(std::vector<int>& digits, std::size_t place, int step) {
        digits[place] += step;
        for (Term& term : terms_) {
            term.values += step * term.outerStrides[place];
        }
    }

    void advance(std::vector<int>& digits) {
        for (std::size_t place = digits.size(); place-- > 0;) {
            const bool wraps = digits[place] + 1 == stateCounts_[outer_[place]];
            turn(digits, place, wraps ? -digits[place] : 1);
            if (!wraps) {
                return;
            }
        }
    }

    std::span<const int> stateCounts_;
    int states_;
    int block_ = 1;
    std::span<const int> outer_;
    std::vector<double> steady_; ///< By state: the sum of the terms that are alike in every block.
    std::vector<Term> terms_;
};

class Eliminator {
public:
    Eliminator(const Problem& problem, std::span<const int> order)
        : states_(problem.coordinates->stateCounts()), order_(order), rank_(order.size()),
          buckets_(order.size()), choices_(order.size()) {
        const Coordinates& coordinates = *problem.coordinates;
        for (int step = 0; step < std::ssize(order); ++step) {
            rank_[order[step]] = step;
            buckets_[order[step]].push_back(
                {{order[step]}, coordinates.ofVariable(problem.scores, order[step]).data(), {}});
        }
        for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
            const auto variables = coordinates.scope(scope);
            const int first =
                std::ranges::min(variables, {}, [&](int variable) { return rank_[variable]; });
            buckets_[first].push_back({{variables.begin(), variables.end()},
                                       coordinates.ofScope(problem.scores, scope).data(),
                                       {}});
        }
    }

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
        const std::vector<Table> tables = std::move(buckets_[variable]);
        std::vector<int>& kept = choices_[variable].variables;
        for (const Table& table : tables) {
            kept.insert(kept.end(), table.variables.begin(), table.variables.end());
        }
        std::ranges::sort(kept, {}, [&](int other) { return rank_[other]; });
        kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
        kept.erase(kept.begin());
        std::size_t size = 1;
        for (const int other : kept) {
            size *= states_[other];
        }
        choices_[variable].bytes.resize((std::bit_width(states_[variable] - 1U) + 7) / 8);
        for (auto& bytes : choices_[variable].bytes) {
            bytes.resize(size);
        }
        auto values = std::make_unique_for_overwrite<double[]>(size);
        if (!Bucket(variable, tables, kept, states_)
                 .maximise(values.get(), size, choices_[variable], control)) {
            return false;
        }
        if (kept.empty()) {
            return true;
        }
        // Tables over the same variables are summed at once, so that they do not pile up.
        std::vector<Table>& next = buckets_[kept[0]];
        const auto twin = std::ranges::find_if(
            next, [&](const Table& table) { return table.owned && table.variables == kept; });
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
    std::vector<int> rank_;
    std::vector<std::vector<Table>> buckets_;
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
