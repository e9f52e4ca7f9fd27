#include <tightrope/experiment/run/predict.h>

#include <tightrope/core/parallel.h>
#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/experiment/run/run_bounds.h>
#include <tightrope/inference/rounding/local_search.h>

#include <algorithm>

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

    AppliedModel(const RunRecord& record, const Dataset& data)
        : encoding(Encoding::fromBytes(blobOf(record, "encoding"))) {
        if (data.examples.empty()) {
            throw Error(data.name, 0, "it has no examples");
        }
        // An alias that owns nothing: the caller's data outlives this.
        encoded = encodeData(record.spec, encoding, {std::shared_ptr<void>(), &data});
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
                          });
        return examples;
    }
};

} // namespace

Predictions predict(const RunRecord& record, const Dataset& data, const RunControl& control) {
    const AppliedModel model(record, data);
    Predictions predictions{model.encoding.labelNames, std::vector<Prediction>(data.size())};
    if (!model.encoded.graphs) {
        OutputMethod method = outputMethodOf(record.spec, record.facts, squaredNorm(model.weights));
        method.decodesExactly = method.decodesExactly && !model.encoded.outputs->whyNoDecoder();
        parallelFor(data.size(), control.threadCount(), [&](int example, int /*worker*/) {
            Prediction& prediction = predictions.examples[example];
            (data.kind == DataKind::Outputs ? prediction.labels : prediction.heads) =
                decode(*model.encoded.outputs->space(example, model.weights, 1), method, example,
                       control.nested());
            prediction.finished = !control.shouldStop();
        });
        return predictions;
    }
    std::vector<ExampleFigures> examples = model.measure(record.spec, control);
    Oracle oracle(*model.encoded.graphs, Inference::Relaxed);
    for (int example = 0; example < data.size(); ++example) {
        ExampleFigures& figures = examples[example];
        if (!figures.solved) {
            figures.rounded.assign(model.encoded.graphs->labels(example).size(), 0);
            improveLocally(oracle.load(example, model.weights), figures.rounded);
        }
        predictions.examples[example] = {.labels = std::move(figures.rounded),
                                         .distanceLower = figures.distanceLower,
                                         .distanceUpper = figures.distanceUpper,
                                         .finished = figures.solved};
    }
    return predictions;
}

Certificate certify(const RunRecord& record, const Dataset& data, double delta,
                    const RunControl& control) {
    const AppliedModel model(record, data);
    if (!model.encoded.graphs) {
        throw Error("this run uses no relaxation, so there is no integrality distance to certify");
    }
    std::vector<std::uint64_t> trained;
    ByteReader(blobOf(record, "inputs"))(trained);
    const auto seen = static_cast<double>(
        std::ranges::count(seenAmong(data, model.encoding, std::move(trained)), true));
    const std::vector<ExampleFigures> examples = model.measure(record.spec, control);
    Figures means;
    addExampleMeans(examples, "", means);
    const double count = data.size();
    return {
        .bound = evaluateBound("held-out",
                               {.examples = count,
                                .empirical = means.at("distance_upper"),
                                .delta = delta,
                                .seenShare = seen / count},
                               checkUnseen(seen, count)),
        .examples = data.size(),
        .unsolved = static_cast<int>(std::ranges::count(examples, false, &ExampleFigures::solved)),
        .integralShare =
            static_cast<double>(std::ranges::count_if(examples, &ExampleFigures::integral)) / count,
        .distanceLower = means.at("distance_lower"),
        .distanceUpper = means.at("distance_upper")};
}

} // namespace tightrope
