#pragma once

#include <tightrope/core/error.h>
#include <tightrope/core/run_control.h>

namespace tightrope {

class PreparationStopped : public Error {
public:
    PreparationStopped()
        : Error("stopped while the data was being turned into features", Kind::Failure) {}
};

/// Ends work that has no partial result, such as making features. It waits a moment after a stop,
/// so that small data is still prepared and gets its quick answers. Use each on one thread.
class StopCheck {
public:
    StopCheck() = default;
    explicit StopCheck(const RunControl& control) : control_(control.nested()) {}

    /// Whether that moment has passed.
    bool overdue() const;
    /// Throws PreparationStopped if it has.
    void operator()() const;

private:
    RunControl control_;
    mutable std::optional<RunControl::Clock::time_point> stoppedAt_;
};

} // namespace tightrope
