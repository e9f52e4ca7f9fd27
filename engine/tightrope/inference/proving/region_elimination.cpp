// Bucket elimination on sparse tables, filtered by the bound (Sanchez, Larrosa and Meseguer, 2005).
#include <tightrope/inference/proving/region_elimination.h>

#include <tightrope/inference/proving/proving_tuning.h>

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

namespace tightrope::proof {
namespace {

using Holders = std::vector<std::vector<int>>;

/// The states of a variable that its smallest region still has.
int statesLeft(ProofWriter& writer, int variable, Numbers holders) {
    const Region& smallest = writer.region(std::ranges::min(
        holders, {}, [&](int region) { return writer.region(region).rows.size(); }));
    writer.spend(200 + 3 * static_cast<double>(smallest.rows.size()));
    return static_cast<int>(
        Maxima(writer.state().variables(), smallest, std::array{variable}).rows.size());
}

void dropFixedVariables(ProofWriter& writer) {
    const Holders holders = holdersOfVariables(writer.state());
    enum class Turn : char { Waiting, Seen, Fixed };
    std::vector<Turn> turns(holders.size(), Turn::Waiting);
    std::queue<int> queue;
    for (int variable = 0; variable < std::ssize(holders); ++variable) {
        if (!holders[variable].empty()) {
            queue.push(variable);
        }
    }
    for (; !queue.empty() && !writer.isSettled(); queue.pop()) {
        const int variable = queue.front();
        turns[variable] =
            statesLeft(writer, variable, holders[variable]) == 1 ? Turn::Fixed : Turn::Seen;
        if (turns[variable] != Turn::Fixed ||
            !writer.prune(holders[variable], std::array{variable})) {
            continue;
        }
        for (const int region : holders[variable]) {
            for (const int other : writer.region(region).variables) {
                if (turns[other] == Turn::Seen) {
                    turns[other] = Turn::Waiting;
                    queue.push(other);
                }
            }
        }
    }
    std::vector<int> fixed;
    for (int region = 0; region < writer.state().regionCount() && !writer.isSettled(); ++region) {
        fixed.clear();
        std::ranges::copy_if(writer.region(region).variables, std::back_inserter(fixed),
                             [&](int variable) { return turns[variable] == Turn::Fixed; });
        if (!fixed.empty()) {
            writer.join(std::array{region}, fixed);
        }
    }
}

void absorbInnerRegions(ProofWriter& writer) {
    const Holders holders = holdersOfVariables(writer.state());
    const auto sizeOf = [&](int region) {
        return std::pair(writer.region(region).variables.size(), region);
    };
    std::vector<std::pair<std::size_t, int>> narrowestFirst;
    for (int region = 0; region < writer.state().regionCount(); ++region) {
        if (!writer.region(region).variables.empty()) {
            narrowestFirst.push_back(sizeOf(region));
        }
    }
    std::ranges::sort(narrowestFirst);
    for (const auto& inner : narrowestFirst) {
        const std::vector<int>& variables = writer.region(inner.second).variables;
        const int rarest =
            std::ranges::min(variables, {}, [&](int variable) { return holders[variable].size(); });
        int host = -1;
        for (const int other : holders[rarest]) {
            const Region& around = writer.region(other);
            const auto isHeld = [&](int variable) {
                return std::ranges::count(around.variables, variable) > 0;
            };
            if (sizeOf(other) > inner &&
                (host < 0 || around.rows.size() < writer.region(host).rows.size()) &&
                std::ranges::all_of(variables, isHeld)) {
                host = other;
            }
        }
        writer.spend(30 * static_cast<double>(holders[rarest].size()));
        if (host >= 0 && !writer.isSettled()) {
            writer.join(std::array{host, inner.second}, {});
        }
    }
}

class SparseElimination {
public:
    SparseElimination(ProofWriter& writer, std::int64_t mostRows)
        : writer_(writer), mostRows_(mostRows), holders_(holdersOfVariables(writer.state())),
          logStates_(holders_.size()), ratings_(holders_.size()), marks_(holders_.size(), 0),
          seen_(holders_.size(), 0) {
        for (int variable = 0; variable < std::ssize(holders_); ++variable) {
            if (!holders_[variable].empty()) {
                // Never quite 0, so that a region's variables always have some weight.
                logStates_[variable] =
                    std::log2(statesLeft(writer, variable, holders_[variable]) + 0.01);
            }
        }
    }

    bool run(const RunControl& control) {
        for (int variable = 0; variable < std::ssize(holders_); ++variable) {
            rate(variable);
        }
        bool hasEliminated = false;
        int failures = 0;
        while (!queue_.empty() && failures < provingTuning.mostFailedBuckets &&
               !writer_.isSettled() && !control.shouldStop()) {
            const auto [rating, variable] = queue_.top();
            queue_.pop();
            if (rating != ratings_[variable] || holders_[variable].empty()) {
                continue;
            }
            ratings_[variable] = -forbidden;
            const bool fits = eliminate(variable);
            hasEliminated = hasEliminated || fits;
            failures = fits ? std::max(0, failures - 1) : failures + 1;
        }
        return hasEliminated;
    }

private:
    std::int64_t rowsOf(int region) const { return std::ssize(writer_.region(region).rows); }
    bool isMarked(int variable) const { return marks_[variable] == mark_; }

    /// Marks a region's variables. Guesses, as a logarithm, by how much joining it multiplies the
    /// rows of a sum over those that were marked: the share of its own rows that the new ones make.
    double markAndGrow(int index, int& keyBits) {
        const Region& region = writer_.region(index);
        double all = 0;
        double added = 0;
        for (const int variable : region.variables) {
            all += logStates_[variable];
            if (std::exchange(marks_[variable], mark_) != mark_) {
                added += logStates_[variable];
                keyBits += writer_.state().variables().bits(variable);
                scope_.push_back(variable);
            }
        }
        return added > 0 ? std::log2(static_cast<double>(region.rows.size())) * added / all : 0;
    }

