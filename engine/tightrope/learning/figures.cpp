#include <tightrope/learning/figures.h>

#include <algorithm>
#include <array>

namespace tightrope {

namespace figure_rows {

using enum FigureId;
using enum FigureInfo::Scope;
using enum FigureUnit;

constexpr auto catalogue = std::to_array<FigureInfo>({
    {Examples, "examples", OfRun, Count, "Training examples",
     "m, the number of examples trained on."},
    {TestExamples, "test_examples", OfRun, Count, "Held-out examples",
     "Examples that training never saw."},
    {UnlabelledExamples, "unlabelled_examples", OfRun, Count, "Unlabelled examples",
     "Examples left out of training because they have no label."},
    {PartlyLabelledExamples, "partly_labelled_examples", OfRun, Count, "Partly labelled examples",
     "Examples with some labels unknown, which teach the known ones."},
    {DistinctExamples, "distinct_examples", OfRun, Count, "Distinct training examples",
     "How many different inputs training saw."},
    {TotalWeight, "total_weight", OfRun, Count, "Total weight",
     "The sum of the training examples' weights, if they have any."},
    {UnseenLabels, "unseen_labels", OfRun, Count, "Unseen labels",
     "Labels of the test data that training never saw."},
    {IllegalTags, "illegal_tags", OfRun, Count, "Illegal training tags",
     "Tags of the training data that break the constraints, and so teach nothing."},
    {ExamplesWithSkips, "examples_with_skips", OfRun, Count, "Examples with repeated words",
     "The training examples in which a skip-chain joins more than a chain does."},
    {RunsCompared, "runs_compared", OfRun, Count, "Runs compared",
     "J: the runs of this one's experiment, which share delta."},
    {TunedSettings, "tuned_settings", OfRun, Count, "Settings tuned over",
     "The settings among which cross-validation on the training set could choose."},
    {LargestScope, "largest_scope", OfRun, Count, "Largest factor",
     "The most variables that one factor joins."},
    {Acyclic, "acyclic", OfRun, YesOrNo, "Acyclic",
     "1 if every input has the same graph, and that has no cycle."},
    {TestChosenOn, "test_chosen_on", OfRun, Count, "Held-out examples used before",
     "Held-out examples on which an earlier experiment of the project compared its runs."},
    {Dimension, "dimension", OfRun, Count, "Weights", "d, the number of weights."},
    {States, "states", OfRun, Count, "States", "k, the most states that a variable has."},
    {FeatureBound, "feature_bound", OfRun, Plain, "Feature bound",
     "B: no feature vector is longer."},
    {FeatureBoundKnown, "feature_bound_known", OfRun, YesOrNo, "Feature bound known",
     "1 if B holds for every possible input, 0 if it was measured on the sample."},
    {FeaturesFixed, "features_fixed", OfRun, YesOrNo, "Features fixed",
     "1 if the features were fixed before seeing the data, otherwise 0."},
    {TestSeen, "test_seen", OfRun, Count, "Held-out examples seen",
     "Held-out examples whose inputs also occur in the training set."},
    {Parts, "parts", OfRun, Count, "Active parts",
     "l, the number of parts that occur in the sample."},
    {Beta, "beta", OfRun, Plain, "Beta",
     "A proposal is assumed to have distortion 1 with chance 1 - beta."},
    {LogOutputs, "log_outputs", OfRun, Plain, "Outputs (logarithm)",
     "ln r, for the largest space of outputs."},
    {BaselineAttachment, "baseline_attachment", OfRun, Share, "Attach-to-neighbour baseline",
     "The share of right heads if every word attaches to its neighbour, on the better side."},

    {Passes, "passes", OfCheckpoint, Plain, "Passes", "Passes over the training set so far."},
    {Seconds, "seconds", OfCheckpoint, Duration, "Training time",
     "Seconds of training, without loading or measuring."},
    {Provisional, "provisional", OfCheckpoint, YesOrNo, "Provisional",
     "1 where a stop left the run; resuming replaces this checkpoint."},
    {Interrupted, "interrupted", OfCheckpoint, YesOrNo, "Interrupted",
     "1 where the run was paused by hand while its curves showed."},
    {Primal, "primal", OfCheckpoint, Plain, "Objective",
     "The regulariser plus the mean training loss."},
    {Dual, "dual", OfCheckpoint, Plain, "Dual bound", "No weights have a lower objective."},
    {Gap, "gap", OfCheckpoint, Share, "Duality gap", "(objective - dual bound) / objective."},
    {MeanHinge, "mean_hinge", OfCheckpoint, Plain, "Mean hinge",
     "The hinge against the truth over the whole training set, as the bounds use it."},
    {MeanCappedHinge, "mean_capped_hinge", OfCheckpoint, Plain, "Mean capped hinge",
     "The mean of min(1, twice that hinge), which the covering bound uses."},
    {WeightNorm, "weight_norm", OfCheckpoint, Plain, "Weight norm",
     "The length of the weight vector."},
    {NonZeros, "non_zeros", OfCheckpoint, Count, "Non-zero weights",
     "s, the number of weights that are not 0."},
    {Proposals, "proposals", OfCheckpoint, Count, "Proposals",
     "|T|, the random outputs drawn for each example."},
    {Alpha, "alpha", OfCheckpoint, Plain, "Alpha",
     "The Gibbs decoder draws its weights as alpha w + noise."},
    {Divergence, "kl", OfCheckpoint, Plain, "Divergence",
     "KL, of the Gibbs decoder's weights from the noise alone."},
    {SampledAlpha, "sampled_alpha", OfCheckpoint, Plain, "Alpha of the draws",
     "The alpha that was chosen to make the bound sampled-gibbs low."},
    {SampledDivergence, "sampled_kl", OfCheckpoint, Plain, "Divergence of the draws",
     "KL at that alpha."},
    {SampledDraws, "sampled_draws", OfCheckpoint, Count, "Draws",
     "N, the draws of a training example, noisy weights and proposals."},
    {LogOrderings, "log_orderings", OfCheckpoint, Plain, "Orderings (logarithm)",
     "ln C(l, s) + 2 s ln(nr)."},
    {WeightDistance, "weight_distance", OfCheckpoint, Plain, "Distance to the true weights",
     "|w - w*| / sqrt(parts)."},
    {WeightAngle, "weight_angle", OfCheckpoint, Degrees, "Angle to the true weights",
     "In degrees."},

    {Measured, "measured", OfSplit, Count, "Examples measured",
     "Checkpoints before the last may measure a fixed sample of a large set."},
    {Weight, "weight", OfSplit, Count, "Their total weight",
     "The sum of those examples' weights, if they have any."},
    {SeenShare, "seen_share", OfSplit, Share, "Not fresh",
     "The share of held-out inputs that training saw or an earlier experiment used; the "
     "held-out bound adds it to U."},
    {Labelled, "labelled", OfSplit, Count, "Labelled examples",
     "The held-out examples that have a label, each counted as often as its weight says."},
    {CountedError, "counted_error", OfSplit, Share, "Error, as the bound counts it",
     "Their mean share of wrong labels, with 1 for each that is not fresh or was cut short."},
    {Hamming, "hamming", OfSplit, Share, "Error",
     "The share of wrong labels after rounding; for other outputs, the decoder's distortion."},
    {Accuracy, "accuracy", OfSplit, Share, "Accuracy",
     "The share of all labels that are right; for a parse, the attachment score."},
    {SubsetAccuracy, "subset_accuracy", OfSplit, Share, "Subset accuracy",
     "The share of examples with every label right."},
    {MicroF1, "micro_f1", OfSplit, Share, "Micro F1",
     "The harmonic mean of precision and recall, with all labels pooled."},
    {MacroF1, "macro_f1", OfSplit, Share, "Macro F1",
     "The mean of the labels' own F1 scores, in which a rare label counts as much as any."},
    {Precision, "precision", OfSplit, Share, "Precision",
     "Of the labels given, the share that are true."},
    {Recall, "recall", OfSplit, Share, "Recall", "Of the true labels, the share that are given."},
    {EntityF1, "entity_f1", OfSplit, Share, "Entity F1",
     "The harmonic mean of entity precision and recall, as conlleval counts them."},
    {EntityPrecision, "entity_precision", OfSplit, Share, "Entity precision",
     "Of the entities given, the share with the right start, end and type."},
    {EntityRecall, "entity_recall", OfSplit, Share, "Entity recall",
     "Of the true entities, the share given with the right start, end and type."},
    {MapHamming, "map_hamming", OfSplit, Share, "Error of the exact answer",
     "The share of wrong labels in the MAP."},
    {L1, "l1", OfSplit, Plain, "L1 loss", "The distance from the relaxed solution to the truth."},
    {Ramp, "ramp", OfSplit, Plain, "Ramp loss",
     "The ramp loss against the truth; at least the L1 loss."},
    {Hinge, "hinge", OfSplit, Plain, "Hinge loss",
     "The relaxed hinge against the truth; at least the ramp."},
    {IntegralityDistance, "integrality_distance", OfSplit, Plain, "Integrality distance",
     "The distance from the relaxed solution to the MAP, if proven on every example."},
    {DistanceLower, "distance_lower", OfSplit, Plain, "Distance, at least",
     "The mean of F, which needs no exact inference."},
    {DistanceUpper, "distance_upper", OfSplit, Plain, "Distance, at most",
     "The mean of U, which needs no exact inference."},
    {MapRamp, "map_ramp", OfSplit, Plain, "Ramp against the MAP",
     "At least the integrality distance."},
    {MapHinge, "map_hinge", OfSplit, Plain, "Hinge against the MAP",
     "At least that ramp, and at most twice the hinge against the truth."},
    {IntegralityGap, "integrality_gap", OfSplit, Plain, "Integrality gap",
     "The relaxed score minus the exact score."},
    {IntegralShare, "integral_share", OfSplit, Share, "Integral solutions",
     "The share of examples whose relaxed solution has no fractions."},
    {RoundingDistance, "rounding_distance", OfSplit, Plain, "Rounding distance",
     "The share of variables on which the rounding and the MAP differ."},

    {OutputHinge, "output_hinge", OfSplit, Plain, "Training loss",
     "The hinge that max-all or max-random minimises; of a bracket, the upper end."},
    {ExactDistortion, "exact_distortion", OfSplit, Share, "Distortion, exact decoder",
     "The mean distortion of the best-scoring output."},
    {ApproximateDistortion, "approximate_distortion", OfSplit, Share,
     "Distortion, approximate decoder", "The mean distortion of the best-scoring proposal."},
    {Gibbs, "gibbs", OfSplit, Share, "Gibbs distortion",
     "The decoder's mean distortion under weights drawn as alpha w + noise."},
    {GibbsInterval, "gibbs_interval", OfSplit, Share, "Gibbs interval",
     "Half the width of its 95% interval."},
    {SampledGibbs, "sampled_gibbs", OfSplit, Share, "Sampled Gibbs distortion",
     "The mean distortion of the run's own decoder under noisy weights, at the alpha of the bound "
     "sampled-gibbs."},
    {MaxRandom, "max_random", OfSplit, Share, "Max-random",
     "The largest distortion among the proposals whose margin is at most H."},
    {MaxAll, "max_all", OfSplit, Share, "Max-all",
     "The largest distortion among all outputs whose margin is at most H, or a bound on it."},
    {CertifiedShare, "certified_share", OfSplit, Share, "Max-all certified",
     "The share of examples on which the max-all hinge is known exactly, not just bracketed."},
    {FullDistortion, "full_distortion", OfSplit, Share, "Chance of full distortion",
     "The share of proposals with distortion 1; the theorem assumes 1 - beta."},
    {BetaFailures, "beta_failures", OfSplit, Share, "Examples failing beta",
     "The share of examples on which that chance is below 1 - beta."},
});

} // namespace figure_rows

std::span<const FigureInfo> figureCatalogue() {
    return figure_rows::catalogue;
}

const FigureInfo& infoOf(FigureId id) {
    return figureCatalogue()[static_cast<std::size_t>(id)];
}

const FigureInfo* findFigure(std::string_view name) {
    name.remove_prefix(name.rfind('.') + 1);
    const auto catalogue = figureCatalogue();
    const auto found = std::ranges::find(catalogue, name, &FigureInfo::name);
    return found == catalogue.end() ? nullptr : &*found;
}

std::string FigureKey::name() const {
    constexpr std::array references{"random.", "balanced.", "majority.", "independent."};
    const char* prefix = split_       ? (split_ == Split::Train ? "train." : "test.")
                         : reference_ ? references[static_cast<int>(*reference_)]
                                      : "";
    return std::string(distinct_ ? "distinct." : "").append(prefix).append(infoOf(id_).name);
}

std::optional<double> figure(const Figures& figures, std::string_view name) {
    const auto found = figures.find(name);
    return found == figures.end() ? std::nullopt : std::optional(found->second);
}

} // namespace tightrope
