#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/project/project.h>

namespace tightrope {

struct QueueProgress {
    int total = 0;
    int finished = 0;
    int failed = 0;
    std::vector<ItemId> running;
    /// An estimate from the runs that have finished, so there is none before the first.
    std::optional<double> secondsLeft;
};

struct RunFailure {
    ItemId run = 0;
    std::string cause;
};

/// The callbacks run one at a time, on any of the queue's threads.
struct QueueHooks {
    /// A record to store and resume from. If it throws, the queue stops and throws the same.
    std::function<void(ItemId run, const std::shared_ptr<const RunRecord>&)> onSave;
    /// Whenever a run starts, saves or ends.
    std::function<void(const QueueProgress&)> onProgress;
};

/// Trains these runs of the project, several at a time, until they finish or it is stopped.
/// A run that fails is reported, and the others go on.
std::vector<RunFailure> runQueue(const Project& project, const std::vector<ItemId>& runs,
                                 const RunControl& control = {}, const QueueHooks& hooks = {});

} // namespace tightrope
