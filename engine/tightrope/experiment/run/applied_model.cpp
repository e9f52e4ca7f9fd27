#include <tightrope/experiment/run/applied_model.h>

#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/learning/measuring.h>

#include <numeric>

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

} // namespace

AppliedModel::AppliedModel(const RunRecord& record, const Dataset& data, const RunControl& control)
    : settings(settingsOf(record.spec)), map(trainedFeatureMap(record)), task(taskOf(map, data)) {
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

std::vector<int> AppliedModel::all() const {
    std::vector<int> examples(mapped.size());
    std::iota(examples.begin(), examples.end(), 0);
    return examples;
}

std::vector<ExampleFigures> AppliedModel::measure(std::span<const int> chosen,
                                                  const RunControl& control) const {
    requireMemoryToPredict(mapped, control.threadCount());
    std::vector<ExampleFigures> examples(chosen.size());
    forEachWithOracle(mapped.graphs(), settings.polytope(), static_cast<int>(chosen.size()),
                      control, [&](Oracle& oracle, int at, const RunControl& nested) {
                          examples[at] = measureExample(oracle, mapped.graphs(), chosen[at],
                                                        weights, Depth::Distances, nested);
                          examples[at].exact = Assignment();
                          examples[at].marginals = Marginals();
                      });
    return examples;
}

} // namespace tightrope
