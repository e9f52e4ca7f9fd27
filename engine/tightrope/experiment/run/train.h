#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

/// The callbacks run one at a time, on the thread that called train(), and may throw to end it.
struct RunHooks {
    /// The record has a new or newly measured checkpoint. It resumes from the last save.
    std::function<void(const RunRecord&)> onUpdate;
    /// A record to store and resume from: at the start, within the first second, every few seconds
    /// after, and at the end.
    std::function<void(const RunRecord&)> onSave;
    /// After a stop request, take the time to measure where training got to. Without this it
    /// returns at once. Time is always kept back for that before a deadline.
    bool measureWhenStopped = false;
    /// Without this only the last checkpoint is made. Its figures and bounds are the same.
    bool curves = true;
    /// Without this or `onSave`, a stopped run keeps no state to resume from, which saves memory.
    bool resumable = true;
};

/// The one way to train. Give it `{.spec = spec}` to start, or an unfinished record to resume.
/// To pause, stop it through `control`. However often it is stopped, and on however many threads,
/// it ends with the same weights and figures, times aside. If it is stopped while it is still
/// making the features of a large dataset, the record comes back as it was given.
/// Throws Error if the options do not suit the data, or the data is not what the record began on.
RunRecord train(RunRecord record, const RunData& data, const RunControl& control = {},
                const RunHooks& hooks = {});

} // namespace tightrope
