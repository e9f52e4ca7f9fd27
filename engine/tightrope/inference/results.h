#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/core/stage_times.h>
#include <tightrope/model/marginals.h>
#include <tightrope/model/problem.h>

#include <string>

namespace tightrope {

enum class Status {
    Optimal,    ///< The upper bound meets the value, within the tolerance below.
    Stopped,    ///< The bound holds, but the answer is unproven and may be missing.
    Infeasible, ///< Nothing is allowed; the value and the bound are `forbidden`.
};

/// "optimal", "stopped" or "infeasible".
const char* toString(Status status);

/// Why a result is Stopped.
enum class StopReason {
    TimeLimit,   ///< The deadline passed, or the share of it that this part was given.
    Interrupted, ///< The caller asked, as Ctrl-C does.
    WorkLimit,
    Numerical, ///< Nothing stopped it, but rounding errors kept the bound from meeting the value.
};

/// "time-limit", "interrupted", "work-limit" or "numerical".
const char* toString(StopReason reason);

/// The reason that goes with a status, for a call that has just ended. `known` is a reason that a
/// part of the call gave.
std::optional<StopReason> stopReasonFor(Status status, const RunControl& control, double workLimit,
                                        std::optional<StopReason> known = {});

inline constexpr double relaxedTolerance = 1e-6;
inline constexpr double exactTolerance = 1e-9;
/// Whether upperBound - value is within `tolerance` times the scale, or times |value| but then at
/// most the exact tolerance. That is only right for ordinary scores: see ScoreProfile.
bool boundsMeet(double value, double upperBound, double tolerance, double scale);
/// The same, working the scale out only if it matters: that costs a pass over the scores.
bool boundsMeet(double value, double upperBound, double tolerance, const Problem& problem);

/// The status that a value and its bound prove. A bound that rounding left a little below the
/// value is raised to it. One far below is a numerical failure: it stays, and proves nothing.
Status settle(double value, double& upperBound, double tolerance, const Problem& problem);

struct Surrogate;

struct RelaxedResult {
    Status status = Status::Stopped;
    double value = forbidden;       ///< The score of `marginals`; `forbidden` if there are none.
    double upperBound = -forbidden; ///< Proven by a dual solution.
    Marginals marginals;            ///< A feasible point, or empty.
    int fractionalVariables = 0;
    std::string solver;
    double seconds = 0;
    std::optional<StopReason> stopReason;
    StageTimes stages; ///< Empty if the solver has only one.
    /// Whether the variables that are integral keep their states in some best assignment.
    bool isPersistent = false;
    double work = 0; ///< An estimate in table operations, the same on every machine.
    /// If the scores were not ordinary: the problem that was solved in their place, and how far
    /// its bound lay above its value. Beside a huge offset, the numbers above cannot show that.
    std::shared_ptr<const Surrogate> surrogate;
    double surrogateSlack = 0;

    bool hasPoint() const { return value != forbidden; }
    bool integral() const { return hasPoint() && fractionalVariables == 0; }
};

struct ExactResult {
    Status status = Status::Stopped;
    double value = forbidden; ///< The score of `assignment`; `forbidden` if none was found.
    double upperBound = -forbidden;
    Assignment assignment;
    std::string solver;
    double seconds = 0;
    std::optional<StopReason> stopReason;
    StageTimes stages; ///< Empty if the solver has only one.

    bool hasAssignment() const { return value != forbidden; }
};

struct ScoredAssignment {
    double value = forbidden;
    Assignment assignment;
};

} // namespace tightrope
