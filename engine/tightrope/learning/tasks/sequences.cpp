#include <tightrope/learning/tasks/node_labelling.h>

#include <tightrope/structured/graph_models.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace tightrope {
namespace {

bool hasWords(const Dataset& data) {
    return std::ranges::none_of(data.examples,
                                [](const Example& example) { return example.tokens.empty(); });
}

bool hasParses(const Dataset& data) {
    return std::ranges::any_of(data.examples, [](const Example& example) {
        return !example.heads.empty() && !example.tokens.empty();
    });
}

void requireWordsIfUsed(const FeatureMap& map, const Dataset& data) {
    if (map.words && !hasWords(data)) {
        throw Error(data.name, 0, "it has no words, and the model was trained on raw text");
    }
}

/// A label for each item of a sequence, from the file's features or from built-in ones of words.
class TaggingTask final : public NodeLabellingTask {
public:
    TaggingTask() : NodeLabellingTask({.name = "tagging", .curveSample = 100}) {}

    std::vector<Structure> structuresFor(const Dataset& data) const override {
        if (data.labelNames.empty() && hasParses(data)) {
            return {};
        }
        if (hasWords(data)) {
            return {Structure::Chain, Structure::SkipChain, Structure::None};
        }
        return {Structure::Chain, Structure::None};
    }

    /// Where entities are rare, the fewest wrong tags come from finding hardly any. So a mistake
    /// inside one costs the root of how many times rarer its tags are than O.
    std::string defaultCosts(const TrainingSample& sample) const override {
        const std::vector<std::string>& tags = sample.data.labelNames;
        const auto outside = std::ranges::find(tags, "O") - tags.begin();
        if (!hasSpanTags(sample.data) || outside == std::ssize(tags)) {
            return "uniform";
        }
        const auto meanCount = [&](bool ofOutside) {
            return sample.meanOf([&](const Example& example) {
                return static_cast<double>(std::ranges::count_if(example.labels, [&](int tag) {
                    return tag >= 0 && (tag == outside) == ofOutside;
                }));
            });
        };
        constexpr double dearest = 10;
        const double inside = meanCount(false);
        const double cost = inside > 0 ? std::round(std::sqrt(meanCount(true) / inside)) : 1;
        return cost > 1 ? costsText(std::array{CostRule{"", "", std::min(cost, dearest)},
                                               CostRule{"O", "", 1}})
                        : "uniform";
    }

    void fit(FeatureMap& map, const Dataset& train, Scaling scaling,
             const StopCheck& checkStop) const override {
        map.words = hasWords(train);
        const Dataset expanded = map.words ? withWordFeatures(train, checkStop) : Dataset{};
        const Dataset& data = map.words ? expanded : train;
        map.nodes = fitColumns(data.features, data, &Example::nodes, scaling);
    }

    void checkData(const FeatureMap& map, const Dataset& data) const override {
        requireWordsIfUsed(map, data);
        if (!map.words && data.features.count == 0 && map.nodes.size() > 0) {
            throw Error(data.name, 0,
                        "it has no features, and the model was not trained on raw text");
        }
    }

