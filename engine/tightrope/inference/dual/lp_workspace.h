#pragma once

#include <tightrope/inference/dual/dual_point.h>
#include <tightrope/inference/tables/entries.h>
#include <tightrope/lp/linear_program.h>
#include <tightrope/model/marginals.h>

namespace tightrope {

/// What the linear programs over parts of one region graph share: which states they may use, and
/// their marginals and bases. Disjoint parts may be solved at once, and a part that has grown
/// starts from the bases of its pieces.
class LpWorkspace {
public:
    /// Every state starts inactive. The graph must outlive it.
    explicit LpWorkspace(const RegionGraph& graph);

    bool isActive(int variable, int state) const {
        return active_[graph_.offset(variable) + state] != 0;
    }
    /// A label is active if one of its states is.
    bool isActive(const Coordinates::Layer& layer, int label) const {
        return activeLabels_[layer.labelOffset + label] != 0;
    }
    /// Whether it has two or more active states, or labels.
    bool isOpen(int variable) const { return activeCounts_[variable] > 1; }
    bool isOpen(const Coordinates::Layer& layer) const { return activeLabelCount(layer) > 1; }
    int activeCount(int variable) const { return activeCounts_[variable]; }
    int activeLabelCount(const Coordinates::Layer& layer) const;
    /// False if it was active already.
    bool activate(int variable, int state);
    /// False if all were active already.
    bool activateEverything();
    /// Calls visit(entry) for each of the region's entries whose states are all active.
    void forEachActive(int region, const auto& visit) const {
        forEachEntry(
            graph_.variables(region), graph_.coordinates().stateCounts(),
            [&](int variable, int state) { return isActive(variable, state); }, visit);
    }
    /// By node of a diagram: the best score from there to the sink, along active labels.
    std::vector<double> bestActiveFromNodes(const DualPoint& dual, int diagram) const;

    /// A region's own. Those of a scope that shares its table exist only once asked for.
    std::span<double> marginalsOf(int region);
    std::span<BasisStatus> statusesOf(int region);
    /// The point that the programs' solutions and the fixed variables make up together.
    Marginals point();

    std::vector<double> marginals;           ///< By entry.
    std::vector<BasisStatus> columnStatuses; ///< By entry.
    /// Rows are keyed by message entry, then by variable for the row that makes it sum to 1, and
    /// then by the first arc that leaves a diagram's node.
    std::vector<BasisStatus> rowStatuses;
    std::vector<int> rowNumbers; ///< By message entry.
    std::vector<char> included;  ///< By region.

private:
    struct SharedScope {
        std::vector<double> marginals;
        std::vector<BasisStatus> statuses;
    };

    SharedScope* sharedScope(int region);
    void completeRegion(int region);
    void completeFlow(const Coordinates::PlacedDiagram& diagram);

    const RegionGraph& graph_;
    std::vector<char> active_;
    std::vector<char> activeLabels_;
    std::vector<int> activeCounts_;
    std::vector<std::unique_ptr<SharedScope>> sharedScopes_; ///< By region, if any is shared.
};

} // namespace tightrope
