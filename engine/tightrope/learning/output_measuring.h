#pragma once

#include <tightrope/learning/trainer.h>

namespace tightrope {

/// How a run trains on outputs and decodes them.
struct OutputMethod {
    OutputObjective objective;
    bool trainsOnAll = false;
    bool decodesExactly = false;
    int proposals = 1;
    std::uint64_t seed = 0;
};

/// How many proposals the settings ask for, in a run with these facts.
int proposalCount(const Settings& settings, const Figures& facts, double squaredNorm);
OutputMethod outputMethodOf(const Settings& settings, const Figures& facts, double squaredNorm);

/// The same proposals whenever the seed, the example and the stream are the same.
Random proposalStream(const OutputMethod& method, int example, std::uint64_t stream = 0);

Output decode(const OutputSpace& space, const OutputMethod& method, int example,
              const RunControl& control = {}, std::uint64_t stream = 0);
/// The same, with proposals from the caller's stream.
Output decode(const OutputSpace& space, const OutputMethod& method, Random& random,
              const RunControl& control);

/// One labelled example under one set of weights. Distortions are the objective's.
struct OutputFigures {
    double error = 0; ///< The space's own distortion of what the method decodes.
    double hinge = 0; ///< The method's training loss; of a bracket, the upper end.
    double approximateDistortion = 0;
    double maxRandom = 0;
    double fullDistortion = 0; ///< The share of proposals with distortion 1.
    std::optional<double> exactDistortion;
    std::optional<double> maxAll;
    std::optional<bool> certified; ///< Whether max-all's hinge is known exactly.
};

/// Which exact methods to measure besides the method's own.
struct ExactMeasures {
    bool decoder = false;
    bool maxAll = false;
};

OutputFigures measureOutputs(const OutputSet& outputs, int example, Weights weights,
                             const OutputMethod& method, ExactMeasures exact,
                             const RunControl& control = {});

/// One draw of the Gibbs decoder's weights: alpha w + noise.
std::vector<double> perturbed(Weights weights, double alpha, Noise noise, std::uint64_t seed,
                              int draw);

/// A mean over independent trials, and half the width of its 95% interval, by Student's t.
struct Estimate {
    double mean = 0;
    std::optional<double> interval; ///< Nothing from a single trial.
};

Estimate estimateMean(std::span<const double> trials);

/// |w - w*| / sqrt(parts), and the angle in degrees, which w = 0 does not have.
double weightDistance(Weights weights, Weights truth);
std::optional<double> weightAngle(Weights weights, Weights truth);

} // namespace tightrope
