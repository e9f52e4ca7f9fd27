#pragma once

#include <tightrope/proof/derivation.h>

#include <filesystem>
#include <istream>
#include <string>

namespace tightrope {

/// What a proof shows about a model.
struct ProofVerdict {
    /// No allowed assignment scores more. `forbidden` if none is allowed.
    double upperBound = -forbidden;
    /// The score of the proof's assignment. `forbidden` if it has none, or the model rules it out.
    double value = forbidden;
    bool isOptimal = false; ///< Whether the two meet.

    bool isInfeasible() const { return upperBound == forbidden; }
    bool operator==(const ProofVerdict& other) const = default;
};

/// Redoes a proof for this model, in one pass over the text. A proof that does not hold gives an
/// Error of the kind BadInput, with `name` and the line. A stop gives one of the kind Failure.
ProofVerdict checkProof(const FactorGraph& graph, std::istream& text, const std::string& name,
                        const RunControl& control = {});
/// The same for a file or a pipe.
ProofVerdict checkProof(const FactorGraph& graph, const std::filesystem::path& file,
                        const RunControl& control = {});

namespace proof {

inline constexpr int largestPrecision = 1000;

/// The highest bound that still makes an allowed assignment optimal. `nothing` if none does.
Score highestOptimalBound(const FactorGraph& graph, const Derivation& derivation, int precision,
                          Numbers assignment);
/// For a derivation whose last branch has been closed.
ProofVerdict verdictOf(const FactorGraph& graph, const Derivation& derivation, int precision,
                       const std::optional<Assignment>& assignment);

} // namespace proof
} // namespace tightrope
