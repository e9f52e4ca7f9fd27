#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

/// A figure is a number that a run reports. docs/figures.md lists them.
namespace tightrope {

/// figureCatalogue() names and defines each, in this order.
enum class FigureId {
    Examples,
    TestExamples,
    UnlabelledExamples,
    PartlyLabelledExamples,
    DistinctExamples,
    TotalWeight,
    UnseenLabels,
    IllegalTags,
    ExamplesWithSkips,
    RunsCompared,
    TunedSettings,
    LargestScope,
    Acyclic,
    TestChosenOn,
    Dimension,
    States,
    FeatureBound,
    FeatureBoundKnown,
    FeaturesFixed,
    TestSeen,
    Parts,
    Beta,
    LogOutputs,
    BaselineAttachment,
    Passes,
    Seconds,
    Provisional,
    Interrupted,
    Primal,
    Dual,
    Gap,
    MeanHinge,
    MeanCappedHinge,
    WeightNorm,
    NonZeros,
    Proposals,
    Alpha,
    Divergence,
    SampledAlpha,
    SampledDivergence,
    SampledDraws,
    LogOrderings,
    WeightDistance,
    WeightAngle,
    Measured,
    Weight,
    SeenShare,
    Labelled,
    CountedError,
    Hamming,
    Accuracy,
    SubsetAccuracy,
    MicroF1,
    MacroF1,
    Precision,
    Recall,
    EntityF1,
    EntityPrecision,
    EntityRecall,
    MapHamming,
    L1,
    Ramp,
    Hinge,
    IntegralityDistance,
    DistanceLower,
    DistanceUpper,
    MapRamp,
    MapHinge,
    IntegralityGap,
    IntegralShare,
    RoundingDistance,
    OutputHinge,
    ExactDistortion,
    ApproximateDistortion,
    Gibbs,
    GibbsInterval,
    SampledGibbs,
    MaxRandom,
    MaxAll,
    CertifiedShare,
    FullDistortion,
    BetaFailures,
};

/// A share reads best as a percentage, and a duration is in seconds.
enum class FigureUnit { Plain, Count, Share, Duration, Degrees, YesOrNo };

struct FigureInfo {
    enum class Scope {
        OfRun,        ///< In `RunRecord::facts`.
        OfCheckpoint, ///< In `Checkpoint::figures`.
        OfSplit,      ///< There too, for each Split; and in the facts for each Reference.
    };

    FigureId id;
    std::string_view name;
    Scope scope;
    FigureUnit unit;
    std::string_view label;
    std::string_view definition;
};

std::span<const FigureInfo> figureCatalogue();
const FigureInfo& infoOf(FigureId id);
/// Accepts a name with or without its prefix; null if there is no such figure.
const FigureInfo* findFigure(std::string_view name);

enum class Split { Train, Test };

/// What a run is set against.
enum class Reference {
    Random,   ///< Untrained weights, measured on some training examples.
    Balanced, ///< Random, with each label's own weights divided by the root of their number.
    /// The baselines are measured on the held-out data, or without any on the training data.
    Majority,    ///< Each label takes the value that it has most often in training.
    Independent, ///< The same run without edges.
};

/// A figure, and what it was measured on.
class FigureKey {
public:
    FigureKey(FigureId id) : id_(id) {}
    FigureKey(Split split, FigureId id) : id_(id), split_(split) {}
    FigureKey(Reference reference, FigureId id) : id_(id), reference_(reference) {}

    /// The same mean, with all copies of one input counted as one example.
    FigureKey distinct() const {
        FigureKey key = *this;
        key.distinct_ = true;
        return key;
    }
    std::optional<Split> split() const { return split_; }
    /// As files and scripts know it, such as "test.hamming".
    std::string name() const;

    bool operator==(const FigureKey& other) const = default;

private:
    FigureId id_;
    std::optional<Split> split_;
    std::optional<Reference> reference_;
    bool distinct_ = false;
};

/// Finite numbers by name. What is unknown, unproven or does not apply is absent.
class Figures : public std::map<std::string, double, std::less<>> {
public:
    using map::at, map::map, map::operator[];

    double& operator[](FigureKey key) { return (*this)[key.name()]; }
    double at(FigureKey key) const { return at(key.name()); }
    bool has(FigureKey key) const { return contains(key.name()); }
};

std::optional<double> figure(const Figures& figures, std::string_view name);
inline std::optional<double> figure(const Figures& figures, FigureKey key) {
    return figure(figures, key.name());
}

} // namespace tightrope
