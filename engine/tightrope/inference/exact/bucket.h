#pragma once

#include <tightrope/inference/tables/entries.h>
#include <tightrope/model/problem.h>

#include <algorithm>
#include <ranges>

/// The parts of bucket elimination that do not depend on whether it maximises or sums.
namespace tightrope {

struct BucketTable {
    std::vector<int> variables; ///< The last changes fastest.
    const double* values = nullptr;
    std::unique_ptr<double[]> owned; ///< Not a vector, which would zero it first.
};

inline std::size_t entriesOver(std::span<const int> variables, std::span<const int> stateCounts) {
    std::size_t size = 1;
    for (const int variable : variables) {
        size *= stateCounts[variable];
    }
    return size;
}

/// Each table waits with the first of its variables to be eliminated.
class Buckets {
public:
    /// `values` is laid out by `coordinates`, and must outlive it.
    Buckets(const Coordinates& coordinates, std::span<const double> values,
            std::span<const int> order)
        : rank_(order.size()), tables_(order.size()) {
        for (int step = 0; const int variable : order) {
            rank_[variable] = step++;
            tables_[variable].push_back(
                {{variable}, coordinates.ofVariable(values, variable).data()});
        }
        for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
            const auto variables = coordinates.scope(scope);
            const int first =
                std::ranges::min(variables, {}, [&](int variable) { return rank_[variable]; });
            tables_[first].push_back(
                {{variables.begin(), variables.end()}, coordinates.ofScope(values, scope).data()});
        }
    }

    std::vector<BucketTable>& operator[](int variable) { return tables_[variable]; }

    /// The other variables of its tables, in the order of their elimination.
    std::vector<int> keptBy(int variable) const {
        std::vector<int> kept;
        for (const BucketTable& table : tables_[variable]) {
            kept.insert(kept.end(), table.variables.begin(), table.variables.end());
        }
        std::ranges::sort(kept, {}, [&](int other) { return rank_[other]; });
        kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
        kept.erase(kept.begin());
        return kept;
    }

private:
    std::vector<int> rank_;
    std::vector<std::vector<BucketTable>> tables_;
};

/// Scores as a semiring: tables combine by adding, and alternatives by taking the best.
struct AddedScores {
    static constexpr double one = 0;
    static constexpr double zero = forbidden;
    static double times(double first, double second) { return first + second; }
    static double plus(double first, double second) { return std::max(first, second); }
};

/// Combines a bucket's tables, for each state of its variable and each entry over the kept ones. It
/// goes in blocks that cover the last few kept variables, so a table costs a pass for each block
/// only if it varies both within a block and between blocks.
template <class Semiring>
class Bucket {
public:
    Bucket(int variable, std::span<const BucketTable> tables, std::span<const int> kept,
           std::span<const int> stateCounts)
        : variable_(variable), stateCounts_(stateCounts) {
        constexpr int blockTarget = 512;
        std::size_t split = kept.size();
        while (split > 0 && (block_ == 1 || block_ * stateCounts[kept[split - 1]] <= blockTarget)) {
            block_ *= stateCounts[kept[--split]];
        }
        outer_ = kept.first(split);
        inner_ = kept.subspan(split);
        digits_.assign(split, 0);
        steady_.assign(static_cast<std::size_t>(states()) * block_, Semiring::one);
        for (const BucketTable& table : tables) {
            addTerm(table);
        }
    }

    int states() const { return stateCounts_[variable_]; }
    int blockSize() const { return block_; }

    /// The current block for one state.
    void combine(int state, double* out) const {
        double constant = Semiring::one;
        for (const Cursor<const double>& term : terms_) {
            if (term.offsets.empty()) {
                constant = Semiring::times(constant, term.values[state * term.stateStride]);
            }
        }
        const double* steady = &steady_[static_cast<std::size_t>(state) * block_];
        std::transform(steady, steady + block_, out,
                       [constant](double value) { return Semiring::times(value, constant); });
        for (const Cursor<const double>& term : terms_) {
            if (!term.offsets.empty() && constant != Semiring::zero) {
                multiply(term, state, out);
            }
        }
    }

