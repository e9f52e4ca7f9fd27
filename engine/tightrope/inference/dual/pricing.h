#pragma once

#include <tightrope/inference/dual/region_lp.h>

#include <cmath>

namespace tightrope {

/// The pricing step of column generation. The messages are optimal for the active states, and each
/// region's best active score is its level. If messages at the inactive entries can be chosen so
/// that no entry passes its region's level, they are optimal for the whole problem.
class Pricing {
public:
    /// Both must outlive it.
    Pricing(DualPoint& dual, const LpWorkspace& workspace, double unit);

    /// Whether `score` passes `level` by more than rounding explains.
    bool exceeds(double score, double level) const {
        return score - level > 1e-12 * unit_ + 1e-14 * std::abs(level);
    }
    double bestActive(int region) const;
    /// A region's level is its best active score, once its part has been solved.
    void setLevel(int region, double level) { levels_[region] = level; }

    /// The constant and all the levels: the best score over the active states.
    double total() const;
    /// Works out and sets a diagram's level, which is `forbidden` if no path is active.
    double levelDiagram(int diagram);

    /// Brings the inactive entries of the regions, and of every diagram, down to their levels.
    /// Returns the pairs of variable and state for which that fails: their reduced cost stays
    /// positive, so they should be activated.
    std::vector<std::pair<int, int>> price(std::span<const int> regions);

private:
    void drawSlackTowards(std::span<const int> variables, int radius);
    bool absorbExcess(int region);
    void absorbFromDiagrams(int variable);
    void giveSlackToDiagrams(int variable);

    DualPoint& dual_;
    const RegionGraph& graph_;
    const LpWorkspace& workspace_;
    double unit_;
    std::vector<double> levels_;
    std::vector<double> diagramLevels_;
    std::vector<int> depths_;
    std::vector<int> layersTaking_; ///< By state: the layers in which its label is inactive.
    std::vector<double> labelSlack_;
    std::vector<int> takers_;
    std::vector<double> scratch_;
    std::vector<char> activeEntries_;
};

} // namespace tightrope
