#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/coordinates.h>

#include <memory>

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
    virtual ~RoofNetwork() = default;

    /// Gives the optimum, or nothing if stopped. It uses up the model's fields. `flows`, if given,
    /// is empty or holds a flow for each scope to start from, and receives the final ones.
    virtual std::optional<double> solve(SpinModel& model, std::vector<double>* flows,
                                        const RunControl& control) = 0;
    /// After a solve, each variable's marginal of state 1 in halves: 0, 1 or 2.
    virtual std::span<const char> halves() const = 0;
};

/// For any graph. The coordinates must outlive either network.
std::unique_ptr<RoofNetwork> makeSparseNetwork(const Coordinates& coordinates);
/// Holds a matrix, and always starts cold. The sparse network keeps search trees that suit grids,
/// and on a clique spends nearly all its time repairing them.
std::unique_ptr<RoofNetwork> makeDenseNetwork(const Coordinates& coordinates);

} // namespace tightrope
