#include <tightrope/experiment/run/prepared_run.h>

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/run/data_hashes.h>
#include <tightrope/experiment/run/data_split.h>
#include <tightrope/experiment/run/option_values.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/learning/frank_wolfe.h>
#include <tightrope/learning/subgradient.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

Structure structureOf(const RunSpec& spec) {
    static const std::map<std::string, Structure> structures{
        {"full", Structure::Full},   {"tree", Structure::Tree},   {"none", Structure::None},
        {"chain", Structure::Chain}, {"graph", Structure::Graph}, {"parse", Structure::Parse}};
    return structures.at(spec.structure);
}

Scaling scalingOf(const RunSpec& spec) {
    return spec.scale == "standard" ? Scaling::Standard
           : spec.scale == "unit"   ? Scaling::Unit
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
        squares += std::pow(run.train.graphs->featureBound(example), 2);
        parts += withH ? shape.variableCount() + shape.scopeCount() : 1;
    }
    return parts / std::max(squares, 1e-300);
}

} // namespace

EncodedData encodeData(const RunSpec& resolved, const Encoding& encoding,
                       std::shared_ptr<const Dataset> data) {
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
        encoded.graphs = encodeGraphs(encoding, *encoded.data);
        encoded.outputs = trainsOnOutputs(resolved) ? makeLabellingSet(encoded.graphs) : nullptr;
    }
    return encoded;
}

PreparedRun::PreparedRun(const RunRecord& record, const RunData& data)
    : spec(resolve(record.spec, *data.train)) {
    validate(*data.train);
    if (data.test) {
        validate(*data.test);
    }
    dataDigest = digestOf(data);
    if (!record.dataDigest.empty() && record.dataDigest != dataDigest) {
        throw Error(data.train->name, 0, "this is not the data that the run was trained on");
    }
    const RunData split = splitData(spec, data);
    encoding = fitEncoding(*split.train, structureOf(spec), scalingOf(spec));
    train = encodeData(spec, encoding, split.train);
    test = encodeData(spec, encoding, split.test);
    checkAffordable(spec, train);
    checkAffordable(spec, test);

    facts = {{"examples", train.size()},
             {"test_examples", test.size()},
             {"dimension", train.dimension()}};
    if (const int unlabelled = unlabelledCount(spec, *data.train); unlabelled > 0) {
        facts["unlabelled_examples"] = unlabelled;
    }
    if (test.data && !test.data->recipe) {
        testSeen = seenAmong(*test.data, encoding, inputHashes(*train.data, encoding));
        facts["test_seen"] = static_cast<double>(std::ranges::count(testSeen, true));
    }
    if (train.graphs) {
        addGraphFacts(*this);
    }
    if (train.outputs) {
        addOutputFacts(*this);
    }
}

std::vector<double> PreparedRun::randomWeights(std::uint64_t stream) const {
    std::vector<double> weights(train.dimension());
    Random random(spec.seed, stream, 0x57a27);
    std::ranges::generate(weights, [&] { return spec.randomScale * random.normal(); });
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
        return makeFrankWolfe(*train.graphs, {inference, *spec.lambda, spec.gap, spec.seed});
    }
    DescentOptions options{
        .examples = train.size(), .start = start(), .lambda = *spec.lambda, .seed = spec.seed};
    if (spec.trainer == "subgradient") {
        options.firstStep = firstStepOf(*this);
        options.radius = 1 / std::sqrt(*spec.lambda);
        return makeStochasticDescent(hingeSubgradients(*train.graphs, inference),
                                     std::move(options));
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
    ByteReader::require(std::ssize(*checkpoint.weights) == dimension &&
                        std::isfinite(squaredNorm(*checkpoint.weights)));
    return *checkpoint.weights;
}

} // namespace tightrope
