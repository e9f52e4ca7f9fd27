#include <tightrope/learning/tasks/task.h>

#include <tightrope/bounds/gibbs.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/structured/outputs/families.h>
#include <tightrope/structured/recipe.h>

namespace tightrope {
namespace {

/// The generated trees, DAGs and sets of Honorio and Jaakkola's experiment. Its defaults are the
/// protocol that reproduces their table; see docs/random-outputs.md.
class GeneratedOutputsTask final : public Task {
public:
    GeneratedOutputsTask()
        : Task({.name = "generated-outputs",
                .hasRelaxation = false,
                .scalesFeatures = false,
                .descendsInBatches = true}) {}

    std::vector<Structure> structuresFor(const Dataset& data) const override {
        checkData({}, data);
        return {Structure::None};
    }

    std::string_view defaultTrainer(const Settings& /*settings*/,
                                    const Dataset& /*data*/) const override {
        return "max-random";
    }

    OutputDefaults outputDefaults(const Settings& settings, const Dataset& data,
                                  int examples) const override {
        OutputDefaults defaults{.loss = OutputLoss::Product, .proposals = std::nullopt};
        if (const auto beta = data.recipe->fittedBeta; beta && !settings.objective.zeroOne) {
            defaults.proposals = static_cast<int>(proposalsNeeded(examples, *beta));
        }
        return defaults;
    }

    /// The regulariser is then |w|^2 over the number of examples.
    double defaultLambda(const Settings& /*settings*/,
                         const TrainingSample& sample) const override {
        return 2 / sample.count;
    }
    double firstStep(const TrainingProblem& /*problem*/) const override { return 2; }
    bool allowsMaxAll(const Dataset& data) const override {
        return !data.recipe->family->whyNotListed();
    }

    void checkData(const FeatureMap& /*map*/, const Dataset& data) const override {
        if (!data.isGenerated() || !data.recipe->family) {
            throw Error(data.name, 0, "trees, DAGs and sets must be generated");
        }
    }

    std::shared_ptr<const OutputSet> apply(const FeatureMap& /*map*/, const Dataset& data,
                                           const Settings& /*settings*/,
                                           const StopCheck& /*checkStop*/) const override {
        return makePairSet(data);
    }

    void addWeightFigures(const Dataset& train, Weights weights, Figures& figures) const override {
        figures[FigureId::WeightDistance] = weightDistance(weights, train.recipe->trueWeights);
        if (const std::optional<double> angle = weightAngle(weights, train.recipe->trueWeights)) {
            figures[FigureId::WeightAngle] = *angle;
        }
    }
};

} // namespace

const Task* generatedOutputsTask() {
    static const GeneratedOutputsTask task;
    return &task;
}

} // namespace tightrope
