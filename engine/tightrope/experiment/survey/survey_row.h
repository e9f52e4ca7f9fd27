#pragma once

#include <tightrope/experiment/survey/survey.h>
#include <tightrope/io/answers/json.h>

/// A row's fields are always read from its JSON, so a row that comes from a shard's file equals one
/// that was made here.
namespace tightrope {

SurveyRow solvedRow(const std::string& file, const LoadedModel& model, const SurveyOptions& options,
                    const RunControl& control);
SurveyRow rowWithoutAnswer(const std::string& file, SurveyRow::Outcome outcome,
                           const std::string& error);
/// Throws Error, or the JSON library's exception, if this is no row.
SurveyRow rowFromJson(Json object);

} // namespace tightrope
