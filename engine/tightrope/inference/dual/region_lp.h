#pragma once

#include <tightrope/inference/dual/lp_workspace.h>

namespace tightrope {

/// The relaxation over some regions and the active states, as a linear program in reduced costs.
/// Its duals are therefore small corrections to the messages, and start feasible at 0.
class RegionLp {
public:
    /// `regions` lists children before their parents; a child that is left out must have only one
    /// active entry. `diagrams` are those in which one of the variables has an open layer. `unit`
    /// is a typical difference between scores.
    RegionLp(DualPoint& dual, LpWorkspace& workspace, std::span<const int> regions,
             std::span<const int> diagrams, double unit);

    /// If optimal, stores the marginals and the basis and corrects the messages. `onPivots`, if
    /// given, is called every few pivots, with all of those up to date.
    LpStatus solve(LinearProgram::Method method, const RunControl& control,
                   const std::function<void(const LinearProgram&)>& onPivots = {});

    /// The same by the interior-point method. False, with nothing stored, if that fails or is
    /// stopped.
    bool solveFromInside(const RunControl& control, double mostPerStep = -forbidden);

    /// The best integral point, stored as marginals. The bound is on the regions' summed scores.
    IntegerSolution solveIntegers(const RunControl& control);

private:
    void addRegion(int region);
    void addLinkEntries(int region, int entry, bool isFirstColumn);
    void addLabelRows(int diagram);
    void addDiagram(int diagram);
    int addRow(int key, double total);
    std::vector<double> gains() const;
    bool usesCappedCost(const std::function<double(int)>& value) const;
    void storeMarginals(const std::function<double(int)>& value);
    void storeDuals(const std::function<double(int)>& dual);
    void store(const LinearProgram& program);

    DualPoint& dual_;
    LpWorkspace& workspace_;
    double unit_;
    LpData data_;
    std::vector<int> rowKeys_;
    std::vector<double> startingMessages_; ///< By row.
    std::vector<int> diagrams_;
    std::vector<double*> columnMarginals_;
    std::vector<BasisStatus*> columnStatuses_;
    std::vector<double> costs_;      ///< By column: how far it falls short of its region's best.
    std::vector<double> evenShares_; ///< By column: 1 over its region's number of columns.
    double levels_ = 0;              ///< The sum of those bests.
    int stateColumns_ = 0;
    bool hasEmptyRegion_ = false;
};

/// A solver's marginal, as exactly 0 or 1 if only rounding keeps it from that.
double withoutNoise(double share);

/// Every region of the graph, children before their parents.
std::vector<int> regionsBottomUp(const RegionGraph& graph);
std::vector<int> everyDiagram(const RegionGraph& graph);

} // namespace tightrope
