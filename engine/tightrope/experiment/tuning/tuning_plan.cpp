// From the text of `--tune` to the settings that cross-validation chooses among.

#include <tightrope/experiment/tuning/tuning.h>

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/experiment/tuning/criteria.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace tightrope {
namespace {

constexpr int mostSettings = 1000;
/// `lambda` alone stands for a ladder of 1, 3, 10, 30 and so on, with this many rungs each side of
/// the default. The trials start with those from `firstAbove` to `firstBelow`.
constexpr int ladderReach = 6;
constexpr int firstAbove = 3;
constexpr int firstBelow = 2;

/// These decide which examples are used, or what is reported, and not how the model is fitted.
constexpr auto untunable = std::to_array<std::string_view>(
    {"examples", "holdout", "folds", "fold", "partition", "stratify", "shuffle-labels",
     "checkpoints", "delta", "noise", "distortion", "seed", "tune", "tune-for", "tune-folds"});

std::vector<std::string> ladderAround(double lambda) {
    const auto middle =
        static_cast<int>(std::clamp(std::lround(2 * std::log10(lambda)), -18L, 18L));
    std::vector<std::string> rungs;
    for (int rung = middle + ladderReach; rung >= middle - ladderReach; --rung) {
        const int odd = rung & 1;
        rungs.push_back(
            fmt::format("{:g}", (odd != 0 ? 3 : 1) * std::pow(10.0, (rung - odd) / 2.0)));
    }
    return rungs;
}

/// The choices of an option that suit the data and the rest of the request.
std::vector<std::string> suitableChoices(const std::string& name, const RunSpec& request,
                                         const Dataset& data) {
    std::vector<std::string> choices = choicesFor(name, data);
    std::erase_if(choices, [&](const std::string& choice) {
        RunSpec spec = request;
        findRunOption(name).set(spec, choice);
        try {
            return choice == "auto" ||
                   &taskFor(resolve(spec, data), data) != &taskFor(request, data);
        } catch (const Error&) {
            return true;
        }
    });
    if (choices.size() < 2) {
        throw Error(fmt::format("this run leaves no choice of {} to tune", name));
    }
    return choices;
}

/// Lambda goes last, and falls. An option of choices that is named alone gets all that suit.
std::vector<SweptOption> optionsToTune(const RunSpec& request, const Dataset& data) {
    std::vector<SweptOption> options = parseTuning(request.tune);
    std::ranges::stable_sort(options, {},
                             [](const auto& option) { return option.name == "lambda"; });
    double settings = 1;
    for (SweptOption& option : options) {
        if (option.name == "lambda") {
            std::ranges::sort(option.values, std::greater(),
                              [](const std::string& value) { return parseNumber(value); });
        } else if (option.values.empty()) {
            option.values = suitableChoices(option.name, request, data);
        }
        settings *= option.values.empty() ? 2 * ladderReach + 1.0 : 1.0 * std::ssize(option.values);
    }
    if (settings > mostSettings) {
        throw Error(fmt::format("tuning would choose among {:.0f} settings, over the limit of {}",
                                settings, mostSettings));
    }
    return options;
}

/// Every combination of the values of all options but lambda.
std::vector<std::vector<std::string>> pathsOf(const std::vector<SweptOption>& options) {
    std::vector<std::vector<std::string>> paths(1);
    for (const SweptOption& option : options) {
        if (option.name == "lambda") {
            break;
        }
        std::vector<std::vector<std::string>> wider;
        for (const std::vector<std::string>& path : paths) {
            for (const std::string& value : option.values) {
                wider.emplace_back(path).push_back(value);
            }
        }
        paths = std::move(wider);
    }
    return paths;
}

/// Splits at semicolons, but not at those between the rules of a cost.
std::vector<std::string> tunedPieces(std::string_view text) {
    std::vector<std::string> pieces;
    for (const std::string_view piece : split(text, ';')) {
        const std::string_view name = trimmed(piece.substr(0, piece.find('=')));
        if (!pieces.empty() && piece.find('>') != std::string_view::npos &&
            std::ranges::count(runOptions(), name, &RunOption::name) == 0) {
            pieces.back().append(";").append(piece);
        } else {
            pieces.emplace_back(piece);
        }
    }
    return pieces;
}

SweptOption parseTunedOption(std::string_view text) {
    const bool hasValues = text.find('=') != std::string_view::npos;
    const RunOption& option = findRunOption(trimmed(takeUntil(text, '=')));
    if (std::ranges::count(untunable, option.name) > 0) {
        throw Error(fmt::format("{} cannot be tuned, since it is no option of the model or its "
                                "trainer",
                                option.name));
    }
    if (!hasValues && option.name != "lambda" && option.choices.empty()) {
        throw Error(fmt::format("to tune {0}, give its values, as in {0}=A,B", option.name));
    }
    SweptOption tuned{option.name, splitValues(text)};
    if (hasValues && tuned.values.empty()) {
        throw Error(fmt::format("to tune {0}, give its values after {0}=", option.name));
    }
    if (option.name == "lambda" && std::ranges::count(tuned.values, "auto") > 0) {
        throw Error("to tune lambda, give numbers, or nothing for a range around the default");
    }
    return tuned;
}

std::vector<SweptOption> uncheckedTuning(std::string_view text) {
    std::vector<SweptOption> options;
    if (text == "none") {
        return options;
    }
    for (const std::string& piece : tunedPieces(text)) {
        SweptOption option = parseTunedOption(piece);
        if (std::ranges::count(options, option.name, &SweptOption::name) > 0) {
            throw Error(fmt::format("{} is tuned twice", option.name));
        }
        options.push_back(std::move(option));
    }
    if (options.empty()) {
        throw Error("tune must be none, lambda or NAME=A,B");
    }
    return options;
}

std::string tuningText(const std::vector<SweptOption>& options) {
    std::string text;
    for (const SweptOption& option : options) {
        text += fmt::format("{}{}{}{}", text.empty() ? "" : "; ", option.name,
                            option.values.empty() ? "" : "=", fmt::join(option.values, ","));
    }
    return text.empty() ? "none" : text;
}

} // namespace

std::vector<SweptOption> parseTuning(std::string_view text) {
    std::vector<SweptOption> options = uncheckedTuning(text);
    std::ranges::for_each(options, checkValues);
    return options;
}

std::string typedTuning(std::string_view text) {
    std::vector<SweptOption> options = uncheckedTuning(text);
    for (SweptOption& option : options) {
        for (std::string& value : option.values) {
            value = typedValue(findRunOption(option.name), value);
        }
    }
    return tuningText(options);
}

RunSpec withoutTuningOf(RunSpec spec, std::string_view option) {
    std::vector<SweptOption> options = parseTuning(spec.tune);
    std::erase_if(options, [&](const SweptOption& tuned) { return tuned.name == option; });
    spec.tune = tuningText(options);
    return spec;
}

bool isTuned(const RunSpec& spec) {
    return spec.tune != "none";
}

bool isTuned(const RunSpec& spec, std::string_view option) {
    return std::ranges::any_of(parseTuning(spec.tune),
                               [&](const SweptOption& tuned) { return tuned.name == option; });
}

Tuning planTuning(const RunSpec& request, const Dataset& data) {
    const std::vector<SweptOption> options = optionsToTune(request, data);
    Tuning tuning{.request = request};
    if (request.tuneFor != "auto") {
        tuning.figure = findCriterion(request.tuneFor).name;
    }
    std::ranges::transform(options, std::back_inserter(tuning.options), &SweptOption::name);
    const bool hasLambda = isTuned(request, "lambda");
    const bool onLadder = hasLambda && options.back().values.empty();
    const std::vector<double> unmeasured(request.tuneFolds,
                                         std::numeric_limits<double>::quiet_NaN());
    std::vector<std::string> idle = tuning.options;
    for (const std::vector<std::string>& path : pathsOf(options)) {
        RunSpec spec = request;
        for (std::size_t at = 0; at < path.size(); ++at) {
            findRunOption(options[at].name).set(spec, path[at]);
        }
        spec.lambda = hasLambda ? std::nullopt : spec.lambda;
        spec.tune = "none";
        spec = resolve(spec, data);
        if (&taskFor(spec, data) != &taskFor(request, data)) {
            throw Error("a tagger and a parser cannot be compared, so tune each by itself");
        }
        std::erase_if(idle,
                      [&](const std::string& name) { return optionApplies(name, spec, data); });
        if (!hasLambda) {
            tuning.trials.push_back({path, unmeasured});
            continue;
        }
        const auto lambdas = onLadder ? ladderAround(*spec.lambda) : options.back().values;
        tuning.pathLength = static_cast<int>(lambdas.size());
        for (int rung = 0; rung < tuning.pathLength; ++rung) {
            const bool near = rung >= ladderReach - firstAbove && rung <= ladderReach + firstBelow;
            tuning.trials.push_back({path, unmeasured, near || !onLadder});
            tuning.trials.back().values.push_back(lambdas[rung]);
        }
    }
    if (!idle.empty()) {
        throw Error(
            fmt::format("{} has no effect on this run, so it cannot be tuned", idle.front()));
    }
    return tuning;
}

} // namespace tightrope
