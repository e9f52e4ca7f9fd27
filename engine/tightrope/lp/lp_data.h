#pragma once

#include <vector>

namespace tightrope {

/// Maximise gains . x, subject to A x = totals and 0 <= x <= 1.
struct LpData {
    std::vector<double> totals;
    std::vector<double> gains;
    /// Column j of A is entries columnStarts[j] up to columnStarts[j + 1] of the next two.
    std::vector<int> columnStarts{0};
    std::vector<int> rows;
    std::vector<double> coefficients;

    int rowCount() const { return static_cast<int>(totals.size()); }
    int columnCount() const { return static_cast<int>(gains.size()); }
    void addEntry(int row, double coefficient) {
        rows.push_back(row);
        coefficients.push_back(coefficient);
    }
    /// Makes a column of the entries added since the last one.
    void endColumn(double gain) {
        gains.push_back(gain);
        columnStarts.push_back(static_cast<int>(rows.size()));
    }
};

} // namespace tightrope
