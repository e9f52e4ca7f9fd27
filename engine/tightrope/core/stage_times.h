#pragma once

#include <tightrope/core/stopwatch.h>

#include <string_view>
#include <vector>

namespace tightrope {

struct StageTime {
    std::string_view stage; ///< A literal, such as "branch and bound".
    double seconds = 0;
};

/// Where a call's time went. The stages come in the order in which they first began.
using StageTimes = std::vector<StageTime>;

void addTime(StageTimes& times, const StageTime& more);
void addTimes(StageTimes& times, const StageTimes& more);

/// Charges the time of its life to a stage. What other timers charge meanwhile is left out, so
/// that stages which call each other still add up to the whole.
class StageTimer {
public:
    StageTimer(StageTimes& times, std::string_view stage);
    StageTimer(const StageTimer&) = delete;
    StageTimer& operator=(const StageTimer&) = delete;
    ~StageTimer();

private:
    StageTimes& times_;
    std::string_view stage_;
    double chargedBefore_;
    Stopwatch stopwatch_;
};

} // namespace tightrope
