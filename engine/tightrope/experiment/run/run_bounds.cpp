#include <tightrope/experiment/run/run_bounds.h>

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

    std::vector<BoundReport> list() && {
        if (facts_.contains("feature_bound")) {
            addRelaxationBounds();
        }
        if (facts_.contains("parts")) {
            addGibbsBounds();
        }
        return std::move(reports_);
    }

private:
    double fact(std::string_view name) const { return figure(facts_, name).value_or(0); }
    double measured(std::string_view name) const { return figure(figures_, name).value_or(0); }

    void add(std::string_view bound, std::string_view empirical,
             std::vector<BrokenAssumption> broken) {
        if (!figures_.contains(empirical)) {
            return;
        }
        BoundInputs inputs = inputs_;
        inputs.empirical = measured(empirical);
        if (empirical.starts_with("test.")) {
            inputs.examples = measured("test.measured");
        } else if (empirical.starts_with("train.") &&
                   measured("train.measured") < inputs.examples) {
            broken.push_back({Assumption::ExactEmpiricalTerm,
                              fmt::format("the empirical term was estimated from {} of {} examples",
                                          measured("train.measured"), inputs.examples)});
        }
        try {
            reports_.push_back(evaluateBound(bound, inputs, broken));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): undefined here, so not listed.
        }
    }

    void addRelaxationBounds() {
        std::vector<BrokenAssumption> broken;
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
        add("theorem-1-ramp", "train.exact_ramp", broken);
        add("theorem-1-hinge", "train.exact_hinge", broken);
        add("risk", "train.ramp", broken);
        add("corollary-1", "mean_hinge", broken);
        add("covering", "mean_capped_hinge", broken);
        add("rounding", "mean_hinge", broken);
        add("held-out", "test.distance_upper",
            checkUnseen(fact("test_seen"), fact("test_examples")));
    }

    void addGibbsBounds() {
        std::vector<BrokenAssumption> broken;
        if (spec_.structure == "parse" || facts_.contains("feature_bound")) {
            broken.push_back({Assumption::FeaturesCountParts,
                              "a part here has many features, while H counts each part once"});
        }
        add("mcallester", "train.max_all", broken);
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
        add("honorio-jaakkola", "train.max_random", broken);
    }

    const RunSpec& spec_;
    const Figures& facts_;
    const Figures& figures_;
    BoundInputs inputs_;
    std::vector<BoundReport> reports_;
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
