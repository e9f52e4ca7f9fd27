#include <tightrope/experiment/run/released_runs.h>

#include <tightrope/experiment/run/data_split.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/run_bounds.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Adds the means over distinct inputs of the bounds' terms on one split, or with no split on the
/// whole training set. The examples' own losses were not kept, so these are upper bounds: the sum
/// over all rows counts each distinct input at least `fewestCopies` times. They are exact if every
/// input has as many copies.
void addDistinctTerms(Figures& figures, std::optional<Split> split, double rows, double distinct,
                      double fewestCopies) {
    for (const FigureInfo& info : figureCatalogue()) {
        const FigureKey key = split ? FigureKey(*split, info.id) : info.id;
        if (isBoundTerm(key) && figures.has(key) && !figures.has(key.distinct())) {
            figures[key.distinct()] = figures.at(key) * (rows / (distinct * fewestCopies));
        }
    }
}

/// For a split whose figures cover all of `inputs`, or an evenly spaced sample of them.
void addDistinctOfSplit(Figures& figures, Split split, const Hashes& inputs) {
    const FigureKey key(split, FigureId::Measured);
    const double measured = figure(figures, key).value_or(0);
    if (measured < 1 || measured > static_cast<double>(inputs.size())) {
        return;
    }
    Hashes sample;
    for (std::size_t at = 0, count = static_cast<std::size_t>(measured); at < count; ++at) {
        sample.push_back(inputs[at * inputs.size() / count]);
    }
    const int distinct = distinctCount(sample);
    figures.emplace(key.distinct().name(), distinct);
    addDistinctTerms(figures, split, measured, distinct, std::ranges::min(copyCounts(sample)));
}

} // namespace

void upgradeReleasedRun(RunRecord& record, int runsCompared) {
    record.needsEveryLabel = record.started();
    if (runsCompared > 1) {
        record.facts[FigureId::RunsCompared] = runsCompared;
    }
    const Hashes trained = storedHashes(record, blob::inputs);
    if (trained.empty() || record.facts.has(FigureId::DistinctExamples)) {
        return;
    }
    const int distinct = distinctCount(trained);
    const int fewestCopies = std::ranges::min(copyCounts(trained));
    record.facts[FigureId::DistinctExamples] = distinct;
    const FigureKey testMeasured(Split::Test, FigureId::Measured);
    for (Checkpoint& checkpoint : record.checkpoints) {
        Figures& figures = checkpoint.figures;
        addDistinctTerms(figures, {}, static_cast<double>(trained.size()), distinct, fewestCopies);
        addDistinctOfSplit(figures, Split::Train, trained);
        const std::optional<double> tested = figure(figures, testMeasured);
        if (!tested) {
            continue;
        }
        if (checkpoint.state.provisional) {
            record.looks = 1;
        }
        if (!record.facts.has(FigureId::TestSeen)) { // Generated, and so without copies.
            figures[testMeasured.distinct()] = *tested;
            addDistinctTerms(figures, Split::Test, *tested, *tested, 1);
        }
    }
}

bool needsRecount(const RunRecord& record) {
    return record.started() && record.findBlob(blob::otherInputs) == nullptr;
}

void recountHeldOut(RunRecord& record, const RunData& data) {
    const auto map = digestOf(data) == record.dataDigest ? storedFeatureMap(record) : std::nullopt;
    if (!map) {
        return;
    }
    if (const auto test = splitData(record.spec, data, record.needsEveryLabel).test) {
        const Hashes inputs = inputHashes(*test, *map);
        for (Checkpoint& checkpoint : record.checkpoints) {
            addDistinctOfSplit(checkpoint.figures, Split::Test, inputs);
        }
    }
    storeHashes(record, blob::otherInputs,
                otherInputs(data, *map, storedHashes(record, blob::inputs)));
}

} // namespace tightrope
