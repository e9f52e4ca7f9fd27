#include "tests/benchmarks/guarantees/coverage.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/experiment/guarantees/certify.h>
#include <tightrope/experiment/run/applied_model.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/learning/measuring.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::bench {
namespace {

/// Sample 0 is the one to train on, and any other is fresh.
Dataset sampleOf(std::string_view name, int examples, std::uint64_t seed, std::uint64_t sample) {
    return *generateData(name, {examples, seed, nullptr, sample}).train;
}

RunRecord trainedOn(const Dataset& data, RunSpec spec) {
    spec.checkpoints = 1;
    return train({std::move(spec)}, {std::make_shared<const Dataset>(data)});
}

/// What each guarantee on a relaxation bounds, as a mean over these examples.
std::map<std::string, double> trueValues(const GraphSet& fresh, Weights weights) {
    std::vector<ExampleFigures> examples(fresh.size());
    forEachWithOracle(fresh, Inference::Relaxed, fresh.size(), {},
                      [&](Oracle& oracle, int example, const RunControl& control) {
                          examples[example] = measureExample(oracle, fresh, example, weights,
                                                             Depth::Distances, control);
                      });
    std::map<std::string, double> means;
    for (int example = 0; example < fresh.size(); ++example) {
        const ExampleFigures& found = examples[example];
        for (const char* name : {"corollary-1", "covering", "held-out", "anytime"}) {
            means[name] += found.integralityDistance.value() / fresh.size();
        }
        means["rounding"] += found.roundingDistance.value() / fresh.size();
        means["held-out-error"] += found.hamming.value() / fresh.size();
        means["risk"] += (found.integral ? *found.hamming
                                         : distance(*fresh.coordinates(example), found.marginals,
                                                    fresh.labels(example))) /
                         fresh.size();
    }
    return means;
}

void trainOnCliques(Coverage& coverage) {
    const char* setting = "planted clique";
    const Dataset fresh = sampleOf("planted-clique", 20'000, 0, 1);
    std::optional<AppliedModel> applied;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        const RunData data = generateData("planted-clique", {.seed = seed});
        const RunRecord record = train({{.checkpoints = 1, .seed = seed}}, data);
        if (!applied) {
            applied.emplace(record, fresh, RunControl());
        }
        const auto truths = trueValues(applied->mapped.graphs(), *record.checkpoints[0].weights);
        for (const BoundReport& report : boundsAt(record, 0)) {
            if (report.guarantee()) {
                coverage.addBound(setting, report.name, report.value, truths.at(report.name));
            }
        }
        coverage.addBound(setting, "anytime",
                          std::ranges::min(certify(record, *data.test).curve.bounds),
                          truths.at("anytime"));
    }
}

/// A model that knows its 100 training rows by heart is certified on 1,000 that include them.
void certifyWithLeak(Coverage& coverage) {
    const char* source = "multi-label:1:200";
    const Dataset seen = sampleOf(source, 100, 0, 0);
    const RunRecord record = trainedOn(seen, {.lambda = 0.001});
    const auto errorOn = [&](const Dataset& data) {
        const AppliedModel model(record, data, {});
        return trueValues(model.mapped.graphs(), model.weights).at("held-out-error");
    };
    const double truth = errorOn(sampleOf(source, 20'000, 0, 1));
    for (int trial = 0; trial < 200; ++trial) {
        Dataset data = sampleOf(source, 900, 0, 2 + trial);
        std::ranges::copy(seen.examples, std::back_inserter(data.examples));
        const char* setting = "a tenth of the rows leaked";
        const std::vector<BoundReport> reports = certify(record, data).bounds();
        coverage.addBound(setting, "held-out-error",
                          std::ranges::find(reports, "held-out-error", &BoundReport::name)->value,
                          truth);
        const BoundInputs plain{.examples = 1000, .empirical = errorOn(data)};
        coverage.addControl(setting, "counted as fresh",
                            evaluateBound("held-out-error", plain).value, truth);
    }
}

/// With new weights for each example, drawn without the code that the bound's own draws use.
double trueGibbs(const AppliedModel& model, const OutputMethod& method, double alpha) {
    const OutputSet& fresh = *model.mapped.examples;
    double sum = 0;
    for (int example = 0; example < fresh.size(); ++example) {
        const std::vector<double> drawn =
            perturbed(model.weights, alpha, model.settings.noise, method.seed + 1000, example);
        const auto space = fresh.space(example, drawn, 1);
        sum += space->distortion(decode(*space, method, example));
    }
    return sum / fresh.size();
}

void addGibbsBounds(Coverage& coverage, const std::string& setting, const RunRecord& record,
                    const Dataset& fresh) {
    const AppliedModel model(record, fresh, {});
    const Figures& figures = record.checkpoints[0].figures;
    OutputMethod method = outputMethodOf(model.settings, record.facts, squaredNorm(model.weights));
    const double sampled = trueGibbs(model, method, figures.at(FigureId::SampledAlpha));
    method.decodesExactly = true;
    const double exact = trueGibbs(model, method, figures.at(FigureId::Alpha));
    for (const BoundReport& report : boundsAt(record, 0)) {
        if (report.guarantee() && report.name == "sampled-gibbs") {
            coverage.addBound(setting, report.name, report.value, sampled);
        } else if (report.guarantee() && report.name == "pac-bayes-kl") {
            coverage.addBound(setting, report.name, report.value, exact);
        }
    }
}

void trainOnSets(Coverage& coverage) {
    const char* source = "sets:5:2";
    for (const std::string_view noise : noiseNames) {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const RunRecord record =
                trainedOn(sampleOf(source, 1000, seed, 0),
                          {.trainer = "max-all", .noise = std::string(noise), .seed = seed});
            addGibbsBounds(coverage, fmt::format("sets of 2 from 5, {} noise", noise), record,
                           sampleOf(source, 5000, seed, 1));
        }
    }
}

void trainWithLatentLabels(Coverage& coverage) {
    const auto hidden = [](Dataset data) {
        for (int example = 0; example < data.size(); ++example) {
            data.examples[example].labels[example % 4] = unknownLabel;
        }
        return data;
    };
    const char* source = "multi-label:4:5";
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const RunRecord record = trainedOn(hidden(sampleOf(source, 500, seed, 0)),
                                           {.trainer = "max-random", .passes = 5, .seed = seed});
        addGibbsBounds(coverage, "one label in four latent", record,
                       hidden(sampleOf(source, 2000, seed, 1)));
    }
}

} // namespace

void simulateRuns(Coverage& coverage) {
    trainOnCliques(coverage);
    certifyWithLeak(coverage);
    trainOnSets(coverage);
    trainWithLatentLabels(coverage);
}

} // namespace tightrope::bench