    std::int64_t allowanceFor(Numbers bucket) const {
        std::int64_t rows = 0;
        for (const int region : bucket) {
            rows += rowsOf(region);
        }
        const std::int64_t room = provingTuning.mostRowsInAll - writer_.state().rowsInAll();
        return std::min(mostRowsInRegion, std::max(rows, std::min(mostRows_, room)));
    }

    void rate(int variable) {
        ratings_[variable] = -forbidden;
        std::vector<int>& bucket = holders_[variable];
        if (bucket.empty() || std::ssize(bucket) > provingTuning.mostRegionsInBucket) {
            return;
        }
        std::ranges::sort(bucket, std::greater(),
                          [&](int region) { return std::pair(rowsOf(region), region); });
        ++mark_;
        scope_.clear();
        double logRows = 0;
        int keyBits = 0;
        for (const int region : bucket) {
            logRows += markAndGrow(region, keyBits);
        }
        writer_.spend(100 * static_cast<double>(bucket.size()));
        if (keyBits > mostKeyBits || std::ssize(scope_) > mostVariablesInRegion ||
            std::exp2(logRows) >
                provingTuning.hopeForPruning * static_cast<double>(allowanceFor(bucket))) {
            return;
        }
        // Least fill makes for narrow orders, but only the rows show what sparsity has gained.
        const double rating = std::log2(1 + fill()) + logRows / 2;
        ratings_[variable] = rating;
        queue_.emplace(rating, variable);
    }

    /// The weight of the pairs among the marked variables that no region holds yet.
    double fill() {
        double total = 0;
        for (const int variable : scope_) {
            total += logStates_[variable];
        }
        double missing = 0;
        for (const int variable : scope_) {
            ++seenMark_;
            double linked = 0;
            for (const int region :
                 std::ssize(holders_[variable]) <= provingTuning.mostRegionsInBucket
                     ? Numbers(holders_[variable])
                     : Numbers()) {
                for (const int other : writer_.region(region).variables) {
                    linked += isMarked(other) && std::exchange(seen_[other], seenMark_) != seenMark_
                                  ? logStates_[other]
                                  : 0;
                }
                writer_.spend(20);
            }
            missing += logStates_[variable] * std::max(0.0, total - linked);
        }
        return missing;
    }

    /// The bucket and the regions within its variables, in an order that keeps the sums small.
    std::vector<int> regionsToJoin(int variable) {
        ++mark_;
        scope_.clear();
        int keyBits = 0;
        for (const int region : holders_[variable]) {
            markAndGrow(region, keyBits);
        }
        std::vector<int> regions = holders_[variable];
        for (const int other : scope_) {
            for (const int region : std::ssize(holders_[other]) <= provingTuning.mostRegionsInBucket
                                        ? Numbers(holders_[other])
                                        : Numbers()) {
                const std::vector<int>& own = writer_.region(region).variables;
                if (own[0] == other && std::ranges::count(own, variable) == 0 &&
                    std::ranges::all_of(own, [&](int held) { return isMarked(held); })) {
                    regions.push_back(region);
                }
            }
        }
        ++mark_;
        scope_.clear();
        markAndGrow(regions[0], keyBits);
        for (auto next = regions.begin() + 1; next != regions.end(); ++next) {
            std::iter_swap(next, std::ranges::min_element(next, regions.end(), {}, [&](int region) {
                               double added = 0;
                               for (const int held : writer_.region(region).variables) {
                                   added += isMarked(held) ? 0 : logStates_[held];
                               }
                               return added;
                           }));
            markAndGrow(*next, keyBits);
        }
        return regions;
    }

    bool eliminate(int variable) {
        const std::vector<int> regions = regionsToJoin(variable);
        const std::vector<int> scope = scope_;
        const auto isJoined = [&](int region) { return std::ranges::count(regions, region) > 0; };
        std::vector<int> eliminated;
        std::ranges::copy_if(scope, std::back_inserter(eliminated), [&](int other) {
            return std::ranges::all_of(holders_[other], isJoined);
        });
        if (!writer_.join(regions, eliminated, allowanceFor(holders_[variable]))) {
            return false;
        }
        for (const int other : scope) {
            std::erase_if(holders_[other], isJoined);
        }
        const std::vector<int>& kept = writer_.region(regions[0]).variables;
        for (const int other : kept) {
            holders_[other].push_back(regions[0]);
        }
        for (const int other : writer_.isSettled() ? Numbers() : Numbers(kept)) {
            rate(other);
        }
        return true;
    }

    using Candidate = std::pair<double, int>;

    ProofWriter& writer_;
    std::int64_t mostRows_;
    Holders holders_;
    std::vector<double> logStates_;
    std::vector<double> ratings_; ///< By variable: its latest place in the queue, or infinity.
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
    std::vector<int> marks_;
    int mark_ = 0;
    std::vector<int> scope_; ///< The marked variables.
    std::vector<int> seen_;  ///< Marks for the neighbours of one variable.
    int seenMark_ = 0;
};

} // namespace

void tidyRegions(ProofWriter& writer) {
    dropFixedVariables(writer);
    if (!writer.isSettled()) {
        absorbInnerRegions(writer);
    }
}

bool eliminateVariables(ProofWriter& writer, std::int64_t mostRows, const RunControl& control) {
    return SparseElimination(writer, mostRows).run(control);
}

} // namespace tightrope::proof
