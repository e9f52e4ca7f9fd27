#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/project/project.h>
#include <tightrope/structured/dataset.h>

#include <mutex>

namespace tightrope::ui {

/// Lets every page and training that uses the same data files share one copy in memory. The copy
/// is freed with its last user. Any thread may call it.
class DatasetCache {
public:
    /// As loadRunData(). Generated data differs from run to run, so it is made afresh.
    RunData load(const ProjectDataset& dataset, const RunSpec& spec, const RunControl& control);

private:
    struct Entry {
        ProjectDataset source;
        std::weak_ptr<const Dataset> train;
        std::weak_ptr<const Dataset> test;
    };

    std::optional<RunData> find(const ProjectDataset& dataset);

    std::mutex mutex_;
    std::vector<Entry> entries_;
};

} // namespace tightrope::ui
