#pragma once

#include <tightrope/experiment/run/run_record.h>
#include <tightrope/learning/example_figures.h>
#include <tightrope/learning/tasks/task.h>

namespace tightrope {

/// A run's last weights, and new data as they see it. The record and the data must outlive it.
struct AppliedModel {
    Settings settings;
    FeatureMap map;
    const Task& task;
    MappedData mapped;
    Weights weights;

    /// Throws Error if the run has no weights yet, or the data is empty or of another kind.
    AppliedModel(const RunRecord& record, const Dataset& data, const RunControl& control);

    /// The numbers of all the examples.
    std::vector<int> all() const;
    /// The roundings of these examples, with their errors and distances. It needs a relaxation.
    std::vector<ExampleFigures> measure(std::span<const int> chosen,
                                        const RunControl& control) const;
};

} // namespace tightrope
