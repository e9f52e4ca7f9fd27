#pragma once

#include <tightrope/learning/oracle.h>

namespace tightrope {

/// Gives one example its prediction. The oracle's inference must be relaxed or tightened.
class Answerer {
public:
    /// `held` has a state for each variable that must take it, and a negative number for the
    /// others; or it is empty. All that it is given must outlive it.
    Answerer(Oracle& oracle, const GraphSet& graphs, int example, Weights weights,
             std::span<const int> held)
        : oracle_(oracle), graphs_(graphs), example_(example), weights_(weights), held_(held) {}

    /// The rounded relaxed solution, as training measures it, with its distance bounds. Nothing if
    /// it is stopped first.
    std::optional<Prediction> round(const RunControl& control);
    /// Adds to that what the request asks for. False if it is stopped first.
    bool refine(const PredictionRequest& request, Prediction& prediction,
                const RunControl& control);

private:
    std::optional<Prediction> roundHeld(const RunControl& control);
    Problem heldProblem();

    Oracle& oracle_;
    const GraphSet& graphs_;
    int example_;
    Weights weights_;
    std::span<const int> held_;
};

/// A labelling as marginals of the variables alone.
std::vector<double> statesTaken(const Coordinates& shape, std::span<const int> labels);

/// The legal labelling with the held states that is nearest to the marginals. Empty if the rules
/// allow none.
Assignment legalCompletion(const GraphSet& graphs, int example, std::span<const int> held,
                           std::span<const double> marginals);

} // namespace tightrope
