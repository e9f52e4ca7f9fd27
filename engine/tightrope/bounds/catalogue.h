#pragma once

#include <tightrope/bounds/bounds.h>

#include <span>

namespace tightrope {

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
    IndependentExamples,
    KnownFeatureBound,
    FixedFeatures,
    WeightsInBall,
    UnseenExamples,
    ExactEmpiricalTerm,
    FullDistortion,
    EnoughProposals,
    FeaturesCountParts,
    NormalNoise,
    FixedProposals,
    PlannedDraws,
    BlindOrder,
};

struct BrokenAssumption {
    Assumption assumption;
    std::string reason;
};

/// The quantity of the bounds on the relaxation's tightness.
inline constexpr std::string_view expectedDistance = "the expected integrality distance";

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

/// The reports that a one-line summary of a run gives, vacuous ones last and held-out ones ahead
/// of their like. Which they are is fixed beforehand: picking the lowest would have to share delta.
std::vector<BoundReport> headlineBounds(std::vector<BoundReport> reports);

/// For a caller that has checked the assumptions: those that are not listed as broken hold.
BoundReport evaluateBound(std::string_view name, const BoundInputs& inputs,
                          std::span<const BrokenAssumption> broken);

} // namespace tightrope
