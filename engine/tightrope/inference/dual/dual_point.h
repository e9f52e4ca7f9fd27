#pragma once

#include <tightrope/inference/dual/region_graph.h>
#include <tightrope/inference/tables/distances.h>
#include <tightrope/inference/tables/max_plus.h>
#include <tightrope/inference/tables/path_scores.h>
#include <tightrope/model/problem.h>

namespace tightrope {

/// A dual solution: on every link, a message that is added to the parent's table and taken from the
/// child's. Whatever the messages, each point of the polytope keeps its score, so the sum of the
/// tables' maxima is an upper bound. A message is NaN at an entry that is ruled out; that spreads
/// by arithmetic alone, and maxima pass over it.
class DualPoint {
public:
    static constexpr double dead = std::numeric_limits<double>::quiet_NaN();

    /// Both must outlive it. Messages start at 0.
    DualPoint(const RegionGraph& graph, const Problem& problem);

    const RegionGraph& graph() const { return *graph_; }
    const Problem& problem() const { return *problem_; }

    const std::vector<double>& messages() const { return messages_; }
    /// Takes earlier messages for this graph, or for one with fewer clusters. What they rule out
    /// is kept only if it is known to be still `valid`.
    void setMessages(std::span<const double> messages, bool valid);
    double* message(const RegionGraph::Link& link) { return &messages_[link.message]; }
    /// For changing them. Nothing else may be called until that is done.
    double* message(const Coordinates::Layer& layer) {
        paths_.forgetLayer(layer);
        return &messages_[layer.labelOffset];
    }
    /// If it is a label's, forgetPaths() must follow.
    void setMessage(int index, double value) { messages_[index] = value; }
    void forgetPaths(int diagram) { paths_.forgetDiagram(diagram); }
    void ruleOut(int region, int entry);

    /// A region's scores with the messages applied: one of them, all of them, and the largest.
    double score(int region, int entry) const;
    void table(int region, double* out) const;
    double best(int region);
    /// Adds one row of them to `out`, for a pair that no cluster holds.
    void addRow(int pair, int firstState, double* out) const;
    /// The same for an arc, counted within its diagram, and for the best path.
    double arcScore(const Coordinates::Layer& layer, int arc) const;
    std::span<const double> bestFromNodes(int diagram) {
        return paths_.bestFromNodes(diagram, messages_.data());
    }
    double bound();

    /// For each of the child's entries, the parent's best score there, less this link's message.
    void bestThrough(int link, double* out);
    void bestThrough(const Coordinates::Layer& layer, double* out) {
        paths_.bestThrough(layer, messages_.data(), out);
    }
    /// Moves those best scores from the parent to the child, which never raises the bound.
    void collect(int link);
    void collect(const Coordinates::Layer& layer);
    /// For each state, its own score plus each parent's best with it: a max-marginal near by.
    void belief(int variable, double* out);

private:
    const double* scores(int region) const;
    /// The region's scores less what its parents have taken.
    const double* scoresLessParents(int region);
    /// For a scope whose children are its variables: maximises them away one at a time.
    void bestThroughAxes(int index, double* out);
    void bestThroughTable(int index, double* out);

    const RegionGraph* graph_;
    const Problem* problem_;
    std::vector<double> messages_;
    std::vector<double> stateScores_;
    std::vector<maxplus::Distance> distances_; ///< By region.
    PathScores paths_;
    std::vector<double> zeros_;
    std::vector<double> parentScratch_;
    std::vector<double> axisScratch_;
    std::vector<double> childScratch_;
};

} // namespace tightrope
