#pragma once

#include <tightrope/inference/analysis.h>
#include <tightrope/proof/checker.h>

#include <filesystem>

namespace tightrope {

struct WrittenProof {
    ProofVerdict verdict; ///< What checkProof() will find.
    /// Whether that is all that the analysis claims. If not, the proof is of a weaker bound.
    bool isComplete = false;
    std::int64_t bytes = 0;
    double seconds = 0;
};

/// Writes a proof of the analysis's exact bound or, if it has no exact side, of its relaxation's.
/// `problem` is the compiled graph, and `warm` is what the relaxation left, if anything.
/// The file must be a regular one, since attempts that fail are taken back. A stop still leaves a
/// whole proof. Throws Error if the file cannot be written, or the model passes the checker's
/// limits.
WrittenProof writeProof(const FactorGraph& graph, const Problem& problem, const Analysis& analysis,
                        const WarmStart& warm, const std::filesystem::path& path,
                        const RunControl& control = {});

} // namespace tightrope
