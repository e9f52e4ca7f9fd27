#include <tightrope/core/run_control.h>

#include <algorithm>
#include <thread>

namespace tightrope {

int RunControl::threadCount() const {
    static const int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
    return threads > 0 ? threads : cores;
}

RunControl RunControl::within(double seconds) const {
    constexpr double tenYears = 3e8; // Far longer would overflow the clock's ticks.
    const auto end = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                        std::chrono::duration<double>(std::min(seconds, tenYears)));
    RunControl limited = *this;
    limited.deadline = deadline ? std::min(*deadline, end) : end;
    return limited;
}

} // namespace tightrope
