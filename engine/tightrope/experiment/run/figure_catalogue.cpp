#include <tightrope/experiment/run/figure_catalogue.h>

#include <algorithm>
#include <vector>

namespace tightrope {

std::span<const FigureInfo> figureCatalogue() {
    using enum FigureInfo::Scope;
    static const std::vector<FigureInfo> catalogue{
        {"examples", "Training examples", "m, the number of examples trained on.", Run},
        {"test_examples", "Held-out examples", "Examples that training never saw.", Run},
        {"unlabelled_examples", "Unlabelled examples",
         "Examples left out of training because they have no label.", Run},
        {"partly_labelled_examples", "Partly labelled examples",
         "Examples with some labels unknown, which teach the known ones.", Run},
        {"distinct_examples", "Distinct training examples",
         "How many different inputs training saw.", Run},
        {"total_weight", "Total weight",
         "The sum of the training examples' weights, if they have any.", Run},
        {"unseen_labels", "Unseen labels", "Labels of the test data that training never saw.", Run},
        {"runs_compared", "Runs compared",
         "J: the runs of this one's experiment, which share delta.", Run},
        {"looks", "Unplanned looks", "How often a stop has shown this run's held-out figures.",
         Run},
        {"largest_scope", "Largest factor", "The most variables that one factor joins.", Run},
        {"test_chosen_on", "Held-out examples used before",
         "Held-out examples on which an earlier experiment of the project compared its runs.", Run},
        {"dimension", "Weights", "d, the number of weights.", Run},
        {"states", "States", "k, the most states that a variable has.", Run},
        {"feature_bound", "Feature bound", "B: no feature vector is longer.", Run},
        {"feature_bound_known", "Feature bound known",
         "1 if B holds for every possible input, 0 if it was measured on the sample.", Run},
        {"features_fixed", "Features fixed",
         "1 if the features were fixed before seeing the data, otherwise 0.", Run},
        {"test_seen", "Held-out examples seen",
         "Held-out examples whose inputs also occur in the training set.", Run},
        {"parts", "Active parts", "l, the number of parts that occur in the sample.", Run},
        {"beta", "Beta", "A proposal is assumed to have distortion 1 with chance 1 - beta.", Run},
        {"log_outputs", "Outputs (logarithm)", "ln r, for the largest space of outputs.", Run},
        {"baseline_attachment", "Attach-to-neighbour baseline",
         "The share of right heads if every word attaches to its neighbour, on the better side.",
         Run},

        {"passes", "Passes", "Passes over the training set so far.", Checkpoint},
        {"seconds", "Training time", "Seconds of training, without loading or measuring.",
         Checkpoint},
        {"provisional", "Provisional",
         "1 where a stop left the run; resuming replaces this checkpoint.", Checkpoint},
        {"interrupted", "Interrupted",
         "1 where the run was paused by hand while its curves showed.", Checkpoint},
        {"look", "Look", "j, if this checkpoint is the j-th unplanned look.", Checkpoint},
        {"primal", "Objective", "The regulariser plus the mean training loss.", Checkpoint},
        {"dual", "Dual bound", "No weights have a lower objective.", Checkpoint},
        {"gap", "Duality gap", "(objective - dual bound) / objective.", Checkpoint},
        {"mean_hinge", "Mean hinge",
         "The hinge against the truth over the whole training set, as the bounds use it.",
         Checkpoint},
        {"mean_capped_hinge", "Mean capped hinge",
         "The mean of min(1, twice that hinge), which the covering bound uses.", Checkpoint},
        {"weight_norm", "Weight norm", "The length of the weight vector.", Checkpoint},
        {"non_zeros", "Non-zero weights", "s, the number of weights that are not 0.", Checkpoint},
        {"proposals", "Proposals", "|T|, the random outputs drawn for each example.", Checkpoint},
        {"alpha", "Alpha", "The Gibbs decoder draws its weights from N(alpha w, I).", Checkpoint},
        {"log_orderings", "Orderings (logarithm)", "ln C(l, s) + 2 s ln(nr).", Checkpoint},
        {"weight_distance", "Distance to the true weights", "|w - w*| / sqrt(parts).", Checkpoint},
        {"weight_angle", "Angle to the true weights", "In degrees.", Checkpoint},

        {"measured", "Examples measured",
         "Checkpoints before the last may measure a fixed sample of a large set.", Split},
        {"weight", "Their total weight", "The sum of those examples' weights, if they have any.",
         Split},
        {"seen_share", "Not fresh",
         "The share of held-out inputs that training saw or an earlier experiment used; the "
         "held-out bound adds it to U.",
         Split},
        {"hamming", "Error",
         "The share of wrong labels after rounding; for other outputs, the decoder's distortion.",
         Split},
        {"accuracy", "Accuracy",
         "The share of all labels that are right; for a parse, the attachment score.", Split},
        {"map_hamming", "Error of the exact answer", "The share of wrong labels in the MAP.",
         Split},
        {"l1", "L1 loss", "The distance from the relaxed solution to the truth.", Split},
        {"ramp", "Ramp loss", "The ramp loss against the truth; at least the L1 loss.", Split},
        {"hinge", "Hinge loss", "The relaxed hinge against the truth; at least the ramp.", Split},
        {"integrality_distance", "Integrality distance",
         "The distance from the relaxed solution to the MAP, if proven on every example.", Split},
        {"distance_lower", "Distance, at least", "The mean of F, which needs no exact inference.",
         Split},
        {"distance_upper", "Distance, at most", "The mean of U, which needs no exact inference.",
         Split},
        {"map_ramp", "Ramp against the MAP", "At least the integrality distance.", Split},
        {"map_hinge", "Hinge against the MAP",
         "At least that ramp, and at most twice the hinge against the truth.", Split},
        {"integrality_gap", "Integrality gap", "The relaxed score minus the exact score.", Split},
        {"integral_share", "Integral solutions",
         "The share of examples whose relaxed solution has no fractions.", Split},
        {"rounding_distance", "Rounding distance",
         "The share of variables on which the rounding and the MAP differ.", Split},

        {"output_hinge", "Training loss",
         "The hinge that max-all or max-random minimises; of a bracket, the upper end.", Split},
        {"exact_distortion", "Distortion, exact decoder",
         "The mean distortion of the best-scoring output.", Split},
        {"approximate_distortion", "Distortion, approximate decoder",
         "The mean distortion of the best-scoring proposal.", Split},
        {"gibbs", "Gibbs distortion",
         "The decoder's mean distortion under weights drawn from N(alpha w, I).", Split},
        {"gibbs_interval", "Gibbs interval", "Half the width of its 95% interval.", Split},
        {"max_random", "Max-random",
         "The largest distortion among the proposals whose margin is at most H.", Split},
        {"max_all", "Max-all",
         "The largest distortion among all outputs whose margin is at most H, or a bound on it.",
         Split},
        {"certified_share", "Max-all certified",
         "The share of examples on which the max-all hinge is known exactly, not just bracketed.",
         Split},
        {"full_distortion", "Chance of full distortion",
         "The share of proposals with distortion 1; the theorem assumes 1 - beta.", Split},
        {"beta_failures", "Examples failing beta",
         "The share of examples on which that chance is below 1 - beta.", Split},
    };
    return catalogue;
}

const FigureInfo* findFigure(std::string_view name) {
    name.remove_prefix(name.rfind('.') + 1);
    const auto catalogue = figureCatalogue();
    const auto found = std::ranges::find(catalogue, name, &FigureInfo::name);
    return found == catalogue.end() ? nullptr : &*found;
}

} // namespace tightrope
