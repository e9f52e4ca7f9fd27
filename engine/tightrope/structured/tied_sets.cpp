#include <tightrope/structured/graph_models.h>

#include <tightrope/model/problem.h>
#include <tightrope/model/score_range.h>
#include <tightrope/structured/recipe.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// Each feature is the mean of one column times the spin, or the product of spins. Every example
/// has the same edges, in increasing order.
class SpinSet final : public VisitedGraphSet<SpinSet> {
public:
    SpinSet(const FeatureMap& map, const Dataset& data)
        : names_(data.features.names), nodeColumns_(data.features.count),
          nodeCount_(data.examples.front().nodeCount()), bound_(*data.recipe->featureBound) {
        std::vector<std::vector<int>> scopes;
        if (map.structure != Structure::None) {
            for (const auto [from, to] : data.examples.front().edges) {
                scopes.push_back({from, to});
            }
            names_.insert(names_.end(), data.edgeFeatures.names.begin(),
                          data.edgeFeatures.names.end());
        }
        edgeShare_ = 1.0 / std::max<double>(1, std::ssize(scopes));
        setDimension(std::ssize(names_));
        const auto shape = std::make_shared<Coordinates>(std::vector<int>(nodeCount_, 2), scopes);
        for (const Example& example : data.examples) {
            nodes_.push_back(example.nodes);
            edges_.push_back(example.edgeFeatures);
            addExample(shape, example.labels);
        }
    }

    template <class Use>
    void visit(int example, int coordinate, Use use) const {
        if (coordinate < 2 * nodeCount_) {
            const double spin = (coordinate % 2 == 1 ? 1.0 : -1.0) / nodeCount_;
            for (const auto [column, value] : nodes_[example][coordinate / 2]) {
                use(column, spin * value);
            }
            return;
        }
        const int entry = coordinate - 2 * nodeCount_;
        const double product = entry % 4 == 0 || entry % 4 == 3 ? edgeShare_ : -edgeShare_;
        for (const auto [column, value] : edges_[example][entry / 4]) {
            use(nodeColumns_ + column, product * value);
        }
    }

    double featureBound(int /*example*/) const override { return bound_; }
    std::string weightName(int index) const override { return names_[index]; }

private:
    std::vector<std::string> names_;
    int nodeColumns_;
    int nodeCount_;
    double bound_;
    double edgeShare_ = 1;
    std::vector<FeatureRows> nodes_;
    std::vector<FeatureRows> edges_;
};

/// The midpoint and half the range of a table's finite scores.
std::pair<double, double> centreAndReach(std::span<const double> scores) {
    const auto [least, most] = allowedRange(scores);
    return most > least ? std::pair(least / 2 + most / 2, most / 2 - least / 2)
                        : std::pair(0.0, 0.0);
}

/// The groups that share a weight in a drawn graph: factors named alike but for a final number,
/// and otherwise those of one arity.
struct FactorGroups {
    std::vector<std::string> names;
    std::vector<int> groupOf; ///< For each factor; -1 if its finite scores are all equal.
};

FactorGroups groupFactors(const FactorGraph& graph) {
    FactorGroups groups;
    std::map<std::string, int> indices;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (centreAndReach(graph.scores(factor)).second == 0) {
            groups.groupOf.push_back(-1);
            continue;
        }
        std::string name = graph.hasFactorName(factor) ? graph.factorName(factor) : "";
        name.erase(name.find_last_not_of("0123456789 _-") + 1);
        if (name.empty()) {
            const std::size_t arity = graph.scope(factor).size();
            name = arity == 1   ? "unary factors"
                   : arity == 2 ? "pairwise factors"
                                : fmt::format("factors of {} variables", arity);
        }
        const auto [entry, added] = indices.try_emplace(name, static_cast<int>(indices.size()));
        if (added) {
            groups.names.push_back(name);
        }
        groups.groupOf.push_back(entry->second);
    }
    return groups;
}

/// Weight 0 scales the mean observation. Each other weight scales one group's drawn scores, which
/// are centred and divided by their total reach, so that every feature lies in [-1, 1].
class DrawnGraphSet final : public VisitedGraphSet<DrawnGraphSet> {
public:
    DrawnGraphSet(const FeatureMap& map, const Dataset& data) {
        const FactorGraph& graph = *data.recipe->graph;
        FactorGroups groups = groupFactors(graph);
        const Problem drawn = compile(graph, Sharing::Never);
        const auto shape =
            map.structure == Structure::None
                ? std::make_shared<const Coordinates>(drawn.coordinates->stateCounts(),
                                                      std::vector<std::vector<int>>{})
                : drawn.coordinates;
        addGroupFeatures(graph, groups, *drawn.coordinates);
        for (int coordinate = 0; coordinate < shape->size(); ++coordinate) {
            if (drawn.scores[coordinate] == forbidden) {
                ruledOut_.push_back(coordinate);
            }
        }
        names_ = std::move(groups.names);
        names_.insert(names_.begin(), "observations");
        setDimension(std::ssize(names_));
        for (const Example& example : data.examples) {
            std::vector<double>& observed = observations_.emplace_back(shape->variableEntries());
            for (int variable = 0; variable < shape->variableCount(); ++variable) {
                for (const auto [state, value] : example.nodes[variable]) {
                    observed[shape->variableOffset(variable) + state] =
                        value / shape->variableCount();
                }
            }
            addExample(shape, example.labels);
        }
    }

    template <class Use>
    void visit(int example, int coordinate, Use use) const {
        if (coordinate < std::ssize(observations_[example])) {
            use(0, observations_[example][coordinate]);
        }
        for (const auto [group, value] : groupFeatures_[coordinate]) {
            use(group + 1, value);
        }
    }

    void fillScores(int example, Weights weights, std::span<double> scores) const override {
        VisitedGraphSet::fillScores(example, weights, scores);
        for (const int coordinate : ruledOut_) {
            scores[coordinate] = forbidden;
        }
    }

    double featureBound(int /*example*/) const override { return std::sqrt(dimension()); }
    std::string weightName(int index) const override { return names_[index]; }

private:
    void addGroupFeatures(const FactorGraph& graph, const FactorGroups& groups,
                          const Coordinates& coordinates) {
        std::vector<double> reach(groups.names.size());
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            if (groups.groupOf[factor] >= 0) {
                reach[groups.groupOf[factor]] += centreAndReach(graph.scores(factor)).second;
            }
        }
        std::vector<std::vector<Feature>> rows(coordinates.size());
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            const int group = groups.groupOf[factor];
            const std::span<const double> scores = graph.scores(factor);
            const double centre = centreAndReach(scores).first;
            const std::vector<int> places = coordinatesOfFactor(graph, factor, coordinates);
            for (std::size_t entry = 0; group >= 0 && entry < places.size(); ++entry) {
                if (scores[entry] != forbidden) {
                    rows[places[entry]].push_back({group, (scores[entry] - centre) / reach[group]});
                }
            }
        }
        for (const std::vector<Feature>& row : rows) {
            groupFeatures_.addRow(row);
        }
    }

    std::vector<std::string> names_;
    FeatureRows groupFeatures_; ///< A row for each coordinate.
    std::vector<int> ruledOut_;
    std::vector<std::vector<double>> observations_;
};

} // namespace

std::shared_ptr<const GraphSet> makeTiedSet(const FeatureMap& map, const Dataset& data) {
    if (!data.recipe->graph) {
        return std::make_shared<SpinSet>(map, data);
    }
    return std::make_shared<DrawnGraphSet>(map, data);
}

} // namespace tightrope
