#include <tightrope/core/stage_times.h>

#include <algorithm>

namespace tightrope {
namespace {

double totalSeconds(const StageTimes& times) {
    double total = 0;
    for (const StageTime& time : times) {
        total += time.seconds;
    }
    return total;
}

} // namespace

void addTime(StageTimes& times, const StageTime& more) {
    const auto known = std::ranges::find(times, more.stage, &StageTime::stage);
    if (known == times.end()) {
        times.push_back(more);
    } else {
        known->seconds += more.seconds;
    }
}

void addTimes(StageTimes& times, const StageTimes& more) {
    for (const StageTime& time : more) {
        addTime(times, time);
    }
}

StageTimer::StageTimer(StageTimes& times, std::string_view stage)
    : times_(times), stage_(stage), chargedBefore_(totalSeconds(times)) {
    addTime(times_, {stage_, 0});
}

StageTimer::~StageTimer() {
    const double chargedMeanwhile = totalSeconds(times_) - chargedBefore_;
    addTime(times_, {stage_, stopwatch_.seconds() - chargedMeanwhile});
}

} // namespace tightrope
