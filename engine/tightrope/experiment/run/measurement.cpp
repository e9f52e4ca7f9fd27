#include <tightrope/experiment/run/measurement.h>

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/parallel.h>
#include <tightrope/structured/known_labels.h>
#include <tightrope/structured/recipe.h>
#include <tightrope/structured/synthetic.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// Where the training-set bounds can be guarantees, they need every example.
int sampleSize(const PreparedRun& run, const EncodedData& part, Measurement::Extent extent) {
    const bool guaranteed = !part.outputs && run.facts.at("feature_bound_known") > 0 &&
                            run.facts.at("features_fixed") > 0 &&
                            run.facts.at("dimension") < run.train.size();
    if (extent == Measurement::Extent::Whole ||
        (guaranteed && extent == Measurement::Extent::Sampled)) {
        return part.size();
    }
    if (part.outputs || run.encoding.kind == DataKind::Sequences) {
        return std::min(part.size(), run.encoding.structure == Structure::Parse ? 60 : 100);
    }
    double entries = 0;
    for (int example = 0; example < part.size(); ++example) {
        entries += part.graphs->coordinates(example)->size();
    }
    const int affordable = static_cast<int>(std::clamp(1e5 * part.size() / entries, 16.0, 200.0));
    return std::min(part.size(),
                    extent == Measurement::Extent::Reference ? affordable / 2 : affordable);
}

} // namespace

Measurement::Measurement(const PreparedRun& run, Weights weights, Extent extent)
    : run_(run), weights_(weights), extent_(extent), squaredNorm_(squaredNorm(weights)),
      train_(makePart(run.train, "train.")), test_(makePart(run.test, "test.")) {
    if (run.train.outputs) {
        method_ =
            outputMethodOf(run.spec, run.facts, extent == Extent::Reference ? 0 : squaredNorm_);
        alpha_ = gibbsScale(run.train.size(), run.facts.at("parts"), squaredNorm_);
    }
}

Measurement::Part Measurement::makePart(const EncodedData& encoded, std::string prefix) const {
    Part part{encoded, std::move(prefix)};
    if (!encoded.data || (extent_ == Extent::Reference && &encoded != &run_.train)) {
        return part;
    }
    const int count = sampleSize(run_, encoded, extent_);
    for (std::int64_t at = 0; at < count; ++at) {
        part.chosen.push_back(static_cast<int>(at * encoded.size() / count));
    }
    if (!encoded.graphs) {
        std::erase_if(part.chosen,
                      [&](int example) { return encoded.outputs->truth(example).empty(); });
    }
    part.counts = countsOf(encoded, part.chosen);
    part.graphs.resize(encoded.graphs ? part.chosen.size() : 0);
    part.outputs.resize(encoded.outputs ? part.chosen.size() : 0);
    return part;
}

bool Measurement::measure(Depth depth, const RunControl& control) {
    for (Part* part : {&train_, &test_}) {
        measureGraphs(*part, depth, control);
        measureOutputsOf(*part, depth, control);
    }
    if (extent_ != Extent::Reference && run_.train.graphs) {
        hinges_.resize(run_.train.size());
        for (std::size_t at = 0; at < train_.chosen.size(); ++at) {
            if (const auto& losses = train_.graphs[at].againstTruth) {
                hinges_[train_.chosen[at]] = losses->hinge;
            }
        }
        measureHinges(*run_.train.graphs, polytopeOf(run_.spec), hinges_, control);
        const bool exact = run_.spec.inference == "exact";
        if ((exact || run_.taught != run_.train.graphs) && !run_.train.outputs) {
            measureHinges(*run_.taught, exact ? Inference::Exact : polytopeOf(run_.spec),
                          trainedHinges_, control);
        }
    }
    if (extent_ != Extent::Reference && depth == Depth::Full && alpha_) {
        drawGibbs(control);
    }
    return !control.shouldStop();
}