    /// Empties the names of the words and attributes that have no weight, and forgets how often
    /// each word occurred.
    void forgetUnusedText(FeatureMap& map, Weights weights) const override {
        ColumnMap& columns = map.nodes;
        if (columns.unitLength) {
            return; // A row's length counts every known feature, whatever its weight.
        }
        for (std::size_t input = 0; input < columns.names.size(); ++input) {
            // The weights run input by input, with one for each label.
            const auto own = weights.first(std::min(map.labelNames.size(), weights.size()));
            weights = weights.subspan(own.size());
            std::string& name = columns.names[input];
            // Every sentence has a start, so any new text matches at least that name.
            if (std::ranges::count(own, 0.0) == std::ssize(own) && !name.ends_with("=<start>")) {
                name.clear();
            }
            // A mean serves to standardise, or to fill in a missing value, which a word never is.
            const bool word = map.words && !name.starts_with("given ");
            if (name.empty() || (word && columns.factors.empty())) {
                columns.means[input] = 0;
            }
        }
    }

private:
    std::shared_ptr<const GraphSet> makeGraphs(const FeatureMap& map, const Dataset& data,
                                               const StopCheck& checkStop) const override {
        return map.words ? makeNodeEdgeSet(map, withWordFeatures(data, checkStop), checkStop)
                         : makeNodeEdgeSet(map, data, checkStop);
    }
};

/// The attachment score of joining every word to the one before it, or to the one after if that is
/// better. Nothing if no sentence has a tree.
std::optional<double> neighbourBaseline(const Dataset& data) {
    double words = 0;
    double leftward = 0;
    double rightward = 0;
    for (const Example& example : data.examples) {
        const auto count = static_cast<int>(example.heads.size());
        for (int word = 1; word <= count; ++word, ++words) {
            leftward += example.heads[word - 1] == word - 1 ? 1 : 0;
            rightward += example.heads[word - 1] == (word == count ? 0 : word + 1) ? 1 : 0;
        }
    }
    return words > 0 ? std::optional(std::max(leftward, rightward) / words) : std::nullopt;
}

/// Unlabelled dependency parsing: a head for each word of a sentence. Its defaults rest on folds of
/// a training file; see docs/benchmarks.md.
class ParsingTask final : public Task {
public:
    ParsingTask()
        : Task({.name = "parsing",
                .hasRelaxation = false,
                .scalesFeatures = false,
                .curveSample = 60}) {}

    std::vector<Structure> structuresFor(const Dataset& data) const override {
        return hasParses(data) ? std::vector{Structure::Parse} : std::vector<Structure>();
    }

    std::string_view defaultTrainer(const Settings& settings,
                                    const Dataset& /*data*/) const override {
        return settings.secondOrder ? "max-random" : "max-all";
    }

    OutputDefaults outputDefaults(const Settings& settings, const Dataset& /*data*/,
                                  int /*examples*/) const override {
        const bool searchesAll = settings.trainer->searchesAllOutputs;
        return {.loss = searchesAll ? OutputLoss::Product : OutputLoss::Additive,
                .secondOrder = !searchesAll && !settings.decodesExactly,
                .passes = 6};
    }

    double defaultLambda(const Settings& /*settings*/,
                         const TrainingSample& /*sample*/) const override {
        return 1e-4;
    }

    /// The product hinge asks for far larger margins than the others.
    double firstStep(const TrainingProblem& problem) const override {
        return problem.settings.objective.loss == OutputLoss::Product ? 0.1 : 0.001;
    }

    const std::vector<int>& truthOf(const Example& example) const override { return example.heads; }

    void fit(FeatureMap& map, const Dataset& train, Scaling /*scaling*/,
             const StopCheck& /*checkStop*/) const override {
        map.words = hasWords(train);
        std::set<std::string> tags;
        for (const Example& example : train.examples) {
            for (const Token& token : example.tokens) {
                tags.insert(token.tag);
            }
        }
        map.tags.assign(tags.begin(), tags.end());
    }

    void checkData(const FeatureMap& map, const Dataset& data) const override {
        requireWordsIfUsed(map, data);
    }

    std::shared_ptr<const OutputSet> apply(const FeatureMap& map, const Dataset& data,
                                           const Settings& settings,
                                           const StopCheck& /*checkStop*/) const override {
        return makeParseSet(map, data, settings.secondOrder);
    }

    void addFacts(const FeatureMap& /*map*/, const MappedData& train,
                  const std::optional<MappedData>& test, Figures& facts) const override {
        const auto heldOut = test ? neighbourBaseline(*test->data) : std::nullopt;
        facts[FigureId::BaselineAttachment] =
            heldOut ? *heldOut : neighbourBaseline(*train.data).value_or(0);
    }

    Prediction predictionOf(Output output) const override { return {.heads = std::move(output)}; }

    /// Scoring the arcs is most of the work, so each word just attaches to the one before it.
    std::optional<Output> answerAfterStop(const Example& example) const override {
        Output heads(example.nodeCount());
        std::iota(heads.begin(), heads.end(), 0);
        return heads;
    }
};

} // namespace

const Task* taggingTask() {
    static const TaggingTask task;
    return &task;
}

const Task* parsingTask() {
    static const ParsingTask task;
    return &task;
}

} // namespace tightrope
