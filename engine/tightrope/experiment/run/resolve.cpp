#include <tightrope/experiment/run/resolve.h>

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/error.h>
#include <tightrope/experiment/run/data_split.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/structured/outputs/families.h>
#include <tightrope/structured/recipe.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

using Names = std::vector<std::string>;

bool hasTiedRecipe(const Dataset& data) {
    return data.recipe && data.recipe->model != Recipe::Model::Tables;
}

/// The default first.
Names structuresFor(const Dataset& data) {
    switch (data.kind) {
    case DataKind::MultiLabel:
        return data.labelCount() <= 300 ? Names{"full", "tree", "none"}
                                        : Names{"tree", "full", "none"};
    case DataKind::Graphs:
        return {"graph", "none"};
    case DataKind::Outputs:
        return {"none"};
    case DataKind::Sequences:
        break;
    }
    const bool parsed = std::ranges::any_of(data.examples, [](const Example& example) {
        return !example.heads.empty() && !example.tokens.empty();
    });
    if (!parsed) {
        return {"chain", "none"};
    }
    return data.labelNames.empty() ? Names{"parse"} : Names{"chain", "none", "parse"};
}

void settle(std::string& value, std::string_view otherwise) {
    if (value == "auto") {
        value = otherwise;
    }
}

void requireSuitable(std::string_view option, const std::string& value, const Names& suitable) {
    if (std::ranges::count(suitable, value) == 0) {
        throw Error(fmt::format("the {} '{}' does not suit this data; choose from {}", option,
                                value, fmt::join(suitable, ", ")));
    }
}

void resolveTrainer(RunSpec& spec, const Dataset& data) {
    if (spec.structure == "parse" || data.kind == DataKind::Outputs) {
        settle(spec.trainer, spec.structure == "parse" && spec.parts != "second-order"
                                 ? "max-all"
                                 : "max-random");
        requireSuitable("trainer", spec.trainer, {"max-all", "max-random"});
    }
    settle(spec.trainer, spec.start == "zero" ? "bcfw" : "subgradient");
    if (spec.trainer == "bcfw" && spec.start != "zero") {
        throw Error(
            "bcfw always starts from zero; to start elsewhere, use the trainer 'subgradient'");
    }
    if (!trainsOnOutputs(spec)) {
        return;
    }
    const bool generated = data.kind == DataKind::Outputs;
    if (spec.structure == "parse") {
        settle(spec.parts,
               spec.trainer == "max-all" || spec.decoder == "exact" ? "arcs" : "second-order");
    }
    // Each default is the loss that did better on held-out data.
    const bool bracketed = spec.structure == "parse" && spec.trainer == "max-all";
    settle(spec.loss, generated || bracketed ? "product" : "additive");
    settle(spec.decoder, spec.trainer == "max-all" ? "exact" : "approximate");
    if (!generated) {
        settle(spec.proposals, "8");
    } else if (data.recipe->model == Recipe::Model::Dags && data.recipe->size == 5 &&
               data.recipe->limit == 2 && spec.distortion == "natural") {
        // The published experiment on these DAGs is matched by a beta of 0.85, not the formula's
        // 5/6.
        settle(spec.proposals, fmt::format("{}", proposalsNeeded(trainingCount(spec, data), 0.85)));
    }
    settle(spec.proposals, "beta");
}

/// The loss is a mean over variables, while features add up, so lambda must grow with them.
double meanSize(const RunSpec& spec, const Dataset& data) {
    if (data.kind == DataKind::MultiLabel && (spec.scale != "none" || data.recipe)) {
        // The radius of a guarantee may not depend on the sample.
        return spec.scale == "none" ? 10 + 3.0 * data.features.count : 20;
    }
    // Nor may the weights depend on the examples that are held out.
    const std::vector<int> kept = holdOut(spec, data, false).kept;
    double size = 0;
    double total = 0;
    for (const int index : kept) {
        const Example& example = data.examples[index];
        const double squares = squaredNorm(example.nodes.all());
        size += example.weight * (data.kind != DataKind::MultiLabel ? 5.0 * example.nodeCount()
                                  : std::isfinite(squares)          ? 10 * (squares + 1)
                                                                    : 20);
        total += example.weight;
    }
    return size / total;
}

