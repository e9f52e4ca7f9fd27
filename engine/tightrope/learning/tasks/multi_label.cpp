#include <tightrope/learning/tasks/task.h>

#include <tightrope/structured/graph_models.h>

#include <cmath>

namespace tightrope {
namespace {

/// A table whose labels are each on or off.
class MultiLabelTask final : public TableTask {
public:
    MultiLabelTask() : TableTask({.name = "multi-label", .hasOnOrOffLabels = true}) {}

    std::vector<Structure> structuresFor(const Dataset& data) const override {
        // The time of a pass grows with the square of the labels that are fully joined.
        constexpr int mostJoinedByDefault = 300;
        if (data.labelCount() > mostJoinedByDefault) {
            return {Structure::Tree, Structure::Full, Structure::None};
        }
        return {Structure::Full, Structure::Tree, Structure::None};
    }

    std::string_view defaultTrainer(const Settings& settings, const Dataset& data) const override {
        // With fewer labels both are quick, and bcfw also takes the other kinds of inference.
        constexpr int fewestForProximal = 20;
        const bool suitsProximal = settings.structure == Structure::Full &&
                                   settings.inference == Inference::Relaxed &&
                                   settings.start.isDefault();
        return suitsProximal && data.labelCount() >= fewestForProximal
                   ? "proximal"
                   : TableTask::defaultTrainer(settings, data);
    }

    void checkData(const FeatureMap& /*map*/, const Dataset& data) const override {
        if (!data.labelValues.empty()) {
            throw Error(data.name, 0,
                        "its labels have named values, and the model's are on or off");
        }
    }

    bool balance(const FeatureMap& map, std::span<double> weights) const override {
        const int width = map.nodes.size() + 1;
        for (double& weight : weights.first(map.labelNames.size() * width)) {
            weight /= std::sqrt(width);
        }
        return map.structure == Structure::Full;
    }

    InputWeights inputWeights(const FeatureMap& map) const override {
        return {static_cast<int>(map.labelNames.size())};
    }

    LabelScheme labelScheme(const FeatureMap& map, const Dataset& /*data*/) const override {
        LabelScheme scheme{.labels = map.labelNames, .classes = {"off", "on"}};
        for (int label = 0; label < std::ssize(map.labelNames); ++label) {
            scheme.variables.push_back({map.labelNames[label], {{"off", -1, 0}, {"on", label, 1}}});
        }
        return scheme;
    }

private:
    std::shared_ptr<const GraphSet> makeGraphs(const FeatureMap& map, const Dataset& data,
                                               const StopCheck& checkStop) const override {
        return makeMultiLabelSet(map, data, checkStop);
    }

    std::vector<int> labelTree(const Dataset& train, const StopCheck& checkStop) const override {
        return chowLiuTree(train, checkStop);
    }
};

} // namespace

const Task* multiLabelTask() {
    static const MultiLabelTask task;
    return &task;
}

} // namespace tightrope
