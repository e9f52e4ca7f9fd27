#include <tightrope/experiment/run/prepared_run.h>

#include <tightrope/experiment/run/data_split.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/structured/known_labels.h>

#include <boost/pending/disjoint_sets.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

std::vector<double> exampleWeights(const Dataset& data) {
    std::vector<double> weights;
    std::ranges::transform(data.examples, std::back_inserter(weights), &Example::weight);
    return weights;
}

/// Null if every mistake costs 1.
std::shared_ptr<const Costs> costsOf(const PreparedRun& run) {
    const CostChoice& choice = run.settings.costs;
    if (choice.isUniform()) {
        return nullptr;
    }
    auto costs = std::make_shared<Costs>(
        choice.balanced ? Costs::balanced(run.train.graphs(), exampleWeights(*run.train.data),
                                          run.labelScheme())
                        : Costs(choice.rules, run.labelScheme()));
    // Margins alone never favour a rare label where the classes overlap, as they do in most tables.
    costs->areClassWeights = run.train.data->traits().isTable;
    return costs;
}

void addDataFacts(PreparedRun& run, const Dataset& given, bool needsEveryLabel) {
    const auto addIfAny = [&](FigureId id, int count) {
        if (count > 0) {
            run.facts[id] = count;
        }
    };
    const int labelled = labelledCount(run.spec, given, needsEveryLabel);
    addIfAny(FigureId::UnlabelledExamples, given.size() - labelled);
    addIfAny(FigureId::PartlyLabelledExamples, labelled - labelledCount(run.spec, given, true));
    run.facts[FigureId::Examples] = run.size(Split::Train);
    run.facts[FigureId::TestExamples] = run.size(Split::Test);
    run.facts[FigureId::Dimension] = run.dimension();
    run.facts[FigureId::DistinctExamples] = distinctCount(run.train.inputs);
    if (const auto weights = exampleWeights(*run.train.data);
        std::ranges::count(weights, 1.0) < std::ssize(weights)) {
        run.facts[FigureId::TotalWeight] = std::accumulate(weights.begin(), weights.end(), 0.0);
    }
}

void markSeenTestInputs(PreparedRun& run, const MappedData& test, const Hashes& chosenOn) {
    run.testSeen.assign(test.size(), false);
    if (!test.data->isGenerated()) { // Generated examples are independent, even where they repeat.
        run.testSeen = occursIn(test.inputs, run.train.inputs);
        run.facts[FigureId::TestSeen] = static_cast<double>(std::ranges::count(run.testSeen, true));
    }
    if (chosenOn.empty()) {
        return;
    }
    const std::vector<bool> used = occursIn(inputHashes(*test.data), chosenOn);
    for (std::size_t example = 0; example < used.size(); ++example) {
        if (used[example] && !run.testSeen[example]) {
            run.testSeen[example] = true;
            ++run.facts[FigureId::TestChosenOn];
        }
    }
}

/// Whether the data can give its examples only one graph, and that has no cycle.
bool hasOneAcyclicGraph(const MappedData& data) {
    const GraphSet& graphs = data.graphs();
    const Coordinates& shape = *graphs.coordinates(0);
    if (!(data.data->traits().isTable || data.data->isGenerated()) ||
        graphs.coordinates(graphs.size() - 1).get() != &shape) {
        return false;
    }
    boost::disjoint_sets_with_storage<> components(shape.variableCount());
    for (int scope = 0; scope < shape.scopeCount(); ++scope) {
        for (const int variable : shape.scope(scope).subspan(1)) {
            if (components.find_set(variable) == components.find_set(shape.scope(scope)[0])) {
                return false;
            }
            components.union_set(variable, shape.scope(scope)[0]);
        }
    }
    return shape.diagrams().empty();
}

void addOutputFacts(PreparedRun& run) {
    const OutputSet& outputs = *run.taught;
    double logCount = 0;
    for (int example = 0; example < outputs.size(); ++example) {
        logCount = std::max(logCount, outputs.logCount(example));
    }
    run.facts[FigureId::Parts] = outputs.activeParts();
    run.facts[FigureId::Beta] = run.settings.objective.zeroOne ? 0.5 : outputs.beta();
    run.facts[FigureId::LogOutputs] = logCount;
}

