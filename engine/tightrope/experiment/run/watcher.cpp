#include <tightrope/experiment/run/watcher.h>

#include <utility>

namespace tightrope {

Watcher::Watcher(const RunControl& control) {
    if (control.threadCount() == 1) {
        return;
    }
    thread_ =
        std::jthread([this, threads = control.threadCount() - 1](const std::stop_token& stop) {
            std::unique_lock lock(mutex_);
            while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); }) &&
                   !stop.stop_requested()) {
                runNext(lock, {.stop = stop, .threads = threads});
            }
        });
}

void Watcher::submit(int id, Job job) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(id, std::move(job));
    changed_.notify_all();
}

bool Watcher::help(const RunControl& control) {
    std::unique_lock lock(mutex_);
    if (!waiting_.empty()) {
        runNext(lock, control);
    } else if (running_ > 0) {
        changed_.wait_for(lock, std::chrono::milliseconds(20));
    }
    return !waiting_.empty() || running_ > 0;
}

std::vector<Watcher::Result> Watcher::takeResults() {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return std::exchange(results_, {});
}

void Watcher::runNext(std::unique_lock<std::mutex>& lock, const RunControl& control) {
    const auto [id, job] = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    lock.unlock();
    std::optional<Figures> figures;
    std::exception_ptr failure;
    try {
        figures = job(control);
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    --running_;
    failure_ = failure_ ? failure_ : failure;
    if (figures) {
        results_.push_back({id, std::move(*figures)});
    } else if (!failure) { // It was stopped, and a later control may have time for it.
        waiting_.emplace_front(id, job);
    }
    changed_.notify_all();
}

} // namespace tightrope
