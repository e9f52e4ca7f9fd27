#pragma once

#include <tightrope/model/marginals.h>

namespace tightrope {

/// The three losses of a relaxed solution against one assignment: l1 <= ramp <= hinge.
struct Losses {
    double l1 = 0;
    double ramp = 0;
    double hinge = 0;
};

/// One example under one set of weights.
struct ExampleFigures {
    bool solved = false; ///< False if the work was stopped first; the rest are then mere bounds.
    bool integral = false;
    /// The integrality distance lies between these (F and U in the manual).
    double distanceLower = 0;
    double distanceUpper = 1;
    Assignment rounded;  ///< Empty unless solved.
    Marginals marginals; ///< The variables' part of the relaxed solution; empty if integral.

    /// These need labels.
    std::optional<Losses> againstTruth;
    std::optional<double> hamming;

    /// These need a proven exact answer.
    Assignment exact;
    std::optional<Losses> againstExact; ///< Its `l1` is the integrality distance.
    std::optional<double> integralityDistance;
    std::optional<double> integralityGap;
    std::optional<double> roundingDistance;
    std::optional<double> exactHamming;
};

} // namespace tightrope
