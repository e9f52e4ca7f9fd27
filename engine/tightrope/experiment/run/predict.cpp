#include <tightrope/experiment/run/predict.h>

#include <tightrope/core/parallel.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/run/applied_model.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/prediction_figures.h>
#include <tightrope/inference/rounding/local_search.h>
#include <tightrope/learning/answers/answerer.h>
#include <tightrope/learning/measuring.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/learning/viterbi.h>
#include <tightrope/structured/saved_state.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace tightrope {
namespace {

Predictions predictionsOf(const AppliedModel& model, std::vector<Prediction> answers,
                          const PredictionRequest& request) {
    return {model.map.labelNames, std::move(answers),
            model.task.labelScheme(model.map, *model.mapped.data), model.map.labelValues, request};
}

/// The states that an example's labels ask for, and `unknownLabel` for the other variables.
Assignment labelsToKeep(const MappedData& mapped, int index) {
    const Dataset& data = *mapped.data;
    const Example& example = data.examples[index];
    Assignment held = mapped.graphs().labels(index);
    for (int variable = 0; variable < std::ssize(held); ++variable) {
        const bool ofNode = held[variable] == unseenLabel && data.traits().labelsNodes;
        const std::string name = ofNode ? data.labelNames[example.labels[variable]] : "";
        if (name == "?" || (data.unlistedLabelsAreOff && held[variable] == 0)) {
            held[variable] = unknownLabel;
        } else if (held[variable] == unseenLabel) {
            throw Error(data.name, example.line,
                        fmt::format("the model never saw {} of this example, so it cannot keep it",
                                    ofNode ? "the label " + inQuotes(name) : "one of the values"));
        }
    }
    if (legalCompletion(mapped.graphs(), index, held, {}).empty()) {
        throw Error(data.name, example.line,
                    "no legal sequence of tags has the labels of this sentence, so they cannot be "
                    "kept");
    }
    return held;
}

void checkRequest(const AppliedModel& model, const PredictionRequest& request) {
    constexpr double mostNumbers = 2e7;
    if (request.best < 0 || request.best > mostBestLabellings) {
        throw Error(fmt::format("at most {} labellings can be listed, and no fewer than 0",
                                mostBestLabellings));
    }
    if (!model.task.traits.hasRelaxation) {
        if (request.scores || request.best > 0 || request.keepsLabels || request.exact == false) {
            throw Error("this run's outputs are not labellings of a factor graph, so it has no "
                        "relaxation, margins, list of the best or labels to keep");
        }
        if (const auto why = model.mapped.examples->whyNoDecoder(); why && request.exact) {
            throw Error("exact answers are out of reach: " + *why);
        }
        return;
    }
    double numbers = 0;
    for (int example = 0; example < model.mapped.size(); ++example) {
        const Coordinates& shape = *model.mapped.graphs().coordinates(example);
        numbers += (request.scores ? 2.0 * shape.variableEntries() : 0) +
                   1.0 * request.best * shape.variableCount();
    }
    if (numbers > mostNumbers) {
        throw Error(model.mapped.data->name, 0,
                    fmt::format("the scores and best labellings would be {:.0f} numbers, and the "
                                "limit is {:.0f}; divide the data into parts",
                                numbers, mostNumbers));
    }
}

/// Answers for the examples that a stop left. While there is time each is a local optimum, or a
/// chain's best label for each item; after that every variable takes its first state.
class QuickAnswers {
public:
    QuickAnswers(const AppliedModel& model, const RunControl& control)
        : model_(model), graphs_(model.mapped.graphs()), oracle_(graphs_, Inference::Relaxed),
          time_(control) {}

