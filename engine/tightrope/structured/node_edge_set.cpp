#include <tightrope/structured/graph_models.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <Eigen/Core>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace tightrope {
namespace {

/// Node weights run feature by feature, a label each; then edge weights, a pair of labels each. A
/// chain has one table of those, and a skip-chain a second for its repeated words.
class NodeEdgeSet final : public VisitedGraphSet<NodeEdgeSet> {
public:
    NodeEdgeSet(const FeatureMap& map, const Dataset& data, const StopCheck& checkStop)
        : names_(map.labelNames), nodeColumns_(map.nodes), edgeColumns_(map.edges),
          states_(static_cast<int>(names_.size())), skips_(map.structure == Structure::SkipChain),
          chain_(map.structure == Structure::Chain || skips_) {
        // Beside the columns there is a bias, and in a chain one input for each of its ends.
        const std::int64_t nodeWeights =
            (nodeColumns_.size() + (chain_ ? 3 : 1)) * std::ssize(names_);
        const std::int64_t edgeWeights =
            (edgeColumns_.size() + (skips_ ? 2 : 1)) * std::ssize(names_) * states_;
        setDimension(nodeWeights + (map.structure == Structure::None ? 0 : edgeWeights));
        edgeBase_ = static_cast<int>(nodeWeights);
        if (map.spans != SpanScheme::None) {
            setRules(map.spans);
        }
        const RowMapper nodeMapper(nodeColumns_, data.features, data);
        const RowMapper edgeMapper(edgeColumns_, data.edgeFeatures, data);
        const std::vector<int> stateOf = matchLabels(data.labelNames, names_);
        std::map<std::vector<int>, std::shared_ptr<const Coordinates>> shapes;
        std::set<int> unseen;
        for (const Example& example : data.examples) {
            checkStop();
            addNodes(example, nodeMapper);
            std::vector<int> pairs = addEdges(example, map.structure, edgeMapper);
            const double entries = (example.nodeCount() + 0.5 * pairs.size() * states_) * states_;
            if (entries > limits::tableEntries) {
                throw Error(
                    data.name, example.line,
                    fmt::format(
                        "with {} labels this example has {:.0f} table entries, and the limit is {}",
                        states_, entries, limits::tableEntries));
            }
            Assignment labels = example.labels;
            for (int& label : labels) {
                if (label >= 0 && stateOf[label] == unseenLabel) {
                    unseen.insert(label);
                }
                label = label < 0 ? label : stateOf[label];
            }
            illegal_.push_back(rules_ ? rules_->illegalItems(example, labels) : std::vector<int>());
            pairs.push_back(example.nodeCount());
            auto& shape = shapes[pairs];
            pairs.pop_back();
            shape = shape ? shape
                          : pairwiseShape(std::vector<int>(example.nodeCount(), states_),
                                          std::move(pairs));
            addExample(shape, std::move(labels));
        }
        setUnseenLabelCount(static_cast<int>(unseen.size()));
    }

    template <class Use>
    void visit(int example, int coordinate, Use use) const {
        const int nodeEntries = nodes_[example].size() * states_;
        if (coordinate < nodeEntries) {
            const int state = coordinate % states_;
            for (const auto [column, value] : nodes_[example][coordinate / states_]) {
                use(column * states_ + state, value);
            }
            return;
        }
        const int table = states_ * states_;
        const int entry = (coordinate - nodeEntries) % table;
        for (const auto [key, value] : scopes_[example][(coordinate - nodeEntries) / table]) {
            const int pair = key % 2 == 0 ? entry : entry % states_ * states_ + entry / states_;
            use(edgeBase_ + key / 2 * table + pair, value);
        }
    }

    std::span<const int> illegalLabels(int example) const override { return illegal_[example]; }

    /// Without edges, rules still tie each tag to the next.
    bool isChain() const override { return !skips_ && (chain_ || rules_); }
    bool isChainAt(int example) const override {
        const auto isSkip = [](const Feature& input) { return input.column == skipKey; };
        return skips_ ? std::ranges::none_of(scopes_[example].all(), isSkip) : isChain();
    }

