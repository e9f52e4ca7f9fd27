#pragma once

#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/learning/tasks/task.h>

namespace tightrope {

/// Throws Error if the data is unsound, or not what the map is for.
MappedData mapData(const FeatureMap& map, std::shared_ptr<const Dataset> data,
                   const Settings& settings, const StopCheck& checkStop = {});

/// Nothing before the run has started. Throws Error if it is damaged.
std::optional<FeatureMap> storedFeatureMap(const RunRecord& record);

/// A run's options and data, turned into what trainers and measurements work on.
struct PreparedRun {
    RunSpec spec; ///< Resolved.
    Settings settings;
    const Task& task;
    std::string dataDigest;
    FeatureMap map;
    MappedData train;
    std::optional<MappedData> test;
    /// The training examples without the variables whose labels are unknown, except that max-all
    /// and max-random keep those as latent.
    std::shared_ptr<const OutputSet> taught;
    /// By held-out example: whether training saw its input, or an earlier experiment used it.
    std::vector<bool> testSeen;
    Figures facts;

    /// Throws Error if the options do not suit the data, or the record was begun on other data.
    PreparedRun(const RunRecord& record, const RunData& data, const StopCheck& checkStop = {});

    int dimension() const { return taught->dimension(); }
    LabelScheme labelScheme() const { return task.labelScheme(map, *train.data); }
    int size(Split split) const {
        return split == Split::Train ? train.size() : test ? test->size() : 0;
    }
    /// These throw Error for the held-out split of a run that has none.
    const MappedData& part(Split split) const;
    /// What max-all and max-random are measured on: for the training split, `taught`.
    const OutputSet& outputs(Split split) const;
    /// It refers to this run, which must outlive it.
    std::unique_ptr<Trainer> makeTrainer() const;
};

/// Throws Error if the checkpoint has no weights, or not `dimension` finite ones.
Weights weightsOf(const Checkpoint& checkpoint, int dimension);

} // namespace tightrope
