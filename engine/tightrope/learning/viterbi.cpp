// The Viterbi algorithm (1967), run from the end of the chain so that the path can be read off from
// its start, where ties are broken.

#include <tightrope/learning/viterbi.h>

#include <tightrope/inference/tables/max_plus.h>
#include <tightrope/structured/loss.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

/// One step of the algorithm. With many states, training raises only the few transitions that it
/// has seen. A state's best successor is then one of those, or one of the best few of all.
class TransitionStep {
public:
    explicit TransitionStep(const ChainScores& chain)
        : table_(chain.transitions), states_(chain.states) {
        constexpr int fewestStates = 100;
        isSparse_ = states_ >= fewestStates && chain.linked.size() > 1;
        for (int row = 0; row < states_ && isSparse_; ++row) {
            const double* entries = &table_[row * states_];
            for (int column = 0; column < states_; ++column) {
                if (entries[column] > 0) [[unlikely]] {
                    raised_.push_back({row, column, entries[column]});
                }
            }
            isSparse_ = raised_.size() < table_.size() / 16;
        }
    }

    /// As maxplus::ontoRows(), to the last bit.
    void apply(const double* onwards, double* sums) {
        if (!isSparse_) {
            maxplus::ontoRows(table_.data(), states_, states_, onwards, sums);
            return;
        }
        std::fill_n(sums, states_, forbidden);
        for (const auto [row, column, score] : raised_) {
            sums[row] = maxplus::larger(score + onwards[column], sums[row]);
        }
        order_.resize(states_);
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::partial_sort(order_, order_.begin() + leaders, std::greater(),
                                  [&](int state) { return onwards[state]; });
        for (int row = 0; row < states_; ++row) {
            const double* entries = &table_[row * states_];
            int rank = 0;
            for (; rank < leaders && onwards[order_[rank]] > sums[row]; ++rank) {
                sums[row] =
                    maxplus::larger(entries[order_[rank]] + onwards[order_[rank]], sums[row]);
            }
            if (rank == leaders) {
                maxplus::ontoRows(entries, 1, states_, onwards, &sums[row]);
            }
        }
    }

private:
    static constexpr int leaders = 16;

    struct Transition {
        int row;
        int column;
        double score;
    };

    Weights table_;
    int states_;
    bool isSparse_;
    std::vector<Transition> raised_; ///< Those above 0.
    std::vector<int> order_;
};

} // namespace

double scoreOf(const ChainScores& chain, std::span<const int> assignment) {
    double sum = 0;
    for (int item = 0; item < std::ssize(assignment); ++item) {
        sum += chain.items[item * chain.states + assignment[item]];
        if (item > 0 && chain.linked[item - 1]) {
            sum += chain.transitions[assignment[item - 1] * chain.states + assignment[item]];
        }
    }
    return sum;
}

std::optional<ScoredAssignment> bestPath(const ChainScores& chain, const RunControl& control) {
    constexpr std::int64_t workBetweenChecks = 1'000'000;
    const int states = chain.states;
    const int items = static_cast<int>(chain.linked.size()) + 1;
    std::vector<double> onwards = chain.items; // The best score from each state to the end.
    std::vector<double> sums(states);
    TransitionStep step(chain);
    std::int64_t work = 0;
    for (int item = items - 2; item >= 0; --item) {
        if (work += std::ssize(chain.transitions); work > workBetweenChecks) {
            work = 0;
            if (control.shouldStop()) {
                return std::nullopt;
            }
        }
        if (chain.linked[item]) {
            step.apply(&onwards[(item + 1) * states], sums.data());
            for (int state = 0; state < states; ++state) {
                onwards[item * states + state] += sums[state];
            }
        }
    }
    Assignment path;
    for (int item = 0; item < items; ++item) {
        std::copy_n(&onwards[item * states], states, sums.begin());
        for (int state = 0; item > 0 && chain.linked[item - 1] && state < states; ++state) {
            sums[state] += chain.transitions[path.back() * states + state];
        }
        path.push_back(static_cast<int>(std::ranges::max_element(sums) - sums.begin()));
    }
    const double value = scoreOf(chain, path);
    return ScoredAssignment{value, std::move(path)};
}

std::optional<ScoredAssignment> mostViolatingPath(ChainScores chain, const Coordinates& shape,
                                                  std::span<const int> reference, double scale,
                                                  const RunControl& control, const Costs* costs) {
    const double referenceScore = scoreOf(chain, reference);
    Loss(reference, costs).augment(shape, chain.items, scale);
    std::optional<ScoredAssignment> worst = bestPath(chain, control);
    if (worst) {
        worst->value = std::max(0.0, Loss::largest + scale * (worst->value - referenceScore));
    }
    return worst;
}

Assignment legalRounding(const GraphSet& graphs, int example, std::span<const double> marginals) {
    Assignment rounded = largestMarginals(*graphs.coordinates(example), marginals);
    ChainScores chain;
    if (!graphs.fillRules(example, chain) || scoreOf(chain, rounded) != forbidden) {
        return rounded;
    }
    std::transform(chain.items.begin(), chain.items.end(), marginals.begin(), chain.items.begin(),
                   std::plus());
    return bestPath(chain, {})->assignment;
}

Assignment nearestLegal(const GraphSet& graphs, int example, Assignment labelling) {
    ChainScores chain;
    if (!graphs.fillRules(example, chain) || scoreOf(chain, labelling) != forbidden) {
        return labelling;
    }
    for (int item = 0; item < std::ssize(labelling); ++item) {
        ++chain.items[item * chain.states + labelling[item]];
    }
    return bestPath(chain, {})->assignment;
}

} // namespace tightrope
