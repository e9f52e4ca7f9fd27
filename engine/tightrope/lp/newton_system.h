#pragma once

#include <tightrope/lp/lp_data.h>

#include <Eigen/SparseCholesky>

namespace tightrope {

/// Solves (A D A' + regulariser) y = r for changing diagonals D. A column that many rows share
/// would fill A D A', so it stays as an unknown of its own; the system is then quasi-definite, and
/// can still be factorised in any order.
class NewtonSystem {
public:
    explicit NewtonSystem(const LpData& data);

    /// False if the factorisation broke down.
    bool factorise(const Eigen::ArrayXd& diagonal, double regulariser);
    Eigen::VectorXd solve(const Eigen::VectorXd& byRow) const;

private:
    template <class Visit>
    void forEachTerm(const Visit& visit) const;

    const LpData& data_;
    std::vector<int> unknownOf_; ///< By column: its own unknown, or -1.
    int unknowns_;
    Eigen::VectorXi position_; ///< By unknown, in the fill-reducing order.
    Eigen::SparseMatrix<double> matrix_;
    std::vector<int> slots_; ///< Where each term goes among the matrix's values.
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Upper, Eigen::NaturalOrdering<int>>
        factors_;
};

} // namespace tightrope
