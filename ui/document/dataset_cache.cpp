#include "ui/document/dataset_cache.h"

#include <tightrope/experiment/project/project_data.h>

namespace tightrope::ui {

RunData DatasetCache::load(const ProjectDataset& dataset, const RunSpec& spec,
                           const RunControl& control) {
    if (const std::optional<RunData> known = find(dataset)) {
        return *known;
    }
    // Read without the lock, so that a job that is stopped never waits for another's file.
    RunData data = loadRunData(dataset, spec, control);
    if (dataset.synthetic.empty()) {
        const std::scoped_lock lock(mutex_);
        entries_.push_back({dataset, data.train, data.test});
    }
    return data;
}

std::optional<RunData> DatasetCache::find(const ProjectDataset& dataset) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [](const Entry& entry) { return entry.train.expired(); });
    for (const Entry& entry : entries_) {
        RunData data{entry.train.lock(), entry.test.lock()};
        const bool whole = data.train && (data.test || dataset.test.path.empty());
        if (whole && sameData(entry.source, dataset)) {
            return data;
        }
    }
    return std::nullopt;
}

} // namespace tightrope::ui
