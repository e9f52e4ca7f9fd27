#include <tightrope/experiment/run/prepared_run.h>

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/run/memory_needs.h>
#include <tightrope/experiment/run/option_values.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/learning/frank_wolfe.h>
#include <tightrope/learning/subgradient.h>
#include <tightrope/structured/graph_models.h>
#include <tightrope/structured/known_labels.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace tightrope {
namespace {

Structure structureOf(const RunSpec& spec) {
    static const std::map<std::string, Structure> structures{
        {"full", Structure::Full},   {"tree", Structure::Tree},   {"none", Structure::None},
        {"chain", Structure::Chain}, {"graph", Structure::Graph}, {"parse", Structure::Parse}};
    return structures.at(spec.structure);
}

Scaling scalingOf(const RunSpec& spec) {
    return spec.scale == "standard"         ? Scaling::Standard
           : spec.scale == "standard-dense" ? Scaling::StandardDense
           : spec.scale == "unit"           ? Scaling::Unit
                                            : Scaling::None;
}

OutputObjective objectiveOf(const RunSpec& spec) {
    return {spec.loss == "additive"  ? OutputLoss::Additive
            : spec.loss == "product" ? OutputLoss::Product
                                     : OutputLoss::ProductWithoutH,
            spec.distortion == "zero-one"};
}

/// The better of attaching every word to the one before it, and to the one after.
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

void addGraphFacts(PreparedRun& run) {
    const GraphSet& graphs = *run.train.graphs;
    const FeatureFacts features = featureFacts(run.encoding, *run.train.data, graphs);
    run.facts["dimension"] = features.dimension;
    run.facts["feature_bound"] = features.bound;
    run.facts["feature_bound_known"] = features.boundKnown ? 1 : 0;
    run.facts["features_fixed"] = features.fixed ? 1 : 0;
    run.facts["states"] = graphs.coordinates(0)->maxStates();
    // Only a drawn graph has larger factors, and all its examples have one shape.
    const Coordinates& shape = *graphs.coordinates(0);
    std::size_t largest = run.encoding.structure == Structure::None ? 1 : 2;
    for (int scope = 0; scope < shape.scopeCount(); ++scope) {
        largest = std::max(largest, shape.scope(scope).size());
    }
    run.facts["largest_scope"] = static_cast<double>(largest);
}

std::vector<double> exampleWeights(const Dataset& data) {
    std::vector<double> weights;
    std::ranges::transform(data.examples, std::back_inserter(weights), &Example::weight);
    return weights;
}

/// How many labels occur in the test data that the model has no place for.
int unseenLabelCount(const Dataset& test, const Encoding& encoding, const GraphSet& graphs) {
    const std::vector<int> matches = matchLabels(test.labelNames, encoding.labelNames);
    std::set<int> unseen;
    for (int example = 0; example < test.size(); ++example) {
        const Assignment& labels = test.examples[example].labels;
        const bool hasUnseenOn = graphs.unseenLabels(example).on > 0;
        for (int at = 0; at < std::ssize(labels); ++at) {
            if (test.kind != DataKind::MultiLabel && graphs.labels(example)[at] == unseenLabel) {
                unseen.insert(labels[at]);
            } else if (hasUnseenOn && labels[at] == 1 && matches[at] == unseenLabel) {
                unseen.insert(at);
            }
        }
    }
    return static_cast<int>(unseen.size());
}

void addDataFacts(PreparedRun& run, const Dataset& given, PartlyLabelled partly) {
    const auto addIfAny = [&](const char* name, int count) {
        if (count > 0) {
            run.facts[name] = count;
        }
    };
    const int labelled = labelledCount(run.spec, given, partly);
    addIfAny("unlabelled_examples", given.size() - labelled);
    addIfAny("partly_labelled_examples",
             labelled - labelledCount(run.spec, given, PartlyLabelled::LeftOut));
    if (run.test.graphs) {
        addIfAny("unseen_labels", unseenLabelCount(*run.test.data, run.encoding, *run.test.graphs));
    }
    run.facts["distinct_examples"] = distinctCount(run.train.inputs);
    if (const auto weights = exampleWeights(*run.train.data);
        std::ranges::count(weights, 1.0) < std::ssize(weights)) {
        run.facts["total_weight"] = std::accumulate(weights.begin(), weights.end(), 0.0);
    }
}

void markSeenTestInputs(PreparedRun& run, const Hashes& chosenOn) {
    run.testSeen.assign(run.test.size(), false);
    if (!run.test.data->recipe) { // Generated examples are independent, even where they repeat.
        run.testSeen = occursIn(run.test.inputs, run.train.inputs);
        run.facts["test_seen"] = static_cast<double>(std::ranges::count(run.testSeen, true));
    }
    if (chosenOn.empty()) {
        return;
    }
    const std::vector<bool> used = occursIn(inputHashes(*run.test.data), chosenOn);
    for (std::size_t example = 0; example < used.size(); ++example) {
        if (used[example] && !run.testSeen[example]) {
            run.testSeen[example] = true;
            ++run.facts["test_chosen_on"];
        }
    }
}

std::vector<int> storedLabelTree(const RunRecord& record, const Dataset& train) {
    const auto found = record.blobs.find("encoding");
    if (record.spec.structure != "tree" || found == record.blobs.end() || !found->second) {
        return {};
    }
    Encoding stored = Encoding::fromBytes(*found->second);
    return stored.labelNames == train.labelNames ? std::move(stored.labelTree) : std::vector<int>();
}

void addOutputFacts(PreparedRun& run) {
    const OutputSet& outputs = *run.train.outputs;
    double logCount = 0;
    for (int example = 0; example < outputs.size(); ++example) {
        logCount = std::max(logCount, outputs.logCount(example));
    }
    run.facts["parts"] = outputs.activeParts();
    run.facts["beta"] = run.spec.distortion == "zero-one" ? 0.5 : outputs.beta();
    run.facts["log_outputs"] = logCount;
    if (run.spec.structure == "parse") {
        const auto baseline = run.test.data ? neighbourBaseline(*run.test.data) : std::nullopt;
        run.facts["baseline_attachment"] =
            baseline ? *baseline : neighbourBaseline(*run.train.data).value_or(0);
    }
}

void checkAffordable(const RunSpec& spec, const EncodedData& part) {
    if (!part.outputs) {
        return;
    }
    if (const auto why = part.outputs->whyNoMaxAll(objectiveOf(spec));
        why && spec.trainer == "max-all") {
        throw Error(fmt::format("max-all cannot be used: {}; use max-random", *why));
    }
    if (const auto why = part.outputs->whyNoDecoder(); why && spec.decoder == "exact") {
        throw Error(fmt::format("the exact decoder cannot be used: {}", *why));
    }
}

/// A first step that would about undo one example's loss.
double firstStepOf(const PreparedRun& run) {
    const bool withH = trainsOnOutputs(run.spec) && run.spec.loss == "product";
    if (!run.train.graphs) {
        return withH ? 0.1 : 0.001;
    }
    double squares = 0;
    double parts = 0;
    for (int example = 0; example < run.train.size(); ++example) {
        const Coordinates& shape = *run.train.graphs->coordinates(example);
        const double weight = run.train.data->examples[example].weight;
        squares += weight * std::pow(run.train.graphs->featureBound(example), 2);
        parts += weight * (withH ? shape.variableCount() + shape.scopeCount() : 1);
    }
    return parts / std::max(squares, 1e-300);
}

} // namespace

