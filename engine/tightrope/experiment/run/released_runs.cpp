#include <tightrope/experiment/run/released_runs.h>

#include <tightrope/experiment/run/example_means.h>

#include <algorithm>

namespace tightrope {
namespace {

/// Adds "distinct." versions of the bounds' terms that start with `prefix`. The examples' own
/// losses were not kept, so these are upper bounds: the sum over all rows counts each distinct
/// input at least `fewestCopies` times. They are exact if every input has as many copies.
void addDistinctTerms(Figures& figures, const std::string& prefix, double rows, double distinct,
                      double fewestCopies) {
    Figures added;
    for (const auto& [name, mean] : figures) {
        if (name.starts_with(prefix) && isBoundTerm(name)) {
            added[distinctPrefix + name] = mean * (rows / (distinct * fewestCopies));
        }
    }
    figures.merge(added);
}

/// For a split whose figures cover all of `inputs`, or an evenly spaced sample of them.
void addDistinctOfSplit(Figures& figures, const std::string& prefix, const Hashes& inputs) {
    const double measured = figure(figures, prefix + "measured").value_or(0);
    if (measured < 1 || measured > static_cast<double>(inputs.size())) {
        return;
    }
    Hashes sample;
    for (std::size_t at = 0, count = static_cast<std::size_t>(measured); at < count; ++at) {
        sample.push_back(inputs[at * inputs.size() / count]);
    }
    const int distinct = distinctCount(sample);
    figures.emplace(distinctPrefix + prefix + "measured", distinct);
    addDistinctTerms(figures, prefix, measured, distinct, std::ranges::min(copyCounts(sample)));
}

} // namespace

void upgradeReleasedRun(RunRecord& record, int runsCompared) {
    if (runsCompared > 1) {
        record.facts["runs_compared"] = runsCompared;
    }
    const Hashes trained = storedHashes(record, "inputs");
    if (trained.empty() || record.facts.contains("distinct_examples")) {
        return;
    }
    const int distinct = distinctCount(trained);
    const int fewestCopies = std::ranges::min(copyCounts(trained));
    record.facts["distinct_examples"] = distinct;
    for (Checkpoint& checkpoint : record.checkpoints) {
        Figures& figures = checkpoint.figures;
        addDistinctTerms(figures, "mean_", static_cast<double>(trained.size()), distinct,
                         fewestCopies);
        addDistinctOfSplit(figures, "train.", trained);
        const std::optional<double> tested = figure(figures, "test.measured");
        if (!tested) {
            continue;
        }
        if (figures.contains("provisional")) {
            record.facts["looks"] = 1;
        }
        if (!record.facts.contains("test_seen")) { // Generated, and so without copies.
            figures["distinct.test.measured"] = *tested;
            addDistinctTerms(figures, "test.", *tested, *tested, 1);
        }
    }
}

bool needsRecount(const RunRecord& record) {
    return record.started() && !record.blobs.contains("other-inputs");
}

void recountHeldOut(RunRecord& record, const RunData& data) {
    const auto stored = record.blobs.find("encoding");
    if (stored == record.blobs.end() || !stored->second || digestOf(data) != record.dataDigest) {
        return;
    }
    const Encoding encoding = Encoding::fromBytes(*stored->second);
    if (const auto test = splitData(record.spec, data, partlyLabelledIn(record)).test) {
        const Hashes inputs = inputHashes(*test, encoding);
        for (Checkpoint& checkpoint : record.checkpoints) {
            addDistinctOfSplit(checkpoint.figures, "test.", inputs);
        }
    }
    storeHashes(record, "other-inputs",
                otherInputs(data, encoding, storedHashes(record, "inputs")));
}

} // namespace tightrope
