#include <tightrope/experiment/run/run_bounds.h>

#include <tightrope/bounds/catalogue.h>
#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/error.h>
#include <tightrope/experiment/run/run_record.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

class CheckpointBounds {
public:
    CheckpointBounds(const RunRecord& record, const Figures& figures, int runsCompared)
        : spec_(record.spec), facts_(record.facts), figures_(figures),
          inputs_{.examples = fact("examples"),
                  .delta = spec_.delta,
                  .runs = static_cast<double>(runsCompared),
                  .dimension = fact("dimension"),
                  .featureBound = fact("feature_bound"),
                  .radius = 1 / std::sqrt(spec_.lambda.value_or(1)),
                  .states = fact("states"),
                  .checkpoints = static_cast<double>(spec_.checkpoints),
                  .parts = fact("parts"),
                  .squaredNorm = std::pow(measured("weight_norm"), 2),
                  .beta = fact("beta"),
                  .nonZeros = measured("non_zeros"),
                  .logOutputs = fact("log_outputs")} {}

    std::vector<BoundReport> list() const {
        std::vector<BrokenAssumption> broken =
            checkUnseen(fact("test_seen"), fact("test_examples"));
        if (figures_.contains("interrupted")) {
            broken.push_back({Assumption::UnseenExamples,
                              "the run was paused by hand, with the held-out curves in view"});
        }
        checkBall(broken);
        if (facts_.contains("parts")) {
            checkProposals(broken);
        }
        std::vector<BoundReport> reports;
        for (const BoundEntry& entry : boundCatalogue()) {
            if (auto report = evaluate(entry, broken)) {
                reports.push_back(std::move(*report));
            }
        }
        return reports;
    }

private:
    double fact(std::string_view name) const { return figure(facts_, name).value_or(0); }
    double measured(std::string_view name) const { return figure(figures_, name).value_or(0); }

    /// Nothing if its figure was not measured, or the bound is undefined here.
    std::optional<BoundReport> evaluate(const BoundEntry& entry,
                                        std::vector<BrokenAssumption> broken) const {
        const std::string_view empirical = entry.figure;
        if (!figures_.contains(empirical)) {
            return std::nullopt;
        }
        BoundInputs inputs = inputs_;
        inputs.empirical = measured(empirical);
        if (empirical.starts_with("test.")) {
            inputs.examples = measured("test.measured");
            inputs.seenShare = measured("test.seen_share");
        } else if (empirical.starts_with("train.") &&
                   measured("train.measured") < inputs.examples) {
            broken.push_back({Assumption::ExactEmpiricalTerm,
                              fmt::format("the empirical term was estimated from {} of {} examples",
                                          measured("train.measured"), inputs.examples)});
        }
        try {
            return evaluateBound(entry.name, inputs, broken);
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    void checkBall(std::vector<BrokenAssumption>& broken) const {
        if (fact("feature_bound_known") == 0) {
            broken.push_back({Assumption::KnownFeatureBound, "B was measured on the sample"});
        }
        if (fact("features_fixed") == 0) {
            broken.push_back(
                {Assumption::FixedFeatures,
                 spec_.scale == "standard"   ? "the features were standardised on the sample"
                 : spec_.structure == "tree" ? "the tree was chosen on the sample"
                                             : "the features were fitted to the sample"});
        }
        if (measured("weight_norm") > inputs_.radius * (1 + 1e-12)) {
            broken.push_back({Assumption::WeightsInBall,
                              fmt::format("the weights have length {:.4g}, beyond R = {:.4g}",
                                          measured("weight_norm"), inputs_.radius)});
        }
    }

    void checkProposals(std::vector<BrokenAssumption>& broken) const {
        if (spec_.structure == "parse" || facts_.contains("feature_bound")) {
            broken.push_back({Assumption::FeaturesCountParts,
                              "a part here has many features, while H counts each part once"});
        } else if (fact("parts") > fact("dimension")) {
            broken.push_back(
                {Assumption::FeaturesCountParts, "the parts are so many that they share weights"});
        }
        if (const double failures = measured("train.beta_failures"); failures > 0) {
            broken.push_back({Assumption::FullDistortion,
                              fmt::format("the chance of full distortion is below 1 - beta on "
                                          "{:.0f}% of the examples",
                                          100 * failures)});
        }
        const double needed = proposalsNeeded(inputs_.examples, inputs_.beta, inputs_.squaredNorm);
        if (measured("proposals") < needed) {
            broken.push_back({Assumption::EnoughProposals,
                              fmt::format("{} proposals were drawn, and the theorem asks for {}",
                                          measured("proposals"), needed)});
        }
    }

    const RunSpec& spec_;
    const Figures& facts_;
    const Figures& figures_;
    BoundInputs inputs_;
};

} // namespace

std::vector<BrokenAssumption> checkUnseen(double seen, double examples) {
    if (seen <= examples / 10) {
        return {};
    }
    return {{Assumption::UnseenExamples,
             fmt::format("{} of the {} examples also occur in the training set", seen, examples)}};
}

std::vector<BoundReport> boundsAt(const RunRecord& record, int checkpoint, int runsCompared) {
    if (checkpoint < 0 || checkpoint >= std::ssize(record.checkpoints)) {
        return {};
    }
    return CheckpointBounds(record, record.checkpoints[checkpoint].figures, runsCompared).list();
}

} // namespace tightrope
