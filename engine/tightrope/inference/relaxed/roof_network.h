#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/coordinates.h>

#include <maxflow.h>

namespace tightrope {

/// A binary pairwise model: a constant, plus `fields` for each variable in state 1, less the size
/// of `couplings` for each pair that disagrees (if positive) or agrees (if negative).
struct SpinModel {
    double constant = 0;
    std::vector<double> fields;
    std::vector<double> couplings;
};

/// Roof duality: the relaxation of a SpinModel as a minimum cut. Node 2v stands for "v is 1" and
/// node 2v + 1 for "v is 0", each true on the source's side; where the two agree, v takes one half.
class RoofNetwork {
public:
    /// The coordinates must outlive it.
    explicit RoofNetwork(const Coordinates& coordinates);

    /// Gives the optimum, or nothing if stopped. It uses up the model's fields. `flows`, if given,
    /// is empty or holds a flow for each scope to start from, and receives the final ones.
    std::optional<double> solve(SpinModel& model, std::vector<double>* flows,
                                const RunControl& control);
    /// After a solve, the marginal of state 1 in halves: 0, 1 or 2.
    int halves(int variable) const { return halves_[variable]; }

private:
    using Network = maxflow::Graph_DDD;
    struct Visit {
        int node;
        int next;
        int lowest;
    };

    int partner(int scope, int node) const;
    void fixDominated(SpinModel& model);
    void applyFlows(SpinModel& model);
    std::optional<double> saturate(const SpinModel& model, const RunControl& control);
    void readFlows();
    bool hasRoom(int scope, int node) const;
    bool settleTies(const RunControl& control);
    void enter(int node);
    void advance();

    const Coordinates& coordinates_;
    Network network_;
    std::span<const double> couplings_;
    std::vector<char> halves_;
    std::vector<int> open_;    ///< The variables in the network.
    std::vector<int> placeOf_; ///< By variable: its place among those.
    std::vector<int> edges_;   ///< The scopes in the network.
    std::vector<double> pull_; ///< By variable: the size of its couplings to open variables.
    std::vector<int> waiting_;
    std::vector<double> flows_; ///< By scope.

    std::vector<int> order_;
    std::vector<int> component_;
    std::vector<int> unplaced_;
    std::vector<Visit> path_;
    int visited_ = 0;
    int components_ = 0;
};

} // namespace tightrope
