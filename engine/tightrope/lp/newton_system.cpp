#include <tightrope/lp/newton_system.h>

#include <Eigen/OrderingMethods>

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

NewtonSystem::NewtonSystem(const LpData& data)
    : data_(data), unknownOf_(data.columnCount(), -1), unknowns_(data.rowCount()) {
    constexpr int mostFoldedIn = 2; // Only a column that others sum down to has entries of -1.
    for (int column = 0; column < data.columnCount(); ++column) {
        const auto first = data.coefficients.begin() + data.columnStarts[column];
        if (std::count(first, data.coefficients.begin() + data.columnStarts[column + 1], -1.0) >
            mostFoldedIn) {
            unknownOf_[column] = unknowns_++;
        }
    }
    std::vector<Eigen::Triplet<double>> terms;
    forEachTerm([&](int first, int second, int, double) {
        terms.emplace_back(std::min(first, second), std::max(first, second), 1.0);
    });
    Eigen::SparseMatrix<double> pattern(unknowns_, unknowns_);
    pattern.setFromTriplets(terms.begin(), terms.end());
    Eigen::PermutationMatrix<Eigen::Dynamic> order;
    Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Upper>(), order);
    position_ = order.inverse().eval().indices();

    for (Eigen::Triplet<double>& term : terms) {
        const auto [row, column] = std::minmax(position_[term.row()], position_[term.col()]);
        term = {row, column, 1.0};
    }
    matrix_.resize(unknowns_, unknowns_);
    matrix_.setFromTriplets(terms.begin(), terms.end());
    const int* rows = matrix_.innerIndexPtr();
    const int* starts = matrix_.outerIndexPtr();
    for (const Eigen::Triplet<double>& term : terms) {
        slots_.push_back(static_cast<int>(
            std::lower_bound(rows + starts[term.col()], rows + starts[term.col() + 1], term.row()) -
            rows));
    }
    factors_.analyzePattern(matrix_);
}

bool NewtonSystem::factorise(const Eigen::ArrayXd& diagonal, double regulariser) {
    matrix_.coeffs().setZero();
    double* values = matrix_.valuePtr();
    const int* slot = slots_.data();
    forEachTerm([&](int, int, int column, double coefficient) {
        values[*slot++] += column >= 0 ? coefficient * diagonal[column] : coefficient;
    });
    const int* diagonalSlots = slot - unknowns_;
    for (int row = 0; row < data_.rowCount(); ++row) {
        // The relative part outweighs the rounding error in pivots that should cancel to 0.
        values[diagonalSlots[row]] += regulariser + 1e-13 * values[diagonalSlots[row]];
    }
    for (int column = 0; column < data_.columnCount(); ++column) {
        if (unknownOf_[column] >= 0) {
            values[diagonalSlots[unknownOf_[column]]] = -1 / diagonal[column];
        }
    }
    factors_.factorize(matrix_);
    return factors_.info() == Eigen::Success;
}

Eigen::VectorXd NewtonSystem::solve(const Eigen::VectorXd& byRow) const {
    const auto rows = position_.head(data_.rowCount());
    Eigen::VectorXd ordered = Eigen::VectorXd::Zero(unknowns_);
    ordered(rows) = byRow;
    const Eigen::VectorXd solved = factors_.solve(ordered);
    return solved(rows);
}

} // namespace tightrope