void checkAffordable(const Settings& settings, const OutputSet& outputs) {
    if (const auto why = outputs.whyNoMaxAll(settings.objective);
        why && settings.trainer->searchesAllOutputs) {
        throw Error(fmt::format("max-all cannot be used: {}; use max-random", *why));
    }
    if (const auto why = outputs.whyNoDecoder(); why && settings.decodesExactly) {
        throw Error(fmt::format("the exact decoder cannot be used: {}", *why));
    }
}

} // namespace

MappedData mapData(const FeatureMap& map, std::shared_ptr<const Dataset> data,
                   const Settings& settings, const StopCheck& checkStop) {
    validate(*data);
    auto examples = taskOf(map, *data).apply(map, *data, settings, checkStop);
    checkStop();
    Hashes inputs = inputHashes(*data, map);
    return {std::move(data), std::move(examples), std::move(inputs)};
}

std::optional<FeatureMap> storedFeatureMap(const RunRecord& record) {
    const std::string* bytes = record.findBlob(blob::featureMap);
    return bytes != nullptr ? std::optional(FeatureMap::fromBytes(*bytes)) : std::nullopt;
}

PreparedRun::PreparedRun(const RunRecord& record, const RunData& data, const StopCheck& checkStop)
    : spec(resolve(record.spec, *data.train)), settings(settingsOf(spec)),
      task(taskFor(spec, *data.train)) {
    // The data as read and as mapped, and once more if only a part of it is trained on.
    const bool copied = spec.holdout > 0 || spec.folds > 1 || spec.examples || spec.shuffleLabels;
    requireMemoryForLabels(data, copied ? 3 : 2);
    checkStop();
    validate(*data.train);
    if (data.test) {
        validate(*data.test);
    }
    checkStop();
    dataDigest = digestOf(data);
    if (record.started() && record.dataDigest != dataDigest) {
        throw Error(data.train->name, 0, "this is not the data that the run was trained on");
    }
    checkStop();
    const RunData split = splitData(spec, data, record.needsEveryLabel);
    checkStop();
    map = unfittedMap(task, *split.train, settings.structure);
    map.spans = settings.constrained ? spanUseOf(*split.train).scheme : SpanScheme::None;
    // Ties allow several trees, so a run that has started keeps its own.
    if (const auto stored =
            settings.structure == Structure::Tree ? storedFeatureMap(record) : std::nullopt;
        stored && stored->labelNames == map.labelNames) {
        map.labelTree = stored->labelTree;
    }
    task.fit(map, *split.train, settings.scaling, checkStop);
    train = mapData(map, split.train, settings, checkStop);
    taught = !settings.trainer->onOutputs
                 ? makeLabellingSet(knownPartOf({train.examples, &train.graphs()}, costsOf(*this)))
                 : train.examples;
    if (split.test) {
        test = mapData(map, split.test, settings, checkStop);
        markSeenTestInputs(*this, *test, storedHashes(record, blob::chosenOn));
    }
    checkStop();

    for (const FigureId choices : {FigureId::RunsCompared, FigureId::TunedSettings}) {
        if (const auto count = figure(record.facts, choices)) {
            facts[choices] = *count;
        }
    }
    addDataFacts(*this, *data.train, record.needsEveryLabel);
    task.addFacts(map, train, test, facts);
    if (task.traits.hasRelaxation && hasOneAcyclicGraph(train)) {
        facts[FigureId::Acyclic] = 1;
    }
    if (settings.trainer->onOutputs) {
        checkAffordable(settings, *taught);
        if (test) {
            checkAffordable(settings, *test->examples);
        }
        addOutputFacts(*this);
    }
}

const MappedData& PreparedRun::part(Split split) const {
    if (split == Split::Test && !test) {
        throw Error("this run has no held-out data");
    }
    return split == Split::Train ? train : *test;
}

const OutputSet& PreparedRun::outputs(Split split) const {
    return split == Split::Train ? *taught : *part(split).examples;
}

std::unique_ptr<Trainer> PreparedRun::makeTrainer() const {
    return settings.trainer->make({task, *taught, settings, facts, exampleWeights(*train.data)});
}

Weights weightsOf(const Checkpoint& checkpoint, int dimension) {
    if (!checkpoint.weights) {
        throw Error("this checkpoint's weights were not kept, because the model is large");
    }
    StateReader::require(std::ssize(*checkpoint.weights) == dimension &&
                         std::isfinite(squaredNorm(*checkpoint.weights)));
    return *checkpoint.weights;
}

} // namespace tightrope
