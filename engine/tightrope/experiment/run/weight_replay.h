#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/run/run_record.h>

#include <mutex>

namespace tightrope {

class Trainer;
struct PreparedRun;

/// Recovers the weights that a large model's checkpoints did not keep. Training depends on nothing
/// but its options and data, so it is simply repeated, and the project need not grow. Threads can
/// share it.
class WeightReplay {
public:
    explicit WeightReplay(std::shared_ptr<const PreparedRun> run);
    ~WeightReplay();

    /// The record's checkpoint, with its weights. It lacks them if it was stopped first, or if
    /// training no longer leads there, as for a run of an older release.
    Checkpoint restored(const RunRecord& record, int index, const RunControl& control);

private:
    /// False if it was stopped first.
    bool trainUntil(double passes, const RunControl& control);

    std::shared_ptr<const PreparedRun> run_;
    std::mutex mutex_;
    std::unique_ptr<Trainer> trainer_; ///< It waits where it stopped, for a later checkpoint.
    /// The checkpoints that it has passed, by their passes, as encodeNumbers() packs them.
    std::map<double, std::string> passed_;
    std::size_t passedBytes_ = 0;
};

} // namespace tightrope
