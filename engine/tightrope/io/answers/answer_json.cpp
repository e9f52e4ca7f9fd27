#include <tightrope/io/answers/answer_json.h>

#include <tightrope/model/editing/rule_words.h>

#include <cmath>

namespace tightrope {
namespace {

/// A list for each variable, with a number for each state.
template <class Value>
Json byVariable(const Coordinates& coordinates, std::span<const Value> values,
                const auto& numberOf) {
    Json lists = Json::array();
    for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
        Json list = Json::array();
        for (const Value& value :
             values.subspan(coordinates.variableOffset(variable), coordinates.states(variable))) {
            list.push_back(std::invoke(numberOf, value));
        }
        lists.push_back(std::move(list));
    }
    return lists;
}

Json stopReasonJson(std::optional<StopReason> reason) {
    return reason ? Json(toString(*reason)) : Json();
}

Json relaxedJson(const AnalysisOptions& options, const Analysis& analysis, Solutions solutions) {
    const RelaxedResult& relaxed = *analysis.relaxed;
    Json object{
        {"status", toString(relaxed.status)},
        {"value", relaxed.value},
        {"upper_bound", relaxed.upperBound},
        {"integral", relaxed.hasPoint() ? Json(relaxed.integral()) : Json()},
        {"fractional_variables", relaxed.hasPoint() ? Json(relaxed.fractionalVariables) : Json()},
        {"marginals",
         relaxed.hasPoint() && solutions == Solutions::Included
             ? byVariable<double>(*analysis.coordinates, relaxed.marginals, std::identity())
             : Json()},
        {"solver", relaxed.solver},
        {"seconds", relaxed.seconds},
        {"stop_reason", stopReasonJson(relaxed.stopReason)}};
    if (options.tighten || !analysis.clusters.empty()) {
        object["untightened_value"] = orNull(analysis.untightenedValue);
        object["clusters"] = analysis.clusters.size();
    }
    return object;
}

Json exactJson(const ExactResult& exact) {
    return {{"status", toString(exact.status)},
            {"value", exact.value},
            {"upper_bound", exact.upperBound},
            {"assignment", exact.hasAssignment() ? Json(exact.assignment) : Json()},
            {"solver", exact.solver},
            {"seconds", exact.seconds},
            {"stop_reason", stopReasonJson(exact.stopReason)}};
}

Json roundedJson(const RoundingOptions& options, const Analysis& analysis) {
    const RoundingResult& rounded = *analysis.rounded;
    const bool underLemma = options.scheme == "largest" && !options.polish;
    Json object{{"feasible", rounded.feasible()},
                {"value", rounded.value},
                {"assignment", rounded.assignment},
                {"distance_to_exact", orNull(analysis.roundingDistance)},
                {"scheme", rounded.scheme},
                {"lemma_2", underLemma && analysis.roundingBound
                                ? Json{{"twice_distance", *analysis.roundingBound},
                                       {"as_published", orNull(analysis.publishedRoundingBound)}}
                                : Json()}};
    if (rounded.drawCount > 0) {
        object["draw_count"] = rounded.drawCount;
    }
    for (const RoundingDraw& draw : rounded.draws) {
        object["draws"].push_back(
            {{"value", draw.value}, {"distance_to_exact", orNull(draw.distanceToReference)}});
    }
    return object;
}

Json probabilitiesJson(const Coordinates& coordinates, const Probabilities& found) {
    const auto chance = [](std::optional<double> logarithm) {
        return logarithm ? Json(std::exp(*logarithm)) : Json();
    };
    Json object{
        {"status", toString(found.status)},
        {"log_z", found.logZ},
        {"marginals", found.logZ == forbidden
                          ? Json()
                          : byVariable<double>(coordinates, found.marginals, std::identity())},
        {"best", chance(found.logChanceOfBest)},
        {"log_best", orNull(found.logChanceOfBest)},
        {"evidence", chance(found.logChanceOfEvidence)},
        {"log_evidence", orNull(found.logChanceOfEvidence)},
        {"seconds", found.seconds}};
    if (found.status == ProbabilityStatus::Estimated) {
        object["reason"] = whyEstimated(found);
    }
    if (found.draws > 0) {
        object["draws"] = found.draws;
        object["log_z_interval"] = {found.logZ - found.margin, found.logZ + found.margin};
    }
    return object;
}

void addFindings(const FactorGraph& graph, const Coordinates& coordinates, const Findings& findings,
                 Json& object) {
    if (const auto& persistency = findings.persistency) {
        object["persistency"] = {{"status", toString(persistency->status)},
                                 {"possible_states", persistency->possibleStates},
                                 {"settled_variables", persistency->count(Trust::Settled)},
                                 {"tied_variables", persistency->count(Trust::Tied)},
                                 {"open_variables", persistency->count(Trust::Open)},
                                 {"integral_but_wrong", findings.integralButWrong},
                                 {"seconds", persistency->seconds}};
    }
    if (findings.broken) {
        Json& broken = object["broken"] = Json::array();
        for (const auto [factor, loses] : *findings.broken) {
            broken.push_back(
                {{"factor", factor}, {"name", factorTitle(graph, factor)}, {"loses", loses}});
        }
    }
    if (const auto& conflict = findings.conflict) {
        object["conflict"] = {{"factors", conflict->factors},
                              {"evidence", conflict->evidence},
                              {"minimal", conflict->isMinimal},
                              {"needs_bound", conflict->needsScoreToBeat},
                              {"sentence", conflictInWords(graph, *conflict)}};
    }
    if (const auto& costs = findings.stateCosts) {
        const bool areProven = std::ranges::all_of(*costs, &StateCost::isProven);
        object["state_costs"] = {
            {"status", toString(areProven ? Status::Optimal : Status::Stopped)},
            {"least", byVariable<StateCost>(coordinates, *costs, &StateCost::least)},
            {"most", byVariable<StateCost>(coordinates, *costs, &StateCost::most)}};
    }
    if (findings.probabilities) {
        object["probabilities"] = probabilitiesJson(coordinates, *findings.probabilities);
    }
}

} // namespace

Json answerJson(const FactorGraph& graph, const AnalysisOptions& options, const Analysis& analysis,
                const Findings& findings, Solutions solutions) {
    Json object{{"variables", graph.variableCount()}, {"factors", graph.factorCount()}};
    object["relaxed"] = analysis.relaxed ? relaxedJson(options, analysis, solutions) : Json();
    object["exact"] = analysis.exact ? exactJson(*analysis.exact) : Json();
    object["rounded"] = analysis.rounded ? roundedJson(options.rounding, analysis) : Json();
    if (solutions == Solutions::LeftOut) {
        for (Json& side : object) {
            if (side.is_object()) {
                side.erase("marginals");
                side.erase("assignment");
            }
        }
    }
    object["tight"] = orNull(analysis.tight);
    object["integrality_gap"] = orNull(analysis.integralityGap);
    object["integrality_distance"] = orNull(analysis.integralityDistance);
    object["unnormalised_distance"] = orNull(analysis.fullIntegralityDistance);
    const auto& bounds = analysis.distanceBounds;
    object["distance_bounds"] = bounds ? Json{bounds->lower, bounds->upper} : Json();
    if (analysis.best) {
        object["best"] = Json::array();
        for (const auto& [value, assignment] : analysis.best->assignments) {
            object["best"].push_back({{"value", value}, {"assignment", assignment}});
        }
        object["best_status"] = analysis.best->stopped ? "stopped" : "optimal";
    }
    addFindings(graph, *analysis.coordinates, findings, object);
    return object;
}

} // namespace tightrope
