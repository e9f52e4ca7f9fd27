#pragma once

#include <tightrope/bounds/bound_report.h>
#include <tightrope/experiment/survey/survey.h>

namespace tightrope {

/// Quartiles lie between the two nearest values, as in numpy. Without values, all is 0.
struct Quartiles {
    int count = 0;
    double mean = 0;
    double least = 0;
    double lowerQuartile = 0;
    double median = 0;
    double upperQuartile = 0;
    double most = 0;
};

struct SurveySummary {
    int models = 0;
    int distinct = 0;
    int tight = 0; ///< These three count only what is proven.
    int notTight = 0;
    int integral = 0;
    int infeasible = 0;
    int stopped = 0;
    int failed = 0;
    Quartiles gaps; ///< Of the models for which they are proven, as are the next.
    Quartiles distances;
    Quartiles countedDistances; ///< Of all.

    /// Each holds with the chance 1 - delta. They are missing only if there is no model.
    std::optional<BoundReport> distanceBound; ///< On the expected integrality distance.
    std::optional<BoundReport> notTightBound; ///< On the chance that the next model is not tight.
    std::vector<std::string> warnings;
};

/// Throws Error unless delta lies between 0 and 1.
void checkSurveyDelta(double delta);
SurveySummary summarise(const Survey& survey, double delta = 0.05);

} // namespace tightrope
