// Roof duality on a sparse graph, by the max-flow algorithm of Boykov and Kolmogorov (2004).
#include <tightrope/inference/relaxed/roof_network.h>

#include <maxflow.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <unordered_map>

namespace tightrope {
namespace {

constexpr char oneHalf = 1;
constexpr std::size_t edgesAtOnce = 50'000;
/// A variable with more edges than this is a hub, and shares them out in groups of this size.
constexpr int edgesPerNode = 256;

class SparseNetwork final : public RoofNetwork {
public:
    explicit SparseNetwork(const Coordinates& coordinates);

    std::optional<double> solve(SpinModel& model, std::vector<double>* flows,
                                const RunControl& control) override;
    std::span<const char> halves() const override { return halves_; }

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
    void splitHubs();
    int takeEnd(int variable);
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
    /// By hub: edgesPerNode times the place of the copy that takes its next edge, plus the edges
    /// which that copy has.
    std::unordered_map<int, std::int64_t> hubEnds_;
    int hubEdges_ = 0; ///< Those that tie hubs to their copies. They come first in the network.

    std::vector<int> order_;
    std::vector<int> component_;
    std::vector<int> unplaced_;
    std::vector<Visit> path_;
    int visited_ = 0;
    int components_ = 0;
};

SparseNetwork::SparseNetwork(const Coordinates& coordinates)
    : coordinates_(coordinates),
      network_(2 * coordinates.variableCount(), 2 * coordinates.scopeCount(),
               [](const char*) { throw std::bad_alloc(); }) {}

/// The node that a scope's coupling ties to `node`.
int SparseNetwork::partner(int scope, int node) const {
    const auto pair = coordinates_.scope(scope);
    return 2 * (pair[0] + pair[1] - node / 2) + ((node & 1) ^ (couplings_[scope] < 0 ? 1 : 0));
}

std::optional<double> SparseNetwork::solve(SpinModel& model, std::vector<double>* flows,
                                           const RunControl& control) {
    couplings_ = model.couplings;
    // On a large model, each stage takes long enough to be worth a look.
    const auto isStopped = [&] { return couplings_.size() > edgesAtOnce && control.shouldStop(); };
    if (isStopped()) {
        return std::nullopt;
    }
    fixDominated(model);
    if (isStopped()) {
        return std::nullopt;
    }
    const bool isWarm = flows != nullptr && flows->size() == couplings_.size();
    isWarm ? flows_.assign(flows->begin(), flows->end()) : flows_.assign(couplings_.size(), 0);
    if (isWarm) {
        applyFlows(model);
    }
    const std::optional<double> optimum = saturate(model, control);
    if (!optimum || isStopped()) {
        return std::nullopt;
    }
    bool anyHalf = false;
    for (int place = 0; place < std::ssize(open_); ++place) {
        const bool one = network_.what_segment(2 * place, Network::SINK) == Network::SOURCE;
        const bool zero = network_.what_segment(2 * place + 1, Network::SINK) == Network::SOURCE;
        halves_[open_[place]] =
            static_cast<char>(oneHalf + static_cast<int>(one) - static_cast<int>(zero));
        anyHalf = anyHalf || one == zero;
    }
    if (anyHalf || flows != nullptr) {
        readFlows();
    }
    if (flows != nullptr) {
        *flows = flows_;
    }
    return !anyHalf || settleTies(control) ? optimum : std::nullopt;
}

/// A field that outweighs all of a variable's couplings decides it, and then adds to its
/// neighbours' fields. On trained models that often leaves the network little to do.
void SparseNetwork::fixDominated(SpinModel& model) {
    const int count = coordinates_.variableCount();
    halves_.assign(count, oneHalf);
    pull_.assign(count, 0);
    for (int scope = 0; scope < coordinates_.scopeCount(); ++scope) {
        for (const int variable : coordinates_.scope(scope)) {
            pull_[variable] += std::abs(couplings_[scope]);
        }
    }
    for (int start = 0; start < count; ++start) {
        for (waiting_.assign(1, start); !waiting_.empty();) {
            const int variable = waiting_.back();
            waiting_.pop_back();
            if (halves_[variable] != oneHalf ||
                std::abs(model.fields[variable]) <= pull_[variable]) {
                continue;
            }
            const int state = model.fields[variable] > 0 ? 1 : 0;
            halves_[variable] = static_cast<char>(2 * state);
            model.constant += state * model.fields[variable];
            for (const int scope : coordinates_.scopesOf(variable)) {
                const int favoured = partner(scope, 2 * variable + 1 - state);
                if (const int other = favoured / 2; halves_[other] == oneHalf) {
                    const double size = std::abs(couplings_[scope]);
                    const bool favoursOne = favoured % 2 == 0;
                    model.fields[other] += favoursOne ? size : -size;
                    model.constant -= favoursOne ? size : 0;
                    pull_[other] -= size;
                    if (other < start && std::abs(model.fields[other]) > pull_[other]) {
                        waiting_.push_back(other);
                    }
                }
            }
        }
    }
    open_.clear();
    edges_.clear();
    placeOf_.resize(count);
    for (int variable = 0; variable < count; ++variable) {
        if (halves_[variable] == oneHalf) {
            placeOf_[variable] = static_cast<int>(open_.size());
            open_.push_back(variable);
        }
    }
    for (int scope = 0; scope < coordinates_.scopeCount() && !open_.empty(); ++scope) {
        const auto pair = coordinates_.scope(scope);
        if (halves_[pair[0]] == oneHalf && halves_[pair[1]] == oneHalf && couplings_[scope] != 0) {
            edges_.push_back(scope);
        }
    }
}

/// A scope's flow runs from its first variable's "is 1" node to that node's partner.
void SparseNetwork::applyFlows(SpinModel& model) {
    for (const int scope : edges_) {
        const double size = std::abs(couplings_[scope]);
        const double flow = flows_[scope] = std::clamp(flows_[scope], -size, size);
        const auto pair = coordinates_.scope(scope);
        model.fields[pair[0]] -= flow;
        model.fields[pair[1]] += couplings_[scope] < 0 ? -flow : flow;
        model.constant += couplings_[scope] < 0 ? flow : 0;
    }
}

/// The flow algorithm scans all of a node's edges whenever one of them fills, which around a hub
/// takes quadratic time. So a hub's edges go to copies of it, tied to it by edges that never fill.
void SparseNetwork::splitHubs() {
    hubEnds_.clear();
    hubEdges_ = 0;
    for (const int variable : open_) {
        const auto degree = static_cast<int>(coordinates_.scopesOf(variable).size());
        if (degree <= edgesPerNode) {
            continue;
        }
        const int nodes = 2 * (degree / edgesPerNode + 1);
        const int first = network_.add_node(nodes);
        hubEnds_[variable] = std::int64_t{edgesPerNode} * (first / 2);
        const double room = 4 * pull_[variable];
        for (int node = 0; node < nodes; ++node) {
            network_.add_edge(2 * placeOf_[variable] + node % 2, first + node, room, room);
        }
        hubEdges_ += nodes;
    }
}

/// The "is 1" node in the network that takes a variable's next edge.
int SparseNetwork::takeEnd(int variable) {
    if (coordinates_.scopesOf(variable).size() <= edgesPerNode) {
        return 2 * placeOf_[variable];
    }
    return 2 * static_cast<int>(hubEnds_[variable]++ / edgesPerNode);
}

/// The flow cannot be interrupted, so a large network is built and saturated a piece at a time.
std::optional<double> SparseNetwork::saturate(const SpinModel& model, const RunControl& control) {
    network_.reset();
    double ceiling = model.constant;
    for (const int variable : open_) {
        const int node = network_.add_node(2);
        const double forOne = std::max(0.0, model.fields[variable]);
        const double forZero = std::max(0.0, -model.fields[variable]);
        // Warm flows cancel most fields but for rounding, which is not worth routing.
        if (forOne + forZero > 1e-14 * pull_[variable]) {
            network_.add_tweights(node, forOne, forZero);
            network_.add_tweights(node + 1, forZero, forOne);
        }
        ceiling += forOne;
    }
    splitHubs();
    for (std::size_t start = 0;; start += edgesAtOnce) {
        if (edges_.size() > edgesAtOnce && control.shouldStop()) {
            return std::nullopt;
        }
        for (const int scope :
             std::span(edges_).subspan(start, std::min(edgesAtOnce, edges_.size() - start))) {
            const double size = std::abs(couplings_[scope]);
            const int first = takeEnd(coordinates_.scope(scope)[0]);
            const int second = takeEnd(coordinates_.scope(scope)[1]);
            for (const int mirrored : {0, 1}) {
                const int from = first + mirrored;
                const int to = second + (couplings_[scope] < 0 ? 1 - mirrored : mirrored);
                const double flow = mirrored == 0 ? flows_[scope] : -flows_[scope];
                network_.add_edge(from, to, size - flow, size + flow);
                if (start > 0) {
                    network_.mark_node(from);
                    network_.mark_node(to);
                }
            }
        }
        const double flow = open_.empty() ? 0 : network_.maxflow(start > 0);
        if (start + edgesAtOnce >= edges_.size()) {
            return ceiling - flow / 2;
        }
    }
}

/// The mean of the flow and its mirror image, which is as great and treats both nodes alike.
void SparseNetwork::readFlows() {
    Network::arc_id arcs = network_.get_first_arc() + 2 * hubEdges_;
    for (const int scope : edges_) {
        flows_[scope] = std::abs(couplings_[scope]) -
                        (network_.get_rcap(arcs) + network_.get_rcap(arcs + 3)) / 2;
        arcs += 4;
    }
}

/// Whether more flow could leave `node` along a scope.
bool SparseNetwork::hasRoom(int scope, int node) const {
    const bool fromFirst = node / 2 == coordinates_.scope(scope)[0];
    const bool mirrored = (fromFirst ? node : partner(scope, node)) % 2 == 1;
    const double size = std::abs(couplings_[scope]);
    return size - (fromFirst != mirrored ? flows_[scope] : -flows_[scope]) > 1e-13 * size;
}

/// A half is forced only if each of its two nodes implies the other. The rest are ties, decided as
/// in 2-SAT by the order of the strongly connected components (Tarjan's algorithm).
bool SparseNetwork::settleTies(const RunControl& control) {
    order_.assign(2 * halves_.size(), 0);
    component_.assign(order_.size(), 0);
    unplaced_.clear();
    path_.clear();
    visited_ = components_ = 0;
    std::int64_t steps = 0;
    for (int start = 0; start < std::ssize(order_); ++start) {
        // Starting from "v is 0" makes state 0 win a plain tie.
        if (halves_[start / 2] == oneHalf && order_[start ^ 1] == 0) {
            enter(start ^ 1);
        }
        while (!path_.empty()) {
            if (++steps % 100'000 == 0 && control.shouldStop()) {
                return false;
            }
            advance();
        }
    }
    for (const int variable : open_) {
        if (component_[2 * variable] != component_[2 * variable + 1]) {
            halves_[variable] = component_[2 * variable] < component_[2 * variable + 1] ? 2 : 0;
        }
    }
    return true;
}

void SparseNetwork::enter(int node) {
    order_[node] = ++visited_;
    unplaced_.push_back(node);
    path_.push_back({node, 0, visited_});
}

/// Goes one node deeper, or else finishes the deepest.
void SparseNetwork::advance() {
    Visit& top = path_.back();
    for (const auto scopes = coordinates_.scopesOf(top.node / 2); top.next < std::ssize(scopes);) {
        const int scope = scopes[top.next++];
        const int other = partner(scope, top.node);
        if (halves_[other / 2] != oneHalf || component_[other] != 0 || !hasRoom(scope, top.node)) {
            continue;
        }
        if (order_[other] == 0) {
            enter(other);
            return;
        }
        top.lowest = std::min(top.lowest, order_[other]);
    }
    const Visit done = top;
    path_.pop_back();
    if (done.lowest < order_[done.node]) {
        path_.back().lowest = std::min(path_.back().lowest, done.lowest);
        return;
    }
    for (++components_; component_[done.node] == 0; unplaced_.pop_back()) {
        component_[unplaced_.back()] = components_;
    }
}

} // namespace

std::unique_ptr<RoofNetwork> makeSparseNetwork(const Coordinates& coordinates) {
    return std::make_unique<SparseNetwork>(coordinates);
}

} // namespace tightrope