void Measurement::measureGraphs(Part& part, Depth depth, const RunControl& control) const {
    if (part.graphs.empty()) {
        return;
    }
    const GraphSet& graphs = *part.encoded.graphs;
    forEachWithOracle(graphs, polytopeOf(run_.spec), static_cast<int>(part.chosen.size()), control,
                      [&](Oracle& oracle, int at, const RunControl& nested) {
                          ExampleFigures found = measureExample(oracle, graphs, part.chosen[at],
                                                                weights_, depth, nested);
                          if (found.solved) {
                              // Only the numbers are wanted, and there may be 30,000 labels.
                              found.rounded = Assignment();
                              found.exact = Assignment();
                              found.marginals = Marginals();
                              part.graphs[at] = std::move(found);
                          }
                      });
}

void Measurement::measureOutputsOf(Part& part, Depth depth, const RunControl& control) const {
    if (part.outputs.empty()) {
        return;
    }
    const OutputSet& outputs = *part.encoded.outputs;
    // Enumerating every labelling of every example would take far longer than training.
    const bool enumerable = !outputs.whyNoMaxAll({}) &&
                            (!part.encoded.graphs || run_.facts.at("log_outputs") < std::log(5000));
    const ExactMeasures exact{.decoder = depth == Depth::Full && !outputs.whyNoDecoder(),
                              .maxAll = depth == Depth::Full && enumerable};
    const RunControl nested = control.nested();
    parallelFor(
        static_cast<int>(part.chosen.size()), control.threadCount(), [&](int at, int /*worker*/) {
            if (!outputs.truth(part.chosen[at]).empty() && !nested.shouldStop()) {
                const OutputFigures found =
                    measureOutputs(outputs, part.chosen[at], weights_, method_, exact, nested);
                if (!nested.shouldStop()) {
                    part.outputs[at] = found;
                }
            }
        });
}

void Measurement::drawGibbs(const RunControl& control) {
    const bool costly = weights_.size() > 10'000;
    const int draws = costly ? 4 : 12;
    const int stride = costly ? draws : 1; // Each draw then decodes its own share of the examples.
    for (int draw = 0; draw < draws && !control.shouldStop(); ++draw) {
        const std::vector<double> drawn = perturbed(weights_, *alpha_, method_.seed, draw);
        for (Part* part : {&train_, &test_}) {
            const std::optional<double> mean = meanDistortion(*part, drawn, draw, stride, control);
            if (mean && !control.shouldStop()) {
                part->gibbsDraws.push_back(*mean);
            }
        }
    }
}

std::optional<double> Measurement::meanDistortion(const Part& part, Weights drawn, int draw,
                                                  int stride, const RunControl& control) const {
    OutputMethod method = method_;
    method.decodesExactly = !run_.train.outputs->whyNoDecoder();
    const RunControl nested = control.nested();
    const auto count = static_cast<int>(part.chosen.size());
    std::vector<std::optional<double>> distortions(count);
    parallelFor(count, control.threadCount(), [&](int at, int /*worker*/) {
        const bool due = count < 4 * stride || at % stride == draw % stride;
        if (due && part.outputs[at] && !nested.shouldStop()) {
            const int example = part.chosen[at];
            const auto space = part.encoded.outputs->space(example, drawn, 1);
            distortions[at] = method.objective.distortion(
                space->distortion(decode(*space, method, example, nested, draw + 1)));
        }
    });
    return weightedMean(distortions, part.counts.weighted, std::identity(), true);
}

void Measurement::measureHinges(const GraphSet& graphs, Inference inference,
                                std::vector<std::optional<double>>& hinges,
                                const RunControl& control) const {
    hinges.resize(graphs.size());
    forEachWithOracle(graphs, inference, graphs.size(), control,
                      [&](Oracle& oracle, int example, const RunControl& nested) {
                          if (!hinges[example] && !nested.shouldStop()) {
                              hinges[example] =
                                  oracle.hinge(example, weights_,
                                               withUnknownAsZero(graphs.labels(example)), nested);
                          }
                      });
}

