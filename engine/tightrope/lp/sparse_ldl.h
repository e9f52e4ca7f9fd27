#pragma once

#include <tightrope/core/lists.h>
#include <tightrope/lp/dense_front.h>

#include <cstdint>

namespace tightrope {

/// Factorises symmetric matrices of one pattern as L D L', without pivoting, which suits those that
/// are quasi-definite. Its results are the same on every machine.
class SparseLdl {
public:
    /// Each pair is the row and column of an entry, in either triangle. They may repeat.
    SparseLdl(int size, const std::vector<std::pair<int, int>>& entries, double mostWork);

    /// False if factorising would take more than `mostWork` multiplications, or over 4 GB. Nothing
    /// else may then be called.
    bool fits() const { return fits_; }

    /// Where an entry of the pattern, or of the diagonal, lies among values().
    std::int64_t slot(int row, int column) const;
    /// All 0, to be filled before factorise().
    double* clearedValues();

    /// False if a pivot was 0, or if it was stopped.
    bool factorise(const RunControl& control);
    /// Replaces the right-hand side by the solution.
    void solve(std::span<double> values) const;

private:
    /// Consecutive columns that are eliminated together, as one dense panel.
    struct Front {
        int firstColumn;
        int width;
        std::int64_t panel = 0; ///< Where its values start, column by column.
    };

    void groupColumns(std::span<const int> counts, std::span<const int> parents);
    void findRows(const Lists& later, std::span<const int> parents);
    int heightOf(int front) const {
        return fronts_[front].width + static_cast<int>(rows_[front].size());
    }
    int subtractEarlier(int earlier, int first, int front, DenseFront& dense);

    std::vector<int> position_; ///< By unknown: its place in the order of elimination.
    std::vector<Front> fronts_; ///< Children before their parents.
    std::vector<int> frontOf_;  ///< By column.
    Lists rows_;                ///< By front: its rows below its own columns, in increasing order.
    std::vector<double> values_;
    std::int64_t valueCount_ = 0;
    std::vector<int> places_; ///< By row: its place in the front at hand.
    std::vector<int> targets_;
    bool fits_ = false;
};

} // namespace tightrope
