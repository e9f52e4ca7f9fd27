#include <tightrope/experiment/run/prediction_figures.h>

#include <tightrope/experiment/run/example_means.h>
#include <tightrope/learning/measuring.h>

#include <algorithm>
#include <limits>

namespace tightrope {
namespace {

using ExampleErrors = std::vector<std::optional<double>>;

bool assertsSomeLabel(const GraphSet& graphs, const LabelScheme& scheme) {
    for (int example = 0; example < graphs.size(); ++example) {
        if (!scheme.labelsOf(graphs.labels(example)).empty()) {
            return true;
        }
    }
    return false;
}

ExampleErrors scoreLabellings(const MappedData& data, const ExampleCounts& counts,
                              ScoredPredictions& predictions) {
    using enum FigureId;
    if (!assertsSomeLabel(data.graphs(), predictions.scheme)) {
        return {};
    }
    const std::vector<Prediction>& answers = predictions.examples;
    predictions.scores =
        scoreAnswers(data, predictions.scheme, [&](int index) { return answers[index].labels; });
    Figures& figures = predictions.figures;
    predictions.scores.addTo(figures, Split::Test);
    addMean(figures, {Split::Test, DistanceLower}, answers, counts, &Prediction::distanceLower);
    addMean(figures, {Split::Test, DistanceUpper}, answers, counts, &Prediction::distanceUpper);
    addMean(figures, {Split::Test, IntegralShare}, answers, counts, [](const Prediction& answer) {
        return answer.kind == AnswerKind::Integral ? 1.0 : 0.0;
    });
    ExampleErrors errors(data.size());
    for (int example = 0; example < data.size(); ++example) {
        errors[example] = labelError(data.graphs(), example, answers[example].labels);
    }
    return errors;
}

/// A parse is wrong by the share of its words that have another head than in the truth.
ExampleErrors scoreParses(const Dataset& data, const ExampleCounts& counts,
                          ScoredPredictions& predictions) {
    using enum FigureId;
    ExampleErrors errors(data.size());
    double words = 0;
    double wrong = 0;
    for (int example = 0; example < data.size(); ++example) {
        const std::vector<int>& truth = data.examples[example].heads;
        if (!truth.empty()) {
            errors[example] = distance(truth, predictions.examples[example].heads);
            words += counts.weighted[example] * static_cast<double>(truth.size());
            wrong +=
                counts.weighted[example] * static_cast<double>(truth.size()) * *errors[example];
        }
    }
    if (words == 0) {
        return {};
    }
    predictions.figures[{Split::Test, Accuracy}] = 1 - wrong / words;
    addMean(predictions.figures, {Split::Test, Hamming}, errors, counts, std::identity(), true);
    return errors;
}

} // namespace

void addPredictionFigures(const RunRecord& record, const AppliedModel& model,
                          ScoredPredictions& predictions) {
    const MappedData& data = model.mapped;
    const ExampleCounts counts = countsOf(data);
    const ExampleErrors errors = model.task.traits.hasRelaxation
                                     ? scoreLabellings(data, counts, predictions)
                                     : scoreParses(*data.data, counts, predictions);
    if (errors.empty()) {
        return;
    }
    for (const std::optional<double>& error : errors) {
        predictions.errors.push_back(error.value_or(std::numeric_limits<double>::quiet_NaN()));
        predictions.figures[{Split::Test, FigureId::Labelled}] += error ? 1 : 0;
    }
    addExampleCounts(counts, Split::Test, predictions.figures);
    if (!data.data->isGenerated()) {
        addSeenShare(occursIn(data.inputs, storedHashes(record, blob::inputs)), counts,
                     predictions.figures);
    }
}

} // namespace tightrope
