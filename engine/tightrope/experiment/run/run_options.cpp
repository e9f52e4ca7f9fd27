#include <tightrope/experiment/run/run_options.h>

#include <tightrope/core/catalogue.h>
#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/tuning/criteria.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/data/cost_file.h>
#include <tightrope/io/text/source.h>
#include <tightrope/learning/trainer.h>

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace tightrope {
namespace {

struct Wording {
    const char* name;
    const char* label;
    const char* help;
    bool advanced = false;
};

RunOption described(const Wording& wording, RunOption::Kind kind) {
    return {.name = wording.name,
            .label = wording.label,
            .help = wording.help,
            .kind = kind,
            .advanced = wording.advanced};
}

[[noreturn]] void refuseValue(std::string_view name, std::string_view wanted,
                              std::string_view text) {
    throw Error(fmt::format("{} must be {}, not '{}'", name, wanted, text));
}

RunOption textOption(const Wording& wording, std::string RunSpec::* field,
                     const std::string& wanted,
                     const std::function<bool(std::string_view)>& accepts) {
    RunOption option = described(wording, RunOption::Kind::Text);
    option.get = [field](const RunSpec& spec) { return spec.*field; };
    option.set = [=](RunSpec& spec, std::string_view text) {
        if (!accepts(text)) {
            refuseValue(wording.name, wanted, text);
        }
        spec.*field = text;
    };
    return option;
}

RunOption choiceOption(const Wording& wording, std::string RunSpec::* field,
                       const std::vector<std::string>& choices) {
    RunOption option = textOption(
        wording, field, fmt::format("one of {}", fmt::join(choices, ", ")),
        [choices](std::string_view text) { return std::ranges::count(choices, text) > 0; });
    option.kind = RunOption::Kind::Choice;
    option.choices = choices;
    return option;
}

/// `Field` is `Number` or an optional one.
template <class Number, class Field>
RunOption numberOption(const Wording& wording, Field RunSpec::* field, Number least, Number most) {
    constexpr bool optional = !std::is_same_v<Field, Number>;
    constexpr bool whole = std::is_integral_v<Number>;
    RunOption option =
        described(wording, whole ? RunOption::Kind::Integer : RunOption::Kind::Number);
    option.get = [field](const RunSpec& spec) {
        const std::optional<Number> value = spec.*field;
        return value ? fmt::format("{}", *value) : std::string("auto");
    };
    option.set = [=](RunSpec& spec, std::string_view text) {
        if (optional && text == "auto") {
            spec.*field = {};
            return;
        }
        const std::optional<Number> value = parseFinite<Number>(trimmed(text));
        if (!value || *value < least || *value > most) {
            refuseValue(wording.name,
                        whole ? fmt::format("a whole number from {} to {}", least, most)
                              : fmt::format("a number from {:g} to {:g}", 1.0 * least, 1.0 * most),
                        text);
        }
        spec.*field = Number{*value};
    };
    return option;
}

RunOption flagOption(const Wording& wording, bool RunSpec::* field) {
    RunOption option = described(wording, RunOption::Kind::Flag);
    option.get = [field](const RunSpec& spec) { return spec.*field ? "true" : "false"; };
    option.set = [=](RunSpec& spec, std::string_view text) {
        if (text != "true" && text != "false") {
            refuseValue(wording.name, "true or false", text);
        }
        spec.*field = text == "true";
    };
    return option;
}

std::optional<std::vector<double>> parseWeightList(std::string_view text) {
    std::vector<double> weights;
    for (const std::string_view piece : split(text, ',')) {
        const std::optional<double> weight = parseFinite<double>(piece);
        if (!weight || std::abs(*weight) > 1e12) {
            return std::nullopt;
        }
        weights.push_back(*weight);
    }
    return weights;
}

/// "auto", and then the names.
std::vector<std::string> autoOr(const auto& names) {
    std::vector<std::string> choices{"auto"};
    for (const std::string_view name : names) {
        choices.emplace_back(name);
    }
    return choices;
}

/// `names` are in the enum's order. Any other name leaves `value` as it is.
template <class Enum>
void parseChoice(Enum& value, std::span<const std::string_view> names, std::string_view name) {
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
        value = static_cast<Enum>(found - names.begin());
    }
}

bool isStart(std::string_view text) {
    return text == "zero" || text == "random" || parseWeightList(text);
}

bool isProposalCount(std::string_view text) {
    const int count = parseFinite<int>(trimmed(text)).value_or(0);
    return text == "auto" || text == "beta" || text == "theorem" ||
           (count >= 1 && count <= ProposalRule::most);
}

bool isCosts(std::string_view text) {
    return text == "auto" || parseCosts(text);
}

RunOption costsOption() {
    RunOption option = textOption(
        {"costs", "Costs",
         "What each kind of mistake costs in training: uniform, balanced, or a file"},
        &RunSpec::costs, "uniform, balanced, a file, or rules such as 'on>off:3'", isCosts);
    option.kind = RunOption::Kind::ChoiceOrFile;
    option.choices = {"auto", "uniform", "balanced"};
    return option;
}

RunOption tuneOption() {
    RunOption option =
        textOption({"tune", "Tune",
                    "Choose options by cross-validation on the training data: lambda, or NAME=A,B"},
                   &RunSpec::tune, "none, lambda or NAME=A,B", [](std::string_view text) {
                       return text == "none" || !parseTuning(text).empty();
                   });
    option.choices = {"none", "lambda", "lambda; structure", "lambda; costs"};
    return option;
}

std::vector<RunOption> makeRunOptions() {
    using Spec = RunSpec;
    constexpr int many = 1'000'000'000;
    return {
        choiceOption(
            {"structure", "Structure", "Which variables are joined; 'none' is the baseline"},
            &Spec::structure, autoOr(structureNames)),
        choiceOption({"scale", "Feature scaling",
                      "Standardise each column or only the dense ones, or give each row length 1"},
                     &Spec::scale, autoOr(scalingNames)),
        choiceOption({"trainer", "Trainer", "How the weights are found"}, &Spec::trainer,
                     autoOr(trainerCatalogue() | std::views::transform(&TrainerEntry::name))),
        choiceOption({"inference", "Inference", "How bcfw and subgradient solve each example"},
                     &Spec::inference, {inferenceNames.begin(), inferenceNames.end()}),
        costsOption(),
        choiceOption(
            {"constraints", "Constraints", "Which tags may follow which; 'bio' keeps spans legal"},
            &Spec::constraints, {"auto", "bio", "none"}),
        numberOption(
            {"lambda", "Regularisation", "The objective is lambda/2 |w|^2 plus the mean loss"},
            &Spec::lambda, 1e-12, 1e12),
        tuneOption(),
        choiceOption({"tune-for", "Tune for", "The figure that decides; the error, or entity F1"},
                     &Spec::tuneFor, autoOr(criteria() | std::views::transform(&Criterion::name))),
        numberOption({"tune-folds", "Tuning folds", "The folds of that cross-validation"},
                     &Spec::tuneFolds, 2, 100),
        numberOption({"gap", "Duality gap",
                      "Stop bcfw or proximal once the relative duality gap is this small"},
                     &Spec::gap, 0.0, 1.0),
        numberOption({"passes", "Passes", "Stop after this many passes over the training set"},
                     &Spec::passes, 1, many),
        textOption({"start", "Starting weights",
                    "For trainers that prove no gap: zero, random, or numbers such as 1,1,1", true},
                   &Spec::start, "zero, random, or numbers between commas", isStart),
        numberOption({"random-scale", "Scale of random weights",
                      "The deviation of a random start, and of the reference line's weights", true},
                     &Spec::randomScale, 1e-12, 1e12),
        choiceOption({"loss", "Loss", "The hinge of max-all and max-random"}, &Spec::loss,
                     autoOr(outputLossNames)),
        textOption({"proposals", "Proposals", "|T|: a number, or as 'beta' or the 'theorem' asks"},
                   &Spec::proposals,
                   fmt::format("beta, theorem or a number from 1 to {}", ProposalRule::most),
                   isProposalCount),
        choiceOption(
            {"distortion", "Distortion", "The share of wrong elements, or 1 for any error", true},
            &Spec::distortion, {"natural", "zero-one"}),
        choiceOption({"decoder", "Decoder", "The best of all outputs, or the best proposal", true},
                     &Spec::decoder, {"auto", "exact", "approximate"}),
        choiceOption(
            {"parts", "Parts", "A parser scores arcs, or siblings and grandparents as well"},
            &Spec::parts, {"auto", "arcs", "second-order"}),
        choiceOption({"noise", "Noise", "What the Gibbs decoder adds to each weight", true},
                     &Spec::noise, {noiseNames.begin(), noiseNames.end()}),
        numberOption(
            {"examples", "Examples", "Generate this many, or train on this many of the file's"},
            &Spec::examples, 1, many),
        numberOption(
            {"holdout", "Held-out share", "The share to hold out when there is no test data"},
            &Spec::holdout, 0.0, 0.99),
        numberOption(
            {"folds", "Folds", "Divide the training data into this many, and hold one out", true},
            &Spec::folds, 0, many),
        numberOption({"fold", "Fold", "The fold to hold out, from 0", true}, &Spec::fold, 0, many),
        numberOption(
            {"partition", "Partition", "Which way to divide the data into folds, from 0", true},
            &Spec::partition, 0, many),
        flagOption({"stratify", "Stratify the folds",
                    "Balance the labels over the folds, and keep copies of a row together", true},
                   &Spec::stratify),
        flagOption(
            {"shuffle-labels", "Shuffle labels", "A control: deal the labels out at random", true},
            &Spec::shuffleLabels),
        numberOption(
            {"checkpoints", "Checkpoints", "The most to make: K in the held-out bound", true},
            &Spec::checkpoints, 1, 1000),
        numberOption({"delta", "Delta", "The chance that a guarantee may fail", true}, &Spec::delta,
                     1e-300, 0.999),
        numberOption({"seed", "Seed", "Decides everything random"}, &Spec::seed, std::uint64_t{0},
                     ~std::uint64_t{0}),
    };
}

} // namespace

