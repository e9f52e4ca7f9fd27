#pragma once

#include <tightrope/bounds/bound_report.h>

#include <span>
#include <string_view>

namespace tightrope {

/// The numbers that bounds are made from. Each bound reads only those that its entry lists.
struct BoundInputs {
    double examples = 0;  ///< m; for "held-out", the held-out examples.
    double empirical = 0; ///< The mean loss on those examples that the bound starts from.
    double delta = 0.05;
    double runs = 1; ///< J: choosing among runs by their bounds costs delta / J each.

    double dimension = 0;    ///< d
    double featureBound = 0; ///< B
    double radius = 0;       ///< R
    double states = 2;       ///< k
    double checkpoints = 1;  ///< K

    double parts = 0;       ///< l
    double squaredNorm = 0; ///< q
    double beta = 0.5;
    double nonZeros = 0;   ///< s
    double logOutputs = 0; ///< ln r
};

/// One field of BoundInputs, by name.
struct BoundInput {
    std::string_view name; ///< As a flag, without the dashes.
    std::string_view label;
    double BoundInputs::* field;
    double least;
    bool required; ///< Whether it has no sensible default.
};

std::span<const BoundInput> boundInputs();

/// What a bound takes on trust, and a run can check.
enum class Assumption {
    KnownFeatureBound,
    FixedFeatures,
    WeightsInBall,
    UnseenExamples,
    ExactEmpiricalTerm,
    FullDistortion,
    EnoughProposals,
    FeaturesCountParts,
};

struct BrokenAssumption {
    Assumption assumption;
    std::string reason;
};

struct BoundEntry {
    std::string_view name;
    std::string_view quantity;
    std::string_view formula;
    std::string_view empirical;           ///< What `BoundInputs::empirical` is the mean of.
    std::vector<std::string_view> inputs; ///< Names in boundInputs().
    std::vector<Assumption> assumptions;
    std::string_view flaw; ///< Why it is a diagnostic whatever the data; otherwise empty.
    std::vector<BoundTerm> (*terms)(const BoundInputs&);
};

std::span<const BoundEntry> boundCatalogue();
/// Throws Error if there is none of that name.
const BoundEntry& findBound(std::string_view name);

/// Throws Error for an unknown name, or for inputs at which the bound is undefined.
BoundReport evaluateBound(std::string_view name, const BoundInputs& inputs,
                          std::span<const BrokenAssumption> broken = {});

/// The same bound with another number of examples and all else equal; nothing where undefined.
std::optional<double> boundWithExamples(const BoundReport& report, double examples);
/// The fewest examples that bring it under `target`, all else equal; nothing if no number does.
std::optional<double> examplesNeeded(const BoundReport& report, double target = 1);

/// The largest q in [p, 1] with KL(p || q) <= c, and 1 for p >= 1.
double klInverse(double p, double c);

/// alpha: the Gibbs decoder draws its weights from N(alpha w, I). Nothing unless 0 < q < 2nl.
std::optional<double> gibbsScale(double examples, double parts, double squaredNorm);
/// |T| as the theorem of Honorio and Jaakkola asks; with q = 0, as beta alone asks.
double proposalsNeeded(double examples, double beta, double squaredNorm = 0);
/// The logarithm of the count of orderings, ln C(l, s) + 2 s ln(nr).
double logOrderings(const BoundInputs& inputs);

} // namespace tightrope
