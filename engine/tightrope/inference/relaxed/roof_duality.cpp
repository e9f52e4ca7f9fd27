#include <tightrope/inference/relaxed/relaxed_solver.h>

#include <maxflow.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>

namespace tightrope {
namespace {

/// The relaxation of a binary pairwise model as a minimum cut. Node 2v stands for "v is 1" and node
/// 2v + 1 for "v is 0", each true on the source's side; where the two agree, v takes one half.
class RoofDualitySolver : public RelaxedSolver {
public:
    explicit RoofDualitySolver(std::shared_ptr<const Coordinates> coordinates)
        : coordinates_(std::move(coordinates)),
          network_(2 * coordinates_->variableCount(), 2 * coordinates_->scopeCount(),
                   [](const char*) { throw std::bad_alloc(); }) {}

private:
    using Network = maxflow::Graph_DDD;
    using Table = std::array<double, 4>;
    static constexpr int half = 1; ///< Values count in halves: 0, 1 or 2.

    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& hooks) override {
        RelaxedResult result{.solver = "max-flow"};
        splitScores(problem);
        const std::optional<double> flow = pushFlow(control);
        if (!flow) {
            return result;
        }
        readCut();
        fillMarginals(result.marginals);
        result.value = problem.value(result.marginals);
        const double roundingError = 1e-15 * magnitude_;
        result.upperBound = ceiling_ - *flow / 2;
        const double widest = std::max(result.upperBound, result.value) + roundingError;
        if (boundsMeet(result.value, widest, exactTolerance, 0) ||
            boundsMeet(result.value, widest, exactTolerance, problem.scale())) {
            return result;
        }
        // Forbidden entries could not be avoided, or huge scores drowned the small ones.
        if (!fallback_) {
            fallback_ = makeRelaxedSolver(coordinates_, {"dual-ascent"});
        }
        return fallback_->solve(problem, control, hooks);
    }

    /// Where a scope's four entries lie; a variable with one state takes it for both.
    std::array<int, 4> entriesOf(int scope) const {
        const int offset = coordinates_->scopeOffset(scope);
        if (coordinates_->scopeSize(scope) == 4) {
            return {offset, offset + 1, offset + 2, offset + 3};
        }
        const int across = coordinates_->states(coordinates_->scope(scope)[1]) - 1;
        const int down = coordinates_->states(coordinates_->scope(scope)[0]) - 1;
        return {offset, offset + across, offset + down, offset + down + across};
    }

    /// Writes the scores as a ceiling, less a cost for each variable's worse state, less a cost for
    /// each pair that disagrees (a positive coupling) or agrees (a negative one).
    void splitScores(const Problem& problem) {
        double finiteTotal = 0;
        for (const double score : problem.scores) {
            finiteTotal += score == forbidden ? 0 : std::abs(score);
        }
        // Half of this outweighs all other scores, so it is taken only if it cannot be avoided.
        const double penalty = finiteTotal > 0 ? -8 * finiteTotal : -1;
        const auto scoreAt = [&](int entry) { return std::max(problem.scores[entry], penalty); };
        ceiling_ = problem.constant;
        magnitude_ = 0;
        fields_.resize(coordinates_->variableCount());
        couplings_.resize(coordinates_->scopeCount());
        for (int variable = 0; variable < coordinates_->variableCount(); ++variable) {
            const int offset = coordinates_->variableOffset(variable);
            const double zero = scoreAt(offset);
            const double one = scoreAt(offset + coordinates_->states(variable) - 1);
            fields_[variable] = one - zero;
            ceiling_ += zero;
            magnitude_ += std::abs(zero) + std::abs(one);
        }
        for (int scope = 0; scope < coordinates_->scopeCount(); ++scope) {
            const auto entries = entriesOf(scope);
            const Table table{scoreAt(entries[0]), scoreAt(entries[1]), scoreAt(entries[2]),
                              scoreAt(entries[3])};
            const double coupling = ((table[0] - table[1]) + (table[3] - table[2])) / 2;
            couplings_[scope] = coupling;
            fields_[coordinates_->scope(scope)[0]] += table[2] - table[0] + coupling;
            fields_[coordinates_->scope(scope)[1]] += table[1] - table[0] + coupling;
            ceiling_ += table[0] + std::max(0.0, -coupling);
            magnitude_ +=
                std::abs(table[0]) + std::abs(table[1]) + std::abs(table[2]) + std::abs(table[3]);
        }
        for (const double field : fields_) {
            ceiling_ += std::max(0.0, field);
        }
    }

    /// The node that a scope's coupling ties to `node`.
    int partner(int scope, int node) const {
        const auto pair = coordinates_->scope(scope);
        return 2 * (pair[0] + pair[1] - node / 2) + ((node & 1) ^ (couplings_[scope] < 0 ? 1 : 0));
    }

    /// The flow cannot be interrupted, so a large network is built and saturated a piece at a time.
    std::optional<double> pushFlow(const RunControl& control) {
        network_.reset();
        if (fields_.empty()) {
            return 0;
        }
        network_.add_node(2 * coordinates_->variableCount());
        for (int variable = 0; variable < coordinates_->variableCount(); ++variable) {
            const double forOne = std::max(0.0, fields_[variable]);
            const double forZero = std::max(0.0, -fields_[variable]);
            network_.add_tweights(2 * variable, forOne, forZero);
            network_.add_tweights(2 * variable + 1, forZero, forOne);
        }
        constexpr int piece = 50'000;
        for (int start = 0;; start += piece) {
            const int end = std::min(start + piece, coordinates_->scopeCount());
            for (int scope = start; scope < end; ++scope) {
                const int first = 2 * coordinates_->scope(scope)[0];
                const double capacity = std::abs(couplings_[scope]);
                for (const int node : {first, first + 1}) {
                    network_.add_edge(node, partner(scope, node), capacity, capacity);
                    if (start > 0) {
                        network_.mark_node(node);
                        network_.mark_node(partner(scope, node));
                    }
                }
            }
            const double flow = network_.maxflow(start > 0);
            if (end == coordinates_->scopeCount()) {
                return flow;
            }
            if (control.shouldStop()) {
                return std::nullopt;
            }
        }
    }

