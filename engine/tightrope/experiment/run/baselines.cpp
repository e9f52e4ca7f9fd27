#include <tightrope/experiment/run/baselines.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/learning/scoring/label_scores.h>

namespace tightrope {

namespace {

std::optional<RunSpec> resolvedIfSuitable(const RunSpec& spec, const Dataset& data) {
    try {
        return resolve(spec, data);
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// For each of the scheme's variables, the state that the training data has most often.
Assignment commonestStates(const MappedData& train, const LabelScheme& scheme) {
    std::vector<std::vector<double>> counts;
    counts.reserve(scheme.variables.size());
    for (const LabelScheme::Variable& variable : scheme.variables) {
        counts.emplace_back(variable.states.size());
    }
    for (int example = 0; example < train.size(); ++example) {
        const Assignment& labels = train.graphs().labels(example);
        for (std::size_t at = 0; at < labels.size(); ++at) {
            if (labels[at] >= 0) {
                counts[std::min(at, counts.size() - 1)][labels[at]] +=
                    train.data->examples[example].weight;
            }
        }
    }
    Assignment states;
    for (const std::vector<double>& own : counts) {
        states.push_back(static_cast<int>(std::ranges::max_element(own) - own.begin()));
    }
    return states;
}

} // namespace

RunSpec withoutDefaults(const RunSpec& resolved, const Dataset& data) {
    RunSpec spec = resolved;
    for (const RunOption& option : runOptions()) {
        RunSpec shorter = spec;
        option.set(shorter, option.get({}));
        if (shorter != spec && resolvedIfSuitable(shorter, data) == resolved) {
            spec = shorter;
        }
    }
    return spec;
}

std::vector<Baseline> baselinesFor(const RunSpec& resolved, const Dataset& data) {
    const RunSpec base = withoutDefaults(resolved, data);
    std::vector<Baseline> baselines;
    const auto offer = [&](std::string name, std::string_view option, const std::string& value) {
        if (value == "auto" || !optionApplies(option, resolved, data)) {
            return;
        }
        RunSpec spec = base;
        findRunOption(option).set(spec, value);
        if (resolvedIfSuitable(spec, data).value_or(resolved) != resolved) {
            baselines.push_back({std::move(name), spec});
        }
    };
    if (!trainsParser(resolved)) {
        offer("without edges", "structure", "none");
    }
    offer("shuffled labels", "shuffle-labels", "true");
    for (const std::string& inference : choicesFor("inference", data)) {
        offer(inference + " inference", "inference", inference);
    }
    for (const std::string& trainer : choicesFor("trainer", data)) {
        // It reaches the optimum of bcfw, so beside either it would show nothing new.
        if (trainer != "proximal") {
            offer(trainer, "trainer", trainer);
        }
    }
    return baselines;
}

Split baselineSplit(const RunRecord& record) {
    return figure(record.facts, FigureId::TestExamples) > 0 ? Split::Test : Split::Train;
}

Figures majorityBaseline(const PreparedRun& run) {
    Figures figures;
    if (run.task.traits.hasRelaxation) {
        const LabelScheme scheme = run.labelScheme();
        const Assignment commonest = commonestStates(run.train, scheme);
        const MappedData& measured = run.test ? *run.test : run.train;
        scoreAnswers(measured, scheme, [&](int example) {
            Assignment answer = commonest;
            answer.resize(measured.graphs().labels(example).size(), commonest.back());
            return answer;
        }).addTo(figures, Reference::Majority);
    }
    return figures;
}

bool lacksIndependentBaseline(const RunRecord& record) {
    return record.finished() && record.spec.structure != "none" &&
           figure(record.facts, FigureId::LargestScope) > 1 &&
           record.facts.has({Reference::Majority, FigureId::Hamming}) &&
           !record.facts.has({Reference::Independent, FigureId::Hamming});
}

void addIndependentBaseline(RunRecord& record, const RunData& data, const RunControl& control) {
    RunSpec spec = withoutTuningOf(record.spec, "structure");
    spec.structure = "none";
    spec.tune = "none";
    spec.start = "zero"; // Given weights would be too many.
    if (!lacksIndependentBaseline(record) || !resolvedIfSuitable(spec, *data.train)) {
        return;
    }
    RunControl own = control;
    own.onProgress = [&](const Progress& progress) {
        control.report({.stage = "training independent labels", .share = progress.share});
    };
    const RunRecord baseline = train({.spec = spec, .needsEveryLabel = record.needsEveryLabel},
                                     data, own, {.curves = false, .resumable = false});
    if (!baseline.finished()) {
        return;
    }
    for (const FigureInfo& info : figureCatalogue()) {
        const auto value =
            figure(baseline.checkpoints.back().figures, {baselineSplit(record), info.id});
        if (value && record.facts.has({Reference::Majority, info.id})) {
            record.facts[{Reference::Independent, info.id}] = *value;
        }
    }
}

} // namespace tightrope
