#pragma once

#include <tightrope/model/problem.h>

namespace tightrope {

/// Where the differences within every table are multiples of one step, as with whole costs, so are
/// those between assignments. A bound can then be rounded down to a score that may occur.
class ScoreLattice {
public:
    explicit ScoreLattice(const Problem& problem);

    /// The highest score that may occur, of those that this bound allows.
    double atOrBelow(double bound) const;
    /// The highest bound that allows no score above this one.
    double highestBoundFor(double score) const;
    /// 0 if there is none.
    double step() const { return step_; }

private:
    double ceiling_ = 0; ///< The sum of the tables' best entries.
    double error_ = 0;   ///< How far rounding can put a score off the lattice.
    double step_ = 0;    ///< 0 if there is none.
};

} // namespace tightrope
