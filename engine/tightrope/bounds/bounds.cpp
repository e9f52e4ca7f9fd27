#include <tightrope/bounds/bounds.h>

#include <tightrope/bounds/catalogue.h>
#include <tightrope/core/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

const char* requirementOf(Assumption assumption) {
    switch (assumption) {
    case Assumption::IndependentExamples:
        return "the examples are independent draws";
    case Assumption::KnownFeatureBound:
        return "B holds for every possible input";
    case Assumption::FixedFeatures:
        return "the features were fixed before seeing the data";
    case Assumption::WeightsInBall:
        return "the weights lie within the radius R, fixed beforehand";
    case Assumption::UnseenExamples:
        return "the run was neither trained nor chosen on these examples";
    case Assumption::ExactEmpiricalTerm:
        return "the empirical term is exact or an upper bound, over the whole sample";
    case Assumption::FullDistortion:
        return "on every example, a proposal has distortion 1 with chance at least 1 - beta";
    case Assumption::EnoughProposals:
        return "there are as many proposals as the theorem asks";
    case Assumption::FeaturesCountParts:
        return "each feature counts one part, as H does";
    case Assumption::NormalNoise:
        return "the noise on the weights is normal";
    case Assumption::FixedProposals:
        return "the number of proposals was fixed before seeing the data";
    case Assumption::PlannedDraws:
        return "the draws were planned beforehand, and each has its own weights";
    case Assumption::BlindOrder:
        return "the examples were read in an order that ignores their values";
    }
    return "";
}

const BoundInput& inputNamed(std::string_view name) {
    return *std::ranges::find(boundInputs(), name, &BoundInput::name);
}

double sumOf(const std::vector<BoundTerm>& terms) {
    double sum = 0;
    for (const BoundTerm& term : terms) {
        sum += term.value;
    }
    return sum;
}

} // namespace

BoundReport evaluateBound(std::string_view name, const BoundInputs& inputs) {
    std::vector<BrokenAssumption> unchecked;
    for (const Assumption assumption : findBound(name).assumptions) {
        unchecked.push_back({assumption, fmt::format("numbers alone do not show that {}",
                                                     requirementOf(assumption))});
    }
    return evaluateBound(name, inputs, unchecked);
}

BoundReport evaluateBound(std::string_view name, const BoundInputs& inputs,
                          std::span<const BrokenAssumption> broken) {
    const BoundEntry& entry = findBound(name);
    BoundReport report{.name = std::string(entry.name),
                       .quantity = std::string(entry.quantity),
                       .formula = std::string(entry.formula),
                       .vacuousFrom =
                           inputs.binaryPairwise && entry.quantity == expectedDistance ? 0.5 : 1};
    for (const std::string_view inputName : entry.inputs) {
        const BoundInput& input = inputNamed(inputName);
        const double value = inputs.*input.field;
        if (!std::isfinite(value) || value < input.least) {
            throw Error(
                fmt::format("{} must be at least {}, not {}", inputName, input.least, value));
        }
        report.inputs.push_back({std::string(inputName), std::string(input.label), value});
    }
    if (inputs.delta <= 0 || inputs.delta >= 1) {
        throw Error(fmt::format("delta must lie between 0 and 1, not {}", inputs.delta));
    }
    report.terms = entry.terms(inputs);
    report.value = sumOf(report.terms);
    if (!entry.flaw.empty()) {
        report.conditions.push_back({"the theorem applies as stated", std::string(entry.flaw)});
    }
    for (const Assumption assumption : entry.assumptions) {
        const auto found = std::ranges::find(broken, assumption, &BrokenAssumption::assumption);
        report.conditions.push_back(
            {requirementOf(assumption), found == broken.end() ? "" : found->reason});
    }
    return report;
}

std::optional<double> boundWithExamples(const BoundReport& report, double examples) {
    BoundInputs inputs;
    for (const BoundTerm& given : report.inputs) {
        inputs.*inputNamed(given.name).field = given.value;
    }
    inputs.examples = examples;
    try {
        return evaluateBound(report.name, inputs, {}).value;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<double> examplesNeeded(const BoundReport& report, double target) {
    const auto suffices = [&](double examples) {
        const std::optional<double> value = boundWithExamples(report, examples);
        return value && *value < target;
    };
    constexpr double most = 0x1p52; // Whole numbers are exact up to here.
    double enough = 1;
    while (!suffices(enough)) {
        enough *= 2;
        if (enough > most) {
            return std::nullopt;
        }
    }
    for (double tooFew = std::floor(enough / 2); enough - tooFew > 1;) {
        const double middle = std::floor((tooFew + enough) / 2);
        (suffices(middle) ? enough : tooFew) = middle;
    }
    return enough;
}

std::optional<double> examplesNeeded(const BoundReport& report) {
    return examplesNeeded(report, report.vacuousFrom);
}

} // namespace tightrope