    void fillChain(int example, Weights weights, ChainScores& chain) const override {
        startChain(example, chain);
        fillNodeScores(example, weights, chain.items.data());
        if (chain_) {
            chain.transitions = weights.subspan(edgeBase_, states_ * states_);
        }
        if (chain_ && rules_) {
            auto table = std::make_shared<std::vector<double>>(*transitionRules_);
            std::ranges::transform(*table, chain.transitions, table->begin(), std::plus());
            chain.transitions = *table;
            chain.ownTable = std::move(table);
        }
    }

    bool fillRules(int example, ChainScores& chain) const override {
        if (rules_) {
            startChain(example, chain);
            forbidAtBoundaries(example, chain.items.data());
        }
        return rules_.has_value();
    }

    void fillScores(int example, Weights weights, std::span<double> scores) const override {
        using Table = Eigen::Map<Eigen::MatrixXd>;
        fillNodeScores(example, weights, scores.data());
        double* next = scores.data() + nodes_[example].size() * states_;
        const int table = states_ * states_;
        for (int scope = 0; scope < scopes_[example].size(); ++scope, next += table) {
            Table sum(next, states_, states_);
            sum.setZero();
            if (const auto pair = coordinates(example)->scope(scope);
                rules_ && pair[1] == pair[0] + 1 && linked_[example][pair[0]]) {
                std::ranges::copy(*transitionRules_, next);
            }
            for (const auto [key, value] : scopes_[example][scope]) {
                const Eigen::Map<const Eigen::MatrixXd> block(&weights[edgeBase_ + key / 2 * table],
                                                              states_, states_);
                if (key % 2 == 0) {
                    sum += value * block;
                } else {
                    sum += value * block.transpose();
                }
            }
        }
    }

    double featureBound(int example) const override {
        double nodeLength = 0;
        for (int node = 0; node < nodes_[example].size(); ++node) {
            nodeLength += std::sqrt(squaredNorm(nodes_[example][node]));
        }
        double edgeLength = 0;
        for (int scope = 0; scope < scopes_[example].size(); ++scope) {
            std::array<double, 2> squares{}; // The two directions may land on the same weights.
            for (const auto [key, value] : scopes_[example][scope]) {
                squares[key % 2] += value * value;
            }
            edgeLength += std::sqrt(squares[0]) + std::sqrt(squares[1]);
        }
        return std::hypot(nodeLength, edgeLength);
    }

    std::string weightName(int index) const override {
        if (index < edgeBase_) {
            const int beyond = index / states_ - nodeColumns_.size();
            return fmt::format("{}: {}", names_[index % states_],
                               beyond == 1   ? "first item"
                               : beyond == 2 ? "last item"
                                             : nodeColumns_.name(index / states_));
        }
        const int within = index - edgeBase_;
        const int table = within / states_ / states_;
        return fmt::format("{} to {}: {}", names_[within / states_ % states_],
                           names_[within % states_],
                           skips_ && table == 1 ? "repeated word" : edgeColumns_.name(table));
    }

private:
    static constexpr int skipKey = 2;

    void setRules(SpanScheme scheme) {
        rules_.emplace(names_, scheme);
        std::vector<double> table;
        for (int earlier = 0; earlier < states_; ++earlier) {
            for (int later = 0; later < states_; ++later) {
                table.push_back(rules_->allows(earlier, later) ? 0 : forbidden);
            }
        }
        transitionRules_ = std::make_shared<const std::vector<double>>(std::move(table));
    }

    /// With scores of 0, and the rules, if there are any, for its transitions.
    void startChain(int example, ChainScores& chain) const {
        chain.states = states_;
        chain.items.assign(nodes_[example].size() * states_, 0);
        chain.linked = linked_[example];
        chain.ownTable = transitionRules_;
        chain.transitions = rules_ ? Weights(*transitionRules_) : Weights();
    }

