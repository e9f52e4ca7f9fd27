#include <tightrope/learning/tasks/task.h>

#include <tightrope/core/words.h>
#include <tightrope/structured/recipe.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

double roundedLambda(double lambda) {
    return parseNumber(fmt::format("{:.1e}", std::clamp(lambda, 1e-9, 1e9))).value_or(lambda);
}

double TrainingSample::meanOf(const std::function<double(const Example&)>& size) const {
    double sum = 0;
    double total = 0;
    for (const int index : kept) {
        sum += data.examples[index].weight * size(data.examples[index]);
        total += data.examples[index].weight;
    }
    return sum / total;
}

std::string_view GraphTask::defaultTrainer(const Settings& settings,
                                           const Dataset& /*data*/) const {
    return settings.start.isDefault() ? "bcfw" : "subgradient";
}

double GraphTask::firstStep(const TrainingProblem& problem) const {
    // The product hinge asks for a margin of up to one for each part, and the others for 1 in all.
    const bool marginForEachPart = problem.settings.trainer->onOutputs &&
                                   problem.settings.objective.loss == OutputLoss::Product;
    const GraphSet& graphs = problem.examples.graphs();
    double squares = 0;
    double margins = 0;
    for (int example = 0; example < graphs.size(); ++example) {
        const Coordinates& shape = *graphs.coordinates(example);
        const double weight = problem.exampleWeights[example];
        squares += weight * std::pow(graphs.featureBound(example), 2);
        margins += weight * (marginForEachPart ? shape.variableCount() + shape.scopeCount() : 1);
    }
    return margins / std::max(squares, 1e-300);
}

std::shared_ptr<const OutputSet> GraphTask::apply(const FeatureMap& map, const Dataset& data,
                                                  const Settings& /*settings*/,
                                                  const StopCheck& checkStop) const {
    return makeLabellingSet(makeGraphs(map, data, checkStop));
}

GraphTask::FeatureFacts GraphTask::featureFacts(const FeatureMap& map,
                                                const MappedData& train) const {
    const auto labels = static_cast<double>(map.labelNames.size());
    const bool generated = train.data->isGenerated();
    const bool unscaled = map.nodes.factors.empty() && !map.nodes.unitLength;
    return {.omittedWeights = labels * (map.nodes.sourceCount - map.nodes.size()) +
                              labels * labels * (map.edges.sourceCount - map.edges.size()),
            .knownBound = generated && unscaled ? train.data->recipe->featureBound : std::nullopt,
            .namedBySample = !generated};
}

void GraphTask::addFacts(const FeatureMap& map, const MappedData& train,
                         const std::optional<MappedData>& test, Figures& facts) const {
    const GraphSet& graphs = train.graphs();
    const FeatureFacts features = featureFacts(map, train);
    double bound = features.knownBound.value_or(0);
    for (int example = 0; !features.knownBound && example < graphs.size(); ++example) {
        bound = std::max(bound, graphs.featureBound(example));
    }
    const bool fitted = features.namedBySample || !map.nodes.factors.empty() ||
                        map.nodes.filledMissing || map.structure == Structure::Tree;
    facts[FigureId::Dimension] = graphs.dimension() + features.omittedWeights;
    facts[FigureId::FeatureBound] = bound;
    facts[FigureId::FeatureBoundKnown] = features.knownBound ? 1 : 0;
    facts[FigureId::FeaturesFixed] = fitted ? 0 : 1;
    // Only a drawn graph has factors of more than two variables, and its examples share one shape.
    const Coordinates& shape = *graphs.coordinates(0);
    std::size_t largest = map.structure == Structure::None && !graphs.isChain() ? 1 : 2;
    for (int scope = 0; scope < shape.scopeCount(); ++scope) {
        largest = std::max(largest, shape.scope(scope).size());
    }
    facts[FigureId::LargestScope] = static_cast<double>(largest);
    facts[FigureId::States] = shape.maxStates();
    for (int example = 0; example < graphs.size(); ++example) {
        if (const auto illegal = graphs.illegalLabels(example); !illegal.empty()) {
            facts[FigureId::IllegalTags] += static_cast<double>(illegal.size());
        }
        if (map.structure == Structure::SkipChain) {
            facts[FigureId::ExamplesWithSkips] += graphs.isChainAt(example) ? 0 : 1;
        }
    }
    if (test && test->graphs().unseenLabelCount() > 0) {
        facts[FigureId::UnseenLabels] = test->graphs().unseenLabelCount();
    }
}

Scaling TableTask::defaultScaling(const Dataset& data) const {
    if (data.sparse || data.isGenerated()) {
        return Scaling::None;
    }
    // Centring every column of a large table that is nine tenths zeros, as one with thousands of
    // categories is, would multiply the time and memory that it takes.
    constexpr double largeTable = 4e6;
    double stored = 0;
    for (const Example& example : data.examples) {
        stored += static_cast<double>(example.nodes.all().size());
    }
    const double cells = static_cast<double>(data.size()) * data.features.count;
    return cells > std::max(largeTable, 10 * stored) ? Scaling::StandardDense : Scaling::Standard;
}

double TableTask::defaultLambda(const Settings& settings, const TrainingSample& sample) const {
    // Averaging the loss over n labels regularises each by lambda / n, so this gives each the C of
    // an SVM that is 1 over the squared length of a row. Among more than ten labels most are rare,
    // and need a larger C.
    const double labels = std::min(sample.data.labelCount(), 10);
    const double features = sample.data.features.count;
    // Where a bound can be a guarantee, its radius may not depend on the sample, so a typical
    // length stands in.
    constexpr double ofUnitRow = 2; // With the bias.
    if (settings.scaling == Scaling::Unit) {
        return sample.lambdaFor(labels * ofUnitRow);
    }
    if (settings.scaling != Scaling::None) {
        return sample.lambdaFor(labels * (features + 1));
    }
    if (sample.data.isGenerated()) {
        return sample.lambdaFor(10 + 3 * features);
    }
    return sample.lambdaFor(labels * sample.meanOf([](const Example& example) {
        const double squares = squaredNorm(example.nodes.all());
        return std::isfinite(squares) ? squares + 1 : double{ofUnitRow};
    }));
}

void TableTask::fit(FeatureMap& map, const Dataset& train, Scaling scaling,
                    const StopCheck& checkStop) const {
    map.nodes = fitColumns(train.features, train, &Example::nodes, scaling);
    if (map.structure == Structure::Tree && map.labelTree.empty()) {
        map.labelTree = labelTree(train, checkStop);
    }
}

GraphTask::FeatureFacts TableTask::featureFacts(const FeatureMap& map,
                                                const MappedData& train) const {
    FeatureFacts facts = GraphTask::featureFacts(map, train);
    facts.namedBySample = !train.data->features.oneHot.empty();
    if (map.nodes.unitLength) { // With its bias, a row's squared length is 2.
        const Coordinates& shape = *train.graphs().coordinates(0);
        facts.knownBound = std::sqrt(2.0 * shape.variableCount() + shape.scopeCount());
    }
    return facts;
}

} // namespace tightrope
