#include "app/cli/prediction_report.h"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace tightrope::cli {
namespace {

/// By label; for the items of a sequence or the nodes of a graph, a list of those.
Json labelValuesJson(std::span<const double> values, const LabelScheme& scheme, bool ofNodes) {
    if (values.empty()) {
        return nullptr;
    }
    Json items = Json::array();
    Json::object_t byLabel;
    for (std::size_t variable = 0, entry = 0; entry < values.size(); ++variable) {
        for (const LabelScheme::State& state : scheme.variable(variable).states) {
            if (state.label >= 0) {
                byLabel.emplace_back(scheme.labels[state.label], values[entry] + 0.0);
            }
            ++entry;
        }
        if (ofNodes) {
            items.emplace_back(std::exchange(byLabel, {}));
        }
    }
    return ofNodes ? items : Json(byLabel);
}

Json predictionJson(const Prediction& prediction, const Predictions& all, bool ofNodes) {
    if (!prediction.heads.empty()) {
        return {{"heads", prediction.heads}, {"distance_bounds", nullptr}};
    }
    if (all.scheme.variables.empty()) {
        return {{"elements", prediction.labels}, {"distance_bounds", nullptr}};
    }
    Json object{
        {"labels", all.scheme.labelsOf(prediction.labels)},
        {"distance_bounds", {orNull(prediction.distanceLower), orNull(prediction.distanceUpper)}}};
    for (std::size_t label = 0; label < all.labelValues.size(); ++label) {
        const std::vector<std::string>& names = all.labelValues[label];
        const int value = prediction.labels[label];
        object["values"][all.labelNames[label]] = names.empty() ? Json(value) : Json(names[value]);
    }
    if (all.request.scores) {
        object["margins"] = labelValuesJson(prediction.margins, all.scheme, ofNodes);
        object["marginals"] = labelValuesJson(prediction.marginals, all.scheme, ofNodes);
    }
    if (all.request.best > 0) {
        Json& best = object["best"] = Json::array();
        for (const auto& [score, labels] : prediction.best) {
            best.push_back({{"score", score}, {"labels", all.scheme.labelsOf(labels)}});
        }
    }
    return object;
}

} // namespace

Json predictionsJson(const Dataset& data, const Predictions& predictions) {
    Json examples = Json::array();
    for (int index = 0; index < data.size(); ++index) {
        const Prediction& prediction = predictions.examples[index];
        const std::string& name = data.examples[index].name;
        Json& object = examples.emplace_back(
            predictionJson(prediction, predictions, data.traits().labelsNodes));
        object["example"] = name.empty() ? std::to_string(index + 1) : name;
        object["answer"] = prediction.answerName();
        object["finished"] = prediction.finished;
    }
    return examples;
}

void printPredictionFigures(const ScoredPredictions& predictions) {
    if (predictions.request.exact || !predictions.figures.empty()) {
        std::map<std::string_view, int> counts;
        for (const Prediction& prediction : predictions.examples) {
            ++counts[prediction.answerName()];
        }
        std::vector<std::string> kinds;
        kinds.reserve(counts.size());
        for (const auto& [name, count] : counts) {
            kinds.push_back(fmt::format("{} {}", count, name));
        }
        printTable({{fmt::format("Answers: {}.", fmt::join(kinds, ", "))}});
    }
    Rows rows{{}};
    for (const FigureInfo& info : figureCatalogue()) {
        if (const auto value = figure(predictions.figures, {Split::Test, info.id})) {
            const bool attachment =
                info.id == FigureId::Accuracy && !predictions.examples.front().heads.empty();
            rows.push_back({attachment ? "Attachment score" : std::string(info.label),
                            formatNumber(value, info.unit == FigureUnit::Count ? 10 : 4)});
        }
    }
    if (rows.size() > 1) {
        printTable(rows);
    }
}

} // namespace tightrope::cli
