#include "app/cli/command.h"
#include "app/cli/run_report.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/noise.h>
#include <tightrope/core/error.h>
#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

class Bound : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.addChoice("name", name_, namesIn(boundCatalogue()), "The bound");
        for (const BoundInput& input : boundInputs()) {
            const std::string help = input.required ? std::string(input.label)
                                                    : fmt::format("{} (default: {})", input.label,
                                                                  BoundInputs().*input.field);
            arguments.add(fmt::format("--{}", input.name), given_[input.name], "VALUE", help);
        }
        arguments.addFlag(
            "--binary-pairwise", binaryPairwise_,
            "The model is binary and pairwise, so a distance of 1/2 or more is vacuous");
        arguments.add("--weights", weights_, "W,W,...",
                      "Work --kl out from these weights, at --alpha or at the alpha that --parts "
                      "and --eta give");
        arguments.add("--alpha", alpha_, "VALUE", "The factor on those weights");
        arguments.addChoice("--noise", noise_, {noiseNames.begin(), noiseNames.end()},
                            "The noise on those weights (default: normal)");
        arguments.add("--target", target_, "VALUE",
                      "Say how many examples would bring the bound under this");
    }

    void run(Context& context) override {
        const BoundEntry& entry = findBound(name_);
        if (weights_ && std::ranges::count(entry.inputs, "kl") == 0) {
            throw Error(fmt::format("{} does not use --weights", name_));
        }
        if (weights_) {
            given_["kl"] = divergenceOfWeights();
            given_["parts"].reset();
        } else if (alpha_ || noise_) {
            throw Error("--alpha and --noise need --weights");
        }
        BoundInputs inputs{.binaryPairwise = binaryPairwise_};
        std::vector<std::string> missing;
        for (const BoundInput& input : boundInputs()) {
            const bool used = std::ranges::count(entry.inputs, input.name) > 0;
            if (const std::optional<double> value = given_[input.name]) {
                inputs.*input.field = *value;
                if (!used) {
                    context.warn(fmt::format("{} does not use --{}", name_, input.name));
                }
            } else if (used && input.required) {
                missing.push_back(input.name == "empirical"
                                      ? fmt::format("--empirical (the mean of {})", entry.empirical)
                                      : fmt::format("--{}", input.name));
            }
        }
        if (!missing.empty()) {
            throw Error(fmt::format("{} needs {}", name_, fmt::join(missing, ", ")));
        }
        const BoundReport report = evaluateBound(name_, inputs);
        if (context.json) {
            Json object{{"name", name_}, {"target", target_.value_or(report.vacuousFrom)}};
            object.update(boundJson(report, target_));
            context.printJson(object);
        } else {
            printBound(report, target_);
        }
    }

private:
    double divergenceOfWeights() {
        if (given_["kl"]) {
            throw Error("give only one of --kl and --weights");
        }
        std::vector<double> weights;
        for (const std::string_view piece : split(*weights_, ',')) {
            const std::optional<double> weight = parseFinite<double>(trimmed(piece));
            weights.push_back(weight ? *weight
                                     : throw Error("--weights takes numbers between commas"));
        }
        const auto noise = static_cast<Noise>(
            std::ranges::find(noiseNames, noise_.value_or("normal")) - noiseNames.begin());
        if (name_ == "pac-bayes-kl") {
            const auto reach = noiseReach(noise, given_["parts"].value_or(weights.size()),
                                          given_["eta"].value_or(0));
            if (!reach || alpha_) {
                throw Error("pac-bayes-kl takes its alpha from --eta, which must lie between 0 and "
                            "--parts");
            }
            return noiseDivergence(noise, weights, *reach);
        }
        return noiseDivergence(noise, weights,
                               alpha_ ? *alpha_ : throw Error("--weights needs --alpha"));
    }

    std::string name_;
    std::map<std::string_view, std::optional<double>> given_;
    std::optional<std::string> weights_;
    std::optional<double> alpha_;
    std::optional<std::string> noise_;
    bool binaryPairwise_ = false;
    std::optional<double> target_;
};

} // namespace

CommandEntry boundCommand() {
    return describeCommand<Bound>({"bound",
                                   "Work a bound out from numbers alone, as a diagnostic, with the "
                                   "examples needed to reach a "
                                   "target",
                                   "tightrope bound corollary-1 --examples 1000 --empirical 0.1 "
                                   "--dimension 3 --feature-bound "
                                   "1.732 --radius 10 --target 0.3",
                                   false});
}

} // namespace tightrope::cli
