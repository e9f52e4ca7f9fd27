#include <tightrope/experiment/run/measurement.h>

#include <algorithm>

namespace tightrope {
namespace {

using Extent = Measurement::Extent;

/// Whether the bounds on the training set can be guarantees that say something.
bool boundsAreWorthEveryExample(const PreparedRun& run) {
    return !run.settings.trainer->onOutputs && run.facts.at(FigureId::FeatureBoundKnown) > 0 &&
           run.facts.at(FigureId::FeaturesFixed) > 0 &&
           run.facts.at(FigureId::Dimension) < run.train.size();
}

/// How many examples can be measured without the curves slowing training down.
int affordableSample(const PreparedRun& run, const MappedData& part, Extent extent) {
    if (run.settings.trainer->onOutputs || run.task.traits.curveSample) {
        return run.task.traits.curveSample.value_or(100);
    }
    constexpr double affordableEntries = 1e5; // Of the examples' tables, in all.
    double entries = 0;
    for (int example = 0; example < part.size(); ++example) {
        entries += part.graphs().coordinates(example)->size();
    }
    const int count =
        static_cast<int>(std::clamp(affordableEntries * part.size() / entries, 16.0, 200.0));
    return extent == Extent::Reference ? count / 2 : count;
}

/// Evenly spaced examples of each split.
std::vector<Measurement::Sample> chooseSamples(const PreparedRun& run, Extent extent) {
    const bool all = extent == Extent::Whole || extent == Extent::HeldOut ||
                     (extent == Extent::Sampled && boundsAreWorthEveryExample(run));
    std::vector<Measurement::Sample> samples;
    for (const Split split : {Split::Train, Split::Test}) {
        if (split == Split::Test ? !run.test || extent == Extent::Reference
                                 : extent == Extent::HeldOut) {
            continue;
        }
        const MappedData& part = run.part(split);
        const int count =
            all ? part.size() : std::min(part.size(), affordableSample(run, part, extent));
        std::vector<int> chosen;
        for (std::int64_t at = 0; at < count; ++at) {
            // A relaxation's distances need no labels, but every other figure does.
            if (const auto example = static_cast<int>(at * part.size() / count);
                run.task.traits.hasRelaxation || !part.examples->truth(example).empty()) {
                chosen.push_back(example);
            }
        }
        if (!chosen.empty()) {
            samples.push_back({split, chosen, countsOf(part, chosen)});
        }
    }
    return samples;
}

} // namespace

Measurement::Measurement(const PreparedRun& run, Weights weights, Extent extent)
    : run(run), weights(weights), extent(extent), squaredLength(squaredNorm(weights)),
      samples(chooseSamples(run, extent)) {
    if (run.task.traits.hasRelaxation) {
        measures_.push_back(relaxationMeasures(*this));
    }
    if (run.settings.trainer->onOutputs) {
        measures_.push_back(outputMeasures(*this));
        if (extent == Extent::Whole) {
            measures_.push_back(sampledGibbsMeasures(*this));
        }
    }
}

bool Measurement::measure(Depth depth, const RunControl& control) {
    for (const auto& measures : measures_) {
        measures->measure(depth, control);
    }
    return !control.shouldStop();
}

Figures Measurement::figures() const {
    Figures figures;
    for (const Sample& sample : samples) {
        addExampleCounts(sample.counts, sample.split, figures);
        if (sample.split == Split::Test) {
            std::vector<bool> seen;
            seen.reserve(sample.chosen.size());
            for (const int example : sample.chosen) {
                seen.push_back(run.testSeen[example]);
            }
            addSeenShare(seen, sample.counts, figures);
        }
    }
    for (const auto& measures : measures_) {
        measures->addTo(figures);
    }
    if (figures.has(FigureId::Primal)) {
        figures[FigureId::Primal] += run.settings.lambda / 2 * squaredLength;
    }
    figures[FigureId::WeightNorm] = std::sqrt(squaredLength);
    run.task.addWeightFigures(*run.train.data, weights, figures);
    return figures;
}

} // namespace tightrope
