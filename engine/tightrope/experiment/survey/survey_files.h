#pragma once

#include <tightrope/experiment/survey/survey_summary.h>

namespace tightrope {

/// One JSON object, on one line. `warnings` take the place of the summary's own.
std::string surveyJson(const Survey& survey, const SurveySummary& summary,
                       const std::vector<std::string>& warnings);
std::string surveyCsv(const Survey& survey);

/// The whole survey, from the JSON of each of its shards in any order. Throws Error if one is
/// missing, comes twice or belongs to another survey.
Survey mergeSurveyShards(const std::vector<std::string>& files, const RunControl& control = {});

} // namespace tightrope