EncodedData encodeData(const RunSpec& resolved, const Encoding& encoding,
                       std::shared_ptr<const Dataset> data, const StopCheck& checkStop) {
    EncodedData encoded{std::move(data)};
    if (!encoded.data) {
        return encoded;
    }
    validate(*encoded.data);
    checkKind(encoding, *encoded.data);
    if (encoding.structure == Structure::Parse) {
        encoded.outputs = makeParseSet(encoding, *encoded.data, resolved.parts == "second-order");
    } else if (encoding.kind == DataKind::Outputs) {
        encoded.outputs = makePairSet(*encoded.data);
    } else {
        encoded.graphs = encodeGraphs(encoding, *encoded.data, checkStop);
        encoded.outputs = trainsOnOutputs(resolved) ? makeLabellingSet(encoded.graphs) : nullptr;
    }
    checkStop();
    encoded.inputs = inputHashes(*encoded.data, encoding);
    return encoded;
}

PartlyLabelled partlyLabelledIn(const RunRecord& record) {
    return record.started() && !record.facts.contains("partly_labelled_examples")
               ? PartlyLabelled::LeftOut
               : PartlyLabelled::Kept;
}

PreparedRun::PreparedRun(const RunRecord& record, const RunData& data, const StopCheck& checkStop)
    : spec(resolve(record.spec, *data.train)) {
    // The data as read and as encoded, and once more if only a part of it is trained on.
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
    const RunData split = splitData(spec, data, partlyLabelledIn(record));
    checkStop();
    encoding = fitEncoding(*split.train, structureOf(spec), scalingOf(spec), checkStop,
                           storedLabelTree(record, *split.train));
    train = encodeData(spec, encoding, split.train, checkStop);
    test = encodeData(spec, encoding, split.test, checkStop);
    if (train.graphs) {
        taught = knownPartOf(train.graphs);
        train.outputs = train.outputs ? makeLabellingSet(taught) : nullptr;
    }
    checkStop();
    checkAffordable(spec, train);
    checkAffordable(spec, test);

    facts = {{"examples", train.size()},
             {"test_examples", test.size()},
             {"dimension", train.dimension()}};
    for (const char* name : {"runs_compared", "looks"}) {
        if (const auto value = figure(record.facts, name)) {
            facts[name] = *value;
        }
    }
    addDataFacts(*this, *data.train, partlyLabelledIn(record));
    if (test.data) {
        markSeenTestInputs(*this, storedHashes(record, "chosen-on"));
    }
    if (train.graphs) {
        addGraphFacts(*this);
    }
    if (train.outputs) {
        addOutputFacts(*this);
    }
}

