#pragma once

#include <tightrope/experiment/run/run_record.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/learning/trainer.h>

namespace tightrope {

/// One dataset as a run's model sees it.
struct EncodedData {
    std::shared_ptr<const Dataset> data;      ///< Null if there is none.
    std::shared_ptr<const GraphSet> graphs;   ///< Null for parses and generated outputs.
    std::shared_ptr<const OutputSet> outputs; ///< Null unless the trainer works on outputs.

    int size() const { return data ? data->size() : 0; }
    int dimension() const { return graphs ? graphs->dimension() : outputs->dimension(); }
};

EncodedData encodeData(const RunSpec& resolved, const Encoding& encoding,
                       std::shared_ptr<const Dataset> data);

/// A run's options and data, turned into what trainers and measurements work on.
struct PreparedRun {
    RunSpec spec;
    std::string dataDigest;
    Encoding encoding;
    EncodedData train;
    EncodedData test;
    /// By held-out example: whether its input also occurs in training. Empty for generated data.
    std::vector<bool> testSeen;
    Figures facts;

    /// Throws Error if the options do not suit the data, or the record was begun on other data.
    PreparedRun(const RunRecord& record, const RunData& data);

    /// The weights that training starts from.
    std::vector<double> start() const;
    std::vector<double> randomWeights(std::uint64_t stream) const;
    /// It refers to this run, which must outlive it.
    std::unique_ptr<Trainer> makeTrainer() const;
};

/// The polytope that a run's relaxed solutions, distances and bounds are about.
Inference polytopeOf(const RunSpec& resolved);
OutputMethod outputMethodOf(const RunSpec& resolved, const Figures& facts, double squaredNorm);

/// Throws Error if the checkpoint has no weights, or not `dimension` finite ones.
Weights weightsOf(const Checkpoint& checkpoint, int dimension);

} // namespace tightrope
