#pragma once

#include <tightrope/bounds/bound_report.h>
#include <tightrope/experiment/run/run_spec.h>
#include <tightrope/learning/figures.h>

#include <map>
#include <memory>

namespace tightrope {

struct Checkpoint {
    /// Always the passes and seconds. The rest arrive together, when it has been measured.
    Figures figures;
    /// Null where a large model's older weights were dropped; never at a finished run's end.
    std::shared_ptr<const std::vector<double>> weights;

    struct State {
        bool measured = false;
        bool provisional = false; ///< A stop left the run here, and resuming replaces it.
        bool interrupted = false; ///< That stop was made by hand, while the curves showed.
        int look = 0; ///< j, if this is the j-th stop that showed the run's held-out figures.

        bool operator==(const State& other) const = default;
    } state;

    bool measured() const { return state.measured; }
};

/// The names of a record's blobs.
namespace blob {
inline constexpr const char* featureMap = "feature-map"; ///< Turns data into features.
inline constexpr const char* resume = "resume"; ///< The trainer's state, until the run finishes.
/// Hashes of the inputs that training saw, of the rest of the run's data, and of those on which an
/// earlier experiment may have chosen the run's options.
inline constexpr const char* inputs = "inputs";
inline constexpr const char* otherInputs = "other-inputs";
inline constexpr const char* chosenOn = "chosen-on";
inline constexpr const char* tuning = "tuning"; ///< The trials of a tuned run; see tuningOf().
} // namespace blob

enum class RunStatus {
    Unfinished, ///< Not started, running, paused or killed: train() carries on from here.
    Converged,  ///< The duality gap was reached.
    Completed,  ///< The passes ran out.
};

/// All that a run leaves behind. It is cheap to copy, and an array or blob that has not changed
/// keeps its address, so a store can write only what is new.
struct RunRecord {
    RunSpec spec;           ///< Resolved, once the run has started.
    std::string dataDigest; ///< Of the examples as read; empty until the run has started.
    RunStatus status = RunStatus::Unfinished;
    Figures facts; ///< What holds for the whole run, such as "examples" and "dimension".
    std::vector<Checkpoint> checkpoints;
    /// Opaque bytes, which are checked when they are used.
    std::map<std::string, std::shared_ptr<const std::string>, std::less<>> blobs;
    int looks = 0; ///< How many stops have shown the run's held-out figures.
    /// Whether the run began by leaving out the examples that lack some labels, and so must go on
    /// so.
    bool needsEveryLabel = false;

    bool started() const { return !dataDigest.empty(); }
    bool finished() const { return status != RunStatus::Unfinished; }
    /// Null if it has none of that name.
    const std::string* findBlob(std::string_view name) const;
    /// The index of the last checkpoint that has been measured.
    std::optional<int> lastMeasured() const;
};

/// Every bound that applies at a checkpoint and has all its terms. It needs no data. Delta is
/// shared among the runs of the record's experiment, or among `runsCompared` if that is more.
std::vector<BoundReport> boundsAt(const RunRecord& record, int checkpoint, int runsCompared = 1);

/// What a reader of the run's figures should know about them, a sentence each.
std::vector<std::string> runWarnings(const RunRecord& record);

} // namespace tightrope
