#include <tightrope/lp/newton_system.h>

#include <algorithm>

namespace tightrope {

/// Calls visit(i, j, column, coefficient) for each term of one triangle of the matrix: the
/// coefficient times the column's D, or alone if the column is -1. The last make up the diagonal.
template <class Visit>
void NewtonSystem::forEachTerm(const Visit& visit) const {
    for (int column = 0; column < data_.columnCount(); ++column) {
        const int own = unknownOf_[column];
        for (int first = data_.columnStarts[column]; first < data_.columnStarts[column + 1];
             ++first) {
            if (own >= 0) {
                visit(data_.rows[first], own, -1, data_.coefficients[first]);
                continue;
            }
            for (int second = first; second < data_.columnStarts[column + 1]; ++second) {
                visit(data_.rows[first], data_.rows[second], column,
                      data_.coefficients[first] * data_.coefficients[second]);
            }
        }
    }
    for (int unknown = 0; unknown < unknowns_; ++unknown) {
        visit(unknown, unknown, -1, 0.0);
    }
}

NewtonSystem::NewtonSystem(const LpData& data, double mostWork)
    : data_(data), unknownOf_(data.columnCount(), -1), unknowns_(data.rowCount()) {
    constexpr int mostFoldedIn = 2; // Only a column that others sum down to has entries of -1.
    for (int column = 0; column < data.columnCount(); ++column) {
        const auto first = data.coefficients.begin() + data.columnStarts[column];
        if (std::count(first, data.coefficients.begin() + data.columnStarts[column + 1], -1.0) >
            mostFoldedIn) {
            unknownOf_[column] = unknowns_++;
        }
    }
    std::vector<std::pair<int, int>> terms;
    forEachTerm([&](int first, int second, int, double) { terms.emplace_back(first, second); });
    if (!factors_.emplace(unknowns_, terms, mostWork).fits()) {
        return;
    }
    slots_.reserve(terms.size());
    for (const auto& [first, second] : terms) {
        slots_.push_back(factors_->slot(first, second));
    }
}

bool NewtonSystem::factorise(Eigen::ArrayXd diagonal, double regulariser,
                             const RunControl& control) {
    double* values = factors_->clearedValues();
    const std::int64_t* slot = slots_.data();
    forEachTerm([&](int, int, int column, double coefficient) {
        values[*slot++] += column >= 0 ? coefficient * diagonal[column] : coefficient;
    });
    const std::int64_t* diagonalSlots = slot - unknowns_;
    for (int row = 0; row < data_.rowCount(); ++row) {
        // The relative part outweighs the rounding error in pivots that should cancel to 0.
        values[diagonalSlots[row]] += regulariser + 1e-13 * values[diagonalSlots[row]];
    }
    for (int column = 0; column < data_.columnCount(); ++column) {
        if (unknownOf_[column] >= 0) {
            values[diagonalSlots[unknownOf_[column]]] = -1 / diagonal[column];
        }
    }
    diagonal_ = std::move(diagonal);
    return factors_->factorise(control);
}

NewtonSystem::Solution NewtonSystem::solve(const Eigen::VectorXd& byRow,
                                           const Eigen::ArrayXd& pull) const {
    std::vector<double> values(unknowns_);
    std::ranges::copy(byRow, values.begin());
    for (int column = 0; column < data_.columnCount(); ++column) {
        if (unknownOf_[column] >= 0) {
            values[unknownOf_[column]] = pull[column];
            continue;
        }
        for (int at = data_.columnStarts[column]; at < data_.columnStarts[column + 1]; ++at) {
            values[data_.rows[at]] += data_.coefficients[at] * diagonal_[column] * pull[column];
        }
    }
    factors_->solve(values);
    Solution solution{Eigen::ArrayXd(data_.columnCount()),
                      Eigen::VectorXd::Map(values.data(), data_.rowCount())};
    for (int column = 0; column < data_.columnCount(); ++column) {
        // Summing a long column's rows again would multiply their rounding errors by D.
        if (unknownOf_[column] >= 0) {
            solution.byColumn[column] = values[unknownOf_[column]];
            continue;
        }
        double sum = -pull[column];
        for (int at = data_.columnStarts[column]; at < data_.columnStarts[column + 1]; ++at) {
            sum += data_.coefficients[at] * values[data_.rows[at]];
        }
        solution.byColumn[column] = diagonal_[column] * sum;
    }
    return solution;
}

} // namespace tightrope