std::span<const RunOption> runOptions() {
    static const std::vector<RunOption> options = makeRunOptions();
    return options;
}

const RunOption& findRunOption(std::string_view name) {
    return entryNamed(runOptions(), name, "run option");
}

std::string typedValue(const RunOption& option, std::string_view text) {
    if (option.name == "tune") {
        return typedTuning(text);
    }
    if (option.kind != RunOption::Kind::ChoiceOrFile || isCosts(text)) {
        return std::string(text);
    }
    if (std::error_code absent; !std::filesystem::exists(text, absent)) {
        throw Error(fmt::format("{} must be uniform, balanced, rules such as 'on>off:3', or a "
                                "file, and there is no file {}",
                                option.name, inQuotes(text)));
    }
    Source source{std::filesystem::path(text)};
    return costsText(readCostFile(source));
}

std::vector<std::pair<std::string, std::string>> changedOptions(const RunSpec& spec) {
    std::vector<std::pair<std::string, std::string>> changed;
    for (const RunOption& option : runOptions()) {
        if (std::string value = option.get(spec); value != option.get({})) {
            changed.emplace_back(option.name, std::move(value));
        }
    }
    return changed;
}

Settings settingsOf(const RunSpec& spec) {
    const auto trainers = trainerCatalogue();
    const auto trainer = std::ranges::find(trainers, spec.trainer, &TrainerEntry::name);
    Settings settings{
        .trainer = trainer != trainers.end() ? &*trainer : &trainers.front(),
        .costs = parseCosts(spec.costs).value_or(CostChoice()),
        .constrained = spec.constraints == "bio",
        .lambda = spec.lambda.value_or(0),
        .gap = spec.gap,
        .passes = spec.passes.value_or(0),
        .start = {spec.start == "random",
                  parseWeightList(spec.start).value_or(std::vector<double>())},
        .randomScale = spec.randomScale,
        .objective = {.zeroOne = spec.distortion == "zero-one"},
        .proposals = {parseFinite<int>(trimmed(spec.proposals)), spec.proposals == "theorem"},
        .decodesExactly = spec.decoder == "exact",
        .secondOrder = spec.parts == "second-order",
        .seed = spec.seed};
    parseChoice(settings.structure, structureNames, spec.structure);
    parseChoice(settings.scaling, scalingNames, spec.scale);
    parseChoice(settings.inference, inferenceNames, spec.inference);
    parseChoice(settings.objective.loss, outputLossNames, spec.loss);
    parseChoice(settings.noise, noiseNames, spec.noise);
    return settings;
}

} // namespace tightrope
