#pragma once

#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/feature_map.h>

namespace tightrope {

using Hashes = std::vector<std::uint64_t>;

/// Of the examples themselves, so a file's name and format do not change it.
std::string digestOf(const RunData& data);
/// A hash of each example's input as the model reads it, whatever the order of its columns.
Hashes inputHashes(const Dataset& data, const FeatureMap& map);
/// The same from the dataset's own columns, for use before there is a model.
Hashes inputHashes(const Dataset& data);

/// For each of `inputs`, whether it is one of `known`.
std::vector<bool> occursIn(const Hashes& inputs, Hashes known);
/// How often each of `inputs` occurs among them.
std::vector<int> copyCounts(const Hashes& inputs);
int distinctCount(Hashes inputs);
/// The distinct inputs of a run's data that are not among those it was trained on.
Hashes otherInputs(const RunData& given, const FeatureMap& map, const Hashes& trained);

/// The hashes in one of a record's blobs; none if it has no such blob.
Hashes storedHashes(const RunRecord& record, std::string_view blob);
void storeHashes(RunRecord& record, const std::string& blob, const Hashes& hashes);

} // namespace tightrope
