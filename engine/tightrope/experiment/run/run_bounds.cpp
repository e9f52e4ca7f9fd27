#include <tightrope/experiment/run/run_bounds.h>

#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/error.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/learning/settings.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tightrope {
namespace {

/// A missing figure becomes NaN, which evaluateBound() refuses, so no bound is made without it.
double termOf(const Figures& figures, FigureKey key) {
    return figure(figures, key).value_or(std::numeric_limits<double>::quiet_NaN());
}

std::optional<BoundReport> boundIfDefined(std::string_view name, const BoundInputs& inputs,
                                          std::span<const BrokenAssumption> broken) {
    try {
        return evaluateBound(name, inputs, broken);
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Weights that sum to less than their number do not make the examples fewer.
double weightedExamples(double rows, std::optional<double> totalWeight) {
    return std::max(rows, totalWeight.value_or(rows));
}

class CheckpointBounds {
public:
    CheckpointBounds(const RunRecord& record, const Checkpoint& checkpoint, int runsCompared)
        : record_(record), spec_(record.spec), settings_(settingsOf(spec_)), facts_(record.facts),
          figures_(checkpoint.figures), state_(checkpoint.state),
          inputs_{.examples = weightedExamples(fact(FigureId::Examples),
                                               figure(facts_, FigureId::TotalWeight)),
                  .delta = spec_.delta,
                  .runs = std::max<double>(runsCompared,
                                           figure(facts_, FigureId::RunsCompared).value_or(1)),
                  .dimension = fact(FigureId::Dimension),
                  .featureBound = fact(FigureId::FeatureBound),
                  .radius = 1 / std::sqrt(settings_.lambda),
                  .states = fact(FigureId::States),
                  .binaryPairwise = isBinaryPairwise(record),
                  .parts = fact(FigureId::Parts),
                  .squaredNorm = std::pow(measured(FigureId::WeightNorm), 2),
                  .beta = fact(FigureId::Beta),
                  .nonZeros = measured(FigureId::NonZeros),
                  .logOutputs = fact(FigureId::LogOutputs)} {}

    std::vector<BoundReport> list() const {
        std::vector<BoundReport> reports;
        for (const RunBound& entry : runBounds()) {
            if (!figures_.has(entry.term)) {
                continue; // It would be refused, by way of a slow exception.
            }
            if (auto report =
                    entry.term.split() == Split::Test ? heldOut(entry) : onTraining(entry)) {
                reports.push_back(std::move(*report));
            }
        }
        return reports;
    }

private:
    double fact(FigureKey key) const { return termOf(facts_, key); }
    double measured(FigureKey key) const { return termOf(figures_, key); }

    /// Each planned checkpoint has one share of delta, and all unplanned looks have one between
    /// them. A run that was looked at and also made all K checkpoints therefore needs K + 1 shares.
    double sharesOfDelta() const {
        const auto planned = std::ranges::count_if(
            record_.checkpoints, [](const Checkpoint& made) { return !made.state.provisional; });
        const bool oneMore =
            state_.provisional || (record_.looks > 0 && planned >= spec_.checkpoints);
        return spec_.checkpoints + (oneMore ? 1 : 0);
    }

    std::optional<BoundReport> heldOut(const RunBound& entry) const {
        // Generated examples are never counted as seen, since they are independent by construction.
        std::vector<BrokenAssumption> broken = checkFresh(
            figure(facts_, FigureId::TestSeen).value_or(0),
            figure(facts_, FigureId::TestChosenOn).value_or(0), fact(FigureId::TestExamples));
        if (state_.interrupted) {
            broken.push_back({Assumption::UnseenExamples,
                              "the run was paused by hand, with the held-out curves in view"});
        } else if (state_.provisional && state_.look == 0) {
            broken.push_back({Assumption::UnseenExamples,
                              "the run was stopped, and its earlier stops were not counted"});
        }
        checkIndependence(entry.bounded == FigureId::Hamming, broken);
        BoundInputs inputs = inputs_;
        inputs.checkpoints = sharesOfDelta();
        inputs.look = state_.look;
        return entry.bounded == FigureId::Hamming
                   ? errorBoundFrom(figures_, inputs, broken)
                   : heldOutBoundFrom(figures_, inputs, std::move(broken));
    }

    /// These hold for all weights at once, so checkpoints and looks cost them nothing.
    std::optional<BoundReport> onTraining(const RunBound& entry) const {
        std::vector<BrokenAssumption> broken;
        checkIndependence(true, broken);
        checkBall(broken);
        checkSample(entry, broken);
        if (facts_.has(FigureId::Parts)) {
            checkProposals(broken);
            checkDraws(broken);
        }
        BoundInputs all = inputs_;
        // Tuning chose the options, and so R or the prior, on these same examples.
        all.runs *= figure(facts_, FigureId::TunedSettings).value_or(1);
        all.divergence =
            measured(entry.bounded == FigureId::SampledGibbs ? FigureId::SampledDivergence
                                                             : FigureId::Divergence);
        all.eta = gibbsEta(fact(FigureId::Examples), all.squaredNorm);
        all.draws = measured(FigureId::SampledDraws);
        BoundInputs distinct = all;
        all.empirical = measured(entry.term);
        distinct.examples = fact(FigureId::DistinctExamples);
        distinct.empirical = measured(entry.term.distinct());
        return largerBound(entry.name, all, distinct, broken);
    }

    void checkIndependence(bool readsLabels, std::vector<BrokenAssumption>& broken) const {
        if (readsLabels && spec_.shuffleLabels) {
            broken.push_back({Assumption::IndependentExamples,
                              "shuffling gave each example the labels of another"});
        } else if (spec_.stratify && spec_.folds > 1) {
            broken.push_back({Assumption::IndependentExamples,
                              "the folds are stratified, so the labels chose the examples"});
        }
    }

    void checkSample(const RunBound& entry, std::vector<BrokenAssumption>& broken) const {
        if (entry.term.split() != Split::Train) {
            return;
        }
        if (!(measured({Split::Train, FigureId::Measured}) >= fact(FigureId::Examples))) {
            broken.push_back({Assumption::ExactEmpiricalTerm,
                              fmt::format("the empirical term was estimated from {} of {} examples",
                                          measured({Split::Train, FigureId::Measured}),
                                          fact(FigureId::Examples))});
        } else if (facts_.has(FigureId::PartlyLabelledExamples) && entry.bounded == FigureId::L1) {
            broken.push_back({Assumption::ExactEmpiricalTerm,
                              "the loss against the truth is unknown where labels are missing"});
        } else if (facts_.has(FigureId::IllegalTags) && entry.bounded == FigureId::L1) {
            broken.push_back({Assumption::ExactEmpiricalTerm,
                              "the loss against the truth is unknown where tags are illegal"});
        }
    }

    void checkBall(std::vector<BrokenAssumption>& broken) const {
        if (fact(FigureId::FeatureBoundKnown) != 1) {
            broken.push_back({Assumption::KnownFeatureBound, "B was measured on the sample"});
        }
        // Only factor graphs have features that can be fitted, and only they have states.
        if (facts_.has(FigureId::States) && fact(FigureId::FeaturesFixed) != 1) {
            const bool standardised = settings_.scaling == Scaling::Standard ||
                                      settings_.scaling == Scaling::StandardDense;
            broken.push_back({Assumption::FixedFeatures,
                              standardised ? "the features were standardised on the sample"
                              : settings_.structure == Structure::Tree
                                  ? "the tree was chosen on the sample"
                                  : "the features were fitted to the sample"});
        }
        if (!(measured(FigureId::WeightNorm) <= inputs_.radius * (1 + 1e-12))) {
            broken.push_back({Assumption::WeightsInBall,
                              fmt::format("the weights have length {:.4g}, beyond R = {:.4g}",
                                          measured(FigureId::WeightNorm), inputs_.radius)});
        }
    }

    void checkProposals(std::vector<BrokenAssumption>& broken) const {
        if (settings_.structure == Structure::Parse || facts_.has(FigureId::FeatureBound)) {
            broken.push_back({Assumption::FeaturesCountParts,
                              "a part here has many features, while H counts each part once"});
        } else if (!(fact(FigureId::Parts) <= fact(FigureId::Dimension))) {
            broken.push_back(
                {Assumption::FeaturesCountParts, "the parts are so many that they share weights"});
        }
        if (const double failures = measured({Split::Train, FigureId::BetaFailures});
            failures > 0) {
            broken.push_back({Assumption::FullDistortion,
                              fmt::format("the chance of full distortion is below 1 - beta on "
                                          "{:.0f}% of the examples",
                                          100 * failures)});
        }
        const double needed = proposalsNeeded(inputs_.examples, inputs_.beta, inputs_.squaredNorm);
        if (measured(FigureId::Proposals) < needed) {
            broken.push_back({Assumption::EnoughProposals,
                              fmt::format("{} proposals were drawn, and the theorem asks for {}",
                                          measured(FigureId::Proposals), needed)});
        }
    }

    void checkDraws(std::vector<BrokenAssumption>& broken) const {
        if (settings_.noise != Noise::Normal) {
            broken.push_back({Assumption::NormalNoise,
                              fmt::format("the theorem is for normal noise, not {}", spec_.noise)});
        }
        // Beta is fixed for generated outputs, and otherwise follows the largest example.
        const bool betaOfSample =
            settings_.structure == Structure::Parse || facts_.has(FigureId::States);
        if (!settings_.decodesExactly && !settings_.proposals.count &&
            (settings_.proposals.growsWithWeights || betaOfSample)) {
            broken.push_back({Assumption::FixedProposals,
                              "the number of proposals follows the weights or the sample"});
        }
        if (state_.provisional) {
            broken.push_back({Assumption::PlannedDraws,
                              "the run was stopped, and will draw again when it is resumed"});
        }
    }

    const RunRecord& record_;
    const RunSpec& spec_;
    const Settings settings_;
    const Figures& facts_;
    const Figures& figures_;
    const Checkpoint::State& state_;
    BoundInputs inputs_;
};

} // namespace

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

std::span<const RunBound> runBounds() {
    using enum FigureId;
    constexpr bool plotted = true;
    static const std::vector<RunBound> bounds{
        {"theorem-1-ramp", {Split::Train, MapRamp}, IntegralityDistance},
        {"theorem-1-hinge", {Split::Train, MapHinge}, IntegralityDistance},
        {"risk", {Split::Train, Ramp}, L1},
        {"corollary-1", MeanHinge, IntegralityDistance, plotted},
        {"covering", MeanCappedHinge, IntegralityDistance, plotted},
        {"rounding", MeanHinge, RoundingDistance},
        {"held-out", {Split::Test, DistanceUpper}, IntegralityDistance, plotted},
        {"held-out-error", {Split::Test, CountedError}, Hamming},
        {"mcallester", {Split::Train, MaxAll}, Gibbs, plotted},
        {"honorio-jaakkola", {Split::Train, MaxRandom}, Gibbs, plotted},
        {"pac-bayes-kl", {Split::Train, MaxAll}, Gibbs, plotted},
        {"sampled-gibbs", {Split::Train, SampledGibbs}, SampledGibbs},
    };
    return bounds;
}

bool isBoundTerm(FigureKey key) {
    return key == FigureKey(Split::Test, FigureId::SeenShare) ||
           std::ranges::count(runBounds(), key, &RunBound::term) > 0;
}

std::vector<BrokenAssumption> checkFresh(double trainedOn, double chosenOn, double examples) {
    // Up to a tenth of them only raise the bound, each by counting at its worst.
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
    return termOf(record.facts, FigureId::States) <= 2 &&
           !(termOf(record.facts, FigureId::LargestScope) > 2);
}

std::optional<BoundReport> heldOutBoundFrom(const Figures& figures, const BoundInputs& inputs,
                                            std::vector<BrokenAssumption> broken) {
    const auto filledFrom = [&](bool distinct) {
        const auto key = [distinct](FigureId id) {
            return distinct ? FigureKey(Split::Test, id).distinct() : FigureKey(Split::Test, id);
        };
        BoundInputs filled = inputs;
        filled.examples = weightedExamples(termOf(figures, key(FigureId::Measured)),
                                           figure(figures, key(FigureId::Weight)));
        filled.empirical = termOf(figures, key(FigureId::DistanceUpper));
        filled.seenShare = termOf(figures, key(FigureId::SeenShare));
        return filled;
    };
    if (!figures.has(FigureKey(Split::Test, FigureId::Measured).distinct())) {
        broken.push_back({Assumption::IndependentExamples,
                          "copies among the held-out examples have not been "
                          "counted, which needs the run's data"});
        return boundIfDefined("held-out", filledFrom(false), broken);
    }
    return largerBound("held-out", filledFrom(false), filledFrom(true), broken);
}

std::optional<BoundReport> errorBoundFrom(const Figures& figures, const BoundInputs& inputs,
                                          std::span<const BrokenAssumption> broken) {
    const FigureKey count(Split::Test, FigureId::Labelled);
    const FigureKey error(Split::Test, FigureId::CountedError);
    BoundInputs all = inputs;
    all.examples = termOf(figures, count);
    all.empirical = termOf(figures, error);
    BoundInputs distinct = inputs;
    distinct.examples = termOf(figures, count.distinct());
    distinct.empirical = termOf(figures, error.distinct());
    std::optional<BoundReport> report = largerBound("held-out-error", all, distinct, broken);
    if (report) {
        remarkOnStale(*report, figures);
    }
    return report;
}

void remarkOnStale(BoundReport& report, const Figures& figures) {
    if (const double stale = termOf(figures, {Split::Test, FigureId::SeenShare}); stale > 0) {
        report.remark +=
            fmt::format("{}Each example that is not fresh counts at its worst: {:.3g}% of them.",
                        report.remark.empty() ? "" : " ", 100 * stale);
    }
}

std::vector<BoundReport> boundsAt(const RunRecord& record, int checkpoint, int runsCompared) {
    if (checkpoint < 0 || checkpoint >= std::ssize(record.checkpoints)) {
        return {};
    }
    return CheckpointBounds(record, record.checkpoints[checkpoint], runsCompared).list();
}

} // namespace tightrope
