#pragma once

#include <tightrope/bounds/noise.h>
#include <tightrope/structured/costs.h>
#include <tightrope/structured/outputs/output_space.h>

namespace tightrope {

struct TrainerEntry;

enum class Inference {
    Relaxed,   ///< Over the local polytope.
    Tightened, ///< Over that, cut by the constraints of short cycles.
    Exact,
};

inline constexpr std::array<std::string_view, 3> inferenceNames{"relaxed", "tightened", "exact"};

/// The weights that training starts from.
struct Start {
    bool random = false;
    std::vector<double> weights; ///< Empty for zero. A single number fills them all.

    bool isDefault() const { return !random && weights.empty(); }
};

/// How many random outputs max-random draws for each example (|T| in the manual).
struct ProposalRule {
    /// The theorem can ask for more than could ever be drawn.
    static constexpr int most = 20'000;

    std::optional<int> count;      ///< Without it, as many as the space's beta asks.
    bool growsWithWeights = false; ///< Or as many as the theorem asks.
};

/// A run's options for its model and its trainer, parsed, and with nothing left to choose.
struct Settings {
    Structure structure = Structure::None;
    Scaling scaling = Scaling::None;
    const TrainerEntry* trainer = nullptr;
    Inference inference = Inference::Relaxed;
    CostChoice costs;
    bool constrained = false; ///< Whether tags that mark spans must follow each other legally.
    double lambda = 0;
    double gap = 0; ///< Converged once (primal - dual) / primal is proven to be at most this.
    int passes = 0;
    Start start;
    double randomScale = 1; ///< The deviation of random weights.
    OutputObjective objective;
    ProposalRule proposals;
    bool decodesExactly = false;
    Noise noise = Noise::Normal;
    bool secondOrder = false; ///< Whether a parser scores siblings and grandparents too.
    std::uint64_t seed = 0;

    /// The polytope that relaxed solutions, distances and bounds are about.
    Inference polytope() const {
        return inference == Inference::Exact ? Inference::Relaxed : inference;
    }
};

} // namespace tightrope
