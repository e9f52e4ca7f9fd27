#include "app/cli/command.h"
#include "app/cli/run_report.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/bounds/catalogue.h>
#include <tightrope/core/error.h>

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
        arguments.add("--target", target_, "VALUE",
                      "Say how many examples would bring the bound under this");
    }

    void run(Context& context) override {
        const BoundEntry& entry = findBound(name_);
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
    std::string name_;
    std::map<std::string_view, std::optional<double>> given_;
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
