#include <tightrope/experiment/run/resolve.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/run/data_split.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/learning/tasks/task.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

using Names = std::vector<std::string>;

void settle(std::string& value, std::string_view otherwise) {
    if (value == "auto") {
        value = otherwise;
    }
}

Names trainersFor(const Task& task, bool allowsMaxAll) {
    Names names;
    for (const TrainerEntry& trainer : trainerCatalogue()) {
        if ((trainer.onOutputs || task.traits.hasRelaxation) &&
            (!trainer.needsOnOrOffLabels || task.traits.hasOnOrOffLabels) &&
            (allowsMaxAll || !trainer.searchesAllOutputs)) {
            names.emplace_back(trainer.name);
        }
    }
    return names;
}

void resolveTrainer(RunSpec& spec, const Task& task, const Dataset& data) {
    settle(spec.trainer, task.defaultTrainer(settingsOf(spec), data));
    // Where max-all is refused, preparing the run gives the reason.
    if (const Names suitable = trainersFor(task, true);
        std::ranges::count(suitable, spec.trainer) == 0) {
        throw Error(fmt::format("the trainer '{}' does not suit this data; choose from {}",
                                spec.trainer, fmt::join(suitable, ", ")));
    }
    const Settings settings = settingsOf(spec);
    const TrainerEntry& trainer = *settings.trainer;
    if (trainer.provesGap && !settings.start.isDefault()) {
        throw Error(fmt::format(
            "{} always starts from zero; to start elsewhere, use the trainer 'subgradient'",
            trainer.name));
    }
    if (trainer.needsOnOrOffLabels && settings.inference != Inference::Relaxed) {
        throw Error(fmt::format("{} takes only relaxed inference; for {}, use the trainer 'bcfw'",
                                trainer.name, spec.inference));
    }
    const OutputDefaults defaults = task.outputDefaults(settings, data, trainingCount(spec, data));
    spec.passes = spec.passes.value_or(defaults.passes.value_or(trainer.defaultPasses));
    if (!trainer.onOutputs) {
        return;
    }
    settle(spec.loss, outputLossNames[static_cast<int>(defaults.loss)]);
    settle(spec.decoder, trainer.searchesAllOutputs ? "exact" : "approximate");
    settle(spec.proposals, defaults.proposals ? std::to_string(*defaults.proposals) : "beta");
    if (defaults.secondOrder) {
        settle(spec.parts, *defaults.secondOrder ? "second-order" : "arcs");
    }
}

TrainingSample trainingSample(const RunSpec& spec, const Dataset& data) {
    TrainingSample sample{data, holdOut(spec, data, false).kept, 1.0 * trainingCount(spec, data)};
    if (std::ranges::count(data.examples, 1.0, &Example::weight) < data.size()) {
        const auto kept = static_cast<int>(sample.kept.size());
        double total = 0;
        for (const int index : sample.kept) {
            total += data.examples[index].weight;
        }
        sample.count = total * std::min(kept, spec.examples.value_or(kept)) / kept;
    }
    return sample;
}

void resolveCosts(RunSpec& spec, const Task& task, const Dataset& data) {
    const bool onOutputs = settingsOf(spec).trainer->onOutputs;
    if (spec.costs == "auto") {
        spec.costs = onOutputs ? "uniform" : task.defaultCosts(trainingSample(spec, data));
    }
    const Settings settings = settingsOf(spec);
    if (onOutputs && !settings.costs.isUniform()) {
        throw Error(fmt::format("{} counts every mistake alike; for other costs, use the trainer "
                                "'bcfw' or 'subgradient'",
                                spec.trainer));
    }
    if (!settings.costs.rules.empty()) { // This refuses a name that the data lacks.
        Costs(settings.costs.rules,
              task.labelScheme(unfittedMap(task, data, settings.structure), data));
    }
}

void resolveConstraints(RunSpec& spec, const Task& task, const Dataset& data) {
    // Data that breaks the rules more often than this follows others.
    constexpr double mostIllegal = 0.25;
    if (spec.constraints == "none") {
        return;
    }
    const SpanUse use = task.traits.hasRelaxation && hasSpanTags(data)
                            ? spanUseOf(data, holdOut(spec, data, false).kept)
                            : SpanUse();
    const bool possible = use.scheme != SpanScheme::None;
    settle(spec.constraints,
           possible && use.illegalShare <= mostIllegal && !spec.shuffleLabels ? "bio" : "none");
    if (spec.constraints == "bio" && !possible) {
        throw Error(
            "the constraints 'bio' need sequences with tags such as B-person, I-person and O");
    }
}

} // namespace

