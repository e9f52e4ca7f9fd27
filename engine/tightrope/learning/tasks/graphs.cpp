#include <tightrope/learning/tasks/node_labelling.h>

#include <tightrope/structured/graph_models.h>
#include <tightrope/structured/recipe.h>

namespace tightrope {
namespace {

/// Graphs with features on their nodes and edges.
class GraphsTask final : public NodeLabellingTask {
public:
    GraphsTask() : NodeLabellingTask({.name = "graphs"}) {}

    std::vector<Structure> structuresFor(const Dataset& /*data*/) const override {
        return {Structure::Graph, Structure::None};
    }

    void fit(FeatureMap& map, const Dataset& train, Scaling scaling,
             const StopCheck& /*checkStop*/) const override {
        map.nodes = fitColumns(train.features, train, &Example::nodes, scaling);
        if (map.structure == Structure::Graph) {
            map.edges = fitColumns(train.edgeFeatures, train, &Example::edgeFeatures, scaling);
        }
    }

private:
    std::shared_ptr<const GraphSet> makeGraphs(const FeatureMap& map, const Dataset& data,
                                               const StopCheck& checkStop) const override {
        return makeNodeEdgeSet(map, data, checkStop);
    }
};

/// Generated graphs in which a few weights serve all factors: the planted clique, and labellings
/// drawn from the user's model. With so few weights, the bounds on the training set say something.
class TiedGraphsTask final : public NodeLabellingTask {
public:
    TiedGraphsTask() : NodeLabellingTask({.name = "tied-graphs", .scalesFeatures = false}) {}

    std::vector<Structure> structuresFor(const Dataset& data) const override {
        if (!data.isGenerated() || !data.recipe->tiesWeights) {
            return {};
        }
        return {Structure::Graph, Structure::None};
    }

    double defaultLambda(const Settings& /*settings*/,
                         const TrainingSample& /*sample*/) const override {
        return 0.01;
    }

    void checkData(const FeatureMap& /*map*/, const Dataset& data) const override {
        if (structuresFor(data).empty()) {
            throw Error(data.name, 0,
                        "the model was trained on generated data, and takes only that");
        }
    }

    /// The labels share their weights.
    InputWeights inputWeights(const FeatureMap& /*map*/) const override { return {}; }

    /// A drawn graph's labels are numbers, but its variables and states keep their names.
    LabelScheme labelScheme(const FeatureMap& map, const Dataset& data) const override {
        LabelScheme scheme = NodeLabellingTask::labelScheme(map, data);
        if (const auto& graph = data.recipe->graph) {
            scheme.variables.assign(graph->variableCount(), {});
            for (int index = 0; index < graph->variableCount(); ++index) {
                scheme.variables[index].name = graph->variableName(index);
                for (int state = 0; state < graph->states(index); ++state) {
                    scheme.variables[index].states.push_back(
                        {graph->stateName(index, state), state, state});
                }
            }
        }
        return scheme;
    }

private:
    std::shared_ptr<const GraphSet> makeGraphs(const FeatureMap& map, const Dataset& data,
                                               const StopCheck& /*checkStop*/) const override {
        return makeTiedSet(map, data);
    }

    FeatureFacts featureFacts(const FeatureMap& /*map*/, const MappedData& train) const override {
        return {.knownBound = train.graphs().featureBound(0), .namedBySample = false};
    }
};

} // namespace

const Task* graphsTask() {
    static const GraphsTask task;
    return &task;
}

const Task* tiedGraphsTask() {
    static const TiedGraphsTask task;
    return &task;
}

} // namespace tightrope
