#pragma once

#include <tightrope/learning/tasks/task.h>

namespace tightrope {

/// A task that gives one of the dataset's labels to each item of a sequence or node of a graph.
class NodeLabellingTask : public GraphTask {
public:
    using GraphTask::GraphTask;

    /// An example's size is five times its number of nodes.
    double defaultLambda(const Settings& /*settings*/,
                         const TrainingSample& sample) const override {
        return sample.lambdaFor(
            sample.meanOf([](const Example& example) { return 5.0 * example.nodeCount(); }));
    }

    InputWeights inputWeights(const FeatureMap& map) const override {
        return {.labels = static_cast<int>(map.labelNames.size()), .byLabel = false};
    }

    LabelScheme labelScheme(const FeatureMap& map, const Dataset& /*data*/) const override {
        LabelScheme scheme{.labels = map.labelNames, .classes = map.labelNames};
        LabelScheme::Variable& everyNode = scheme.variables.emplace_back();
        for (int label = 0; label < std::ssize(map.labelNames); ++label) {
            everyNode.states.push_back({map.labelNames[label], label, label});
        }
        return scheme;
    }
};

} // namespace tightrope
