#include <tightrope/experiment/run/run_bounds.h>

#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/error.h>
#include <tightrope/experiment/run/example_means.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tightrope {
namespace {

/// A missing figure becomes NaN, which evaluateBound() refuses, so no bound is made without it.
double termOf(const Figures& figures, std::string_view name) {
    return figure(figures, name).value_or(std::numeric_limits<double>::quiet_NaN());
}

std::optional<BoundReport> boundIfDefined(std::string_view name, const BoundInputs& inputs,
                                          std::span<const BrokenAssumption> broken) {
    try {
        return evaluateBound(name, inputs, broken);
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Copies are evidence against independence, so the larger bound stands: that on all rows, or that
/// on the distinct ones. A weight counts as so many copies.
std::optional<BoundReport> largerBound(std::string_view name, const BoundInputs& all,
                                       const BoundInputs& distinct,
                                       std::span<const BrokenAssumption> broken) {
    std::optional<BoundReport> onAll = boundIfDefined(name, all, broken);
    std::optional<BoundReport> onDistinct = boundIfDefined(name, distinct, broken);
    if (!onAll || !onDistinct) {
        return std::nullopt;
    }
    if (onAll->value >= onDistinct->value) {
        return onAll;
    }
    onDistinct->remark =
        fmt::format("Copies and weights are no further evidence, so the bound counts "
                    "each of the {} distinct inputs once.",
                    distinct.examples);
    return onDistinct;
}

/// Weights that sum to less than their number do not make the examples fewer.
double weightedExamples(double rows, std::optional<double> totalWeight) {
    return std::max(rows, totalWeight.value_or(rows));
}

class CheckpointBounds {
public:
    CheckpointBounds(const RunRecord& record, const Figures& figures, int runsCompared)
        : record_(record), spec_(record.spec), facts_(record.facts), figures_(figures),
          inputs_{.examples = weightedExamples(fact("examples"), figure(facts_, "total_weight")),
                  .delta = spec_.delta,
                  .runs =
                      std::max<double>(runsCompared, figure(facts_, "runs_compared").value_or(1)),
                  .dimension = fact("dimension"),
                  .featureBound = fact("feature_bound"),
                  .radius = 1 / std::sqrt(spec_.lambda.value_or(0)),
                  .states = fact("states"),
                  .binaryPairwise = isBinaryPairwise(record),
                  .parts = fact("parts"),
                  .squaredNorm = std::pow(measured("weight_norm"), 2),
                  .beta = fact("beta"),
                  .nonZeros = measured("non_zeros"),
                  .logOutputs = fact("log_outputs")} {}

    std::vector<BoundReport> list() const {
        std::vector<BoundReport> reports;
        for (const BoundEntry& entry : boundCatalogue()) {
            if (auto report = entry.figure.starts_with("test.") ? heldOut() : onTraining(entry)) {
                reports.push_back(std::move(*report));
            }
        }
        return reports;
    }

private:
    double fact(std::string_view name) const { return termOf(facts_, name); }
    double measured(std::string_view name) const { return termOf(figures_, name); }

    /// Each planned checkpoint has one share of delta, and all unplanned looks have one between
    /// them. A run that was looked at and also made all K checkpoints therefore needs K + 1 shares.
    double sharesOfDelta() const {
        const auto planned = std::ranges::count_if(record_.checkpoints, [](const Checkpoint& made) {
            return !made.figures.contains("provisional");
        });
        const bool oneMore = figures_.contains("provisional") ||
                             (facts_.contains("looks") && planned >= spec_.checkpoints);
        return spec_.checkpoints + (oneMore ? 1 : 0);
    }

    std::optional<BoundReport> heldOut() const {
        // Generated examples have no "test_seen", since they are independent by construction.
        std::vector<BrokenAssumption> broken =
            checkFresh(figure(facts_, "test_seen").value_or(0),
                       figure(facts_, "test_chosen_on").value_or(0), fact("test_examples"));
        if (figures_.contains("interrupted")) {
            broken.push_back({Assumption::UnseenExamples,
                              "the run was paused by hand, with the held-out curves in view"});
        } else if (figures_.contains("provisional") && !figures_.contains("look")) {
            broken.push_back({Assumption::UnseenExamples,
                              "the run was stopped, and its earlier stops were not counted"});
        }
        BoundInputs inputs = inputs_;
        inputs.checkpoints = sharesOfDelta();
        inputs.look = figure(figures_, "look").value_or(0);
        return heldOutBoundFrom(figures_, inputs, std::move(broken));
    }

    /// These hold for all weights at once, so checkpoints and looks cost them nothing.
    std::optional<BoundReport> onTraining(const BoundEntry& entry) const {
        std::vector<BrokenAssumption> broken;
        checkBall(broken);
        checkSample(entry, broken);
        if (facts_.contains("parts")) {
            checkProposals(broken);
        }
        BoundInputs all = inputs_;
        all.empirical = measured(entry.figure);
        BoundInputs distinct = inputs_;
        distinct.examples = fact("distinct_examples");
        distinct.empirical = measured(distinctPrefix + std::string(entry.figure));
        return largerBound(entry.name, all, distinct, broken);
    }

    void checkSample(const BoundEntry& entry, std::vector<BrokenAssumption>& broken) const {
        if (spec_.shuffleLabels) {
            broken.push_back({Assumption::IndependentExamples,
                              "shuffling gave each example the labels of another"});
        }
        if (!entry.figure.starts_with("train.")) {
            return;
        }
        if (!(measured("train.measured") >= fact("examples"))) {
            broken.push_back({Assumption::ExactEmpiricalTerm,
                              fmt::format("the empirical term was estimated from {} of {} examples",
                                          measured("train.measured"), fact("examples"))});
        } else if (facts_.contains("partly_labelled_examples") &&
                   entry.quantity != expectedDistance) {
            broken.push_back({Assumption::ExactEmpiricalTerm,
                              "the loss against the truth is unknown where labels are missing"});
        }
    }

    void checkBall(std::vector<BrokenAssumption>& broken) const {
        if (fact("feature_bound_known") != 1) {
            broken.push_back({Assumption::KnownFeatureBound, "B was measured on the sample"});
        }
        if (fact("features_fixed") != 1) {
            broken.push_back(
                {Assumption::FixedFeatures, spec_.scale.starts_with("standard")
                                                ? "the features were standardised on the sample"
                                            : spec_.structure == "tree"
                                                ? "the tree was chosen on the sample"
                                                : "the features were fitted to the sample"});
        }
        if (!(measured("weight_norm") <= inputs_.radius * (1 + 1e-12))) {
            broken.push_back({Assumption::WeightsInBall,
                              fmt::format("the weights have length {:.4g}, beyond R = {:.4g}",
                                          measured("weight_norm"), inputs_.radius)});
        }
    }

    void checkProposals(std::vector<BrokenAssumption>& broken) const {
        if (spec_.structure == "parse" || facts_.contains("feature_bound")) {
            broken.push_back({Assumption::FeaturesCountParts,
                              "a part here has many features, while H counts each part once"});
        } else if (!(fact("parts") <= fact("dimension"))) {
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

    const RunRecord& record_;
    const RunSpec& spec_;
    const Figures& facts_;
    const Figures& figures_;
    BoundInputs inputs_;
};

} // namespace

std::vector<BrokenAssumption> checkFresh(double trainedOn, double chosenOn, double examples) {
    if (trainedOn + chosenOn <= examples / 10) {
        return {};
    }
    return {
        {Assumption::UnseenExamples,
         fmt::format("{} of the {} examples also occur in {}", trainedOn + chosenOn, examples,
                     chosenOn == 0 ? "the training set"
                     : trainedOn == 0
                         ? "data on which runs were stopped or chosen"
                         : "the training set, or in data on which runs were stopped or chosen")}};
}

bool isBinaryPairwise(const RunRecord& record) {
    return termOf(record.facts, "states") <= 2 && !(termOf(record.facts, "largest_scope") > 2);
}

std::optional<BoundReport> heldOutBoundFrom(const Figures& figures, const BoundInputs& inputs,
                                            std::vector<BrokenAssumption> broken) {
    const auto filledFrom = [&](const std::string& prefix) {
        BoundInputs filled = inputs;
        filled.examples = weightedExamples(termOf(figures, prefix + "measured"),
                                           figure(figures, prefix + "weight"));
        filled.empirical = termOf(figures, prefix + "distance_upper");
        filled.seenShare = termOf(figures, prefix + "seen_share");
        return filled;
    };
    if (!figures.contains("distinct.test.measured")) {
        broken.push_back({Assumption::IndependentExamples,
                          "copies among the held-out examples have not been "
                          "counted, which needs the run's data"});
        return boundIfDefined("held-out", filledFrom("test."), broken);
    }
    return largerBound("held-out", filledFrom("test."), filledFrom("distinct.test."), broken);
}

std::vector<BoundReport> boundsAt(const RunRecord& record, int checkpoint, int runsCompared) {
    if (checkpoint < 0 || checkpoint >= std::ssize(record.checkpoints)) {
        return {};
    }
    return CheckpointBounds(record, record.checkpoints[checkpoint].figures, runsCompared).list();
}

} // namespace tightrope
