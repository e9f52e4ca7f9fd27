#pragma once

#include <tightrope/bounds/bound_report.h>
#include <tightrope/experiment/run/run_spec.h>

#include <map>
#include <memory>

namespace tightrope {

/// Finite numbers by name, such as "primal" or "test.hamming"; the manual lists them. What is
/// unknown, unproven or does not apply is absent.
using Figures = std::map<std::string, double, std::less<>>;

std::optional<double> figure(const Figures& figures, std::string_view name);

struct Checkpoint {
    /// Always "passes" and "seconds". The rest arrive together, when it has been measured.
    Figures figures;
    /// Null where a large model's older weights were dropped; never at a finished run's end.
    std::shared_ptr<const std::vector<double>> weights;

    bool measured() const { return figures.contains("weight_norm"); }
};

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
    /// Opaque little-endian bytes, checked when they are used: "encoding", which turns data into
    /// features; while the run is unfinished, "resume"; and hashes of inputs: "inputs" of those
    /// that training saw, "other-inputs" of the rest of its data, and "chosen-on" of those on which
    /// an earlier experiment may have chosen its options.
    std::map<std::string, std::shared_ptr<const std::string>, std::less<>> blobs;

    bool started() const { return !dataDigest.empty(); }
    bool finished() const { return status != RunStatus::Unfinished; }
    /// The index of the last checkpoint that has been measured.
    std::optional<int> lastMeasured() const;
};

/// Every bound that applies at a checkpoint and has all its terms. It needs no data. Delta is
/// shared among the runs of the record's experiment, or among `runsCompared` if that is more.
std::vector<BoundReport> boundsAt(const RunRecord& record, int checkpoint, int runsCompared = 1);

/// What a reader of the run's figures should know about them, a sentence each.
std::vector<std::string> runWarnings(const RunRecord& record);

} // namespace tightrope