    /// A table over some of the bucket's variables, which scatter() adds to. Only at the start.
    void addTarget(std::span<const int> variables, double* values) {
        targets_.push_back(cursorOver(variables, values));
    }
    /// Adds the current block for one state to the entries of each target that agree with it.
    void scatter(int state, const double* block) const {
        for (const Cursor<double>& target : targets_) {
            double* values = target.values + state * target.stateStride;
            if (target.isContiguous) {
                std::transform(values, values + block_, block, values,
                               [](double sum, double more) { return Semiring::plus(sum, more); });
                continue;
            }
            for (int index = 0; index < block_; ++index) {
                double& sum = values[target.offsets[index]];
                sum = Semiring::plus(sum, block[index]);
            }
        }
    }

    /// Only at the start.
    void skip(std::size_t blocks) {
        for (std::size_t place = digits_.size(); blocks > 0;) {
            const int states = stateCounts_[outer_[--place]];
            turn(place, static_cast<int>(blocks % states));
            blocks /= states;
        }
    }
    void advance() {
        for (std::size_t place = digits_.size(); place-- > 0;) {
            const bool wraps = digits_[place] + 1 == stateCounts_[outer_[place]];
            turn(place, wraps ? -digits_[place] : 1);
            if (!wraps) {
                return;
            }
        }
    }

private:
    template <class Value>
    struct Cursor {
        Value* values; ///< At the current block.
        int stateStride;
        std::vector<int> outerStrides;
        std::vector<int> offsets; ///< Within a block; empty for a term that is constant there.
        bool isContiguous;
    };

    template <class Value>
    Cursor<Value> cursorOver(std::span<const int> variables, Value* values) const {
        const auto strideAlong = [&](int variable) {
            return std::ranges::count(variables, variable) > 0
                       ? strideOf(variable, variables, stateCounts_)
                       : 0;
        };
        Cursor<Value> cursor{values, strideAlong(variable_), {}, {}, true};
        cursor.offsets.reserve(block_);
        cursor.offsets.push_back(0);
        for (const int other : std::views::reverse(inner_)) {
            const int stride = strideAlong(other);
            const int length = static_cast<int>(cursor.offsets.size());
            cursor.isContiguous = cursor.isContiguous && stride == length;
            for (int index = 0; index < length * (stateCounts_[other] - 1); ++index) {
                cursor.offsets.push_back(cursor.offsets[index] + stride);
            }
        }
        for (const int other : outer_) {
            cursor.outerStrides.push_back(strideAlong(other));
        }
        return cursor;
    }

    void addTerm(const BucketTable& table) {
        Cursor<const double> term = cursorOver(table.variables, table.values);
        if (std::ranges::all_of(term.outerStrides, [](int stride) { return stride == 0; })) {
            for (int state = 0; state < states(); ++state) {
                multiply(term, state, &steady_[static_cast<std::size_t>(state) * block_]);
            }
            return;
        }
        if (term.offsets.back() == 0) {
            term.offsets.clear();
        }
        terms_.push_back(std::move(term));
    }

    void multiply(const Cursor<const double>& term, int state, double* out) const {
        const double* values = term.values + state * term.stateStride;
        if (term.isContiguous) {
            std::transform(out, out + block_, values, out,
                           [](double own, double more) { return Semiring::times(own, more); });
            return;
        }
        for (int index = 0; index < block_; ++index) {
            out[index] = Semiring::times(out[index], values[term.offsets[index]]);
        }
    }

    void turn(std::size_t place, int step) {
        digits_[place] += step;
        for (Cursor<const double>& term : terms_) {
            term.values += step * term.outerStrides[place];
        }
        for (Cursor<double>& target : targets_) {
            target.values += step * target.outerStrides[place];
        }
    }

    int variable_;
    std::span<const int> stateCounts_;
    int block_ = 1;
    std::span<const int> outer_;
    std::span<const int> inner_;
    std::vector<int> digits_;    ///< The states of the outer variables in the current block.
    std::vector<double> steady_; ///< By state: the terms that are alike in every block, combined.
    std::vector<Cursor<const double>> terms_;
    std::vector<Cursor<double>> targets_;
};

} // namespace tightrope
