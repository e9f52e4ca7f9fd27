#pragma once

#include <tightrope/learning/oracle.h>
#include <tightrope/learning/trainer.h>

namespace tightrope {

struct FrankWolfeOptions {
    Inference inference = Inference::Relaxed;
    double lambda = 0.1;
    double gap = 0.01; ///< Converged once (primal - dual) / primal is proven to be at most this.
    std::uint64_t seed = 0;
    std::vector<double> exampleWeights; ///< Each above 0; empty if all count alike.
};

/// Block-coordinate Frank-Wolfe with pairwise steps, on lambda/2 |w|^2 + weighted mean hinge.
/// Every example must have its truth, and `graphs` must outlive the trainer.
std::unique_ptr<Trainer> makeFrankWolfe(const GraphSet& graphs, const FrankWolfeOptions& options);

} // namespace tightrope
