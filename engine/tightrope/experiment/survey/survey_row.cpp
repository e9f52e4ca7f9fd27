#include <tightrope/experiment/survey/survey_row.h>

#include <tightrope/core/error.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/survey/fingerprint.h>
#include <tightrope/inference/time_shares.h>
#include <tightrope/io/answers/answer_json.h>

#include <cmath>

namespace tightrope {
namespace {

using Outcome = SurveyRow::Outcome;

constexpr std::array outcomeNames{"optimal", "infeasible", "stopped", "error"};

Outcome outcomeOf(const Analysis& analysis) {
    const auto anySideIs = [&](Status status) {
        return analysis.relaxed->status == status ||
               (analysis.exact && analysis.exact->status == status);
    };
    return anySideIs(Status::Infeasible) ? Outcome::Infeasible
           : anySideIs(Status::Stopped)  ? Outcome::Stopped
                                         : Outcome::Optimal;
}

/// Infinities are null in text, so they are missing here too.
std::optional<double> numberIn(const Json& value) {
    return !value.is_null() && std::isfinite(value.get<double>())
               ? std::optional(value.get<double>())
               : std::nullopt;
}

/// Bounding a distance can take several times as long as solving, so it is done only if need be.
void settleDistance(const Problem& problem, const AnalysisOptions& options, Analysis& analysis,
                    const RunControl& control) {
    const RelaxedResult& relaxed = *analysis.relaxed;
    // An integral optimum is a best assignment, so this needs no exact search.
    if (!analysis.exact && relaxed.status == Status::Optimal && relaxed.integral()) {
        analysis.tight = true;
        analysis.integralityGap = 0;
        analysis.integralityDistance = 0;
    }
    if (const auto distance = analysis.integralityDistance) {
        analysis.distanceBounds = {*distance, *distance};
    } else if (analysis.exact && relaxed.hasPoint() && outcomeOf(analysis) != Outcome::Infeasible) {
        // The solver that was chosen may not take the clusters that tightening added.
        const auto solver = makeRelaxedSolver(
            problem.coordinates,
            {analysis.clusters.empty() ? options.relaxed.solver : "auto", analysis.clusters});
        analysis.distanceBounds =
            boundDistance(problem, relaxed, *solver, control, analysis.exact->assignment);
    }
}

void readAnswer(const Json& object, SurveyRow& row) {
    object.at("warnings").get_to(row.warnings);
    object.at("fingerprint").get_to(row.fingerprint);
    object.at("binary_pairwise").get_to(row.isBinaryPairwise);
    object.at("variables").get_to(row.variables);
    object.at("factors").get_to(row.factors);
    object.at("seconds").get_to(row.seconds);
    if (const Json& relaxed = object.at("relaxed"); relaxed.at("status") == "optimal") {
        row.relaxedValue = numberIn(relaxed.at("value"));
        row.fractionalVariables = relaxed.at("fractional_variables").get<int>();
    }
    if (const Json& exact = object.at("exact"); !exact.is_null()) {
        row.exactValue = numberIn(exact.at("value"));
    }
    if (const Json& tight = object.at("tight"); !tight.is_null()) {
        row.tight = tight.get<bool>();
    }
    row.gap = numberIn(object.at("integrality_gap"));
    row.distance = numberIn(object.at("integrality_distance"));
    if (const Json& bounds = object.at("distance_bounds"); !bounds.is_null()) {
        row.distanceBounds = {bounds.at(0).get<double>(), bounds.at(1).get<double>()};
    }
}

} // namespace

const char* toString(SurveyRow::Outcome outcome) {
    return outcomeNames[static_cast<int>(outcome)];
}

std::string SurveyRow::cause() const {
    if (!error.starts_with(file + ':')) {
        return error;
    }
    const std::string rest = error.substr(file.size() + 1);
    return rest.starts_with(' ') ? rest.substr(1) : "line " + rest;
}

SurveyRow rowFromJson(Json object) {
    const std::string status = object.at("status");
    const auto* const named = std::ranges::find(outcomeNames, status);
    if (named == outcomeNames.end()) {
        throw Error("a row has the unknown status " + inQuotes(status));
    }
    SurveyRow row{.file = object.at("file"),
                  .outcome = static_cast<Outcome>(named - outcomeNames.begin()),
                  .error = object.value("error", "")};
    if (row.error.empty()) {
        readAnswer(object, row);
    }
    object["counted_distance"] = row.countedDistance();
    row.json = oneLine(object);
    row.json.shrink_to_fit();
    return row;
}

SurveyRow rowWithoutAnswer(const std::string& file, SurveyRow::Outcome outcome,
                           const std::string& error) {
    return rowFromJson({{"file", file}, {"status", toString(outcome)}, {"error", error}});
}

SurveyRow solvedRow(const std::string& file, const LoadedModel& model, const SurveyOptions& options,
                    const RunControl& control) {
    const Stopwatch stopwatch;
    const AnalysisOptions asked{.solveExactly = options.solveExactly,
                                .boundDistance = !options.solveExactly,
                                .tighten = options.tighten,
                                .relaxed = {options.relaxedSolver},
                                .exact = {options.exactSolver}};
    const Problem problem = compile(model.graph);
    Analysis analysis =
        analyse(problem, asked, shareOfTimeLeft(control, asked.solveExactly ? 0.8 : 1));
    settleDistance(problem, asked, analysis, control);
    const Coordinates& shape = *problem.coordinates;
    Json object{{"file", file}, {"status", toString(outcomeOf(analysis))}};
    Json answer = answerJson(model.graph, asked, analysis, {}, Solutions::LeftOut);
    for (const auto& [key, value] : answer.items()) {
        object[key] = std::move(value);
    }
    object["warnings"] = model.warnings;
    object["fingerprint"] = fingerprintOf(problem);
    object["binary_pairwise"] = shape.isBinary() && shape.isPairwise() && shape.diagrams().empty();
    object["seconds"] = stopwatch.seconds();
    return rowFromJson(std::move(object));
}

} // namespace tightrope
