#pragma once

#include <tightrope/learning/trainer.h>

namespace tightrope {

/// A dataset as a run's model sees it.
struct MappedData {
    std::shared_ptr<const Dataset> data;
    std::shared_ptr<const OutputSet> examples;
    std::vector<std::uint64_t> inputs; ///< A hash of each example's input.

    int size() const { return data->size(); }
    /// Throws Error unless the task has a relaxation.
    const GraphSet& graphs() const { return examples->graphs(); }
};

/// To two digits, so that a default reads well and can be typed again.
double roundedLambda(double lambda);

/// The examples that a default may depend on, which are never those held out.
struct TrainingSample {
    const Dataset& data;
    std::vector<int> kept; ///< Indices in `data`.
    double count = 0;      ///< How many are trained on, each counted as often as its weight says.

    /// The default lambda: a measure of an example's size over `count`. The loss is
    /// a mean over variables while features add up, so lambda must grow with the examples' size.
    double lambdaFor(double size) const { return roundedLambda(size / count); }
    /// The weighted mean of `size` over the examples.
    double meanOf(const std::function<double(const Example&)>& size) const;
};

/// The defaults of max-all and max-random.
struct OutputDefaults {
    OutputLoss loss = OutputLoss::Additive;
    std::optional<int> proposals = 8; ///< Nothing for as many as beta asks.
    std::optional<bool> secondOrder;  ///< Only a parser has this choice.
    std::optional<int> passes;        ///< Nothing for the trainer's own default.
};

/// One pairing of data and structure, such as tagging or parsing. It knows all that is particular
/// to that pairing, so that nothing else need ask what kind the data is. Tasks have no state.
class Task {
public:
    struct Traits {
        std::string_view name;     ///< Projects store it.
        bool hasRelaxation = true; ///< Whether its outputs are the labellings of factor graphs.
        bool scalesFeatures = true;
        bool descendsInBatches = false;
        bool hasOnOrOffLabels = false; ///< Whether its graphs are those of makeMultiLabelSet().
        /// How many examples of a split a checkpoint on a curve measures, if that number is fixed.
        std::optional<int> curveSample;
    };

    explicit Task(Traits given) : traits(given) {}
    virtual ~Task() = default;

    const Traits traits;

    // Defaults. Each may read the settings that are chosen before it, in this order.

    /// Those that it offers for this data, the default first; none if the data is not for it.
    virtual std::vector<Structure> structuresFor(const Dataset& data) const = 0;
    virtual Scaling defaultScaling(const Dataset& /*data*/) const { return Scaling::None; }
    /// A name in trainerCatalogue().
    virtual std::string_view defaultTrainer(const Settings& settings,
                                            const Dataset& data) const = 0;
    /// For a run on `examples` examples of the data.
    virtual OutputDefaults outputDefaults(const Settings& /*settings*/, const Dataset& /*data*/,
                                          int /*examples*/) const {
        return {};
    }
    /// As the option `costs` takes them.
    virtual std::string defaultCosts(const TrainingSample& /*sample*/) const { return "uniform"; }
    virtual double defaultLambda(const Settings& settings, const TrainingSample& sample) const = 0;
    /// The size of subgradient descent's first step.
    virtual double firstStep(const TrainingProblem& problem) const = 0;
    /// False if the outputs are known to be too many for max-all, whatever the other settings.
    virtual bool allowsMaxAll(const Dataset& /*data*/) const { return true; }

    // Features.

    /// What the example teaches; empty if nothing.
    virtual const std::vector<int>& truthOf(const Example& example) const { return example.labels; }
    /// Completes a map that has its structure and labels, and its tree if the run has started.
    virtual void fit(FeatureMap& /*map*/, const Dataset& /*train*/, Scaling /*scaling*/,
                     const StopCheck& /*checkStop*/) const {}
    /// Throws Error if data of the task's kind still lacks something that the map needs.
    virtual void checkData(const FeatureMap& /*map*/, const Dataset& /*data*/) const {}
    virtual std::shared_ptr<const OutputSet> apply(const FeatureMap& map, const Dataset& data,
                                                   const Settings& settings,
                                                   const StopCheck& checkStop) const = 0;
    /// Removes what the map knows of the training text and these weights have no use for, before
    /// it is stored. Predictions must stay the same.
    virtual void forgetUnusedText(FeatureMap& /*map*/, Weights /*weights*/) const {}

