#include "app/cli/context.h"

#include <tightrope/core/terminal_text.h>

#include <fmt/format.h>

#include <condition_variable>

namespace tightrope::cli {
namespace {

using namespace std::chrono_literals;

/// False if `done` cut the wait short.
bool sleepUnless(const std::stop_token& done, std::chrono::milliseconds time) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, time, [] { return false; });
    return !done.stop_requested();
}

void endProgramOnStop(const std::stop_token& done, const RunControl& control) {
    while (!control.shouldStop()) {
        if (!sleepUnless(done, 20ms)) {
            return;
        }
    }
    // A reader that heeds the stop gives the better message, with the name of its file.
    if (sleepUnless(done, 250ms)) {
        printError(control.stop.stop_requested()
                       ? "stopped before there was any result"
                       : "the time limit passed before there was any result");
        std::_Exit(1);
    }
}

} // namespace

ReadingControl::ReadingControl(const RunControl& control)
    : RunControl(control), watchdog_(endProgramOnStop, control) {}

RunControl Context::allOrNothing() const {
    RunControl limited = control;
    if (limited.deadline) {
        limited.deadline = std::max(*limited.deadline, started + 1s);
    }
    return limited;
}

void Context::warn(const std::string& message) {
    printWarning(message);
    warnings_.push_back(message);
}

void Context::warn(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) {
        warn(message);
    }
}

void Context::printJson(Json object) const {
    object["warnings"] = warnings_;
    fmt::print("{}\n", printable(oneLine(object)));
}

} // namespace tightrope::cli
