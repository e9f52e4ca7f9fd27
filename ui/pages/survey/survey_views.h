#pragma once

#include "ui/views/charts/plot.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/survey/survey_summary.h>

namespace tightrope::ui {

inline constexpr double surveyDelta = 0.05;

/// All that the survey's page shows. It is plain data, so the job's thread can make it.
struct SurveyDisplay {
    QString headline;
    QString guarantees;
    QString conditions;
    QString warnings;
    Results table;
    std::vector<std::string> files; ///< By row of the table.
    Plot distances;
    Plot gaps;
    std::vector<std::vector<int>> rowsOfPoints; ///< By series of `gaps`, and then by point.
};

/// Of a survey that has not started.
SurveyDisplay emptySurveyDisplay();
/// While some of the `total` models have no row yet, it shows no bound. Files are named without
/// the `folder` that they all start with.
SurveyDisplay displayOf(const Survey& survey, std::size_t total, std::string_view folder,
                        std::vector<std::string> warnings);

} // namespace tightrope::ui