std::vector<double> PreparedRun::randomWeights(std::uint64_t stream,
                                               const RunControl& control) const {
    std::vector<double> weights(train.dimension());
    Random random(spec.seed, stream, 0x57a27);
    for (std::size_t index = 0; index < weights.size(); ++index) {
        if (index % 100'000 == 0 && control.shouldStop()) {
            break;
        }
        weights[index] = spec.randomScale * random.normal();
    }
    return weights;
}

std::vector<double> PreparedRun::start() const {
    if (spec.start == "random") {
        return randomWeights(0);
    }
    std::vector<double> weights = parseWeightList(spec.start).value_or(std::vector<double>{0});
    if (weights.size() == 1) {
        weights.resize(train.dimension(), double{weights.front()});
    }
    if (std::ssize(weights) != train.dimension()) {
        throw Error(fmt::format("start gives {} weights, and the model has {}", weights.size(),
                                train.dimension()));
    }
    return weights;
}

std::unique_ptr<Trainer> PreparedRun::makeTrainer() const {
    const Inference inference = spec.inference == "exact" ? Inference::Exact : polytopeOf(spec);
    if (spec.trainer == "bcfw") {
        return makeFrankWolfe(
            *taught, {inference, *spec.lambda, spec.gap, spec.seed, exampleWeights(*train.data)});
    }
    DescentOptions options{.examples = train.size(),
                           .start = start(),
                           .lambda = *spec.lambda,
                           .seed = spec.seed,
                           .exampleWeights = exampleWeights(*train.data)};
    if (spec.trainer == "subgradient") {
        options.firstStep = firstStepOf(*this);
        options.radius = 1 / std::sqrt(*spec.lambda);
        return makeStochasticDescent(hingeSubgradients(*taught, inference), std::move(options));
    }
    ProposalCount proposals;
    if (spec.trainer == "max-random") {
        proposals = [this](double squares) {
            return outputMethodOf(spec, facts, squares).proposals;
        };
    }
    SubgradientSource source = outputSubgradients(*train.outputs, objectiveOf(spec), proposals);
    if (encoding.kind == DataKind::Outputs) {
        options.firstStep = 2;
        return makeBatchDescent(std::move(source), std::move(options));
    }
    options.firstStep = firstStepOf(*this);
    return makeStochasticDescent(std::move(source), std::move(options));
}

Inference polytopeOf(const RunSpec& resolved) {
    return resolved.inference == "tightened" ? Inference::Tightened : Inference::Relaxed;
}

OutputMethod outputMethodOf(const RunSpec& resolved, const Figures& facts, double squaredNorm) {
    double proposals = parseFinite<int>(trimmed(resolved.proposals)).value_or(0);
    if (proposals < 1) {
        const double beta = std::clamp(figure(facts, "beta").value_or(0.5), 0.0, 1 - 1e-12);
        proposals = proposalsNeeded(std::max(1.0, figure(facts, "examples").value_or(1)), beta,
                                    resolved.proposals == "theorem" ? squaredNorm : 0);
    }
    return {.objective = objectiveOf(resolved),
            .trainsOnAll = resolved.trainer == "max-all",
            .decodesExactly = resolved.decoder == "exact",
            .proposals = static_cast<int>(std::min<double>(proposals, mostProposals)),
            .seed = resolved.seed};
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
