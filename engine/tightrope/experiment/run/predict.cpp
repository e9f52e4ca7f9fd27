#include <tightrope/experiment/run/predict.h>

#include <tightrope/core/parallel.h>
#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/run/run_bounds.h>
#include <tightrope/inference/rounding/local_search.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

const std::string& blobOf(const RunRecord& record, std::string_view name) {
    const auto found = record.blobs.find(name);
    if (record.checkpoints.empty() || found == record.blobs.end() || !found->second) {
        throw Error("the run has no weights yet; train it first");
    }
    return *found->second;
}

/// A run's last weights, and new data as they see it.
struct AppliedModel {
    Encoding encoding;
    EncodedData encoded;
    Weights weights;

    AppliedModel(const RunRecord& record, const Dataset& data, const RunControl& control)
        : encoding(Encoding::fromBytes(blobOf(record, "encoding"))) {
        if (data.examples.empty()) {
            throw Error(data.name, 0, "it has no examples");
        }
        // An alias that owns nothing: the caller's data outlives this.
        encoded =
            encodeData(record.spec, encoding, {std::shared_ptr<void>(), &data}, StopCheck(control));
        requireMemoryToPredict(encoded, control.threadCount());
        // A run killed just after resuming may end at a checkpoint whose weights were dropped.
        auto latest = record.checkpoints.end() - 1;
        while (!latest->weights && latest != record.checkpoints.begin()) {
            --latest;
        }
        weights = weightsOf(*latest, encoded.dimension());
    }

    std::vector<ExampleFigures> measure(const RunSpec& spec, const RunControl& control) const {
        std::vector<ExampleFigures> examples(encoded.size());
        forEachWithOracle(*encoded.graphs, polytopeOf(spec), encoded.size(), control,
                          [&](Oracle& oracle, int example, const RunControl& nested) {
                              examples[example] = measureExample(oracle, *encoded.graphs, example,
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
        : model_(model), graphs_(*model.encoded.graphs), oracle_(graphs_, Inference::Relaxed),
          time_(control) {}

    Assignment answerFor(int example) {
        Assignment labels(graphs_.labels(example).size(), 0);
        if (time_.overdue()) {
            return labels;
        }
        if (!graphs_.isChain()) {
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

private:
    const AppliedModel& model_;
    const GraphSet& graphs_;
    Oracle oracle_;
    StopCheck time_;
};

void predictOutputs(const RunRecord& record, const AppliedModel& model, const RunControl& control,
                    std::vector<Prediction>& predictions) {
    const Dataset& data = *model.encoded.data;
    const OutputSet& outputs = *model.encoded.outputs;
    OutputMethod method = outputMethodOf(record.spec, record.facts, squaredNorm(model.weights));
    method.decodesExactly = method.decodesExactly && !outputs.whyNoDecoder();
    parallelFor(data.size(), control.threadCount(), [&](int example, int /*worker*/) {
        Prediction& prediction = predictions[example];
        if (data.kind != DataKind::Outputs && control.shouldStop()) {
            // Scoring the arcs is most of the work, so each word attaches to the one before it.
            prediction.heads.resize(data.examples[example].nodeCount());
            std::iota(prediction.heads.begin(), prediction.heads.end(), 0);
        } else {
            (data.kind == DataKind::Outputs ? prediction.labels : prediction.heads) = decode(
                *outputs.space(example, model.weights, 1), method, example, control.nested());
        }
        prediction.finished = !control.shouldStop();
    });
}

/// The last weights of a finished run that stands alone owe nothing to its held-out data.
bool wasStoppedOrChosen(const RunRecord& record) {
    return !record.finished() || figure(record.facts, "runs_compared") > 1 ||
           record.facts.contains("test_chosen_on");
}

/// Marks in `stale` the examples that are not fresh, and says so if they are too many.
std::vector<BrokenAssumption> markStale(const RunRecord& record, const EncodedData& data,
                                        std::vector<bool>& stale) {
    const std::vector<bool> trained = occursIn(data.inputs, storedHashes(record, "inputs"));
    const std::vector<bool> other = occursIn(
        data.inputs, wasStoppedOrChosen(record) ? storedHashes(record, "other-inputs") : Hashes());
    stale.resize(data.size());
    for (int example = 0; example < data.size(); ++example) {
        stale[example] = stale[example] || trained[example] || other[example];
    }
    const auto trainedOn = static_cast<double>(std::ranges::count(trained, true));
    std::vector<BrokenAssumption> broken = checkFresh(
        trainedOn, static_cast<double>(std::ranges::count(stale, true)) - trainedOn, data.size());
    if (wasStoppedOrChosen(record) && needsRecount(record) &&
        figure(record.facts, "test_examples") != 0) {
        broken.push_back({Assumption::UnseenExamples,
                          "the data on which the run was stopped or chosen is not "
                          "at hand to compare; relink it"});
    }
    return broken;
}

} // namespace

Predictions predict(const RunRecord& record, const Dataset& data, const RunControl& control) {
    const AppliedModel model(record, data, control);
    Predictions predictions{model.encoding.labelNames, std::vector<Prediction>(data.size())};
    if (!model.encoded.graphs) {
        predictOutputs(record, model, control, predictions.examples);
        return predictions;
    }
    std::vector<ExampleFigures> examples = model.measure(record.spec, control);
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

Certificate certify(const RunRecord& record, const Dataset& data, double delta,
                    const RunControl& control, std::vector<bool> chosenOn) {
    if (!(delta > 0 && delta < 1)) {
        throw Error(fmt::format("delta must lie between 0 and 1, not {}", delta));
    }
    const AppliedModel model(record, data, control);
    if (!model.encoded.graphs) {
        throw Error("this run uses no relaxation, so there is no integrality distance to certify");
    }
    blobOf(record, "inputs"); // Without them, no example is known to be fresh.
    std::vector<BrokenAssumption> broken = markStale(record, model.encoded, chosenOn);
    const std::vector<ExampleFigures> examples = model.measure(record.spec, control);
    const ExampleCounts counts = countsOf(model.encoded);
    Figures means;
    addExampleCounts(counts, "test.", means);
    addExampleMeans(examples, counts, "test.", means);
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
            .distanceLower = means.at("test.distance_lower"),
            .distanceUpper = means.at("test.distance_upper")};
}

} // namespace tightrope