    // Measures, beyond those that every run has.

    virtual void addFacts(const FeatureMap& /*map*/, const MappedData& /*train*/,
                          const std::optional<MappedData>& /*test*/, Figures& /*facts*/) const {}
    virtual void addWeightFigures(const Dataset& /*train*/, Weights /*weights*/,
                                  Figures& /*figures*/) const {}
    /// Turns random weights into Reference::Balanced. False if the model has no such reference.
    virtual bool balance(const FeatureMap& /*map*/, std::span<double> /*weights*/) const {
        return false;
    }

    // Predictions.

    /// Where the weights lie that multiply the inputs of `map.nodes`, whose last is the bias.
    struct InputWeights {
        int labels = 0;      ///< They come first, with one for each input and each of these.
        bool byLabel = true; ///< Whether they run label by label, or input by input.
    };
    virtual InputWeights inputWeights(const FeatureMap& /*map*/) const { return {}; }
    virtual LabelScheme labelScheme(const FeatureMap& /*map*/, const Dataset& /*data*/) const {
        return {};
    }
    virtual Prediction predictionOf(Output output) const { return {.labels = std::move(output)}; }
    /// An answer that takes no decoding, for after a stop. Nothing if a stopped decoder is quick.
    virtual std::optional<Output> answerAfterStop(const Example& /*example*/) const {
        return std::nullopt;
    }
};

/// A task whose examples are factor graphs, with scores that are linear in the weights.
class GraphTask : public Task {
public:
    using Task::Task;

    std::string_view defaultTrainer(const Settings& settings, const Dataset& data) const override;
    /// A step that would about undo one example's loss.
    double firstStep(const TrainingProblem& problem) const override;
    std::shared_ptr<const OutputSet> apply(const FeatureMap& map, const Dataset& data,
                                           const Settings& settings,
                                           const StopCheck& checkStop) const final;
    void addFacts(const FeatureMap& map, const MappedData& train,
                  const std::optional<MappedData>& test, Figures& facts) const final;

protected:
    /// What the bounds on the training set need to know about the features.
    struct FeatureFacts {
        /// The weights that the model would have for columns that training never sets.
        double omittedWeights = 0;
        /// B, if it holds for every possible input. Otherwise it is measured on the sample.
        std::optional<double> knownBound;
        /// Whether the sample decided which features there are, as it does for a vocabulary.
        bool namedBySample = true;
    };

    virtual std::shared_ptr<const GraphSet> makeGraphs(const FeatureMap& map, const Dataset& data,
                                                       const StopCheck& checkStop) const = 0;
    /// By default, for a weight for each label and node column, and each pair and edge column.
    virtual FeatureFacts featureFacts(const FeatureMap& map, const MappedData& train) const;
};

/// A task on the rows of a table, with a variable for each of its labels.
class TableTask : public GraphTask {
public:
    using GraphTask::GraphTask;

    Scaling defaultScaling(const Dataset& data) const override;
    double defaultLambda(const Settings& settings, const TrainingSample& sample) const override;
    void fit(FeatureMap& map, const Dataset& train, Scaling scaling,
             const StopCheck& checkStop) const override;

protected:
    /// The spanning tree of most mutual information between labels, two labels an edge.
    virtual std::vector<int> labelTree(const Dataset& train, const StopCheck& checkStop) const = 0;
    FeatureFacts featureFacts(const FeatureMap& map, const MappedData& train) const override;
};

/// The structures of every task that takes this data, the default first.
std::vector<Structure> structuresFor(const Dataset& data);
/// The first task in the catalogue that offers the structure; without one, the default task.
/// Throws Error, listing the choices, if none does.
const Task& taskFor(const Dataset& data, std::optional<Structure> structure = {});
/// What Task::fit() starts from.
FeatureMap unfittedMap(const Task& task, const Dataset& train, Structure structure);
/// What the data's own labels mean, before there is a model.
LabelScheme labelSchemeOf(const Dataset& data);
/// The task that fitted the map. Throws Error if it cannot take this data.
const Task& taskOf(const FeatureMap& map, const Dataset& data);

} // namespace tightrope
