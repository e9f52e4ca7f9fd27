#include <tightrope/structured/stop_check.h>

#include <algorithm>

namespace tightrope {

bool StopCheck::overdue() const {
    constexpr std::chrono::milliseconds patience(400);
    if (!control_.shouldStop()) {
        return false;
    }
    const auto now = RunControl::Clock::now();
    if (!stoppedAt_) {
        stoppedAt_ = std::min(now, control_.deadline.value_or(now));
    }
    return now > *stoppedAt_ + patience;
}

void StopCheck::operator()() const {
    if (overdue()) {
        throw PreparationStopped();
    }
}

} // namespace tightrope