    void forbidAtBoundaries(int example, double* scores) const {
        const std::vector<bool>& linked = linked_[example];
        for (int item = 0; item <= std::ssize(linked); ++item, scores += states_) {
            const bool first = item == 0 || !linked[item - 1];
            const bool last = item == std::ssize(linked) || !linked[item];
            for (int tag = 0; tag < states_ && (first || last); ++tag) {
                if ((first && !rules_->allows(TagRules::boundary, tag)) ||
                    (last && !rules_->allows(tag, TagRules::boundary))) {
                    scores[tag] = forbidden;
                }
            }
        }
    }

    void fillNodeScores(int example, Weights weights, double* scores) const {
        double* next = scores;
        for (int node = 0; node < nodes_[example].size(); ++node, next += states_) {
            Eigen::Map<Eigen::VectorXd> sum(next, states_);
            sum.setZero();
            for (const auto [column, value] : nodes_[example][node]) {
                sum +=
                    value * Eigen::Map<const Eigen::VectorXd>(&weights[column * states_], states_);
            }
        }
        if (rules_) {
            forbidAtBoundaries(example, scores);
        }
    }

    void addNodes(const Example& example, const RowMapper& mapper) {
        FeatureRows& rows = nodes_.emplace_back();
        std::vector<Feature> inputs;
        for (int node = 0; node < example.nodeCount(); ++node) {
            mapper.apply(node < example.nodes.size() ? example.nodes[node] : std::span<Feature>(),
                         inputs);
            if (chain_ && example.startsSentence(node)) {
                inputs.push_back({nodeColumns_.size() + 1, 1});
            }
            if (chain_ && example.endsSentence(node)) {
                inputs.push_back({nodeColumns_.size() + 2, 1});
            }
            rows.addRow(inputs);
        }
    }

    /// Returns the scopes' variables. Edges between the same two nodes share a scope.
    std::vector<int> addEdges(const Example& example, Structure structure,
                              const RowMapper& mapper) {
        std::map<std::pair<int, int>, std::vector<Feature>> merged;
        std::vector<bool>& linked = linked_.emplace_back();
        for (int node = 1; (chain_ || rules_) && node < example.nodeCount(); ++node) {
            linked.push_back(!example.startsSentence(node));
            if (linked.back()) {
                merged[{node - 1, node}].assign(chain_ ? 1 : 0, {0, 1});
            }
        }
        for (int edge = 0; skips_ && edge < std::ssize(example.edges); ++edge) {
            merged[std::minmax(example.edges[edge].from, example.edges[edge].to)].push_back(
                {skipKey, 1});
        }
        std::vector<Feature> inputs;
        for (int edge = 0; structure == Structure::Graph && edge < std::ssize(example.edges);
             ++edge) {
            const auto [from, to] = example.edges[edge];
            const bool described = edge < example.edgeFeatures.size();
            mapper.apply(described ? example.edgeFeatures[edge] : std::span<Feature>(), inputs);
            std::vector<Feature>& row = merged[{std::min(from, to), std::max(from, to)}];
            for (const auto [column, value] : inputs) {
                row.push_back({2 * column + (from > to ? 1 : 0), value});
            }
        }
        FeatureRows& rows = scopes_.emplace_back();
        std::vector<int> pairs;
        for (const auto& [pair, row] : merged) {
            pairs.insert(pairs.end(), {pair.first, pair.second});
            rows.addRow(row);
        }
        return pairs;
    }

    std::vector<std::string> names_;
    ColumnMap nodeColumns_;
    ColumnMap edgeColumns_;
    int states_;
    bool skips_;
    bool chain_; ///< Whether neighbouring items have weights.
    std::optional<TagRules> rules_;
    std::shared_ptr<const std::vector<double>> transitionRules_; ///< Each 0 or `forbidden`.
    std::vector<std::vector<bool>> linked_;                      ///< As in ChainScores.
    std::vector<std::vector<int>> illegal_;
    int edgeBase_ = 0;
    std::vector<FeatureRows> nodes_;
    /// A column here is twice the input, plus 1 if the edge runs from the later node.
    std::vector<FeatureRows> scopes_;
};

} // namespace

std::shared_ptr<const GraphSet> makeNodeEdgeSet(const FeatureMap& map, const Dataset& data,
                                                const StopCheck& checkStop) {
    return std::make_shared<NodeEdgeSet>(map, data, checkStop);
}

} // namespace tightrope
