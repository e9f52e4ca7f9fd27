#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/inference/dual/dual_point.h>

#include <array>

namespace tightrope {

/// Block-coordinate steps that never raise a dual point's bound. Their fixed point need not be
/// optimal. The schedule is Kolmogorov's sequential reweighted message passing (SRMP).
class Ascent {
public:
    explicit Ascent(const RegionGraph& graph);

    /// One pass forwards and one back. False if it was stopped part-way.
    bool sweep(DualPoint& dual, const RunControl& control);
    /// Spreads each child's preferences evenly over its parents. Sweeps leave them lopsided, with
    /// many entries tied only because their slack lies elsewhere.
    bool balance(DualPoint& dual, const RunControl& control);
    /// After a sweep: decides the variables in order, each given those before it.
    Assignment decode(const DualPoint& dual);
    /// About how many table operations a sweep takes.
    double sweepWork() const { return sweepWork_; }

private:
    enum Direction { Forwards, Backwards };
    static constexpr int bit(Direction direction) { return 1 << direction; }

    bool pass(DualPoint& dual, Direction direction, const RunControl& control);
    void share(DualPoint& dual, int region, double weight, int links);
    void shareWithDiagrams(DualPoint& dual, int variable, int links);
    void collect(DualPoint& dual, int region, int links);
    void scheduleDiagrams();
    void addConditional(const DualPoint& dual, int region, int variable,
                        const Assignment& assignment);

    const RegionGraph& graph_;
    std::vector<int> order_; ///< The regions that have parents.
    /// By link: the directions in which the parent has a neighbour beyond this child.
    std::vector<char> reaches_;
    std::vector<char> layerReaches_;             ///< The same by layer of a diagram.
    std::vector<std::array<double, 2>> weights_; ///< By region and direction.
    std::vector<double> table_;
    std::vector<double> labelBests_;
    std::array<std::vector<double>, 2> demands_;
    double sweepWork_ = 0;
    int regionsBetweenChecks_ = 1;
};

} // namespace tightrope
