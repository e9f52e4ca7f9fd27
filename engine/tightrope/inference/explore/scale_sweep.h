#pragma once

#include <tightrope/inference/analysis.h>

namespace tightrope {

/// Multiplies some factors' scores by each of `steps` evenly spaced scales.
struct ScaleAxis {
    std::vector<int> factors;
    double from = 0;
    double to = 2;
    int steps = 41;

    double scale(double step) const;
};

/// The answer at one step of each axis. Figures are missing where they are not proven.
struct ScalePoint {
    int column = 0; ///< The step of the first axis.
    int row = 0;    ///< The step of the second, or 0.
    std::optional<bool> tight;
    std::optional<double> gap;
    std::optional<double> distance;
    std::optional<double> fractionality; ///< F, which needs no exact answer.
};

/// Whether the model is so small that a sweep can start without being asked for.
bool sweepsQuickly(const FactorGraph& graph);

/// Solves the model at every point of one axis or two, in parallel, and returns the points that
/// were finished, row by row. A factor on both axes takes both scales. Exact search gets a fixed
/// amount of work at each point. `onPoint` is called from the working threads, one at a time.
std::vector<ScalePoint> sweepScales(const FactorGraph& graph, AnalysisOptions options,
                                    std::span<const ScaleAxis> axes, const RunControl& control = {},
                                    const std::function<void(const ScalePoint&)>& onPoint = {});

} // namespace tightrope
