#pragma once

#include <tightrope/lp/lp_data.h>
#include <tightrope/lp/sparse_ldl.h>

#include <Eigen/Core>

namespace tightrope {

/// Solves A x + regulariser y = r together with A' y - x / D = pull, for changing diagonals D. Most
/// columns are folded into A D A'. One that many rows share would fill it, so that stays as an
/// unknown of its own; the system is then quasi-definite, and can still be factorised in any order.
class NewtonSystem {
public:
    struct Solution {
        Eigen::ArrayXd byColumn;
        Eigen::VectorXd byRow;
    };

    NewtonSystem(const LpData& data, double mostWork);

    /// As SparseLdl::fits().
    bool fits() const { return factors_->fits(); }

    /// False if the factorisation broke down.
    bool factorise(Eigen::ArrayXd diagonal, double regulariser, const RunControl& control);
    Solution solve(const Eigen::VectorXd& byRow, const Eigen::ArrayXd& pull) const;

private:
    template <class Visit>
    void forEachTerm(const Visit& visit) const;

    const LpData& data_;
    std::vector<int> unknownOf_; ///< By column: its own unknown, or -1.
    int unknowns_;
    Eigen::ArrayXd diagonal_;
    std::vector<std::int64_t> slots_; ///< Where each term goes among the matrix's values.
    std::optional<SparseLdl> factors_;
};

} // namespace tightrope
