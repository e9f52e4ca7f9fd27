#include <tightrope/experiment/sweep/stored_queue.h>

#include <tightrope/core/stopwatch.h>

namespace tightrope {

std::vector<RunFailure> runAndStore(Project& project, ProjectStore& store,
                                    const std::vector<ItemId>& runs, const RunControl& control,
                                    const std::function<void(const QueueProgress&)>& onProgress) {
    store.trySave(project);
    const Project snapshot = project;
    Stopwatch sinceSave;
    double saveSeconds = 0;
    const auto onSave = [&](ItemId run, const std::shared_ptr<const RunRecord>& record) {
        project.run(run)->record = record;
        // Many short runs share a save, so that saving takes a tenth of the time at most.
        if (sinceSave.seconds() >= 10 * saveSeconds) {
            const Stopwatch saving;
            store.trySave(project);
            saveSeconds = saving.seconds();
            sinceSave = {};
        }
    };
    auto failures = runQueue(snapshot, runs, control, {onSave, onProgress});
    store.save(project);
    return failures;
}

} // namespace tightrope
