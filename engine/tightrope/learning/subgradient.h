#pragma once

#include <tightrope/core/random.h>
#include <tightrope/learning/oracle.h>
#include <tightrope/learning/trainer.h>
#include <tightrope/structured/outputs/output_space.h>

namespace tightrope {

/// Appends a subgradient of one example's loss at the weights times `scale`. What it appends after
/// a stop is ignored.
using SubgradientSource =
    std::function<void(int example, Weights weights, double scale, double squaredNorm, Random&,
                       const RunControl&, std::vector<Feature>& terms)>;

/// Of the hinge over a polytope. It keeps solvers, so it is for one thread.
SubgradientSource hingeSubgradients(const GraphSet& graphs, Inference inference);

/// |T|, which may depend on the squared norm of the weights.
using ProposalCount = std::function<int(double squaredNorm)>;
/// Of max-random, or without `proposals` of max-all. Threads can share it.
SubgradientSource outputSubgradients(const OutputSet& outputs, const OutputObjective& objective,
                                     ProposalCount proposals);

struct DescentOptions {
    int examples = 0;
    std::vector<double> start;
    double lambda = 0.1;
    double firstStep = 1;
    std::optional<double> radius; ///< Project onto this ball.
    std::uint64_t seed = 0;
    std::vector<double> exampleWeights; ///< Each above 0; empty if all count alike.
};

/// One example a step, of size 1 / (1 / firstStep + lambda t). Its weights are a running mean that
/// favours the latest. A pass visits each example in proportion to its weight.
std::unique_ptr<Trainer> makeStochasticDescent(SubgradientSource source, DescentOptions options);
/// All examples a step, in parallel, of size firstStep / sqrt(t). Its weights are the latest.
std::unique_ptr<Trainer> makeBatchDescent(SubgradientSource source, DescentOptions options);

} // namespace tightrope
