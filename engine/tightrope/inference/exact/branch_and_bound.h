#pragma once

#include <tightrope/inference/exact/incumbent.h>

#include <map>

namespace tightrope {

/// The nodes of branch and bound that wait to be searched. They outlast a change of clusters.
class OpenNodes {
public:
    struct Node {
        double bound;
        StateMask mask;
        std::vector<double> messages; ///< If empty, it starts from the root's.
    };

    bool empty() const { return nodes_.empty(); }
    double bound() const { return empty() ? forbidden : nodes_.rbegin()->first; }
    /// Its messages are kept only while memory allows.
    void add(Node node);
    Node take();

private:
    std::multimap<double, Node> nodes_;
    std::size_t bytes_ = 0;
};

/// Searches the masked states for something better than the incumbent, bounding by ascent from
/// `root`, until `effort` has spent `until`. It goes on from `open` if that proves more than the
/// root, and leaves it empty only if the search is complete. `onBound` is told as the bound falls.
void branchAndBound(DualPoint& root, const StateMask& mask, Ascent& ascent, OpenNodes& open,
                    Incumbent& incumbent, Effort& effort, double until,
                    const std::function<void(double)>& onBound);

} // namespace tightrope
