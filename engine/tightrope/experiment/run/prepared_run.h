#pragma once

#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/data_split.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/learning/trainer.h>

namespace tightrope {

/// One dataset as a run's model sees it.
struct EncodedData {
    std::shared_ptr<const Dataset> data;      ///< Null if there is none.
    std::shared_ptr<const GraphSet> graphs;   ///< Null for parses and generated outputs.
    std::shared_ptr<const OutputSet> outputs; ///< Null unless the trainer works on outputs.
    Hashes inputs;                            ///< Of each example.

    int size() const { return data ? data->size() : 0; }
    int dimension() const { return graphs ? graphs->dimension() : outputs->dimension(); }
};

EncodedData encodeData(const RunSpec& resolved, const Encoding& encoding,
                       std::shared_ptr<const Dataset> data, const StopCheck& checkStop = {});

/// A run that began by leaving partly labelled examples out goes on that way.
PartlyLabelled partlyLabelledIn(const RunRecord& record);

/// A run's options and data, turned into what trainers and measurements work on.
struct PreparedRun {
    RunSpec spec;
    std::string dataDigest;
    Encoding encoding;
    EncodedData train;
    EncodedData test;
    /// The training graphs without the variables whose labels are unknown.
    std::shared_ptr<const GraphSet> taught;
    /// By held-out example: whether training saw its input, or an earlier experiment used it.
    std::vector<bool> testSeen;
    Figures facts;

    /// Throws Error if the options do not suit the data, or the record was begun on other data.
    PreparedRun(const RunRecord& record, const RunData& data, const StopCheck& checkStop = {});

    /// The weights that training starts from.
    std::vector<double> start() const;
    /// After a stop, the rest of them are 0.
    std::vector<double> randomWeights(std::uint64_t stream, const RunControl& control = {}) const;
    /// It refers to this run, which must outlive it.
    std::unique_ptr<Trainer> makeTrainer() const;
};

/// The polytope that a run's relaxed solutions, distances and bounds are about.
Inference polytopeOf(const RunSpec& resolved);
OutputMethod outputMethodOf(const RunSpec& resolved, const Figures& facts, double squaredNorm);

/// Throws Error if the checkpoint has no weights, or not `dimension` finite ones.
Weights weightsOf(const Checkpoint& checkpoint, int dimension);

} // namespace tightrope