    Prediction answerFor(int example, std::span<const int> held) {
        const Coordinates& shape = *graphs_.coordinates(example);
        return {.labels =
                    legalCompletion(graphs_, example, held, statesTaken(shape, guess(example))),
                .distanceLower = 0,
                .distanceUpper = 1,
                .finished = false};
    }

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
                    Predictions& predictions) {
    const Dataset& data = *model.mapped.data;
    const OutputSet& outputs = *model.mapped.examples;
    OutputMethod method = outputMethodOf(model.settings, record.facts, squaredNorm(model.weights));
    method.decodesExactly =
        (method.decodesExactly || predictions.request.exact) && !outputs.whyNoDecoder();
    parallelFor(data.size(), control.threadCount(), [&](int example, int /*worker*/) {
        const auto quick = control.shouldStop() ? model.task.answerAfterStop(data.examples[example])
                                                : std::nullopt;
        Prediction& prediction = predictions.examples[example];
        prediction =
            model.task.predictionOf(quick ? *quick
                                          : decode(*outputs.space(example, model.weights, 1),
                                                   method, example, control.nested()));
        prediction.finished = !control.shouldStop();
        prediction.kind = method.decodesExactly ? AnswerKind::Exact : AnswerKind::Approximate;
    });
}

/// Every example gets its rounding before any gets more, so that a stop costs the least.
void predictLabellings(const AppliedModel& model, const RunControl& control,
                       ScoredPredictions& predictions) {
    const GraphSet& graphs = model.mapped.graphs();
    requireMemoryToPredict(model.mapped, control.threadCount());
    std::vector<Assignment> held(graphs.size());
    for (int example = 0; predictions.request.keepsLabels && example < graphs.size(); ++example) {
        held[example] = labelsToKeep(model.mapped, example);
    }
    const auto forEachExample = [&](const auto& use) {
        forEachWithOracle(graphs, model.settings.polytope(), graphs.size(), control,
                          [&](Oracle& oracle, int example, const RunControl& nested) {
                              use(Answerer(oracle, graphs, example, model.weights, held[example]),
                                  predictions.examples[example], nested);
                          });
    };
    forEachExample([](Answerer answerer, Prediction& prediction, const RunControl& nested) {
        prediction = answerer.round(nested).value_or(Prediction{.finished = false});
    });
    std::atomic<int> incomplete = 0;
    forEachExample([&](Answerer answerer, Prediction& prediction, const RunControl& nested) {
        if (prediction.finished && !answerer.refine(predictions.request, prediction, nested)) {
            ++incomplete;
        }
    });
    predictions.incomplete = incomplete;
    QuickAnswers quick(model, control);
    for (int example = 0; example < graphs.size(); ++example) {
        if (!predictions.examples[example].finished) {
            predictions.examples[example] = quick.answerFor(example, held[example]);
        }
    }
}

void requireLabelling(std::span<const int> labels, const Coordinates& shape) {
    StateReader::require(std::ssize(labels) == shape.variableCount());
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        StateReader::require(labels[variable] >= 0 && labels[variable] < shape.states(variable));
    }
}

} // namespace

ScoredPredictions predict(const RunRecord& record, const Dataset& data, const RunControl& control,
                          const PredictionRequest& request) {
    const AppliedModel model(record, data, control);
    checkRequest(model, request);
    ScoredPredictions predictions{
        predictionsOf(model, std::vector<Prediction>(data.size()), request)};
    if (model.task.traits.hasRelaxation) {
        predictLabellings(model, control, predictions);
    } else {
        predictOutputs(record, model, control, predictions);
    }
    if (!request.keepsLabels && predictions.incomplete == 0 &&
        std::ranges::all_of(predictions.examples, &Prediction::finished)) {
        addPredictionFigures(record, model, predictions);
    }
    return predictions;
}

Predictions withAnswers(const RunRecord& record, const Dataset& data,
                        std::vector<Prediction> answers, const RunControl& control,
                        const PredictionRequest& request) {
    const AppliedModel model(record, data, control);
    Predictions predictions = predictionsOf(model, std::move(answers), request);
    StateReader::require(std::ssize(predictions.examples) == data.size());
    for (int example = 0; example < data.size(); ++example) {
        const Prediction& answer = predictions.examples[example];
        if (!model.task.traits.hasRelaxation) {
            StateReader::require(data.isGenerated() ||
                                 std::ssize(answer.heads) == data.examples[example].nodeCount());
            continue;
        }
        const Coordinates& shape = *model.mapped.graphs().coordinates(example);
        requireLabelling(answer.labels, shape);
        for (const RankedLabels& ranked : answer.best) {
            requireLabelling(ranked.labels, shape);
        }
        StateReader::require(
            answer.heads.empty() && answer.margins.size() == answer.marginals.size() &&
            (answer.margins.empty() || std::ssize(answer.margins) == shape.variableEntries()));
    }
    return predictions;
}

ExampleModel predictedModel(const RunRecord& record, const Dataset& data, int example,
                            bool keepsLabels, const RunControl& control) {
    if (example < 0 || example >= data.size()) {
        throw Error(data.name, 0,
                    fmt::format("there is no example {} among its {}", example + 1, data.size()));
    }
    const Dataset alone = data.subset(std::array{example});
    const AppliedModel model(record, alone, control);
    ExampleModel shown = exampleModel(model.mapped, model.task.labelScheme(model.map, alone),
                                      model.weights, 0, fmt::format("New example {}", example + 1));
    if (keepsLabels) {
        const Assignment held = labelsToKeep(model.mapped, 0);
        for (int variable = 0; variable < std::ssize(held); ++variable) {
            if (held[variable] >= 0) {
                shown.graph.clamp(variable, held[variable]);
            }
        }
        shown.truth.clear();
    }
    return shown;
}

} // namespace tightrope
