#include <tightrope/experiment/run/predict.h>

#include <tightrope/core/parallel.h>
#include <tightrope/experiment/run/applied_model.h>
#include <tightrope/inference/rounding/local_search.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/learning/viterbi.h>
#include <tightrope/structured/saved_state.h>

#include <algorithm>

namespace tightrope {
namespace {

Predictions predictionsOf(const AppliedModel& model, std::vector<Prediction> answers) {
    return {model.map.labelNames, std::move(answers),
            model.task.labelScheme(model.map, *model.mapped.data), model.map.labelValues};
}

/// Answers for the examples that a stop left. While there is time each is a local optimum, or a
/// chain's best label for each item; after that every variable takes its first state.
class QuickAnswers {
public:
    QuickAnswers(const AppliedModel& model, const RunControl& control)
        : model_(model), graphs_(model.mapped.graphs()), oracle_(graphs_, Inference::Relaxed),
          time_(control) {}

    Assignment answerFor(int example) { return nearestLegal(graphs_, example, guess(example)); }

private:
    Assignment guess(int example) {
        Assignment labels(graphs_.labels(example).size(), 0);
        if (time_.overdue()) {
            return labels;
        }
        if (!graphs_.isChainAt(example)) {
            improveLocally(oracle_.load(example, model_.weights), labels);
            return labels;
        }
        ChainScores chain;
        graphs_.fillChain(example, model_.weights, chain);
        for (int item = 0; item < std::ssize(labels); ++item) {
            const auto scores = std::span(chain.items).subspan(item * chain.states, chain.states);
            labels[item] = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
        }
        return labels;
    }

    const AppliedModel& model_;
    const GraphSet& graphs_;
    Oracle oracle_;
    StopCheck time_;
};

void predictOutputs(const RunRecord& record, const AppliedModel& model, const RunControl& control,
                    std::vector<Prediction>& predictions) {
    const Dataset& data = *model.mapped.data;
    const OutputSet& outputs = *model.mapped.examples;
    OutputMethod method = outputMethodOf(model.settings, record.facts, squaredNorm(model.weights));
    method.decodesExactly = method.decodesExactly && !outputs.whyNoDecoder();
    parallelFor(data.size(), control.threadCount(), [&](int example, int /*worker*/) {
        const auto quick = control.shouldStop() ? model.task.answerAfterStop(data.examples[example])
                                                : std::nullopt;
        Prediction& prediction = predictions[example];
        prediction =
            model.task.predictionOf(quick ? *quick
                                          : decode(*outputs.space(example, model.weights, 1),
                                                   method, example, control.nested()));
        prediction.finished = !control.shouldStop();
    });
}

} // namespace

Predictions predict(const RunRecord& record, const Dataset& data, const RunControl& control) {
    const AppliedModel model(record, data, control);
    Predictions predictions = predictionsOf(model, std::vector<Prediction>(data.size()));
    if (!model.task.traits.hasRelaxation) {
        predictOutputs(record, model, control, predictions.examples);
        return predictions;
    }
    std::vector<ExampleFigures> examples = model.measure(model.all(), control);
    QuickAnswers quick(model, control);
    for (int example = 0; example < data.size(); ++example) {
        ExampleFigures& figures = examples[example];
        predictions.examples[example] = {.labels = figures.solved ? std::move(figures.rounded)
                                                                  : quick.answerFor(example),
                                         .distanceLower = figures.distanceLower,
                                         .distanceUpper = figures.distanceUpper,
                                         .finished = figures.solved};
    }
    return predictions;
}

Predictions withAnswers(const RunRecord& record, const Dataset& data,
                        std::vector<Prediction> answers, const RunControl& control) {
    const AppliedModel model(record, data, control);
    Predictions predictions = predictionsOf(model, std::move(answers));
    StateReader::require(std::ssize(predictions.examples) == data.size());
    for (int example = 0; example < data.size(); ++example) {
        const Prediction& answer = predictions.examples[example];
        if (!model.task.traits.hasRelaxation) {
            StateReader::require(data.isGenerated() ||
                                 std::ssize(answer.heads) == data.examples[example].nodeCount());
            continue;
        }
        StateReader::require(answer.heads.empty() &&
                             answer.labels.size() == model.mapped.graphs().labels(example).size());
        for (std::size_t index = 0; index < answer.labels.size(); ++index) {
            const int state = answer.labels[index];
            StateReader::require(state >= 0 &&
                                 state < std::ssize(predictions.scheme.variable(index).states));
        }
    }
    return predictions;
}

} // namespace tightrope