/// m, with each example counted as often as its weight says.
double weightedCount(const RunSpec& spec, const Dataset& data) {
    if (std::ranges::count(data.examples, 1.0, &Example::weight) == data.size()) {
        return trainingCount(spec, data);
    }
    const std::vector<int> kept = holdOut(spec, data, false).kept;
    double total = 0;
    for (const int index : kept) {
        total += data.examples[index].weight;
    }
    const auto count = static_cast<int>(kept.size());
    return total * std::min(count, spec.examples.value_or(count)) / count;
}

/// Centring every column of a large table that is mostly zeros, as one with thousands of
/// categories is, would multiply the time and memory that it takes.
const char* defaultScale(const Dataset& data) {
    if (data.kind != DataKind::MultiLabel || data.sparse || data.recipe) {
        return "none";
    }
    constexpr double largeTable = 4e6;
    double stored = 0;
    for (const Example& example : data.examples) {
        stored += static_cast<double>(example.nodes.all().size());
    }
    const double cells = static_cast<double>(data.size()) * data.features.count;
    return cells > std::max(largeTable, 10 * stored) ? "standard-dense" : "standard";
}

double defaultLambda(const RunSpec& spec, const Dataset& data) {
    const double examples = weightedCount(spec, data);
    if (data.kind == DataKind::Outputs) {
        return 2 / examples;
    }
    if (spec.structure == "parse") {
        return 1e-4;
    }
    if (hasTiedRecipe(data)) {
        return 0.01;
    }
    if (data.kind == DataKind::MultiLabel && spec.scale.starts_with("standard")) {
        return 0.1;
    }
    const double lambda = std::clamp(meanSize(spec, data) / examples, 1e-9, 1e9);
    return parseNumber(fmt::format("{:.1e}", lambda)).value_or(lambda);
}

} // namespace

bool trainsOnOutputs(const RunSpec& resolved) {
    return resolved.trainer == "max-all" || resolved.trainer == "max-random";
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
    const Names structures = structuresFor(data);
    settle(spec.structure, structures.front());
    requireSuitable("structure", spec.structure, structures);
    if (data.labelNames.empty() && spec.structure != "parse" && data.kind != DataKind::Outputs) {
        throw Error(data.name, 0, "it has no labels to train on");
    }
    settle(spec.scale, defaultScale(data));
    resolveTrainer(spec, data);
    if (!spec.lambda) {
        spec.lambda = defaultLambda(spec, data);
    }
    spec.passes = spec.passes.value_or(spec.trainer == "bcfw"      ? 1000
                                       : spec.structure == "parse" ? 6
                                                                   : 20);
    return spec;
}

bool optionApplies(std::string_view name, const RunSpec& resolved, const Dataset& data) {
    if (name == "loss" || name == "proposals" || name == "distortion" || name == "decoder") {
        return trainsOnOutputs(resolved);
    }
    if (name == "inference") {
        return resolved.structure != "parse" && data.kind != DataKind::Outputs;
    }
    if (name == "gap" || name == "start") {
        return (name == "gap") == (resolved.trainer == "bcfw");
    }
    if (name == "parts") {
        return resolved.structure == "parse";
    }
    if (name == "scale") {
        return resolved.structure != "parse" && !hasTiedRecipe(data);
    }
    if (name == "structure") {
        return data.kind != DataKind::Outputs;
    }
    if (name == "holdout") {
        return !data.recipe && resolved.folds == 0;
    }
    return name != "fold" || resolved.folds > 0;
}

std::vector<std::string> choicesFor(std::string_view name, const Dataset& data) {
    if (name == "structure") {
        Names choices = structuresFor(data);
        choices.insert(choices.begin(), "auto");
        return choices;
    }
    if (name == "trainer" && data.kind == DataKind::Outputs) {
        return familyOf(*data.recipe)->whyNotListed() ? Names{"auto", "max-random"}
                                                      : Names{"auto", "max-all", "max-random"};
    }
    return findRunOption(name).choices;
}

std::string objectiveName(const RunSpec& resolved) {
    if (!trainsOnOutputs(resolved)) {
        return resolved.inference + " hinge";
    }
    if (resolved.loss == "additive") {
        return resolved.trainer == "max-all" ? "structured SVM"
                                             : "structured SVM over random outputs";
    }
    const bool bracketed = resolved.trainer == "max-all" && resolved.structure == "parse";
    return resolved.trainer + (resolved.loss == "product" ? "" : " without H") +
           (bracketed ? " (bracketed)" : "");
}

} // namespace tightrope
