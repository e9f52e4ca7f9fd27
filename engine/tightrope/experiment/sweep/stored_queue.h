#pragma once

#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/sweep/run_queue.h>

namespace tightrope {

/// runQueue(), keeping the project and its file up to date as the runs advance.
std::vector<RunFailure>
runAndStore(Project& project, ProjectStore& store, const std::vector<ItemId>& runs,
            const RunControl& control = {},
            const std::function<void(const QueueProgress&)>& onProgress = {});

} // namespace tightrope
