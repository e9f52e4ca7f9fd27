#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace tightrope {

/// Runs measurements beside the trainer, on a thread of its own. Destroying it abandons the rest.
class Watcher {
public:
    /// Gives nothing if it was stopped.
    using Job = std::function<std::optional<Figures>(const RunControl&)>;

    struct Result {
        int id = 0;
        Figures figures;
    };

    /// With one thread in all, jobs wait for help().
    explicit Watcher(const RunControl& control);

    void submit(int id, Job job);
    /// Runs the next job on the calling thread, or if none is left waits a moment for the one in
    /// hand. False once there is nothing left to wait for.
    bool help(const RunControl& control);
    /// Rethrows whatever a job threw.
    std::vector<Result> takeResults();

private:
    void runNext(std::unique_lock<std::mutex>& lock, const RunControl& control);

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::pair<int, Job>> waiting_;
    std::vector<Result> results_;
    std::exception_ptr failure_;
    int running_ = 0;
    std::jthread thread_;
};

} // namespace tightrope