    void readCut() {
        values_.resize(fields_.size());
        bool anyHalf = false;
        for (int variable = 0; variable < coordinates_->variableCount(); ++variable) {
            const bool one = network_.what_segment(2 * variable, Network::SINK) == Network::SOURCE;
            const bool zero =
                network_.what_segment(2 * variable + 1, Network::SINK) == Network::SOURCE;
            values_[variable] =
                static_cast<char>(half + static_cast<int>(one) - static_cast<int>(zero));
            anyHalf = anyHalf || one == zero;
        }
        if (anyHalf) {
            settleTies();
        }
    }

    /// Whether flow could still go from `node` along a scope, in the flow or in its mirror image.
    bool hasRoom(int scope, int node) {
        Network::arc_id arcs = network_.get_first_arc() + 4 * scope;
        const bool fromFirst = node / 2 == coordinates_->scope(scope)[0];
        const int edge = (fromFirst ? node : partner(scope, node)) & 1;
        const int back = fromFirst ? 0 : 1;
        const double room = network_.get_rcap(arcs + 2 * edge + back) +
                            network_.get_rcap(arcs + 2 * (1 - edge) + (1 - back));
        return room > 1e-13 * std::abs(couplings_[scope]);
    }

    /// A half is forced only if each of its two nodes implies the other. The rest are ties, decided
    /// as in 2-SAT by the order of the strongly connected components (Tarjan's algorithm).
    void settleTies() {
        const int nodes = 2 * coordinates_->variableCount();
        order_.assign(nodes, 0);
        component_.assign(nodes, 0);
        int visited = 0;
        int components = 0;
        const auto enter = [&](int node) {
            order_[node] = ++visited;
            unplaced_.push_back(node);
            path_.push_back({node, 0, visited});
        };
        for (int start = 0; start < nodes; ++start) {
            // Starting from "v is 0" makes state 0 win a plain tie.
            if (values_[start / 2] == half && order_[start ^ 1] == 0) {
                enter(start ^ 1);
            }
            while (!path_.empty()) {
                Visit& top = path_.back();
                const auto scopes = coordinates_->scopesOf(top.node / 2);
                if (top.next < std::ssize(scopes)) {
                    const int scope = scopes[top.next++];
                    const int other = partner(scope, top.node);
                    if (values_[other / 2] != half || component_[other] != 0 ||
                        !hasRoom(scope, top.node)) {
                        continue;
                    }
                    if (order_[other] == 0) {
                        enter(other);
                    } else {
                        top.lowest = std::min(top.lowest, order_[other]);
                    }
                    continue;
                }
                const Visit done = top;
                path_.pop_back();
                if (done.lowest < order_[done.node]) {
                    path_.back().lowest = std::min(path_.back().lowest, done.lowest);
                    continue;
                }
                for (++components; component_[done.node] == 0; unplaced_.pop_back()) {
                    component_[unplaced_.back()] = components;
                }
            }
        }
        for (int variable = 0; variable < coordinates_->variableCount(); ++variable) {
            if (component_[2 * variable] != component_[2 * variable + 1]) {
                values_[variable] = component_[2 * variable] < component_[2 * variable + 1] ? 2 : 0;
            }
        }
    }

    void fillMarginals(Marginals& marginals) const {
        marginals.assign(coordinates_->size(), 0);
        for (int variable = 0; variable < coordinates_->variableCount(); ++variable) {
            const int offset = coordinates_->variableOffset(variable);
            marginals[offset] += 1 - 0.5 * values_[variable];
            marginals[offset + coordinates_->states(variable) - 1] += 0.5 * values_[variable];
        }
        for (int scope = 0; scope < coordinates_->scopeCount(); ++scope) {
            const int first = values_[coordinates_->scope(scope)[0]];
            const int second = values_[coordinates_->scope(scope)[1]];
            const int both =
                couplings_[scope] >= 0 ? std::min(first, second) : std::max(0, first + second - 2);
            const auto entries = entriesOf(scope);
            marginals[entries[0]] += 0.5 * (2 - first - second + both);
            marginals[entries[1]] += 0.5 * (second - both);
            marginals[entries[2]] += 0.5 * (first - both);
            marginals[entries[3]] += 0.5 * both;
        }
    }

    struct Visit {
        int node;
        int next;
        int lowest;
    };

    std::shared_ptr<const Coordinates> coordinates_;
    Network network_;
    std::unique_ptr<RelaxedSolver> fallback_;
    std::vector<double> fields_; ///< By variable: what state 1 gains over state 0.
    std::vector<double> couplings_;
    double ceiling_ = 0;
    double magnitude_ = 0;
    std::vector<char> values_;
    std::vector<int> order_;
    std::vector<int> component_;
    std::vector<int> unplaced_;
    std::vector<Visit> path_;
};

} // namespace

RelaxedSolverEntry roofDualitySolver() {
    return {"max-flow", "roof duality, for untightened models of binary variables and pairs", false,
            [](const Coordinates& coordinates, std::span<const Cluster> clusters) {
                return clusters.empty() && coordinates.isBinary() && coordinates.isPairwise();
            },
            [](const std::shared_ptr<const Coordinates>& coordinates,
               std::span<const Cluster>) -> std::unique_ptr<RelaxedSolver> {
                return std::make_unique<RoofDualitySolver>(coordinates);
            }};
}

} // namespace tightrope
