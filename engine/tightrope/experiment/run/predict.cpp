#include <tightrope/experiment/run/predict.h>

#include <tightrope/core/parallel.h>
#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/run/run_bounds.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/inference/rounding/local_search.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/learning/viterbi.h>
#include <tightrope/structured/saved_state.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

FeatureMap trainedFeatureMap(const RunRecord& record) {
    std::optional<FeatureMap> map = storedFeatureMap(record);
    // Without the hashes of its inputs, no example would be known to be fresh.
    if (record.checkpoints.empty() || !map || record.findBlob(blob::inputs) == nullptr) {
        throw Error("the run has no weights yet; train it first");
    }
    return std::move(*map);
}

/// A run's last weights, and new data as they see it.
struct AppliedModel {
    Settings settings;
    FeatureMap map;
    const Task& task;
    MappedData mapped;
    Weights weights;

    AppliedModel(const RunRecord& record, const Dataset& data, const RunControl& control)
        : settings(settingsOf(record.spec)), map(trainedFeatureMap(record)),
          task(taskOf(map, data)) {
        if (data.examples.empty()) {
            throw Error(data.name, 0, "it has no examples");
        }
        // An alias that owns nothing: the caller's data outlives this.
        mapped = mapData(map, {std::shared_ptr<void>(), &data}, settings, StopCheck(control));
        // A run killed just after resuming may end at a checkpoint whose weights were dropped.
        auto latest = record.checkpoints.end() - 1;
        while (!latest->weights && latest != record.checkpoints.begin()) {
            --latest;
        }
        weights = weightsOf(*latest, mapped.examples->dimension());
    }

    Predictions predictionsOf(std::vector<Prediction> answers) const {
        return {map.labelNames, std::move(answers), task.labelScheme(map, *mapped.data),
                map.labelValues};
    }

    std::vector<ExampleFigures> measure(const RunControl& control) const {
        requireMemoryToPredict(mapped, control.threadCount());
        std::vector<ExampleFigures> examples(mapped.size());
        forEachWithOracle(mapped.graphs(), settings.polytope(), mapped.size(), control,
                          [&](Oracle& oracle, int example, const RunControl& nested) {
                              examples[example] = measureExample(oracle, mapped.graphs(), example,
                                                                 weights, Depth::Distances, nested);
                              examples[example].exact = Assignment();
                              examples[example].marginals = Marginals();
                          });
        return examples;
    }
};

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

/// The last weights of a finished run that stands alone owe nothing to its held-out data.
bool wasStoppedOrChosen(const RunRecord& record) {
    return !record.finished() || figure(record.facts, FigureId::RunsCompared) > 1 ||
           record.facts.has(FigureId::TestChosenOn);
}

/// Marks in `stale` the examples that are not fresh, and says so if they are too many.
std::vector<BrokenAssumption> markStale(const RunRecord& record, const MappedData& data,
                                        std::vector<bool>& stale) {
    const std::vector<bool> trained = occursIn(data.inputs, storedHashes(record, blob::inputs));
    const std::vector<bool> other =
        occursIn(data.inputs,
                 wasStoppedOrChosen(record) ? storedHashes(record, blob::otherInputs) : Hashes());
    stale.resize(data.size());
    for (int example = 0; example < data.size(); ++example) {
        stale[example] = stale[example] || trained[example] || other[example];
    }
    const auto trainedOn = static_cast<double>(std::ranges::count(trained, true));
    std::vector<BrokenAssumption> broken = checkFresh(
        trainedOn, static_cast<double>(std::ranges::count(stale, true)) - trainedOn, data.size());
    if (wasStoppedOrChosen(record) && needsRecount(record) &&
        figure(record.facts, FigureId::TestExamples) != 0) {
        broken.push_back({Assumption::UnseenExamples,
                          "the data on which the run was stopped or chosen is not "
                          "at hand to compare; relink it"});
    }
    return broken;
}

} // namespace

Predictions predict(const RunRecord& record, const Dataset& data, const RunControl& control) {
    const AppliedModel model(record, data, control);
    Predictions predictions = model.predictionsOf(std::vector<Prediction>(data.size()));
    if (!model.task.traits.hasRelaxation) {
        predictOutputs(record, model, control, predictions.examples);
        return predictions;
    }
    std::vector<ExampleFigures> examples = model.measure(control);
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
    Predictions predictions = model.predictionsOf(std::move(answers));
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

Certificate certify(const RunRecord& record, const Dataset& data, double delta,
                    const RunControl& control, std::vector<bool> chosenOn) {
    if (!(delta > 0 && delta < 1)) {
        throw Error(fmt::format("delta must lie between 0 and 1, not {}", delta));
    }
    const AppliedModel model(record, data, control);
    if (!model.task.traits.hasRelaxation) {
        throw Error("this run uses no relaxation, so there is no integrality distance to certify");
    }
    std::vector<BrokenAssumption> broken = markStale(record, model.mapped, chosenOn);
    const std::vector<ExampleFigures> examples = model.measure(control);
    const ExampleCounts counts = countsOf(model.mapped);
    Figures means;
    addExampleCounts(counts, Split::Test, means);
    addExampleMeans(examples, counts, Split::Test, means);
    addSeenShare(chosenOn, counts, means);
    std::optional<BoundReport> bound = heldOutBoundFrom(
        means, {.delta = delta, .binaryPairwise = isBinaryPairwise(record)}, std::move(broken));
    if (!bound) {
        throw Error(data.name, 0, "no example has a weight above 0");
    }
    return {.bound = std::move(*bound),
            .examples = data.size(),
            .unsolved =
                static_cast<int>(std::ranges::count(examples, false, &ExampleFigures::solved)),
            .integralShare = *weightedMean(
                examples, counts.weighted,
                [](const ExampleFigures& example) { return example.integral ? 1.0 : 0.0; }),
            .distanceLower = means.at({Split::Test, FigureId::DistanceLower}),
            .distanceUpper = means.at({Split::Test, FigureId::DistanceUpper})};
}

} // namespace tightrope
