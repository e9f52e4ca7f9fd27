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
    /// features; "inputs", hashes of what training saw; and while the run is unfinished "resume".
    std::map<std::string, std::shared_ptr<const std::string>, std::less<>> blobs;

    bool finished() const { return status != RunStatus::Unfinished; }
    /// The index of the last checkpoint that has been measured.
    std::optional<int> lastMeasured() const;
};

/// Every bound that applies at a checkpoint, with delta shared among `runsCompared` runs.
/// It needs no data. Empty if the checkpoint has not been measured.
std::vector<BoundReport> boundsAt(const RunRecord& record, int checkpoint, int runsCompared = 1);

} // namespace tightrope
