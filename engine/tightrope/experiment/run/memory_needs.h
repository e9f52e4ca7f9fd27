#pragma once

#include <tightrope/experiment/run/prepared_run.h>

/// Each of these throws Error, before anything large is allocated, if the work would pass the
/// memory of the machine or the limit set on this process. The error states the need and the limit.
namespace tightrope {

/// For `copies` of every example's labels.
void requireMemoryForLabels(const RunData& data, int copies);
/// `saved` says whether the trainer's state is stored as it goes.
void requireMemoryToTrain(const PreparedRun& run, int threads, bool saved);
/// How many such runs may train at once, each on one thread. It is at least 1, and throws nothing.
int trainingsThatFit(const PreparedRun& run, bool saved);
/// The examples must be factor graphs.
void requireMemoryToPredict(const MappedData& data, int threads);

} // namespace tightrope