void Measurement::addOutputFigures(const Part& part, Figures& figures) const {
    std::vector<OutputFigures> examples;
    std::vector<int> labelled;
    double elements = 0;
    double wrong = 0;
    for (std::size_t at = 0; at < part.outputs.size(); ++at) {
        const auto size = static_cast<double>(part.encoded.outputs->truth(part.chosen[at]).size());
        if (size > 0 && !part.outputs[at]) {
            return;
        }
        if (size > 0) {
            examples.push_back(*part.outputs[at]);
            labelled.push_back(part.chosen[at]);
            elements += part.counts.weighted[at] * size;
            wrong += part.counts.weighted[at] * std::round(examples.back().error * size);
        }
    }
    const ExampleCounts counts = countsOf(part.encoded, labelled);
    const auto add = [&](const char* name, auto get) {
        addMean(figures, part.prefix + name, examples, counts, get);
    };
    add("output_hinge", &OutputFigures::hinge);
    add("approximate_distortion", &OutputFigures::approximateDistortion);
    add("exact_distortion", &OutputFigures::exactDistortion);
    add("max_random", &OutputFigures::maxRandom);
    add("max_all", &OutputFigures::maxAll);
    add("certified_share", &OutputFigures::certified);
    add("full_distortion", &OutputFigures::fullDistortion);
    add("beta_failures", [&](const OutputFigures& example) {
        return example.fullDistortion < 1 - run_.facts.at("beta") ? 1.0 : 0.0;
    });
    if (!part.encoded.graphs && elements > 0) {
        figures[part.prefix + "hamming"] = wrong / elements;
        figures[part.prefix + "accuracy"] = 1 - wrong / elements;
    }
    if (const Estimate gibbs = estimateMean(part.gibbsDraws); gibbs.interval) {
        figures[part.prefix + "gibbs"] = gibbs.mean;
        figures[part.prefix + "gibbs_interval"] = *gibbs.interval;
    }
}

void Measurement::addObjective(Figures& figures) const {
    const ExampleCounts counts = countsOf(run_.train);
    addMean(figures, "mean_hinge", hinges_, counts, std::identity());
    addMean(figures, "mean_capped_hinge", hinges_, counts, [](std::optional<double> hinge) {
        return hinge ? std::optional(std::min(1.0, 2 * *hinge)) : std::nullopt;
    });
    if (!run_.train.outputs) {
        addMean(figures, "primal", trainedHinges_.empty() ? hinges_ : trainedHinges_, counts,
                std::identity());
    } else if (const auto loss = figure(figures, "train.output_hinge");
               loss && std::ssize(train_.chosen) == run_.train.size()) {
        figures["primal"] = *loss;
    }
    if (const auto primal = figures.find("primal"); primal != figures.end()) {
        primal->second += *run_.spec.lambda / 2 * squaredNorm_;
    }
}

void Measurement::addWeightFigures(Figures& figures) const {
    figures["weight_norm"] = std::sqrt(squaredNorm_);
    if (!run_.train.outputs) {
        return;
    }
    const auto nonZeros =
        static_cast<double>(std::ssize(weights_) - std::ranges::count(weights_, 0.0));
    figures["non_zeros"] = nonZeros;
    figures["proposals"] = method_.proposals;
    figures["log_orderings"] = logOrderings({.examples = static_cast<double>(run_.train.size()),
                                             .parts = run_.facts.at("parts"),
                                             .nonZeros = nonZeros,
                                             .logOutputs = run_.facts.at("log_outputs")});
    if (alpha_) {
        figures["alpha"] = *alpha_;
    }
    if (run_.encoding.kind == DataKind::Outputs) {
        const std::vector<double>& truth = run_.train.data->recipe->trueWeights;
        figures["weight_distance"] = weightDistance(weights_, truth);
        if (const std::optional<double> angle = weightAngle(weights_, truth)) {
            figures["weight_angle"] = *angle;
        }
    }
}

Figures Measurement::figures() const {
    Figures figures;
    for (const Part* part : {&train_, &test_}) {
        if (part->chosen.empty()) {
            continue;
        }
        addExampleCounts(part->counts, part->prefix, figures);
        if (part->encoded.graphs) {
            addExampleMeans(part->graphs, part->counts, part->prefix, figures);
        }
        if (part->encoded.outputs) {
            addOutputFigures(*part, figures);
        }
    }
    std::vector<bool> seen;
    for (const int example : test_.chosen) {
        seen.push_back(run_.testSeen[example]);
    }
    addSeenShare(seen, test_.counts, figures);
    if (extent_ != Extent::Reference) {
        addObjective(figures);
        addWeightFigures(figures);
    } else {
        std::erase_if(figures,
                      [](const auto& entry) { return entry.first.starts_with(distinctPrefix); });
    }
    return figures;
}

} // namespace tightrope