const Task& taskFor(const RunSpec& spec, const Dataset& data) {
    return spec.structure == "auto" ? taskFor(data) : taskFor(data, settingsOf(spec).structure);
}

bool trainsParser(const RunSpec& spec) {
    return settingsOf(spec).structure == Structure::Parse;
}

bool trainsOnOutputs(const RunSpec& resolved) {
    return settingsOf(resolved).trainer->onOutputs;
}

RunSpec resolve(RunSpec spec, const Dataset& data) {
    for (const RunOption& option : runOptions()) {
        option.set(spec, option.get(spec)); // Checks the fields that were assigned directly.
    }
    if (data.examples.empty()) {
        throw Error(data.name, 0, "it has no examples");
    }
    if (spec.folds == 1 || spec.fold >= std::max(spec.folds, 1)) {
        throw Error("folds must be at least 2, and fold below it");
    }
    const Task& task = taskFor(spec, data);
    if (data.labelNames.empty() && task.traits.hasRelaxation) {
        throw Error(data.name, 0, "it has no labels to train on");
    }
    settle(spec.structure, structureNames[static_cast<int>(task.structuresFor(data).front())]);
    settle(spec.scale, scalingNames[static_cast<int>(task.defaultScaling(data))]);
    resolveTrainer(spec, task, data);
    resolveCosts(spec, task, data);
    resolveConstraints(spec, task, data);
    if (!spec.lambda) {
        spec.lambda = task.defaultLambda(settingsOf(spec), trainingSample(spec, data));
    }
    return spec;
}

bool optionApplies(std::string_view name, const RunSpec& resolved, const Dataset& data) {
    const Task::Traits& task = taskFor(resolved, data).traits;
    const TrainerEntry& trainer = *settingsOf(resolved).trainer;
    const std::map<std::string_view, bool> conditional{
        {"structure", data.traits().hasLabels()},
        {"scale", task.scalesFeatures},
        {"inference", task.hasRelaxation},
        {"costs", !trainer.onOutputs},
        {"constraints", task.hasRelaxation && hasSpanTags(data)},
        {"gap", trainer.provesGap},
        {"start", !trainer.provesGap},
        {"loss", trainer.onOutputs},
        {"proposals", trainer.onOutputs},
        {"distortion", trainer.onOutputs},
        {"decoder", trainer.onOutputs},
        {"noise", trainer.onOutputs},
        {"parts", trainsParser(resolved)},
        {"holdout", !data.isGenerated() && resolved.folds == 0},
        {"fold", resolved.folds > 0},
        {"partition", resolved.folds > 0},
        {"stratify", resolved.folds > 0},
        {"tune-for", isTuned(resolved)},
        {"tune-folds", isTuned(resolved)},
    };
    return (!conditional.contains(name) || conditional.at(name)) && !isTuned(resolved, name);
}

std::vector<std::string> choicesFor(std::string_view name, const Dataset& data) {
    Names choices{"auto"};
    if (name == "structure") {
        for (const Structure structure : structuresFor(data)) {
            choices.emplace_back(structureNames[static_cast<int>(structure)]);
        }
    } else if (name == "trainer") {
        const Task& task = taskFor(data);
        std::ranges::move(trainersFor(task, task.allowsMaxAll(data)), std::back_inserter(choices));
    } else {
        choices = findRunOption(name).choices;
    }
    return choices;
}

std::string objectiveName(const RunSpec& resolved) {
    const Settings settings = settingsOf(resolved);
    const bool searchesAll = settings.trainer->searchesAllOutputs;
    if (!settings.trainer->onOutputs) {
        return resolved.inference + (settings.costs.isUniform() ? " hinge" : " hinge with costs");
    }
    if (settings.objective.loss == OutputLoss::Additive) {
        return searchesAll ? "structured SVM" : "structured SVM over random outputs";
    }
    return resolved.trainer + (settings.objective.loss == OutputLoss::Product ? "" : " without H") +
           (searchesAll && settings.structure == Structure::Parse ? " (bracketed)" : "");
}

} // namespace tightrope
